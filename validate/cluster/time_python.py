"""What driving a flow from Python costs on the GPU, in steps of `whorl run`.

PYTHONPATH=build/python python3 validate/cluster/time_python.py build/whorl [GRID]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch
import whorl
import yaml

STEPS = 50
case = {
    "problem": "flow",
    "grid": int(sys.argv[2]) if len(sys.argv) > 2 else 256,
    "device": "gpu",
    "initial": {"kind": "taylor-green"},
    "physics": {"viscosity": 0.001},
    "time": {"end": 1000, "step": 0.001, "max_steps": STEPS},
    "output": {"series_every": "never", "statistics_every": "never"},
}


def seconds_per_step(step):
    step()
    began = time.perf_counter()
    for _ in range(STEPS):
        step()
    return (time.perf_counter() - began) / STEPS


with tempfile.TemporaryDirectory() as folder:
    Path(folder, "case.yaml").write_text(json.dumps(case))
    subprocess.run([Path(sys.argv[1]).resolve(), "run", "case.yaml"], cwd=folder, check=False)
    plain = yaml.safe_load(Path(folder, "output/case/report.yaml").read_text())["seconds_per_step"]

with whorl.Flow(case) as flow:
    velocity = torch.empty((3, *flow.shape), dtype=torch.float64, device="cuda")

    def step_with_feedback():
        for name, component in zip("uvw", velocity, strict=True):
            flow.get(name, out=component)
        flow.set_force(**dict(zip("uvw", -0.1 * velocity, strict=True)))
        flow.step()

    print(f"whorl run: {1e3 * plain:.3f} ms a step")
    print(f"step: {seconds_per_step(flow.step) / plain:.3f}")
    print(f"get, set_force and step: {seconds_per_step(step_with_feedback) / plain:.3f}")
    for part, call in (
        ("get", lambda: flow.get("u", out=velocity[0])),
        ("set_force", lambda: flow.set_force(u=velocity[0], v=velocity[1], w=velocity[2])),
        ("forced step", flow.step),
    ):
        print(f"  {part} alone: {seconds_per_step(call) / plain:.3f}")
