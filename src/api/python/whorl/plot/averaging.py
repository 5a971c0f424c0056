"""Time averages, with errors that allow for the correlation between samples."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

# With fewer independent samples, the error is itself too uncertain to lean on.
ENOUGH_SAMPLES = 10


class Average(NamedTuple):
    mean: Values
    error: Values  # one standard error of the mean
    independent: Values  # how many uncorrelated samples would give that error


def evenly_spaced(time: Values, values: Values) -> Values:
    """As many samples at equal intervals, so that short steps get no more weight than long ones."""
    place = np.interp(np.linspace(time[0], time[-1], len(time)), time, np.arange(len(time)))
    before = np.minimum(place.astype(int), len(time) - 2)
    share = (place - before).reshape(-1, *[1] * (values.ndim - 1))
    return np.asarray(values[before] + share * (values[before + 1] - values[before]))


def autocovariance(samples: Values) -> Values:
    count = len(samples)
    transform = np.fft.rfft(samples - samples.mean(axis=0), 2 * count, axis=0)
    return np.fft.irfft(abs(transform) ** 2, axis=0)[:count] / count


def average_of(samples: Values) -> Average:
    """Of samples at equal intervals. A single one has no known error."""
    count = len(samples)
    if count == 1:
        return Average(samples[0], samples[0] * np.nan, np.ones_like(samples[0]))
    covariance = autocovariance(samples)
    # Past its first zero, the covariance is mostly noise.
    counted = np.cumprod(covariance[1:] > 0, axis=0)
    window = counted.sum(axis=0)
    summed = covariance[0] + 2 * (covariance[1:] * counted).sum(axis=0)
    # Taking the samples' own mean off has lowered each term by the variance of that mean.
    left = (count - window) * np.maximum(count - window - 1, 1) / count
    variance = np.minimum(summed / left, covariance[0] * count / (count - 1))
    varies = variance > 0
    independent = np.where(varies, covariance[0] / np.where(varies, variance, 1) + 1, count)
    return Average(samples.mean(axis=0), np.sqrt(variance), independent)


def time_average(time: Values, values: Values) -> Average:
    """Along the first axis, which needs two samples or more."""
    return average_of(evenly_spaced(time, values))


def interval_average(time: Values, values: Values) -> Average:
    """Of values that are each a mean since the time before, so that the first does not count."""
    # Measured from one of the values, a constant stays exact.
    integral = np.append(0, np.cumsum((values[1:] - values[-1]) * np.diff(time)))
    interval = (time[-1] - time[0]) / (len(time) - 1)
    return average_of(values[-1] + np.diff(evenly_spaced(time, integral)) / interval)


def from_time(time: Values, start: float) -> slice:
    """The samples at `start`, give or take rounding, and after."""
    return slice(int(np.searchsorted(time, start - 1e-12 * abs(start))), None)
