"""slices.gif"""

import h5py
import numpy as np
from PIL import Image, ImageSequence
from whorl import open as open_run
from whorl.plot import movie as save_movie
from whorl.plot.animation import movie_scales
from whorl.plot.command import main


def write_slices(folder, times, heights):
    """Of a two-dimensional flow whose vorticity is uniform."""
    (folder / "slices").mkdir()
    for number, (time, height) in enumerate(zip(times, heights, strict=True)):
        with h5py.File(folder / "slices" / f"{number:06}.h5", "w") as file:
            file.attrs.update(time=time, length_x=1.0, length_y=1.0, case="{grid: [4, 6], box: 1}")
            file["z/vorticity_z"] = np.full((4, 6), float(height))


def test_the_frames_keep_the_flows_pace_and_one_colour_scale(tmp_path):
    write_slices(tmp_path, [10, 11, 12, 15, 15.5], [0, 1, 4, -4, 1])
    save_movie(tmp_path, tmp_path / "slices.gif")
    durations, colours = [], []
    with Image.open(tmp_path / "slices.gif") as movie:
        for frame in ImageSequence.Iterator(movie):
            durations.append(frame.info["duration"])
            colours.append(frame.convert("RGB").getpixel((frame.width // 2, frame.height // 2)))
    assert durations[:4] == [100, 100, 300, 50] and len(durations) == 5
    # Matplotlib's RdBu_r at 1/2, 5/8, 1 and 0. A colour may share its place in the palette.
    white, pink, red, blue = (247, 246, 246), (250, 206, 183), (103, 0, 31), (5, 48, 97)
    assert np.max(abs(np.array(colours) - [white, pink, red, blue, pink])) < 8


def test_what_cannot_be_animated_is_refused_before_any_drawing(tmp_path, capsys):
    write_slices(tmp_path, [0], [1])
    assert (
        main([str(tmp_path), "--movie"]) == 2 and "output.slices_every" in capsys.readouterr().err
    )
    (tmp_path / "slices" / "000007.h5").write_text("spoilt")
    assert main([str(tmp_path), "--movie"]) == 2 and "000007.h5" in capsys.readouterr().err
    (tmp_path / "sweep.csv").write_text("directory,status\n")
    assert main([str(tmp_path), "--movie"]) == 2 and "sweep" in capsys.readouterr().err
    assert {path.name for path in tmp_path.iterdir()} == {"slices", "sweep.csv"}


def test_a_dye_of_one_sign_gets_all_the_colours(tmp_path):
    write_slices(tmp_path, [0, 1], [1, 2])
    for number, path in enumerate(sorted((tmp_path / "slices").iterdir())):
        with h5py.File(path, "r+") as file:
            file["z/dye"] = np.resize([1.0, 2 + number], (4, 6))
            file["z/heat"] = np.resize([-1.0, 2], (4, 6))
    assert list(movie_scales(open_run(tmp_path).slices, tmp_path).values()) == [
        (-2, 2),
        (1, 3),
        (-2, 2),
    ]
