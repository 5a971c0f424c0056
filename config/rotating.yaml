# Rotating turbulence, driven from near rest by a random force at a middle scale. Energy also
# moves to larger scales, where it gathers in columns along z.
problem: flow
grid: 256

initial:
  kind: spectrum
  energy: 1.0e-6

physics:
  viscosity: 0.0012
  rotation: [0, 0, 8]

forcing:
  kind: random
  power: 0.05
  correlation_time: 0.1
  band: [5, 7]

time:
  end: 60

output:
  series_every: 0.1
  statistics_every: 1
