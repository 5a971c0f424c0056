"""The picture of gpu.csv."""

import numpy as np
import pytest
from whorl.plot import pictures

LOG = """\
seconds,unix_time,rank,host,uuid,utilisation_percent,memory_gib,power_watts,temperature_celsius
0.000,1700000000,1,b,GPU-1,3,1,nan,40
0.001,1700000000,0,a,GPU-0,0,2,90,41
1.001,1700000001,0,a,GPU-0,99,6,650.5,55
2.001,17000"""


def test_each_gpu_has_a_curve_even_with_nothing_else_to_draw(tmp_path):
    (tmp_path / "gpu.csv").write_text(LOG)
    ((name, figure),) = pictures(tmp_path).items()
    assert name == "gpu"
    assert [line.get_label() for line in figure.axes[0].lines] == ["a GPU-0", "b GPU-1"]
    curves = [list(axes.lines[0].get_ydata()) for axes in figure.axes]
    assert curves == [[0, 99], [2, 6], [90, 650.5], [41, 55]]
    assert list(figure.axes[0].lines[0].get_xdata()) == [0.001, 1.001]
    assert np.isnan(figure.axes[2].lines[1].get_ydata()).all()


@pytest.mark.parametrize("text", ["", "timestamp, utilization.gpu\n12:00, 5 %\n"])
def test_a_file_that_is_not_whorls_is_passed_over(tmp_path, text):
    (tmp_path / "gpu.csv").write_text(text)
    (tmp_path / "series.csv").write_text("time,helicity\n0,1\n")
    assert list(pictures(tmp_path)) == ["series"]


def test_a_damaged_row_is_refused(tmp_path):
    (tmp_path / "gpu.csv").write_text(LOG + ",0,a,GPU-0,busy\n")
    with pytest.raises(ValueError, match="gpu.csv"):
        pictures(tmp_path)
