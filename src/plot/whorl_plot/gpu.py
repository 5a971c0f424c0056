"""The picture of gpu.csv."""

from pathlib import Path

import numpy as np

from .common import BadInput, Values
from .results import read_rows
from .style import Pictures, colours, legend, literal, panels

GAUGES = {
    "utilisation_percent": "utilisation (%)",
    "memory_gib": "memory in use (GiB)",
    "power_watts": "power (W)",
    "temperature_celsius": "temperature (°C)",
}


def read_gpus(directory: Path) -> dict[str, Values]:
    """Under each GPU's label, its rows of seconds and gauges. Empty if Whorl has written none."""
    path = directory / "gpu.csv"
    header, *rows = (read_rows(path) if path.exists() else []) or [[]]
    if not {"seconds", "host", "uuid", *GAUGES} <= set(header):
        return {}
    gpus: dict[str, list[list[float]]] = {}
    try:
        for row in rows:
            sample = dict(zip(header, row, strict=True))
            values = [float(sample[name]) for name in ("seconds", *GAUGES)]
            gpus.setdefault(f"{sample['host']} {sample['uuid'][:12]}", []).append(values)
    except ValueError as error:
        raise BadInput(f"{path} is not a table of samples: {error}") from error
    return {label: np.array(samples) for label, samples in sorted(gpus.items())}


def gpu_pictures(gpus: dict[str, Values]) -> Pictures:
    if not gpus:
        return
    figure, all_axes = panels(len(GAUGES), 2, (4.4, 2.6))
    for column, (axes, title) in enumerate(zip(all_axes, GAUGES.values(), strict=True), start=1):
        for (label, table), colour in zip(gpus.items(), colours(len(gpus)), strict=True):
            line = {"color": colour, "marker": "o" if len(table) == 1 else None}
            axes.plot(table[:, 0], table[:, column], label=literal(label), **line)
        axes.set(xlabel="seconds on the clock", ylabel=title)
        axes.set_ylim(0, 1.05 * axes.get_ylim()[1])
    all_axes[0].set_ylim(0, 105)
    legend(all_axes[0])
    yield "gpu", figure
