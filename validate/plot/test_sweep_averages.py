"""averages.csv, and its picture."""

import csv

import numpy as np
import pytest
from whorl_plot.command import sweep_pictures


def make_sweep(folder, keys, runs):
    """A run is its swept values and its energy at t = 1, 2, ..."""
    with open(folder / "sweep.csv", "w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["directory", "status", *keys, "energy", "dissipation"])
        for number, (values, energy) in enumerate(runs):
            table.writerow([f"run{number}", "finished" if energy else "pending", *values, "", ""])
            if energy:
                (folder / f"run{number}").mkdir()
                rows = "".join(f"{i},{i},{value}\n" for i, value in enumerate(energy, 1))
                (folder / f"run{number}" / "series.csv").write_text("step,time,energy\n" + rows)


def averages_of(folder):
    figures = dict(sweep_pictures(folder, None, 2))
    with open(folder / "averages.csv", newline="") as file:
        return list(csv.DictReader(file)), figures["averages"]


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
    figure.savefig(tmp_path / "averages.png", dpi=20)
