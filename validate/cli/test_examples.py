"""Each shipped flow takes its first steps, and no safeguard stops it."""

import pytest
import yaml
from conftest import ROOT
from outputs import report

CASES = {path.stem: yaml.safe_load(path.read_text()) for path in ROOT.glob("config/*.yaml")}
FLOWS = sorted(name for name, case in CASES.items() if case["problem"] != "roundtrip")
STEPS = 4


@pytest.mark.parametrize("name", FLOWS)
def test_it_takes_its_first_steps(whorl, name):
    case = CASES[name]
    is_2d = isinstance(case.get("grid"), list) and len(case["grid"]) == 2
    words = ["grid=[96, 96]" if is_2d else "grid=16", "device=cpu", "output.directory=out"]
    if "sweep" in case:
        words += ["--index", 0]
    whorl("run", ROOT / f"config/{name}.yaml", *words, f"time.max_steps={STEPS}", status=3)
    (directory,) = (path.parent for path in (whorl.folder / "out").rglob("checkpoint.h5"))
    assert (report(directory)["status"], report(directory)["steps"]) == ("stopped", STEPS)
