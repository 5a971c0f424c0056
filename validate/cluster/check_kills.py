"""A run that is killed again and again, at random moments, ends as an undisturbed one does,
whatever is done to series.csv in between. Each edited file is kept.

python3 -m pytest -s validate/cluster/check_kills.py
WHORL_KILLS sets how many kills (default: 200).
"""

import os
import random
import shutil
import time
from collections import Counter

from outputs import EDITS, edit, kept, noisy_case, report, results

OUTPUT = {
    **dict.fromkeys(("fields_every", "slices_every"), 0.1),
    "statistics_every": "step",
    "series_every": 0.07,
    "checkpoint_every": 0.15,
}
FORCE = {"kind": "random", "power": 0.3, "band": [1, 4]}


def test_kills(whorl):
    case = noisy_case(whorl, output=OUTPUT, forcing=FORCE, time={"end": 1})
    whorl("run", case, "output.directory=whole")
    expected = results(whorl.folder / "whole")
    seconds = report(whorl.folder / "whole")["timers"]["total"]["max"]
    out = whorl.folder / "out"
    dice = random.Random(11)
    counts = Counter()
    while counts["kills"] < int(os.environ.get("WHORL_KILLS", "200")):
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
