# Forced isotropic turbulence. The force feeds the largest eddies at a fixed rate, and the viscosity
# follows from the resolution, so grid=64 or grid=1024 works as it is. The cascade has formed by
# t = 10; take statistics from then on.
problem: flow
grid: 256

initial:
  kind: spectrum

physics:
  kmax_eta: 1.5

forcing:
  kind: constant-power
  power: 0.1
  band: [1, 2]

time:
  end: 40

output:
  statistics_every: 0.5
  slices_every: 10
