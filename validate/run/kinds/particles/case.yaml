# Written by Whorl: every setting of this run.
problem: flow
grid: 8
box: 2pi
precision: double
device: cpu
exchange: auto
pipeline: auto
initial:
  kind: abc
  seed: 1
physics:
  viscosity: 0.1
forcing:
  kind: none
particles: [{name: "tracers", count: 3, interpolation: 4}, {name: "drops", count: 2, response_time: 0.1, interpolation: 4}]
time:
  end: 0.3
  step: 0.05
  scheme: rk4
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
  particles_every: never
  checkpoint_every: ends
  checkpoint_every_wall: 1h
  gpu_every: never
