# Turbulent plane Couette flow at a Reynolds number of 1300, which gives Re_tau near 80.
# Lengths are in half-heights, and speeds in that of either wall.
problem: flow
grid: [72, 192, 192]
box: [2, 8pi, 4pi]

walls:
  speed: [-1, 1]

physics:
  reynolds: 1300

initial:
  kind: laminar
  noise: 0.2

time:
  end: 400

output:
  series_every: 1
  statistics_every: 5
  slices_every: 100
  slices_at: [1, 0, 0]
