"""Particles' positions from a table, and in a branch."""

import numpy as np
import outputs
import pytest

POINTS = [[0.5, 1.25, 1.5], [2.0, 0.25, 3.5], [3.5, 1.0, 0.75]]
NAME = "p" * 63


def lines(pattern):
    return "".join(pattern.format(*point, i=i) + "\n" for i, point in enumerate(POINTS))


def particle_case(whorl, **family):
    return whorl.case(
        problem="flow",
        grid=8,
        device="cpu",
        initial={"kind": "abc"},
        physics={"viscosity": 1},
        particles=[{"name": NAME, **family}],
        time={"end": 0},
        output={"directory": "out"},
    )


def positions(whorl, directory="out", number=0):
    path = sorted((whorl.folder / directory / "particles").glob("*.h5"))[number]
    return outputs.datasets(path)[f"{NAME}/position"]


@pytest.mark.parametrize(
    "text",
    [
        lines("{},{},{}"),
        "\ufeffProbes\r\nZ (m);X (m);Y (m)\r\n" + lines("{2};{0};{1}\r").replace(".", ","),
        "z y x\n# in metres\nm m m\n" + lines("{2} {1} {0}"),
        "name,x,y,z\n" + lines("probe {i},{},{},{}"),
        "y0,x0,z0\n" + lines("{1},{0},{2}"),
        "# yp xp zp\n" + lines("{1} {0} {2}"),
        "dropZ,dropX,dropY\n" + lines("{2},{0},{1}"),
        "vx,vy,vz,pos_y,pos_x,Z Position [m]\n" + lines("7,8,9,{1},{0},{2}"),
        "# my seed points\nx1 x2 x3\n" + lines("{} {} {}"),
    ],
)
def test_a_table_places_particles(whorl, text):
    (whorl.folder / "probes.csv").write_bytes(text.encode())
    whorl("run", particle_case(whorl, count=1), f"particles.{NAME}.path=probes.csv", ranks=2)
    assert positions(whorl).tolist() == POINTS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (lines("{i} {} {} {}"), "probes.csv:1: it is ambiguous which of the 4 columns"),
        ("y x depth\n" + lines("{} {} {}"), "ambiguous"),
        ("y0 x0 depth\n" + lines("{} {} {}"), "ambiguous"),
        ("x2 x1 x3\n" + lines("{} {} {}"), "ambiguous"),
        ("id vx vy vz\n" + lines("{i} {} {} {}"), "ambiguous"),
        ("x0 y0 z0 x1 y1 z1\n" + lines("{} {} {} 1 1 1"), "ambiguous"),
        ("nan,nan,3\n1,2,3\n", "probes.csv:1: x must be a number"),
        ("1 2 3\n1 nan 3\n", "probes.csv:2: y must be a number"),
    ],
)
def test_a_bad_table_is_refused(whorl, text, words):
    (whorl.folder / "probes.csv").write_text(text)
    whorl.refuses("run", particle_case(whorl, path="probes.csv"), words=words)


@pytest.mark.parametrize("fixed", [True, False])
def test_a_branch_takes_new_positions_and_otherwise_goes_on(whorl, fixed):
    case = particle_case(whorl, positions=POINTS, fixed=fixed)
    whorl("run", case, "time.end=0.1")
    branch = ("run", case, "initial={kind: checkpoint, path: out/checkpoint.h5}")
    whorl(*branch, "output.directory=same")
    assert np.array_equal(positions(whorl, "same"), positions(whorl, number=-1))
    whorl(*branch, "output.directory=new", f"particles.{NAME}.positions={POINTS[::-1]}")
    assert positions(whorl, "new").tolist() == POINTS[::-1]
