"""A run of config/channel.yaml against Vreman and Kuerten (2014). It is no part of CTest.

    python3 validate/walls/check_channel.py DIRECTORY TABLE

TABLE has the profiles of their simulation Chan180_S2a: y+ and the mean velocity in its first two
columns, and the streamwise, wall-normal and spanwise rms in the fifth to seventh. The check exits 1
unless the mean profile is within 1% of it, and the peaks of the rms within 3%.
"""

import sys
from pathlib import Path

import h5py
import numpy as np

SETTLED = 10
RMS_COLUMNS = {"v": 4, "u": 5, "w": 6}


def folded(profile):
    return ((profile + profile[::-1]) / 2)[: len(profile) // 2]


def check(directory, table):
    with h5py.File(directory / "statistics.h5") as file:
        rows = file["time"][()] >= SETTLED
        if not rows.any():
            sys.exit(f"{directory} has no statistics from t = {SETTLED} on")
        profiles = {name: values[()][rows] for name, values in file["profiles"].items()}
        friction = np.sqrt((file["friction_velocity"][()][rows] ** 2).mean())
        reynolds = friction / file["viscosity"][0]
        heights = file["x"][()] * reynolds

    mean = folded(profiles["v"].mean(0)) / friction
    heights = heights[: len(mean)]
    # The table begins a little off the wall, where the velocity is zero.
    published = np.interp(heights, np.r_[0, table[:, 0]], np.r_[0, table[:, 1]])
    error = abs(mean / published - 1).max()
    print(f"Re_tau {reynolds:.1f}, centreline {mean[-1]:.2f}, mean profile within {error:.2%}")
    verdicts = [error < 0.01]
    for name, column in RMS_COLUMNS.items():
        variance = profiles[2 * name].mean(0) + profiles[name].var(0)
        peak, expected = np.sqrt(folded(variance).max()) / friction, table[:, column].max()
        print(f"largest rms of {name}: {peak:.3f}, published {expected:.3f}")
        verdicts.append(abs(peak / expected - 1) < 0.03)
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(0 if check(Path(sys.argv[1]), np.loadtxt(sys.argv[2], comments="%")) else 1)
