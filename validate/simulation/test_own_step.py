"""The default step under a case's own equations, against exact solutions and far shorter steps."""

import re

import numpy as np
import outputs
import particle_files
import pytest

PERCENT = 0.01


def case_of(whorl, equations, start, end, **sections):
    settings = {
        "problem": "equations",
        "device": "cpu",
        "grid": [4, 4],
        "fields": dict.fromkeys(equations, "scalar"),
        "equations": equations,
        "initial": {"fields": start},
        **sections,
        "time": {"end": end, "max_steps": 3000, **sections.get("time", {})},
        "output": {"directory": "out", "fields_every": "ends", **sections.get("output", {})},
    }
    return whorl.case(**settings)


def solve(whorl, *arguments, **sections):
    """Returns the series of a run that ends in time, and warns of nothing."""
    done = whorl("run", case_of(whorl, *arguments, **sections), "--fresh")
    assert "warning" not in done.stdout and "nan" not in done.stdout
    return outputs.series(whorl.folder / "out")


def last(whorl, name):
    return outputs.datasets(outputs.snapshots(whorl.folder / "out")[-1])[name]


def time_to_reach(rate, start, values):
    """When u' = rate(u) gets to each value: the integral of 1/rate, to about 1e-8."""
    u = np.geomspace(start, values.max(), 200001)
    middles = (u[1:] + u[:-1]) / 2
    return np.interp(values, u, np.append(0, np.cumsum(np.diff(u) / rate(middles))))


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize("start", [1 + 1e-12, 1 - 1e-6, 1e-8])
def test_a_steady_state_is_reached_and_kept(whorl, device, precision, start):
    series = solve(whorl, {"u": "u - u^3"}, {"u": start}, 60, device=device, precision=precision)
    exact = (1 + (start**-2 - 1) * np.exp(-2 * series["time"])) ** -0.5
    assert series["u_mean"] == pytest.approx(exact, rel=PERCENT, abs=0)


@pytest.mark.parametrize(
    "text, rate, start, end, burnt",
    [
        ("u^2 - u^3", lambda u: u**2 - u**3, 1e-3, 2000, 1),
        ("(2 - u)*exp(20 - 20/u)", lambda u: (2 - u) * np.exp(20 - 20 / u), 1, 0.07, 2),
    ],
)
@pytest.mark.parametrize("scheme", ["rk4", "rk3"])
def test_a_flame_ignites_on_time(whorl, text, rate, start, end, burnt, scheme):
    series = solve(whorl, {"u": text}, {"u": start}, end, time={"scheme": scheme})
    u, time = series["u_mean"], series["time"]
    rising = (u > 1.01 * start) & (np.maximum.accumulate(u) < 0.99 * burnt)
    assert rising.sum() > 10
    late = time[rising] - time_to_reach(rate, start, u[rising])
    assert np.abs(late * rate(u[rising]) / u[rising]).max() < PERCENT
    assert u[time > time[rising][-1]][20:] == pytest.approx(burnt, rel=PERCENT)


SPOT = "(abs(x - pi/2) + abs(y - pi/2) < 0.1)"


@pytest.mark.parametrize(
    "source, mean",
    [
        ("exp(-((t - 7)/0.003)^2)", 0.003 * np.pi**0.5),
        ("abs(t - 6.13) < 0.001", 0.002),
        ("0.001 + 10*exp(-((t - 7)/0.001)^2)", 0.01 + 0.01 * np.pi**0.5),
        (f"{SPOT}*(abs(t - 6.13) < 0.001)", 0.002 / 32**2),
        ("exp(-((t - 5 - sin(x)/100)/0.01)^2)", 0.01 * np.pi**0.5),
        ("t > 3.3", 6.7),
        ("t > 3 ? log(t - 2) : 0", 8 * np.log(8) - 7),
        ("sin(30*t)", (1 - np.cos(300)) / 30),
        ("t^6", 1e7 / 7),
        ("1 - cos(t/100)", 10 - 100 * np.sin(0.1)),
    ],
)
def test_a_source_in_time_is_followed_from_rest(whorl, source, mean):
    series = solve(whorl, {"u": source}, {"u": 0}, 10, grid=[32, 32] if "x " in source else [4, 4])
    assert series["u_mean"][-1] == pytest.approx(mean, rel=PERCENT)


@pytest.mark.parametrize("ramp", ["{}", "{}^2", "tanh({}/30)", "1 - exp(-{}/30)"])
def test_a_slow_ramp_costs_no_steps(whorl, ramp):
    """No more than the same function of a field that counts the time."""
    steps = [
        solve(whorl, {"a": "1", "u": ramp.format(time)}, {"a": 0, "u": 1}, 10)["step"][-1]
        for time in "ta"
    ]
    assert steps[0] <= steps[1] < 30


@pytest.mark.parametrize("precision", ["double", "single"])
def test_stiff_damping_settles_on_its_source(whorl, precision):
    equations = {"u": "300*(2 + sin(x) - u) + 100*lap(u)"}
    solve(whorl, equations, {"u": 0}, 1, grid=[8, 4], precision=precision)
    exact = 2 + 0.75 * np.sin(np.arange(8) * np.pi / 4)
    assert last(whorl, "u")[:, 0] == pytest.approx(exact, rel=PERCENT)


@pytest.mark.parametrize("flux", ["100*(a - b)", "100*(a - b^2)", "100*(a - 2*a*b)"])
def test_an_exchange_conserves_its_total(whorl, flux):
    """Runge-Kutta keeps a sum, but for an epsilon in each of some thousand stages."""
    series = solve(whorl, {"a": f"lap(a) - {flux}", "b": flux}, {"a": "1 + sin(x)"}, 3)
    assert series["b_mean"][-1] > 0.4
    assert abs(series["a_mean"] + series["b_mean"] - 1).max() < 1e-12


def test_a_source_that_stiff_damping_would_hide_is_found(whorl, device):
    """It begins within a step of ten thousand decay times."""
    equations = {"a": "1", "u": "50*lap(u) + (a > 5)*3200*sin(8*x)"}
    solve(whorl, equations, {"a": 0, "u": 1}, 5.2, grid=[32, 4], device=device)
    assert last(whorl, "u").max() == pytest.approx(2, rel=PERCENT)


def test_a_fine_grid_in_single_precision_does_not_hide_behind_its_rounding(whorl):
    """Cahn and Hilliard's equation. The coarser grid resolves it already."""
    case = {"u": "lap(u^3 - u - 0.02*lap(u))"}, {"u": "0.01*(sin(3*x) + cos(2*x))"}, 1
    solve(whorl, *case, grid=[128, 1])
    coarse = last(whorl, "u")
    solve(whorl, *case, grid=[512, 1], precision="single")
    assert np.abs(last(whorl, "u")[::4] - coarse).max() < PERCENT


def test_a_rate_that_is_fast_only_at_first_does_not_keep_the_steps_short(whorl):
    series = solve(whorl, {"u": "-u/(t + 1e-6)"}, {"u": 1}, 1)
    assert series["u_mean"][-1] == pytest.approx(1e-6, rel=PERCENT)


def test_anti_diffusion_grows_as_it_does_under_short_steps(whorl, device):
    """Kuramoto and Sivashinsky's equation, from a faint seed into its cells."""
    case = {"u": "-dx(u^2)/2 - lap(u) - lap(lap(u))"}, {"u": "1e-3*cos(x/4)*(1 + sin(x/4))"}, 60
    box = {"grid": [64, 4], "box": ["8pi", 1], "device": device}
    solve(whorl, *case, **box)
    chosen = last(whorl, "u")
    solve(whorl, *case, **box, time={"step": 0.025})
    assert np.std(chosen) > 0.5
    assert np.std(chosen - last(whorl, "u")) < PERCENT * np.std(chosen)


@pytest.mark.parametrize("precision", ["double", "single"])
def test_fields_that_stay_zero_or_constant_cost_no_steps(whorl, precision):
    equations = {"a": "a*b + lap(a)", "b": "a^2 + lap(b^3)/1e6"}
    series = solve(whorl, equations, {"a": 0, "b": 0.7}, 100, grid=[6, 10], precision=precision)
    assert series["step"][-1] < 20 and not series["a_mean"].any()
    assert series["b_mean"][-1] == pytest.approx(0.7, rel=1e-6)


@pytest.mark.parametrize(
    "equations, exact",
    [
        ({"a": "1", "b": "a > 2.5"}, 7.5),
        ({"a": "1", "b": "max(a - 2.5, 0)^4"}, 7.5**5 / 5),
        ({"a": "1", "c": "a", "d": "c", "e": "d", "b": "e"}, 1e5 / 120),
    ],
)
def test_a_field_begins_to_grow_from_zero(whorl, equations, exact):
    series = solve(whorl, equations, dict.fromkeys(equations, 0), 10)
    assert series["b_mean"][-1] == pytest.approx(exact, rel=PERCENT)
    # It rises as t⁵ from a step of 1e-7, and the tolerance lets each next one add 4% to its age.
    assert series["step"][-1] < np.log(10 / 1e-7) / 0.04


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize(
    "text, words, time",
    [
        ("b^2", "b still changes too fast", 1),
        ("log(1 - a)", "the equation of b is not finite", 1),
        ("log(-b)", "the equation of b is not finite", 0),
        ("1/(t - 0.8)", "a function of t in equations grows without bound", 0.8),
    ],
)
def test_a_run_that_cannot_go_on_names_the_field_and_the_time(whorl, precision, text, words, time):
    equations = {"a": "1", "b": text, "c": "b"}
    settings = {"precision": precision, "output": {"checkpoint_every": 0.75}}
    case = case_of(whorl, equations, {"a": 0, "b": 1, "c": 0}, 2, **settings)
    said = whorl("run", case, status=1).stderr
    assert words in said and "CFL" not in said
    assert float(re.search(r"at t = ([\d.]*\d)", said)[1]) == pytest.approx(time, abs=PERCENT)
    if time > 0:
        assert outputs.attributes(whorl.folder / "out/checkpoint.h5")["time"] == 0.75


# The clock passes 1 in the middle of a long step, which is taken back.
KICKED = {
    "problem": "flow",
    "grid": [16, 16],
    "physics": {"viscosity": 0.05},
    "fields": {"clock": "scalar"},
    "equations": {"clock": "1", "u": "clock > 1 ? 2 : 0"},
    "initial": {"kind": "rest"},
    "particles": [
        {"name": "a", "positions": [[1, 2], [5, 6]]},
        {"name": "b", "positions": [[1, 2], [5, 6]], "response_time": 0.5},
    ],
    "time": {"end": 3},
    "output": {"directory": "out", "fields_every": "ends"},
}


def test_particles_are_taken_back_with_the_step(whorl, device):
    whorl("run", whorl.case(**KICKED, device=device))
    lag = 1 - np.exp(-4)
    for name, moved in (("a", 4), ("b", 4 - 2 + lag / 2)):
        family = particle_files.last_family(whorl.folder / "out", name)
        assert family["position"][:, 0] - [1, 5] == pytest.approx(moved, rel=1e-3)
    assert family["velocity"][:, 0] == pytest.approx(4 - lag, rel=1e-3)


def test_steps_are_taken_back_alike_on_any_ranks_and_through_restarts(whorl, device):
    forcing = {"kind": "random", "power": 1e-3, "correlation_time": 10, "band": [1, 2]}
    equations = {**KICKED["equations"], "v": "exp(-((t - 2)/0.01)^2)*sin(x)"}
    physics = {"viscosity": 0.01, "les": {"model": "spectral"}}
    changes = {"forcing": forcing, "equations": equations, "physics": physics, "grid": 8}
    changes["particles"] = [
        {"name": "a", "count": 5},
        {"name": "b", "count": 5, "response_time": 1},
    ]
    command = "run", whorl.case(**{**KICKED, **changes}, device=device)
    whorl(*command, "output.directory=whole")
    series = outputs.series(whorl.folder / "whole")
    whorl(*command, f"time.max_steps={np.sum(series['time'] < 1) - 2}", ranks=3, status=3)
    whorl(*command, ranks=2)
    assert outputs.results(whorl.folder / "out") == outputs.results(whorl.folder / "whole")
    assert series["step_error"].max() <= 4 * 2e-4


@pytest.mark.parametrize("viscosity, warnings", [(0, 1), (0.2, 0)])
def test_a_shock_that_the_grid_cannot_hold_gets_one_warning(whorl, viscosity, warnings):
    equations = {"u": f"-dy(u^2)/2 + {viscosity}*lap(u)", "rough": "-rough^3"}
    case = case_of(whorl, equations, {"u": "sin(y)", "rough": "noise(1)"}, 4, grid=[4, 64])
    said = whorl("run", case).stdout
    assert said.count("warning") == warnings
    assert len(re.findall("u is not resolved .* along y", said)) == warnings


@pytest.mark.parametrize(
    "equations, start",
    [
        ({"velocity": "0.1*lap(velocity)", "dye": "lap(dye)/9"}, {"u": "sin(y)", "dye": "sin(x)"}),
        ({"velocity": "0.3*lap(velocity) + sin(t)*[1, 2]*cos(x + 2*y)"}, {"u": 0}),
    ],
)
def test_typed_diffusion_and_a_fluid_at_rest_get_no_warning(whorl, equations, start):
    physics = {"viscosity": 0, "scalars": [{"name": "dye", "diffusivity": 0}]}
    flow = {"problem": "flow", "physics": physics, "fields": {}, "grid": [32, 32]}
    solve(whorl, equations, None, 20, initial={"kind": "formula", "fields": start}, **flow)
    assert "warning" not in whorl("plan", whorl.folder / "case.yaml").stdout


def test_the_plan_counts_the_copy_of_the_state(whorl):
    case = case_of(whorl, {"u": "-u^3"}, {"u": 1}, 1, grid=384)
    said = [whorl("plan", case, *step).stdout for step in ([], ["time.step=0.1"])]
    chosen, fixed = (float(re.search(r"memory: +(\S+) GiB", text)[1]) for text in said)
    assert chosen - fixed == pytest.approx(255 * 255 * 128 * 16 / 2**30, abs=2e-3)
