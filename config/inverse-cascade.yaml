# Two-dimensional turbulence, stirred at small scales. Energy goes up in scale, to the drag, and
# enstrophy goes down, to the hyperviscosity. The flow is steady from t = 20. On another grid, scale
# the hyperviscosity's coefficient as grid^(-2 × order).
problem: flow
grid: [256, 256]

initial:
  kind: spectrum
  energy: 0.01
  peak: 24

physics:
  viscosity: 0
  hyperviscosity: {order: 4, coefficient: 1.0e-13}
  drag: 0.06

forcing:
  kind: random
  power: 0.1
  band: [23, 25]
  correlation_time: 0.02

time:
  end: 50

output:
  series_every: 0.25
  statistics_every: 0.25
  slices_every: 5
