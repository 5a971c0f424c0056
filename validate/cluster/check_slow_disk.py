"""A sweep goes on after a failed run whose last files take long to write.

python3 -m pytest validate/cluster/check_slow_disk.py
"""

from outputs import datasets, report


def test_the_other_ranks_wait_for_the_statistics(whorl):
    library = whorl.library("cluster/slow_rename.c")
    unstable = {"time.step": 1.8, "time.end": 18, "output.statistics_every": "step"}
    case = whorl.case(
        problem="flow",
        grid=16,
        device="cpu",
        initial={"kind": "taylor-green"},
        physics={"viscosity": 0.001},
        time={"step": 0.1, "end": 0.1},
        output={"directory": "study", "statistics_every": "never"},
        sweep=[unstable, {"time.end": 0.2}],
    )
    said = whorl("run", case, ranks=2, status=1, env={"LD_PRELOAD": str(library)}).stderr
    assert "1 of 2 runs failed" in said
    assert report(whorl.folder / "study/time.end-0.2")["status"] == "finished"
    (statistics,) = whorl.folder.glob("study/*/statistics.h5")
    assert list(datasets(statistics)["time"]) == [0, 1.8]
