"""Tracers and droplets in forced turbulence. It wants a GPU, and is no part of CTest.

    python3 validate/particles/check_turbulence.py DIRECTORY [KEY=VALUE...]

runs config/droplets.yaml with more particles, unless DIRECTORY has it already. It exits 1 unless
the tracers' means are the volume's within three standard errors, the droplets' correlation
dimension is 2.2 to 2.5, and the tracers' is 3. WHORL names the program.
"""

import itertools
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import h5py
import numpy as np
import yaml

ROOT = Path(__file__).resolve().parents[2]
BOX = 2 * np.pi
FAMILIES = """particles=[
  {name: drops, count: 1000000, response_time: 0.088, from: 10},
  {name: dust, count: 1000000, from: 10},
  {name: tracers, count: 100000, record: [acceleration, gradient], from: 10}]"""


def at_once(function, items):
    with ThreadPoolExecutor() as pool:
        return list(pool.map(function, items))


def dissipation(gradient, viscosity):
    """`gradient` is [i][j][...]."""
    pairs = itertools.product(range(3), repeat=2)
    return viscosity / 2 * sum((gradient[i][j] + gradient[j][i]) ** 2 for i, j in pairs)


def volume_means(u, case):
    """Of u², the dissipation and the acceleration's square, from the snapshot and the equation."""
    n, viscosity = len(u[0]), case["physics"]["viscosity"]
    m = np.fft.fftfreq(n, 1 / n)
    k = np.meshgrid(m, m, abs(m[: n // 2 + 1]), indexing="ij", sparse=True)
    k2 = sum(part**2 for part in k)
    retained = (3 * abs(k[0]) < n) & (3 * abs(k[1]) < n) & (3 * k[2] < n)
    modes = at_once(np.fft.rfftn, u)
    flat = at_once(lambda i: np.fft.irfftn(1j * k[i % 3] * modes[i // 3]), range(9))
    gradient = [flat[:3], flat[3:6], flat[6:]]
    advection = [sum(u[j] * row[j] for j in range(3)) for row in gradient]
    terms = at_once(lambda field: retained * np.fft.rfftn(field), advection)
    along = sum(k[i] * terms[i] for i in range(3)) / np.maximum(k2, 1)
    low, high = case["forcing"]["band"]
    in_band = (low**2 <= k2) & (k2 <= high**2)
    band_square = sum(at_once(lambda i: np.mean(np.fft.irfftn(in_band * modes[i]) ** 2), range(3)))
    growth = in_band * case["forcing"]["power"] / band_square - viscosity * k2
    rates = at_once(lambda i: np.fft.irfftn(growth * modes[i] - terms[i] + k[i] * along), range(3))
    return (
        sum(np.mean(part**2) for part in u),
        dissipation(gradient, viscosity).mean(),
        sum(np.mean((rates[i] + advection[i]) ** 2) for i in range(3)),
    )


def pair_distances(position, reach):
    """Of all pairs that are closer than `reach` in the periodic box."""
    side = int(BOX / reach)
    cells = (position % BOX * side / BOX).astype(int) % side
    keys = np.ravel_multi_index(cells.T, [side] * 3)
    order = np.argsort(keys)
    position, cells, keys = position[order], cells[order], keys[order]

    def towards(offset):
        wanted = np.ravel_multi_index((cells + offset).T, [side] * 3, mode="wrap")
        first = np.searchsorted(keys, wanted)
        counts = np.searchsorted(keys, wanted, "right") - first
        a = np.repeat(np.arange(len(keys)), counts)
        b = np.arange(len(a)) + np.repeat(first - np.cumsum(counts) + counts, counts)
        apart = (position[a[a < b]] - position[b[a < b]] + BOX / 2) % BOX - BOX / 2
        return np.linalg.norm(apart, axis=1)

    distances = np.concatenate(at_once(towards, itertools.product((-1, 0, 1), repeat=3)))
    return distances[distances < reach]


def correlation_dimension(position, eta):
    """Takens's estimate from the pairs within the Kolmogorov length, and its standard error."""
    distances = pair_distances(position, eta)
    dimension = -1 / np.log(distances / eta).mean()
    return dimension, dimension / np.sqrt(len(distances))


def check(out):
    case = yaml.safe_load((out / "case.yaml").read_text())
    with h5py.File(max((out / "fields").glob("*.h5"))) as file:
        u = [file[name][()] for name in "uvw"]
    viscosity = case["physics"]["viscosity"]
    volume = volume_means(u, case)
    verdicts = []
    with h5py.File(max((out / "particles").glob("*.h5"))) as file:
        tracers = file["tracers"]
        samples = {
            "u²": (tracers["velocity"][()] ** 2).sum(1),
            "dissipation": dissipation(np.moveaxis(tracers["gradient"][()], 0, -1), viscosity),
            "acceleration²": (tracers["acceleration"][()] ** 2).sum(1),
        }
        for (name, values), exact in zip(samples.items(), volume, strict=True):
            error = values.std() / np.sqrt(len(values))
            print(f"{name}: tracers {values.mean():.5g} ± {error:.2g}, volume {exact:.5g}")
            verdicts.append(abs(values.mean() - exact) < 3 * error)
        power = case["forcing"]["power"]
        stokes = case["particles"][0]["response_time"] * np.sqrt(power / viscosity)
        print(
            f"Stokes number: {stokes:.2f}, or {stokes * np.sqrt(volume[1] / power):.2f} at the end"
        )
        for name, low, high in [("drops", 2.2, 2.5), ("dust", 2.95, 3.05)]:
            found, error = correlation_dimension(
                file[name]["position"][()], (viscosity**3 / power) ** 0.25
            )
            print(f"correlation dimension of {name}: {found:.3f} ± {error:.3f}")
            verdicts.append(low < found < high)
    return all(verdicts)


if __name__ == "__main__":
    directory = Path(sys.argv[1])
    program = os.environ.get("WHORL", ROOT / "build" / "whorl")
    outputs = [f"output.{name}_every=ends" for name in ("fields", "particles")]
    command = [
        program,
        "run",
        ROOT / "config" / "droplets.yaml",
        FAMILIES,
        *outputs,
        "output.from=1",
    ]
    subprocess.run([*command, f"output.directory={directory}", *sys.argv[2:]], check=True)
    sys.exit(0 if check(directory) else 1)
