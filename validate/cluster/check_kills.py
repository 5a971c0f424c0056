"""A run that is killed again and again, at random moments, ends as an undisturbed one does,
whatever is done to series.csv in between. Each edited file is kept. So does a batch of runs,
which also meets full disks.

python3 -m pytest -s validate/cluster/check_kills.py
WHORL_KILLS sets how many kills (default: 200).
"""

import os
import random
import shutil
import subprocess
import time
from collections import Counter

from conftest import PROGRAM
from outputs import EDITS, edit, kept, noisy_case, report, results, sweep_results

OUTPUT = {
    **dict.fromkeys(("fields_every", "slices_every"), 0.1),
    "statistics_every": "step",
    "series_every": 0.07,
    "checkpoint_every": 0.15,
}
KILLS = int(os.environ.get("WHORL_KILLS", "200"))
FORCE = {"kind": "random", "power": 0.3, "band": [1, 4]}


def test_kills(whorl):
    case = noisy_case(whorl, output=OUTPUT, forcing=FORCE, time={"end": 1})
    whorl("run", case, "output.directory=whole")
    expected = results(whorl.folder / "whole")
    seconds = report(whorl.folder / "whole")["timers"]["total"]["max"]
    out = whorl.folder / "out"
    dice = random.Random(11)
    counts = Counter()
    while counts["kills"] < KILLS:
        shutil.rmtree(out, ignore_errors=True)
        edited = []
        # Later kills also fall within the roll-back of what an earlier one has left.
        for _ in range(dice.randint(1, 5)):
            (out / ".whorl.lock").unlink(missing_ok=True)
            process = whorl.start("run", case, ranks=dice.choice((None, None, 2, 3)))
            while process.poll() is None and not (out / ".whorl.lock").exists():
                time.sleep(0.001)
            time.sleep(seconds * dice.random() ** 2)
            assert process.poll() in (None, 0), process.communicate()
            whorl.kill(process)
            if (out / "report.yaml").exists():
                break
            counts["kills"] += 1
            counts["while a file was being written"] += any(out.rglob("*.part"))
            counts["with a checkpoint to go on from"] += any(out.glob("checkpoint*.h5"))
            # An edit on top of one that Whorl has yet to see would be the user's own loss.
            if dice.random() < 0.7 and set(edited) <= set(kept(out)):
                counts["edits of series.csv"] += (out / "series.csv").exists()
                edited += edit(out / "series.csv", dice.choice(list(EDITS)))
        whorl("run", case, ranks=dice.choice((None, 2)))
        assert results(out) == expected
        assert set(kept(out)) == set(edited)
        counts["files set aside"] += len(kept(out))
        counts["runs"] += 1
    print(dict(counts))


def calm_sweep(whorl, device):
    """A case, the results of its runs made alone, and the seconds that they took."""
    seeds = {"initial.seed": {"from": 1, "to": 6}}
    output = OUTPUT | {"statistics_every": 0.2}
    case = noisy_case(whorl, output=output, forcing=FORCE, sweep=seeds, device=device)
    began = time.monotonic()
    whorl("run", case, "output.directory=whole", "--batch", 1)
    return case, sweep_results(whorl.folder / "whole"), time.monotonic() - began


def test_kills_of_a_batch(whorl, device):
    case, expected, seconds = calm_sweep(whorl, device)
    out = whorl.folder / "out"
    dice = random.Random(12)
    counts = Counter()
    while counts["kills"] < KILLS:
        shutil.rmtree(out, ignore_errors=True)
        for _ in range(dice.randint(4, 12)):
            process = whorl.start("run", case, "--batch", dice.randint(2, 6))
            time.sleep(seconds * dice.random() ** 2)
            if process.poll() is not None:
                assert process.returncode == 0, process.communicate()
                break
            whorl.kill(process)
            counts["kills"] += 1
            counts["with a file half written"] += any(out.rglob("*.part"))
        whorl("run", case, "--batch", 4)
        assert sweep_results(out) == expected
        counts["sweeps"] += 1
    print(dict(counts))


def test_full_disks_under_a_batch(whorl, device):
    """Each disk is a tmpfs, in a mount namespace that ends with the command."""
    case, expected, _ = calm_sweep(whorl, device)
    needed = sum(p.stat().st_size for p in (whorl.folder / "whole").rglob("*") if p.is_file())
    (whorl.folder / "small").mkdir()
    dice = random.Random(13)
    for _ in range(KILLS // 10):
        shutil.rmtree(whorl.folder / "out", ignore_errors=True)
        size = dice.randint(needed // 20, needed * 9 // 10)
        script = f"""mount -t tmpfs -o size={size} none small
            "$@" output.directory=small/out; status=$?
            cp -r small/out . && exit $status"""
        private = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
        command = [*private, PROGRAM, "run", case, "--batch", "6"]
        done = subprocess.run(
            command, cwd=whorl.folder, capture_output=True, text=True, check=False
        )
        assert done.returncode == 1 and "No space left" in done.stderr, done.stderr
        whorl("run", case, "--batch", 4)
        assert sweep_results(whorl.folder / "out") == expected
