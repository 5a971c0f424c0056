# Written by Whorl: every setting of this run.
problem: flow
grid: 8
box: 2pi
precision: double
device: auto
exchange: auto
pipeline: auto
initial:
  kind: taylor-green
  seed: 1
physics:
  viscosity: 0.01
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
  checkpoint_every: ends
  checkpoint_every_wall: 1h
