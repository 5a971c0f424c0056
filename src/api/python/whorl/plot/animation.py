"""Animates the slices, as a GIF."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import GifImagePlugin, Image

from ..errors import InputError
from .averaging import Values
from .slices import Scales, Sheet, planes_at, scales_of

DOTS_PER_INCH = 100
# Milliseconds. Browsers slow down a frame that is shorter than the shortest.
SHORTEST_FRAME, USUAL_FRAME, LONGEST_FRAME = 20, 100, 1000
GIF_COLOURS, GREYS = 256, 16
GIF_TRAILER = b";"


def frame_durations(times: Values) -> Values:
    """The flow's time runs evenly, even where the interval changed. The last frame lingers."""
    gaps = np.diff(times)
    durations = USUAL_FRAME * gaps / (np.median(gaps) or 1)
    return np.append(np.clip(durations, SHORTEST_FRAME, LONGEST_FRAME), LONGEST_FRAME)


def movie_scales(slices: Any, folder: Path, fields: Sequence[str] = ()) -> Scales:
    """Reads every file once, for a colour scale that suits them all."""
    if slices.sizes.get("time", 0) < 2:
        raise InputError(f"a movie needs two or more files in {folder}; see output.slices_every")
    every = [scales_of(planes_at(slices, n, fields)) for n in range(slices.sizes["time"])]
    labels = [label for label in every[0] if all(label in scales for scales in every)]
    ends = {label: [end for scales in every for end in scales[label]] for label in labels}
    if not any(map(any, ends.values())):
        raise InputError(f"the files in {folder} have no field in common that is not zero")
    return {label: (min(ends[label]), max(ends[label])) for label in labels}


def palette_of(sheet: Sheet) -> Any:
    """Greys for the text, and even steps along each colour map."""
    maps = {image.cmap.name: image.cmap for image, *_ in sheet.images.values()}
    steps = np.linspace(0, 1, (GIF_COLOURS - GREYS) // len(maps))
    greys = np.linspace([0, 0, 0], [255, 255, 255], GREYS)
    colours = [greys, *(colours(steps, bytes=True)[:, :3] for colours in maps.values())]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.concatenate(colours).astype(np.uint8).tobytes())
    return palette


def write_frames(slices: Any, fields: Sequence[str], scales: Scales, file: BinaryIO) -> None:
    """One at a time: Pillow's own save, and so Matplotlib's writer, would hold them all."""
    planes = planes_at(slices, 0, fields)
    sheet = Sheet(planes, scales)
    sheet.show(planes)
    sheet.figure.set_dpi(DOTS_PER_INCH)
    canvas: Any = FigureCanvasAgg(sheet.figure)
    canvas.draw()
    for axes in sheet.figure.axes:
        axes.set_in_layout(False)  # or a longer title would move the panels
    palette = palette_of(sheet)
    for number, duration in enumerate(frame_durations(slices.time.values)):
        sheet.show(planes_at(slices, number, fields))
        canvas.draw()
        frame = Image.fromarray(np.asarray(canvas.buffer_rgba())[..., :3])
        frame = frame.quantize(palette=palette, dither=0)
        if number == 0:
            file.writelines(GifImagePlugin.getheader(frame.copy(), info={"loop": 0})[0])
        options = {"duration": round(duration, -1), "include_color_table": True}
        file.write(b"".join(GifImagePlugin.getdata(frame, **options)))
    file.write(GIF_TRAILER)


def save_movie(run: Any, path: Path, fields: Sequence[str]) -> None:
    slices = run.slices
    scales = movie_scales(slices, run.directory / "slices", fields)
    partial = path.with_name(path.name + ".part")
    try:
        with partial.open("wb") as file:
            write_frames(slices, fields, scales, file)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
