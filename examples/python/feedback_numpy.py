"""Holds a flow's energy at a target, with a force that a controller sets at every step.

mpirun -n 4 python3 feedback_numpy.py [GRID]
"""

import sys

import whorl

TARGET = 0.1
RESPONSE = 0.5  # the time in which an error in the energy falls by a factor of e

case = {
    "problem": "flow",
    "grid": int(sys.argv[1]) if len(sys.argv) > 1 else 32,
    "initial": {"kind": "taylor-green"},
    "physics": {"viscosity": 0.02},
    "time": {"end": 4, "step": 0.05},
}

with whorl.Flow(case) as flow:
    while flow.time < case["time"]["end"]:
        means = flow.means
        # The force gain × u has the power 2 × gain × energy.
        power = means["dissipation"] + (TARGET - means["energy"]) / RESPONSE
        gain = power / (2 * means["energy"])
        flow.set_force(**{name: gain * flow.get(name) for name in "uvw"})
        flow.step()
    if flow.slab.start == 0:
        print(f"energy {flow.means['energy']:.6f}, target {TARGET}")
