"""Animates the slices, as a GIF."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import GifImagePlugin, Image

from .common import BadInput, Values
from .slices import Scales, Sheet, common_scales, scales_of, whole_sheet
from .slices_file import read_slices, slices_paths

DOTS_PER_INCH = 100
# Milliseconds. Browsers slow down a frame that is shorter than the shortest.
SHORTEST_FRAME, USUAL_FRAME, LONGEST_FRAME = 20, 100, 1000
GIF_COLOURS, GREYS = 256, 16
GIF_TRAILER = b";"


@dataclass
class Movie:
    paths: list[Path]
    durations: Values
    scales: Scales


def frame_durations(times: Values) -> Values:
    """The flow's time runs evenly, even where the interval changed. The last frame lingers."""
    gaps = np.diff(times)
    durations = USUAL_FRAME * gaps / (np.median(gaps) or 1)
    return np.append(np.clip(durations, SHORTEST_FRAME, LONGEST_FRAME), LONGEST_FRAME)


def plan_movie(directory: Path) -> Movie:
    """Reads every file once, for a colour scale that suits them all."""
    paths = slices_paths(directory)
    if len(paths) < 2:
        raise BadInput(
            f"--movie needs two or more files in {directory / 'slices'}; see output.slices_every"
        )
    times, scales, layouts = [], [], []
    for path in paths:
        slices = read_slices(path)
        times.append(slices.time)
        scales.append(scales_of(slices.planes))
        layouts.append([(plane.lengths, plane.shape) for plane in slices.planes])
        if layouts[-1] != layouts[0]:
            raise BadInput(f"{path} is of another grid or box than {paths[0]}")
    if not common_scales(scales):
        raise BadInput(f"the files in {directory / 'slices'} have no field in common")
    return Movie(paths, frame_durations(np.array(times)), common_scales(scales))


def palette_of(sheet: Sheet) -> Any:
    """Greys for the text, and even steps along each colour map."""
    maps = {image.cmap.name: image.cmap for image, *_ in sheet.images.values()}
    steps = np.linspace(0, 1, (GIF_COLOURS - GREYS) // len(maps))
    greys = np.linspace([0, 0, 0], [255, 255, 255], GREYS)
    colours = [greys, *(colours(steps, bytes=True)[:, :3] for colours in maps.values())]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.concatenate(colours).astype(np.uint8).tobytes())
    return palette


def write_frames(movie: Movie, file: BinaryIO) -> None:
    """One at a time: Pillow's own save, and so Matplotlib's writer, would hold them all."""
    sheet = whole_sheet(read_slices(movie.paths[0]), movie.scales)
    sheet.figure.set_dpi(DOTS_PER_INCH)
    canvas: Any = FigureCanvasAgg(sheet.figure)
    canvas.draw()
    for axes in sheet.figure.axes:
        axes.set_in_layout(False)  # or a longer title would move the panels
    palette = palette_of(sheet)
    for path, duration in zip(movie.paths, movie.durations, strict=True):
        sheet.show(read_slices(path))
        canvas.draw()
        frame = Image.fromarray(np.asarray(canvas.buffer_rgba())[..., :3])
        frame = frame.quantize(palette=palette, dither=0)
        if path == movie.paths[0]:
            file.writelines(GifImagePlugin.getheader(frame.copy(), info={"loop": 0})[0])
        options = {"duration": round(duration, -1), "include_color_table": True}
        file.write(b"".join(GifImagePlugin.getdata(frame, **options)))
    file.write(GIF_TRAILER)


def save_movie(movie: Movie, path: Path) -> None:
    partial = path.with_name(path.name + ".part")
    try:
        with partial.open("wb") as file:
            write_frames(movie, file)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
