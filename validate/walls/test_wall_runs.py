"""Runs between walls: their bits, their outputs, and what they tell the user."""

import re

import numpy as np
import outputs
import pytest
import yaml
from chebyshev import at, derivative, everything, points, run, snapshot, volume_mean

FLAT = {
    "grid": [25, 100],
    "box": [1, 4],
    "walls": {"bulk_velocity": 0.3},
    "physics": {"convection": {"rayleigh": 1e4}},
    "initial": {"noise": 0.2},
}


@pytest.mark.parametrize("case", [everything(), FLAT], ids=["3d", "2d"])
def test_the_bits_survive_restarts_on_other_rank_counts(whorl, device, case):
    case = case | {"device": device, "time": {"end": 0.4}}
    output = {"series_every": 0.1, "statistics_every": 0.2}
    whole = run(whorl, "whole", **case, output=output)
    steps = outputs.series(whole)["step"][-1]
    case["time"]["max_steps"] = int(steps // 2 + 1)
    path = whorl.case(
        problem="flow", **case, output=output | {"directory": "parts", "fields_every": "ends"}
    )
    assert whorl("run", path, ranks=3, status=None).returncode != 1
    assert outputs.report(whorl.folder / "parts")["status"] == "stopped"
    whorl("run", path, ranks=2)
    assert outputs.results(whorl.folder / "parts") == outputs.results(whole)


def test_a_branch_onto_a_finer_grid_keeps_the_fields(whorl):
    coarse = run(whorl, "coarse", **everything(grid=[20, 10, 8]))
    start = {"kind": "checkpoint", "path": "coarse/checkpoint.h5"}
    fine = run(whorl, "fine", **everything(grid=[33, 20, 24], initial=start, time={"end": 0}))
    for name, values in snapshot(coarse).items():
        assert np.abs(snapshot(fine)[name][:, ::2, ::3] - at(values, points(33))).max() < 1e-12


def test_means_profiles_and_spectra_are_numpys(whorl, device):
    case = everything(grid=[48, 16, 20], device=device)
    out = run(whorl, **case, output={"statistics_every": "ends"})
    fields, box = snapshot(out), case["box"]
    stored = outputs.datasets(out / "statistics.h5")
    assert stored["x"] == pytest.approx(0.75 * (1 + points(48)))
    means = {name: values.mean(axis=(1, 2)) for name, values in fields.items()}
    rest = {name: values - means[name][:, None, None] for name, values in fields.items()}
    pairs = {a + b: (a, b) for a, b in ["uu", "uv", "uw", "vv", "vw", "ww"]}
    for name in ("buoyancy", "dye"):
        pairs |= {f"{name}_variance": (name, name), f"{name}_flux": ("u", name)}
    profiles = {name: (rest[a] * rest[b]).mean(axis=(1, 2)) for name, (a, b) in pairs.items()}
    profiles |= means | {"shear": derivative(means["v"], 0, box)}
    for name, values in profiles.items():
        assert stored[f"profiles/{name}"][-1] == pytest.approx(values, abs=1e-11), name
    for axis, letter in ((1, "y"), (2, "z")):
        power = np.abs(np.fft.rfft(rest["v"], axis=axis, norm="forward")) ** 2
        expected = power.mean(axis=3 - axis)[:, : len(stored[f"k{letter}"])]
        expected[:, 1:] *= 2
        assert stored[f"spectra_{letter}/v"][-1] == pytest.approx(expected, abs=1e-14)

    def gradient_squared(name):
        return volume_mean(sum(derivative(fields[name], axis, box) ** 2 for axis in range(3)))

    expected = {
        "energy": sum(volume_mean(fields[name] ** 2) for name in "uvw") / 2,
        "dissipation": 0.05 * sum(map(gradient_squared, "uvw")),
        "bulk_velocity": volume_mean(fields["v"]),
        "buoyancy_flux": volume_mean(fields["u"] * fields["buoyancy"]),
        "dye_variance": volume_mean(fields["dye"] ** 2) - volume_mean(fields["dye"]) ** 2,
        "dye_dissipation": 2 * 0.07 * gradient_squared("dye"),
        "nusselt": -1.5 * at(means["buoyancy"], [-1, 1], 1, 1.5).mean(),
    }
    series = outputs.series(out)
    assert {name: series[name][-1] for name in expected} == pytest.approx(expected, rel=1e-10)


def test_noise_has_its_size_and_a_start_says_what_the_walls_changed(whorl):
    layer = {
        "grid": [48, 16, 16],
        "box": [1, 2, 2],
        "physics": {"viscosity": 1},
        "time": {"end": 0},
    }
    out = run(whorl, **layer, walls={"kind": "no-slip"}, initial={"noise": 0.3})
    assert outputs.series(out)["energy"][0] == pytest.approx(0.3**2 / 2)
    # A uniform u is a gradient, and the profile of v stays.
    fields = {"u": "1", "v": "30^0.5*x*(1 - x)"}
    out = run(
        whorl,
        "plug",
        **layer,
        walls={"kind": "no-slip"},
        initial={"kind": "formula", "fields": fields},
    )
    shares = [value for key, value in outputs.report(out).items() if "diverg" in key]
    assert shares == pytest.approx([0.5])


def test_plan_and_run_give_the_spacing_in_wall_units(whorl, root):
    channel = root / "config" / "channel.yaml"
    said = whorl("plan", channel).stdout
    assert float(re.search(r"Reτ near (\d+)", said)[1]) == pytest.approx(180, rel=0.02)
    assert float(re.search(r"Δy\+ = ([\d.]+)", said)[1]) == pytest.approx(17.7, rel=0.02)
    assert "warning" not in said
    assert "too coarse along z" in whorl("plan", channel, "grid=[144,192,48]").stdout
    small = ["grid=[48,16,32]", "time.end=0", "device=cpu", "output.directory=out"]
    assert "warning: Δy+ is" in whorl("run", channel, *small).stdout
    assert "warning" not in whorl("run", channel, *small, "initial.noise=0", "--fresh").stdout


def test_a_scalar_that_diffuses_slowly_needs_a_finer_grid(whorl, root):
    channel = root / "config" / "channel.yaml"
    dye = ["physics.scalars=[{name: dye, diffusivity: 1e-4}]", "walls.values={dye: [1, 0]}"]
    assert "for dye, in turbulence" in whorl("plan", channel, *dye).stdout
    small = ["grid=[48,16,32]", "time.end=0", "device=cpu", "output.directory=out"]
    assert "dye is not resolved" in whorl("run", channel, *dye, *small).stdout


@pytest.mark.parametrize("walls", [{"kind": "no-slip"}, {"bulk_velocity": 1}, {"speed": [-1, 1]}])
def test_a_run_that_blows_up_fails_before_it_overflows(whorl, walls):
    case = whorl.case(
        problem="flow",
        device="cpu",
        grid=[24, 16, 16],
        box=[2, "4pi", "4pi/3"],
        walls=walls,
        physics={"viscosity": 0.001},
        initial={"noise": 0.3},
        time={"step": 2, "end": 6},
    )
    assert "its sources explain at most" in whorl("run", case, status=1).stderr
    whorl("run", case, "time.step=0.1")


def test_a_grid_that_feeds_its_flow_fails_under_the_chosen_step_too(whorl):
    case = whorl.case(
        problem="flow",
        device="cpu",
        grid=[12, 12, 16],
        box=[2, "2pi", "pi"],
        walls={"kind": "no-slip"},
        physics={"viscosity": 1e-7},
        initial={"noise": 1},
        time={"end": 40},
        output={"series_every": "never"},
    )
    assert re.search("explain at most .*: the grid is too", whorl("run", case, status=1).stderr)


def test_a_decay_that_single_precision_loses_is_named(whorl):
    case = whorl.case(
        problem="flow",
        device="cpu",
        grid=[16, 4, 4],
        walls={"kind": "free-slip"},
        physics={"viscosity": 1e-6},
        initial={"kind": "formula", "fields": {"v": "cos(x/2)"}},
        time={"step": 0.002, "end": 0.02},
    )
    assert "round away" not in whorl("run", case).stdout
    assert "round away the decay" in whorl("run", case, "precision=single", "--fresh").stdout


def test_a_channel_takes_at_most_56_bytes_a_point(whorl, root):
    said = whorl("plan", root / "config" / "channel.yaml", "grid=512").stdout
    assert float(re.search(r"([\d.]+) bytes a point", said)[1]) <= 56


def test_bench_shows_a_stage_between_walls_pass_by_pass(whorl, device):
    words = ["grid=16", "physics.convection.rayleigh=1e4", f"device={device}"]
    page = yaml.safe_load(whorl("bench", *words).stdout)
    assert page["checks"] == "passed"
    assert list(page["passes"])[4:] == ["x_forward", "right_hand_sides", "banded_solves", "update"]
    assert "plain_stages" in page["stage"]


def test_a_sweep_varies_the_rayleigh_number(whorl):
    sweep = {"physics.convection.rayleigh": [1000, 4000]}
    case = FLAT | {"grid": [16, 16], "box": [1, 2], "walls": {"kind": "no-slip"}, "sweep": sweep}
    out = run(whorl, **case, time={"end": 30})
    folders = [path.parent for path in out.glob("*/series.csv")]
    conducting, convecting = sorted(outputs.series(folder)["nusselt"][-1] for folder in folders)
    assert conducting == pytest.approx(1, abs=1e-3)
    assert convecting > 1.5
