"""Shows that ParaView opens a run as docs/paraview.md says. It is not among the default tests.

pvpython validate/paraview/check_paraview.py build/whorl
"""

import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy

PROGRAM = Path(sys.argv[1]).resolve()
SCRIPT = Path(__file__).resolve().parents[2] / "src/api/python/whorl/plot/open_in_paraview.py"
# No two sides or spacings are equal, and the flows differ along every axis. They end so soon that
# they stay as they began, to the single precision of VTK's points.
COMMON = """
problem: flow
device: cpu
physics: {viscosity: 0.01}
time: {end: 1e-8}
output: {fields_every: 1e-8, directory: out}
"""
BOX = """
grid: [12, 16, 20]
box: [2, 3, 5]
initial: {kind: formula, fields: {u: "sin(2pi*y/3)", v: "2*cos(2pi*z/5)", w: "3*sin(pi*x)"}}
"""
PLANE = """
grid: [12, 16]
box: [2, 3]
initial: {kind: formula, fields: {u: "sin(2pi*y/3)", v: "2*cos(pi*x)"}}
"""
CHANNEL = """
grid: [16, 6, 8]
box: [2, 3, 5]
walls: {pressure_gradient: 0.02}
"""
PARTICLES = "particles=[{name: dots, count: 7}]", "output.particles_every=1e-8"


def box_velocity(x, y, z):
    return [np.sin(2 * np.pi * y / 3), 2 * np.cos(2 * np.pi * z / 5), 3 * np.sin(np.pi * x)]


def plane_velocity(x, y, z):
    return [np.sin(2 * np.pi * y / 3), 2 * np.cos(np.pi * x), z]


def channel_velocity(x, y, z):
    return [0 * x, x * (2 - x), 0 * x]


def open_run(folder, case, *launches):
    """Runs a case, and opens it with the script that `whorl-plot --paraview` gives to ParaView."""
    Path(folder, "case.yaml").write_text(COMMON + case)
    for number, overrides in enumerate(launches or [()]):
        fresh = ["--fresh"] * (number == 0)
        subprocess.run([PROGRAM, "run", "case.yaml", *overrides, *fresh], cwd=folder, check=True)
    for source in reversed(simple.GetSources().values()):
        simple.Delete(source)
    os.environ["WHORL_RUN"] = f"{folder}/out"
    runpy.run_path(str(SCRIPT))


def check(name, time, count, velocity, tolerance=1e-5):
    """The source has `count` points, each with the velocity of its place."""
    merged = simple.MergeBlocks(Input=simple.FindSource(name), MergePoints=0)
    merged.UpdatePipeline(time)
    data = servermanager.Fetch(merged)
    points = vtk_to_numpy(data.GetPoints().GetData()).astype(float)
    assert len(points) == count, (name, time, len(points))
    assert points.min() > -1e-6
    shown = vtk_to_numpy(data.GetPointData().GetArray("velocity"))
    assert abs(shown - np.transpose(velocity(*points.T))).max() < tolerance, (name, time)
    simple.Delete(merged)


with tempfile.TemporaryDirectory() as folder:
    open_run(folder, BOX, PARTICLES)
    assert list(simple.GetAnimationScene().TimeKeeper.TimestepValues) == [0, 1e-8]
    check("fields", 1e-8, 12 * 16 * 20, box_velocity)
    # Linear interpolation would miss 3 sin(pi x) by at most 3 (pi/6)^2 / 8. Whorl's is better.
    check("particles", 1e-8, 7, box_velocity, tolerance=0.103)
    open_run(folder, PLANE)
    check("fields", 0, 12 * 16, plane_velocity)
    open_run(folder, CHANNEL)
    check("fields", 0, 16 * 6 * 8, channel_velocity)
    open_run(folder, BOX, ["output.fields_grid=6"], ["time.end=2e-8"])
    check("fields", 0, 6**3, box_velocity)
    check("fields", 2e-8, 12 * 16 * 20, box_velocity)
print("ParaView shows every point and vector where it belongs.")
