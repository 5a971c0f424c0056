"""feedback_numpy.py with PyTorch. The velocity and the force never leave the GPU.

python3 feedback_torch.py [GRID]
"""

import sys

import torch
import whorl

TARGET = 0.1
RESPONSE = 0.5  # the time in which an error in the energy falls by a factor of e

case = {
    "problem": "flow",
    "grid": int(sys.argv[1]) if len(sys.argv) > 1 else 32,
    "device": "gpu",
    "initial": {"kind": "taylor-green"},
    "physics": {"viscosity": 0.02},
    "time": {"end": 4, "step": 0.05},
}

with whorl.Flow(case) as flow:
    velocity = torch.empty((3, *flow.shape), dtype=torch.float64, device=f"cuda:{flow.gpu}")
    while flow.time < case["time"]["end"]:
        for name, component in zip("uvw", velocity, strict=True):
            flow.get(name, out=component)
        means = flow.means
        power = means["dissipation"] + (TARGET - means["energy"]) / RESPONSE
        force = power / (2 * means["energy"]) * velocity  # or any model of the velocity
        flow.set_force(u=force[0], v=force[1], w=force[2])
        flow.step()
    if flow.slab.start == 0:
        print(f"energy {flow.means['energy']:.6f}, target {TARGET}")
