"""The error bars are as wide as the scatter of the averages that they belong to."""

import numpy as np
import pytest
from whorl.plot.averaging import ENOUGH_SAMPLES, from_time, interval_average, time_average
from whorl.plot.series import series_averages


def correlated_noise(samples, memory, records):
    """Stationary, with a mean of 0 and a correlation that falls by e over `memory` samples."""
    noise = np.random.default_rng(1).normal(size=(samples, records))
    kept = np.exp(-1 / memory)
    for i in range(1, samples):
        noise[i] = kept * noise[i - 1] + np.sqrt(1 - kept**2) * noise[i]
    return noise


@pytest.mark.parametrize(("samples", "memory"), [(100, 0.01), (200, 3), (2000, 40)])
def test_the_error_is_the_scatter_of_the_means(samples, memory):
    mean, error, _ = time_average(np.arange(samples) * 0.1, correlated_noise(samples, memory, 1000))
    # The scatter of 1000 means is known to 2.2%, and ending the sum at a zero adds a few percent.
    assert np.sqrt(np.mean(error**2)) == pytest.approx(np.std(mean), rel=0.15)


def test_a_drift_has_too_few_independent_samples():
    time = np.linspace(0, 1, 5000)
    assert time_average(time, time).independent < ENOUGH_SAMPLES


def test_short_steps_count_no_more_than_long_ones():
    time = np.linspace(0, 1, 50) ** 3
    assert time_average(time, 4 * time).mean == pytest.approx(2, rel=1e-14)


def test_a_constant_has_no_error():
    mean, error, independent = time_average(np.arange(8.0), np.full(8, 0.5))
    assert (mean, error, independent) == (0.5, 0, 8)


def test_a_sample_within_rounding_of_the_start_counts():
    assert from_time(np.arange(5) * 0.3, 0.9) == slice(3, None)


def test_the_error_holds_where_the_interval_changed():
    noise = correlated_noise(2001, 20, 1000)
    rows = np.r_[0:1000:10, 1000:2001]
    mean, error, _ = time_average(5 + 0.1 * rows, noise[rows])
    assert np.sqrt(np.mean(error**2)) == pytest.approx(np.std(mean), rel=0.15)


def test_an_injection_counts_for_the_interval_before_its_row():
    time = np.array([9.0, 10, 14, 14.5, 15])
    values = np.array([1e3, 1e3, 1, 4, 8])
    names = ("injection", "dye_injection", "injection_")
    averages = series_averages({"time": time, **dict.fromkeys(names, values)}, 10)
    for name in names:
        assert averages[name].mean == pytest.approx((4 * 1 + 0.5 * 4 + 0.5 * 8) / 5, rel=1e-14)
    walls = series_averages({"time": time, "injection": values, "reynolds_tau": values}, 10)
    assert walls["injection"].mean == walls["reynolds_tau"].mean


def test_a_constant_injection_has_no_error_and_a_single_one_an_unknown_error():
    assert interval_average(np.arange(5) ** 2 / 7, np.full(5, 0.5))[:2] == (0.5, 0)
    mean, error, _ = interval_average(np.array([1.0, 3]), np.array([7.0, 2]))
    assert mean == 2 and np.isnan(error)


def test_a_column_that_came_with_a_resumed_run_is_averaged_from_there():
    series = {"time": np.arange(4.0), "new": np.array([np.nan, np.nan, 2, 4])}
    assert series_averages(series, 0)["new"].mean == 3
