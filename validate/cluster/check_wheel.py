"""pip installs Whorl from a wheel, from a git URL and in place, and each runs and reads a flow.

It builds Whorl three times, and needs PyPI: python3 -m pytest validate/cluster/check_wheel.py
"""

import sys

import pytest
from cluster.machines import shell

SCRIPT = """
import whorl
case = {"problem": "flow", "grid": 8, "initial": {"kind": "abc"}, "physics": {"viscosity": 0.1},
        "time": {"end": 0.1}, "output": {"directory": "out", "fields_every": "ends"}}
with whorl.Flow(case, write=True) as flow:
    flow.advance()
    u, energy = flow.get("u"), flow.means["energy"]
run = whorl.open("out")
assert (run.fields["u"][-1].values == u).all() and run.series["energy"].iloc[-1] == energy
"""


@pytest.mark.parametrize("source", ["wheel", "git", "editable"])
def test_an_installed_package_runs_and_reads(root, tmp_path, source):
    shell(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv/bin"
    package = f"git+file://{root}"
    if source == "wheel":
        shell(programs / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, root)
        (package,) = tmp_path.glob("whorl-*.whl")
    shell(programs / "pip", "install", *(["-e", root] if source == "editable" else [package]))
    place = root / "src" if source == "editable" else tmp_path
    check = f"assert whorl.__file__.startswith({str(place)!r})"
    shell(programs / "python", "-c", SCRIPT + check, cwd=tmp_path)
    shell(programs / "whorl", "run", "out/case.yaml", "time.end=0.2", cwd=tmp_path)
    shell(programs / "whorl-plot", "out", cwd=tmp_path)
    assert list(tmp_path.glob("out/*.png"))
