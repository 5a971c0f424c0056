# Heavy droplets and tracers in forced turbulence, released once the cascade has formed. The
# droplets' response time is 0.6 Kolmogorov times, near which they cluster most. On another grid,
# scale it as grid^(-2/3).
problem: flow
grid: 256

initial:
  kind: spectrum

physics:
  kmax_eta: 1.5

forcing:
  kind: constant-power
  power: 0.1

particles:
  - {name: drops, count: 300000, response_time: 0.088, from: 10}
  - {name: tracers, count: 10000, record: [acceleration], from: 10}

time:
  end: 14

output:
  particles_every: 0.2
  slices_every: 14
  fields_every: never
