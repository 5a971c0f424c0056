# Decaying grid turbulence, from the spectrum that Comte-Bellot and Corrsin (1971) measured at
# tU/M = 42. Lengths are in cm and times in s. With U = 1000 and M = 5.08, their later stations,
# tU/M = 98 and 171, come at t = 0.28448 and 0.65532. It takes 1024³ to resolve the start.
problem: flow
grid: 1024
box: 18pi

initial:
  kind: spectrum
  path: ../input/comte-bellot-corrsin.txt

physics:
  viscosity: 0.15

time:
  end: 0.65532

output:
  statistics_every: 0.28448
