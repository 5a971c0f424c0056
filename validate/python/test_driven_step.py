"""The step of a flow whose caller changes its force or its fields between steps."""

import textwrap

PREAMBLE = """
import warnings
import numpy as np
import whorl

warnings.filterwarnings("error", ".*too long")
BOX = {"problem": "flow", "device": "cpu", "grid": [12, 12], "physics": {"viscosity": 0.01},
       "initial": {"kind": "formula", "fields": {"u": "sin(y)"}}, "time": {"end": 100}}
"""


def drive(whorl, script):
    """A flow starts MPI, so it takes a process of its own."""
    whorl.python("-c", PREAMBLE + textwrap.dedent(script), timeout=100)


def test_a_force_that_is_set_at_every_step_is_followed(whorl):
    """Between free-slip walls, and from rest, it gives v = (1 - cos 2t) / 2."""
    drive(
        whorl,
        """
        case = {**BOX, "walls": {"kind": "free-slip"}, "initial": {"kind": "laminar"}}
        with whorl.Flow(case) as flow:
            ones = np.ones_like(flow.get("v"))
            while flow.time < 10:
                flow.set_force(v=np.sin(2 * flow.time) * ones)
                flow.step()
                assert abs(flow.get("v").mean() - (1 - np.cos(2 * flow.time)) / 2) < 0.03
            assert flow.steps < 3000
        """,
    )


CHANNEL = """
        CHANNEL = {**BOX, "grid": [32, 12, 12], "box": [2, 6, 6], "walls": {"bulk_velocity": "Q"},
                   "parameters": {"Q": 1}, "initial": {"noise": 0.2}}
        TYPED = {"equations": {"velocity": "-0.01*velocity*u^2"}}
        LES = {"physics": {"viscosity": 0.01, "les": {"model": "amd"}}}
"""


def test_a_feedback_on_a_wall_takes_few_steps_under_stiff_terms(whorl):
    drive(
        whorl,
        CHANNEL
        + """
        def control(case):
            with whorl.Flow(case) as flow:
                while flow.time < 1 and flow.steps < 300:
                    flow.set_wall(u=(-flow.get_plane("u", 0.3), None))
                    flow.step()
                flow.advance(1.2)
                return flow.steps, flow.means["energy"]

        for terms in TYPED, LES:
            steps, energy = control(CHANNEL | terms)
            _, fixed = control(CHANNEL | terms | {"time": {"end": 2, "step": 0.01}})
            assert steps < 70 and abs(energy / fixed - 1) < 2e-3, (steps, energy, fixed)
        """,
    )


def test_a_wall_that_jumps_after_a_long_rest_is_followed(whorl):
    """One step for the whole span errs by 0.11."""
    drive(
        whorl,
        """
        case = {**BOX, "grid": [32, 4], "box": [1, 1], "initial": {"kind": "rest"},
                "parameters": {"h": 0}, "walls": {"values": {"c": ["h", 0]}},
                "physics": {"viscosity": 0.1, "scalars": [{"name": "c"}]}}
        for terms in {}, {"equations": {"c": "-1e-9*c^3"}}:
            for by_array in True, False:
                with whorl.Flow(case | terms) as flow:
                    flow.advance(10)
                    flow.set_wall(c=(np.ones(4), None)) if by_array else flow.set_parameters(h=1)
                    flow.advance(11)
                    x, waves = flow.coordinates[0], np.pi * np.arange(1, 20)
                    rest = sum(2 / k * np.sin(k * x) * np.exp(-0.1 * k * k) for k in waves)
                    assert np.abs(flow.get("c") - (1 - x - rest)).max() < 1e-3
        """,
    )


def test_the_next_step_meets_a_new_bulk_velocity(whorl):
    """Its work, and that of a wall's new speed, is no growth without a source."""
    drive(
        whorl,
        CHANNEL
        + """
        warnings.filterwarnings("ignore", ".*too long")
        for change in {}, TYPED, {"time": {"end": 2, "step": 0.02}}:
            with whorl.Flow(CHANNEL | change) as flow:
                while flow.time < 1:
                    bulk = 1 + 0.3 * np.sin(2 * flow.time) + (flow.time > 0.5)
                    flow.set_parameters(Q=bulk)
                    flow.step()
                    assert abs(flow.means["bulk_velocity"] - bulk) < 1e-12
                assert flow.steps < 200, flow.steps
        fixed = {"time": {"end": 2, "step": 0.02}, "initial": {"kind": "rest"}}
        for walls in {"bulk_velocity": "Q - 1"}, {"speed": [0, "Q - 1"]}:
            with whorl.Flow(CHANNEL | fixed | {"walls": walls}) as flow:
                flow.advance(0.1)
                flow.set_parameters(Q=2)
                flow.advance(1)
        """,
    )


def test_a_strong_feedback_damps_the_flow_at_its_rate(whorl):
    """Each step is Euler's, with rate × step = 0.025, which makes the rate 1.2% too high."""
    drive(
        whorl,
        """
        with whorl.Flow({**BOX, "physics": {"viscosity": 0}}) as flow:
            flow.advance(5)
            while flow.time < 5.1:
                flow.set_force(u=-80 * flow.get("u"))
                flow.step()
            rate = -np.log(np.abs(flow.get("u")).max()) / (flow.time - 5)
            assert abs(rate / 80 - 1) < 0.03, rate
        """,
    )


def test_a_loop_that_changes_everything_at_every_step_gets_on(whorl):
    drive(
        whorl,
        """
        random = np.random.default_rng(0)
        rest = {**BOX, "initial": {"kind": "formula", "fields": {"u": "0"}}}
        for change in ("set_force", "set"):
            with whorl.Flow(rest) as flow:
                while flow.time < 3:
                    getattr(flow, change)(u=random.normal(size=(12, 12)))
                    flow.step()
                    assert flow.steps < 100, (change, flow.time)
        """,
    )


def test_a_change_of_the_fields_shortens_the_step_by_its_size(whorl):
    drive(
        whorl,
        """
        steps = []
        for share in (1e-6, 1e-2, 1):
            with whorl.Flow(BOX) as flow:
                for _ in range(10):
                    flow.step()
                before = flow.means["time_step"]
                flow.set(u=(1 - 2 * share) * flow.get("u"))
                flow.step()
                steps.append(flow.means["time_step"] / before)
        assert steps[0] > 0.95 and 0.02 < steps[1] < 0.2 and steps[2] < 2e-3, steps
        """,
    )


def test_a_driven_run_keeps_its_bits_when_it_is_reopened(whorl):
    drive(
        whorl,
        """
        fields = []
        for name, launches in (("whole", [40]), ("parts", [17, 23])):
            for steps in launches:
                with whorl.Flow({**BOX, "output": {"directory": name}}, write=True) as flow:
                    for _ in range(steps):
                        flow.set_force(u=-5 * flow.get("u"))
                        flow.step()
                    last = flow.get("u")
            fields.append(last)
        assert np.array_equal(*fields) and last.max() < 0.5
        """,
    )
