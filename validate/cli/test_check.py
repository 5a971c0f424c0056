"""whorl check"""

import os
import re
import shutil

import h5py
import numpy as np
import pytest
from outputs import data_offset, flip_bit, noise, noisy_case, write_datasets


def test_whorls_files_pass_until_a_bit_flips(whorl):
    whorl("run", noisy_case(whorl), ranks=2)
    said = whorl("check", "out/fields/000001.h5").stdout
    assert "snapshot" in said and "t = 0.2" in said
    assert "/v: 10 x 12 x 14, real double" in said and said.count("checksum ok") == 6
    assert "/modes/w" in whorl("check", "out/checkpoint.h5", ranks=3).stdout

    path = shutil.copy(whorl.folder / "out/fields/000001.h5", whorl.folder / "copy.h5")
    flip_bit(path, data_offset(path, "v") + 8 * 1679)
    assert "/v does not match its checksum" in whorl("check", path, ranks=2, status=1).stderr
    loose = ("--against", path, "--tolerance", 1)
    assert "copy.h5: /v" in whorl("check", "out/fields/000001.h5", *loose, status=1).stderr


def test_any_file_is_checked_in_pieces(whorl):
    long = np.zeros(9_000_000, "f4")  # three pieces
    long[-1] = 7
    others = {"one": 2.5, "text": "hello", "empty": np.zeros((0, 3)), "in/group": np.arange(4)}
    path = write_datasets(whorl.folder / "a.h5", long=long, **others)
    said = whorl("check", path, ranks=2).stdout
    assert "from 0 to 7, no checksum" in said and "/in/group: 4, integer, from 0 to 3" in said
    long[-1] = np.inf
    other = write_datasets(whorl.folder / "b.h5", long=long, **others)
    assert "/long is not finite" in whorl("check", other, status=1).stderr


def test_files_are_compared_within_a_tolerance(whorl):
    u = noise()["u"] / 10
    a = write_datasets(whorl.folder / "a.h5", u=u, big=np.array([1e6 + 3j]))
    u[9, 11, 13] += 1e-6
    b = write_datasets(whorl.folder / "b.h5", u=u, big=np.array([1e6 + 4j], "c8"))
    whorl("check", a, "--against", a)
    whorl("check", a, "--against", b, status=1)
    whorl("check", a, "--against", b, "--tolerance", 1.1e-6, ranks=2)
    failure = whorl("check", a, "--against", b, "--tolerance", 0.9e-6, status=1)
    assert "/u differs by 1e-06" in failure.stdout and "/big differs by 1," in failure.stdout


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ({"u": [1, np.nan]}, "not finite"),
        ({"u": [1.0, 2, 3]}, "shape"),
        ({"u": [1.0, 2], "v": [0.0]}, "a.h5 has no dataset /v"),
        ({"v": [1.0, 2]}, "b.h5 has no dataset /u"),
    ],
)
def test_no_tolerance_hides_a_nan_or_a_missing_part(whorl, other, words):
    a = write_datasets(whorl.folder / "a.h5", u=[1.0, 2])
    b = write_datasets(whorl.folder / "b.h5", **other)
    assert words in whorl("check", a, "--against", b, "--tolerance", 1e300, status=1).stderr


def test_bad_arguments_are_refused(whorl):
    path = write_datasets(whorl.folder / "a.h5", **noise())
    whorl.refuses("check", words="one HDF5 file")
    whorl.refuses("check", path, "--against", "none.h5", words="none.h5")
    whorl.refuses("check", path, "--tolerance", 1, words="--against")
    whorl.refuses("check", path, "--against", path, "--tolerance", "nan", words="--tolerance")
    os.truncate(path, 5000)
    assert "HDF5-DIAG" not in whorl.refuses("check", path, words="truncated", ranks=2)


def test_damage_to_a_checkpoints_links_is_a_failure_and_no_crash(whorl):
    whorl("run", noisy_case(whorl, time={"end": 0.1}))
    path = whorl.folder / "out/checkpoint.h5"
    # A large group keeps its links in a heap's blocks, and a tree whose leaves index them.
    failures = 0
    for block in re.finditer(b"FHDB|BTLF", path.read_bytes()):
        copy = shutil.copy(path, whorl.folder / "damaged.h5")
        flip_bit(copy, block.start() + 12)
        result = whorl("check", copy, status=1)
        failures += "cannot be listed" in result.stderr
    assert failures >= 2


def test_values_that_are_not_in_a_file_do_not_pass_for_zeros(whorl):
    with h5py.File(whorl.folder / "virtual.h5", "w") as file:
        layout = h5py.VirtualLayout((4,), "f8")
        layout[:] = h5py.VirtualSource("source.h5", "u", (4,))
        file.create_virtual_dataset("u", layout)
    assert "virtual.h5: /u" in whorl("check", "virtual.h5", status=1).stderr
    write_datasets(whorl.folder / "source.h5", u=np.arange(4.0))
    whorl("check", "virtual.h5")
    with h5py.File(whorl.folder / "half.h5", "w") as file:
        file.create_dataset("u", (4,), chunks=(2,))[:2] = 1
    assert "half.h5: /u is incomplete" in whorl("check", "half.h5", status=1).stderr
