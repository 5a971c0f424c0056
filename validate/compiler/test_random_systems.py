"""A step of small random systems, against the same step in NumPy and on each path."""

import os

import numpy as np
import outputs
import pytest
from numpy_language import PARAMETERS, RANKS, Generator, Space

SEEDS = range(int(os.environ.get("WHORL_RANDOM_SYSTEMS", 16)))
VISCOSITY = 0.05


class System:
    def __init__(self, seed, grid=None):
        choose = np.random.default_rng(seed)
        self.grid = grid or ([20, 18] if seed % 2 else [10, 12, 9])
        self.box = [7.0, 9.0, 8.0][: len(self.grid)]
        self.rule = "one-half" if seed % 5 == 4 else "two-thirds"
        self.space = space = Space(self.grid, self.box, self.rule)
        self.own = {"c": "scalar", "F": str(choose.choice(list(RANKS)))}
        self.kinds = self.own | ({"velocity": "solenoidal"} if seed % 4 < 2 else {})
        generator = Generator(seed, space, self.kinds)
        self.terms = {
            name: [generator.formula(RANKS[kind], depth) for depth in (1, 2, 3)]
            for name, kind in self.kinds.items()
        }
        self.start = {}
        for name, kind in self.kinds.items():
            noise = choose.normal(size=[space.n] * RANKS[kind] + self.grid)
            self.start[name] = space.constrain(
                space.operate(np.exp(-space.k2 / 9), 3 * noise), kind
            )
        # Whorl's integrating factor differs from the plain scheme by (step × rate)⁵.
        self.step = 1e-4 / max(abs(rate).max() for rate in self.rates(self.start, 0).values())

    def rates(self, fields, t):
        s = self.space
        rates = {name: sum(term(fields, t) for _, term in self.terms[name]) for name in fields}
        if "velocity" in fields:
            u = fields["velocity"]
            rates["velocity"] = (
                rates["velocity"] - s.div(u[:, None] * u) - VISCOSITY * s.power(u, 1)
            )
        return {name: s.constrain(rate, self.kinds[name]) for name, rate in rates.items()}

    def stepped(self):
        """By Williamson's third-order scheme."""
        fields, sums = dict(self.start), dict.fromkeys(self.start, 0)
        for a, b, c in (0, 1 / 3, 0), (-5 / 9, 15 / 16, 1 / 3), (-153 / 128, 8 / 15, 3 / 4):
            for name, rate in self.rates(fields, c * self.step).items():
                sums[name] = a * sums[name] + rate
                fields[name] = fields[name] + b * self.step * sums[name]
        return self.datasets(fields)

    def datasets(self, fields):
        return {
            dataset: fields[name][at]
            for name, kind in self.kinds.items()
            for dataset, at in self.space.components(name, kind).items()
        }

    def case(self, whorl):
        outputs.write_datasets(whorl.folder / "start.h5", **self.datasets(self.start))
        fluid = {"physics": {"viscosity": VISCOSITY}} if "velocity" in self.kinds else {}
        return whorl.case(
            problem="flow" if fluid else "equations",
            grid=self.grid,
            box=self.box,
            dealias=self.rule,
            parameters=PARAMETERS,
            fields=self.own,
            equations={name: " + ".join(t for t, _ in terms) for name, terms in self.terms.items()},
            initial={"kind": "file", "path": "start.h5"},
            time={"end": float(self.step), "step": float(self.step), "scheme": "rk3"},
            output={"fields_every": "ends", "statistics_every": "never"},
            **fluid,
        )

    def run(self, whorl, folder, *overrides, ranks=None):
        whorl("run", self.case(whorl), f"output.directory={folder}", *overrides, ranks=ranks)
        return outputs.fields(outputs.snapshots(whorl.folder / folder)[-1])


def assert_same_step(found, expected, tolerance):
    for name, values in expected.items():
        assert abs(found[name] - values).max() < tolerance, name


# The step changes the fields by up to 1e-4, and they are of size 1 to 5. Each of a dozen transforms
# rounds them by under log2(points) epsilons, which makes 1e-13 and so 1e-9 of the change.
DOUBLE = 1e-13


@pytest.mark.parametrize("seed", SEEDS)
def test_a_step_agrees_with_numpy(whorl, device, seed):
    system = System(seed)
    assert_same_step(system.run(whorl, "out", f"device={device}"), system.stepped(), DOUBLE)


@pytest.mark.parametrize("seed", [0, 3])
def test_the_bits_do_not_depend_on_the_ranks(whorl, device, seed):
    system = System(seed, [48, 64] if seed % 2 else [16, 20, 18])
    settings = f"device={device}", "dealias=phase-shift"
    alone = system.run(whorl, "alone", *settings)
    shared = system.run(whorl, "shared", *settings, ranks=3)
    assert all(np.array_equal(alone[name], shared[name]) for name in alone)


def fast_system(seed):
    return System(seed, [20, 48] if seed % 2 else [16, 20, 18])


@pytest.mark.gpu
@pytest.mark.parametrize("seed", SEEDS)
def test_generated_kernels_agree_with_the_interpreter(whorl, seed):
    """With a step 100 times as long, so that single precision sees the terms too."""
    system = fast_system(seed)
    system.step *= 100
    is_single = seed % 3 == 2
    settings = ["precision=single"] * is_single + ["dealias=phase-shift"] * (seed % 8 in (1, 2, 4))
    fused = system.run(whorl, "fused", "device=gpu", "pipeline=fused", *settings)
    interpreted = system.run(whorl, "interpreted", "device=cpu", *settings)
    assert_same_step(fused, interpreted, DOUBLE * 2**29 if is_single else DOUBLE)


@pytest.mark.parametrize("seed", SEEDS[:2] if len(SEEDS) == 16 else SEEDS)
def test_their_kernels_compile(whorl, seed):
    settings = ["precision=single", "dealias=phase-shift"] * (seed % 2)
    result = whorl(
        "compile",
        "--gpu",
        "9.0",
        fast_system(seed).case(whorl),
        *settings,
        status=None,
        timeout=600,
    )
    if "built without CUDA" in result.stderr:
        pytest.skip("built without CUDA")
    assert result.returncode == 0, result.stderr
    assert "needs no kernels" not in result.stdout
