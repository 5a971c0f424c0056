# Written by Whorl: every setting of this run.
problem: flow
grid: [12, 6, 6]
box: [2, 2pi, 2pi]
precision: double
device: cpu
exchange: auto
pipeline: auto
walls:
  kind: no-slip
  speed: [0, 0]
  bulk_velocity: 1
initial:
  kind: laminar
  noise: 0.1
  seed: 1
physics:
  viscosity: 0.1
  buoyancy:
    frequency: 0
    diffusivity: 0.1
forcing:
  kind: none
time:
  end: 0.3
  step: 0.05
  scheme: rk3
  wall_limit: auto
  max_steps: 3
output:
  directory: "out"
  series_every: step
  fields_every: never
  fields_precision: same
  fields_extra: []
  statistics_every: never
  slices_every: never
  checkpoint_every: ends
  checkpoint_every_wall: 1h
  gpu_every: never
