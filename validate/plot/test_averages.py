"""The error bars are as wide as the scatter of the averages that they belong to."""

import numpy as np
import pytest
from whorl_plot.averages import ENOUGH_SAMPLES, from_time, time_average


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
