"""Typed equations against exact solutions and published figures.

Where the gallery has the equations, a test runs the shipped case, so that it checks those too.
"""

import numpy as np
import outputs
import pytest


@pytest.fixture
def run(whorl, root, device):
    """Runs a case of config/ with other settings. Returns its first and last fields."""

    def run(name, *words):
        output = "output={directory: out, fields_every: ends, slices_every: never}"
        whorl("run", root / f"config/{name}.yaml", f"device={device}", output, *words)
        return [outputs.fields(path) for path in outputs.snapshots(whorl.folder / "out")]

    return run


def wave_error(frequency, step, end):
    """Bounds the relative error of a wave: the scheme errs by under (ωh)⁵/120 in a step."""
    return end / step * abs(frequency * step) ** 5 / 120


def test_the_fastest_salt_finger_grows_at_the_published_rate(run, tmp_path):
    """At Pr = 7, τ = 0.01 and R = 2, the cubic of Brown, Garaud and Stellmach (2013) gives 0.276527
    at k = 0.83291. Its other roots have decayed by t = 15."""
    run(
        "salt-fingers",
        "parameters={Pr: 7, tau: 0.01, R: 2}",
        "grid=[4, 1]",
        "box=2pi/0.83291",
        "initial.fields.S=1e-3*sin(0.83291*x)",
        "time={end: 16, step: 0.01}",
        "output.series_every=1",
    )
    variance = outputs.series(tmp_path / "out")["S_variance"]
    assert np.log(variance[-1] / variance[-2]) / 2 == pytest.approx(0.276527, abs=1e-6)


@pytest.fixture(params=["whistler", "cyclotron"])
def hall_wave(request):
    """v, k, d and ω. Along the mean field, ω⁴ − ω²(vk)²(2 + d²k²) + (vk)⁴ = 0, at any amplitude."""
    v, k, d = 1.5, 2, 0.4
    roots = np.sort(np.roots([1, 0, -((v * k) ** 2) * (2 + (d * k) ** 2), 0, (v * k) ** 4]))
    # With the tests' sense of polarisation, the whistler runs against the field.
    return v, k, d, float(roots[0] if request.param == "whistler" else roots[2])


def test_hall_waves_have_their_exact_frequencies(whorl, tmp_path, device, hall_wave):
    v, k, d, omega = hall_wave
    step, end = 0.01, 2
    case = whorl.case(
        problem="flow",
        grid=[4, 4, 8],
        device=device,
        parameters={"V": v, "k": k, "d": d, "omega": omega},
        definitions={"B": "magnetic_field + [0, 0, V]", "wave": "[cos(k*z), sin(k*z), 0]"},
        equations={"magnetic_field": "-d*curl(cross(curl(B), B))"},
        initial={
            "kind": "formula",
            "fields": {"magnetic_field": "wave", "velocity": "-k*V/omega*wave"},
        },
        physics={"viscosity": 0, "magnetic": {"mean": [0, 0, "V"]}},
        time={"end": end, "step": step},
        output={"directory": "out", "fields_every": "ends"},
    )
    whorl("run", case)
    first, last = (
        fields["bx"] + 1j * fields["by"]
        for fields in map(outputs.fields, outputs.snapshots(tmp_path / "out"))
    )
    assert abs(last / first - np.exp(-1j * omega * end)).max() < wave_error(omega, step, end)


def test_hall_waves_are_the_same_in_the_gallery_s_plane(run, hall_wave):
    v, k, d, omega = hall_wave
    step, end = 0.01, 2
    ratio = -k * v / omega
    first, last = (
        fields["by"] + 1j * fields["b3"]
        for fields in run(
            "hall-reconnection",
            f"parameters={{d: {d}, eta: 0}}",
            "physics.hyperviscosity.coefficient=0",
            "grid=[8, 1]",
            "box=2pi",
            f"initial.fields.magnetic_field=[{v}, cos({k}*x)]",
            f"initial.fields={{b3: sin({k}*x), v: {ratio}*by, u3: {ratio}*b3}}",
            f"time={{end: {end}, step: {step}}}",
        )
    )
    assert abs(last / first - np.exp(-1j * omega * end)).max() < wave_error(omega, step, end)


def test_a_rossby_wave_runs_west_at_its_exact_speed(run):
    beta, kx, ky, step, end = 20, 2, 1, 0.01, 1
    omega = -beta * kx / (kx**2 + ky**2)
    _, last = run(
        "beta-plane",
        f"parameters.beta={beta}",
        "grid=[8, 8]",
        f"initial.fields.velocity=curl(sin({kx}*x + {ky}*y))",
        "initial.kind=formula",
        "forcing.kind=none",
        "physics={drag: 0, hyperviscosity: {coefficient: 0}}",
        f"time={{end: {end}, step: {step}}}",
    )
    x, y = np.indices((8, 8)) * 2 * np.pi / 8
    wave = np.cos(kx * x + ky * y - omega * end)
    assert abs(last["u"] / ky - wave).max() < wave_error(omega, step, end)
    assert abs(last["v"] / kx + wave).max() < wave_error(omega, step, end)


def test_oldroyd_b_settles_to_its_laminar_shear(run):
    """The transient decays as t² exp(−t/Wi) or faster, to 1e-8, and the step's error is less."""
    wi = 0.6
    _, last = run(
        "elastic-turbulence",
        f"parameters={{Re: 0.5, Wi: {wi}, beta: 0.6, kappa: 0}}",
        "grid=[1, 8]",
        "box=2pi",
        "initial.noise=0",
        "forcing.fields.v=0",
        "time={end: 16, step: 0.01}",
    )
    y = np.arange(8) * 2 * np.pi / 8
    shear = -wi * np.cos(y)
    exact = {"u": -np.sin(y), "v": 0, "C_xx": 1 + 2 * shear**2, "C_xy": shear, "C_yy": 1}
    for name, values in exact.items():
        assert abs(last[name] - values).max() < 1e-7, name


def test_a_drop_at_rest_obeys_laplace_s_law(run):
    sigma, n = 0.3, 96
    _, last = run(
        "drop",
        f"parameters={{sigma: {sigma}, eps: 0.12, M: 0.01, radius: 2}}",
        f"grid=[{n}, {n}]",
        "initial.kind=rest",
        "forcing.kind=none",
        "physics.viscosity=0.1",
        "time.end=2",
        "output.fields_extra=[pressure]",
    )
    radius = np.sqrt((last["phi"] > 0).mean() * (2 * np.pi) ** 2 / np.pi)
    r = np.hypot(*(np.indices((n, n)) * 2 * np.pi / n - np.pi))
    jump = last["pressure"][r < radius - 1].mean() - last["pressure"][r > radius + 1].mean()
    assert jump == pytest.approx(sigma / radius, rel=0.02)


def stokes_drag(whorl, device, grid, radius):
    """F/(μU) on a ball in each periodic cell, where U is the mean velocity over the whole cell.

    A uniform force pulls U towards a slow stream, so that the flow settles quickly. The mask's
    width, 2.648 times the penalty's depth, puts the effective wall at the radius.
    """
    gain, stream = 20, 1e-3
    position = ", ".join("xyz"[: len(grid)])
    case = whorl.case(
        problem="flow",
        grid=grid,
        device=device,
        parameters={"radius": float(radius), "eps": f"0.8*2pi/{grid[0]}"},
        definitions={
            "depth": f"radius - norm([{position}] - [{', '.join(['pi'] * len(grid))}])",
            "solid": "(1 + tanh(2*depth/(2.648*eps)))/2",
            "U": "u - fraclap(u, 0)",
        },
        equations={"velocity": "-solid*velocity/eps^2", "u": f"{gain}*({stream} - U)"},
        initial={"kind": "rest"},
        physics={"viscosity": 1},
        time={"end": 3.5},
        output={
            "directory": "out",
            "fields_every": 0.5,
            "fields_names": ["u"],
            "fields_grid": [4] * len(grid),
        },
    )
    whorl("run", case)
    before, last = (
        gain * (stream / outputs.fields(path)["u"].mean() - 1) * (2 * np.pi) ** len(grid)
        for path in outputs.snapshots(whorl.folder / "out")[-2:]
    )
    assert last == pytest.approx(before, rel=2e-3), "the flow is not yet steady"
    return last


def test_an_array_of_cylinders_has_the_published_drag(whorl, device):
    """Sangani and Acrivos (1982): F/(μU) = 24.83, for a square array that fills 0.1 of space."""
    radius = 2 * np.pi * np.sqrt(0.1 / np.pi)
    assert stokes_drag(whorl, device, [96, 96], radius) == pytest.approx(24.83, rel=0.02)


@pytest.mark.gpu
def test_an_array_of_spheres_has_the_published_drag(whorl):
    """Zick and Homsy (1982): F/(6πμaU) = 4.292, for a cubic array that fills 0.125 of space."""
    radius = 2 * np.pi * np.cbrt(0.125 * 3 / (4 * np.pi))
    drag = stokes_drag(whorl, "gpu", [128, 128, 128], radius)
    assert drag / (6 * np.pi * radius) == pytest.approx(4.292, rel=0.02)
