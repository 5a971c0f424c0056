"""averages.csv, and its picture."""

import csv
import tracemalloc

import numpy as np
import pytest
from whorl._files import hashes
from whorl.plot import averages, picture, pictures
from whorl.plot.command import main


def make_sweep(folder, keys, runs):
    """A run is its swept values and its energy at t = 1, 2, ..."""
    with open(folder / "sweep.csv", "w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["directory", "status", *keys, "energy", "dissipation"])
        for number, (values, energy) in enumerate(runs):
            table.writerow([f"run{number}", "finished" if energy else "pending", *values, "", ""])
            if energy:
                (folder / f"run{number}").mkdir()
                (folder / f"run{number}" / "case.yaml").touch()
                rows = "".join(f"{i},{i},{value}\n" for i, value in enumerate(energy, 1))
                (folder / f"run{number}" / "series.csv").write_text("step,time,energy\n" + rows)


def write_journal(path, names, rows):
    words = np.asarray(rows, float).view(np.uint64)
    columns = b"".join(name.encode().ljust(248, b"\0") + np.int64(1).tobytes() for name in names)
    table = np.column_stack([words, hashes(words).sum(axis=1)])
    path.write_bytes(np.int64(len(names)).tobytes() + columns + table.tobytes())


def averages_of(folder):
    assert main([str(folder), "--from", "2", "--only", "averages"]) == 0
    with open(folder / "averages.csv", newline="") as file:
        return list(csv.DictReader(file)), picture(folder, "averages", start=2)


def test_each_run_has_a_row_and_a_point(tmp_path):
    runs = [
        (["rk3", "100"], [99, 1, 3]),
        (["rk3", "1"], [99, 5, 5, 5]),
        (["rk3", "10"], []),
        (["rk4", "10"], [99, 7, 7]),
        (["rk4", "1"], [99, 8]),
    ]
    make_sweep(tmp_path, ["time.scheme", "parameters.wave"], runs)
    rows, figure = averages_of(tmp_path)
    assert [[row["time.scheme"], row["parameters.wave"]] for row in rows] == [r[0] for r in runs]
    assert [row["energy"] for row in rows] == ["2.0", "5.0", "", "7.0", ""]
    assert [row["energy_error"] for row in rows][1:] == ["0.0", "", "0.0", ""]
    assert float(rows[0]["energy_error"]) > 0
    assert np.array_equal(averages(tmp_path, 2).energy, [2, 5, np.nan, 7, np.nan], equal_nan=True)
    assert averages(tmp_path / "run0", 2)["mean"].to_dict() == {"energy": 2}

    (axes,) = figure.axes
    assert (axes.get_xlabel(), axes.get_xscale()) == ("parameters.wave", "log")
    curves = {bars.get_label(): np.array(bars[0].get_data()).tolist() for bars in axes.containers}
    assert curves == {"scheme = rk3": [[1, 100], [5, 2]], "scheme = rk4": [[10], [7]]}


@pytest.mark.parametrize("guard", ["", "'"])
def test_a_users_text_stays_text(tmp_path, guard):
    texts = [guard + "-sin(y)", guard + "=1+1", 'a,"b"', r"$\frac$", "-0.5"]
    make_sweep(tmp_path, ["initial.fields.u"], [([text], [1, 2, 3]) for text in texts])
    rows, figure = averages_of(tmp_path)
    assert [row["initial.fields.u"] for row in rows] == ["'-sin(y)", "'=1+1", *texts[2:]]
    assert figure.axes[0].get_xticklabels()[0].get_text() == "-sin(y)"


def test_the_memory_does_not_grow_with_the_runs(tmp_path):
    """Each further run may take a tenth of what its series holds."""
    rows, peaks = 4000, []
    for count in (33, 33, 133):  # the first fills the caches
        (folder := tmp_path / str(len(peaks))).mkdir()
        make_sweep(folder, ["initial.seed"], [([seed], [seed, seed]) for seed in range(count)])
        for seed in range(count):
            values = np.column_stack([np.arange(rows), np.full(rows, seed)])
            write_journal(folder / f"run{seed}" / "series.rows", ["time", "energy"], values)
        tracemalloc.start()
        figures = pictures(folder, "energy, averages", start=0)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert list(figures["averages"].axes[0].lines[0].get_ydata()) == list(range(count))
    assert peaks[2] - peaks[1] < 100 * rows * 16 / 10
