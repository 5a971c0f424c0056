"""A run's directory: its lock, its path, and whose files are in it."""

import fcntl

import pytest
from outputs import files, noisy_case, results


def test_the_lock_is_one_that_gpfs_shows_to_other_hosts(whorl):
    case = noisy_case(whorl)
    (whorl.folder / "out").mkdir()
    with open(whorl.folder / "out/.whorl.lock", "w") as file:
        fcntl.lockf(file, fcntl.LOCK_EX)
        whorl.refuses("run", case, words="another run is writing there")


@pytest.mark.parametrize("library", ["ompio", "^ompio"])
def test_any_path_works_on_two_ranks(whorl, library):
    """Open MPI's own MPI-IO overruns a buffer on a long path, and ROMIO misreads a colon."""
    case = noisy_case(whorl, output={"statistics_every": 0.2, "slices_every": 0.3})
    whorl("run", case)
    path = "/".join(["at_12:30", *["d" * 199] * 5])
    arguments = "run", case, f"output.directory={path}"
    whorl(*arguments, "time.max_steps=2", ranks=2, status=3, env={"OMPI_MCA_io": library})
    whorl(*arguments, ranks=2, env={"OMPI_MCA_io": library})
    assert results(whorl.folder / path) == results(whorl.folder / "out")


def test_a_launch_clears_what_killed_ones_were_writing(whorl):
    case = noisy_case(whorl)
    whorl("run", case, "time.max_steps=2", status=3)
    out = whorl.folder / "out"
    left = [
        out / "checkpoint.h5.whorl-0123456789abcdef.part",
        out / "fields/000000.h5.whorl-0123456789abcdef.part",
        out / "fields/000001.h5.whorl-0123456789abcdef.part.locktest.0",
    ]
    theirs = [out / "download.part", out / "checkpoint.h5.mine.part"]
    for path in left + theirs:
        path.touch()
    whorl("run", case)
    assert set(out.rglob("*.part*")) == set(theirs)


@pytest.mark.parametrize(
    "names", [["report.yaml"], ["case.yaml", "report.yaml"], ["case.yaml", "series.csv"]]
)
def test_a_users_case_and_report_are_not_replaced(whorl, names):
    case = noisy_case(whorl)
    (whorl.folder / "out").mkdir()
    for name in names:
        (whorl.folder / "out" / name).write_text("status: finished\nauthor: me\n")
    before = files(whorl.folder)
    for flags in ([], ["--fresh"]):
        whorl.refuses("run", case, *flags, words=f"{names[0]} was not written by Whorl")
    assert files(whorl.folder) == before


def test_fresh_removes_the_plots_of_the_results_that_it_removes(whorl):
    case = noisy_case(whorl, time={"end": 0})
    out = whorl.folder / "out"
    out.mkdir()
    plots = [out / name for name in ("energy.png", "slices.gif", "averages.csv")]
    theirs = [out / name for name in ("energy-final.png", "series.png", "series.edited.csv")]
    for path in plots + theirs:
        path.touch()
    whorl("run", case, "--fresh")
    assert all(path.exists() for path in plots)
    (out / ".whorl.plots").write_text("".join(f"{path.name}\n" for path in plots))
    whorl("run", case, "--fresh")
    assert [path for path in plots + theirs if path.exists()] == theirs
