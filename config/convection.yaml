# Rayleigh-Benard convection at Ra = 1e6, between a warm floor at x = 0 and a cool lid.
# Lengths are in heights, and times in those of free fall.
problem: flow
grid: [72, 128, 128]
box: [1, 3, 3]

physics:
  convection: {rayleigh: 1.0e6, prandtl: 1}

initial:
  kind: laminar
  noise: 0.01

time:
  end: 200

output:
  series_every: 0.5
  statistics_every: 2
  slices_every: 50
  slices_at: [0.06, 0, 0]
