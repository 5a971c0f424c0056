# Written by Whorl: every setting of this run.
problem: flow
grid: 10
box: 2pi
precision: double
device: cpu
exchange: auto
pipeline: auto
dealias: phase-shift
initial:
  kind: spectrum
  energy: 0.5
  peak: 2
  seed: 1
physics:
  viscosity: 0.1
forcing:
  kind: random
  power: 0.1
  correlation_time: 1
  band: [1, 2]
  until: never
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
  checkpoint_every: ends
  checkpoint_every_wall: 1h
  gpu_every: never
