"""pip installs Whorl from a wheel and from a git URL, and each runs a flow and opens its output.

It builds the last commit twice, and needs PyPI: python3 -m pytest validate/cluster/check_wheel.py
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
assert "site-packages" in whorl.__file__
"""


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_runs_and_reads(root, tmp_path, source):
    shell(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv/bin"
    package = f"git+file://{root}"
    if source == "wheel":
        shell(programs / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, root)
        (package,) = tmp_path.glob("whorl-*.whl")
    shell(programs / "pip", "install", package)
    shell(programs / "python", "-c", SCRIPT, cwd=tmp_path)
    shell(programs / "whorl", "run", "out/case.yaml", "time.end=0.2", cwd=tmp_path)
    shell(programs / "whorl-plot", "out", cwd=tmp_path)
    assert list(tmp_path.glob("out/*.png"))
