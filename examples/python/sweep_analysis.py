"""How a sweep's dissipation depends on its Reynolds number.

python sweep_analysis.py DIRECTORY FROM_TIME
"""

import sys

import pandas
import whorl

directory, start = sys.argv[1], float(sys.argv[2])

rows = []
for run in whorl.open(directory).runs:
    mean = run.series.query("time >= @start").mean()
    spectrum = run.statistics.energy_spectrum.sel(time=slice(start, None)).mean("time")
    speed = (2 * mean.energy / 3) ** 0.5
    rows.append(
        {
            **run.swept,
            "reynolds_lambda": mean.reynolds_lambda,
            "C_epsilon": mean.dissipation * mean.integral_scale / speed**3,
            "k_of_most_dissipation": float((spectrum.k**2 * spectrum).idxmax()),
        }
    )
print(pandas.DataFrame(rows).to_csv(index=False), end="")
