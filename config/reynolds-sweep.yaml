# How the Taylor-Green vortex depends on the Reynolds number and on the grid: six runs.
problem: flow

initial:
  kind: taylor-green

time:
  end: 10

output:
  series_every: 0.1

sweep:
  physics.reynolds: [100, 200, 400]
  grid: [32, 64]
