# Turbulence on a beta-plane, stirred at small scales, gathers into zonal jets. x points east and y
# north, in a box of side 2pi. The term adds -beta*v to the vorticity's rate of change. The jets'
# wavenumber is near Rhines's, sqrt(beta/(2 U)), for an rms speed U.
# On a laptop: ./run config/beta-plane.yaml
problem: flow
grid: [128, 128]

parameters: {beta: 20}

equations:
  velocity: "beta*curl(invlap(v))"

initial:
  kind: rest

physics:
  viscosity: 0
  hyperviscosity: {order: 4, coefficient: 2.0e-12}
  drag: 0.004

forcing:
  kind: random
  power: 0.004
  band: [13, 15]
  correlation_time: 0.1

time:
  end: 300

output:
  series_every: 1
  statistics_every: 1
  slices_every: 5
  profiles: [u]
