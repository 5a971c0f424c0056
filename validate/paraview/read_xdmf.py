"""Shows that ParaView reads fields.xdmf as docs/files.md says. It is not among the default tests.

pvpython validate/paraview/read_xdmf.py build/whorl
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import h5py
import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy

GRID = (8, 10, 14)
# No two spacings are equal, and an ABC flow in such a box differs along every axis.
BOX = np.array([2.0, 3.0, 5.0])
TIMES = [0, 1e-4, 2e-4]
VISCOSITY = 1000
CASE = f"""
problem: flow
grid: {list(GRID)}
box: {BOX.tolist()}
initial: {{kind: abc}}
physics: {{viscosity: {VISCOSITY}}}
time: {{end: {TIMES[-1]}}}
output: {{fields_every: {TIMES[1]}}}
"""


def snapshot_at(directory, number, points):
    """A snapshot's (u, v, w) at points (x, y, z), read without ParaView."""
    places = points / BOX * GRID
    assert abs(places - places.round()).max() < 1e-5  # VTK's points are in single precision
    index = tuple(places.round().astype(int).T)
    with h5py.File(directory / f"fields/{number:06}.h5") as file:
        return np.array([file[name][()][index] for name in "uvw"]).T


def shown(source, time):
    """The points and the point data that a pipeline shows at a time."""
    source.UpdatePipeline(time)
    data = servermanager.Fetch(source)
    points = np.array([data.GetPoint(i) for i in range(data.GetNumberOfPoints())])
    assert len(points) == np.prod(GRID)
    names = ("u", "v", "w", "velocity")
    return points, {name: vtk_to_numpy(data.GetPointData().GetArray(name)) for name in names}


def check(directory):
    reader = simple.XDMFReader(FileNames=[str(directory / "fields.xdmf")])
    assert list(reader.TimestepValues) == TIMES
    turned = simple.Transform(Input=reader)
    turned.Transform.Scale = [1, 1, -1]
    turned.Transform.Rotate = [0, -90, 0]
    for number, time in enumerate(TIMES):
        points, arrays = shown(reader, time)
        expected = snapshot_at(directory, number, points[:, ::-1])
        assert np.array_equal(np.array([arrays[name] for name in "uvw"]).T, expected)
        assert np.array_equal(arrays["velocity"], expected[:, ::-1])

        points, arrays = shown(turned, time)
        assert abs(arrays["velocity"] - snapshot_at(directory, number, points)).max() < 1e-6


with tempfile.TemporaryDirectory() as folder:
    (Path(folder) / "abc.yaml").write_text(CASE)
    subprocess.run([Path(sys.argv[1]).resolve(), "run", "abc.yaml"], cwd=folder, check=True)
    check(Path(folder) / "output/abc")
print("ParaView shows the values, vectors and times where the manual says.")
