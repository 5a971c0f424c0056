# Forced turbulence with hyperviscosity in place of viscosity, for a longer inertial range. On
# another grid, scale the coefficient as grid^(2/3 - 2 × order).
problem: flow
grid: 256

initial:
  kind: spectrum

physics:
  viscosity: 0
  hyperviscosity: {order: 4, coefficient: 5.0e-14}

forcing:
  kind: constant-power
  power: 0.1

time:
  end: 30

output:
  series_every: 0.1
  statistics_every: 1
