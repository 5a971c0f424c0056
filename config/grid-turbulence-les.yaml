# A large-eddy simulation of the grid turbulence that Comte-Bellot and Corrsin (1971) measured, from
# their first station. Lengths are in cm and times in s. The later stations, whose spectra are in
# input/comte-bellot-corrsin-later.txt, come at t = 0.28448 and at the end.
problem: flow
grid: 64
box: 18pi

initial:
  kind: spectrum
  path: ../input/comte-bellot-corrsin.txt

physics:
  viscosity: 0.15
  les: {model: smagorinsky}

time:
  end: 0.65532

output:
  statistics_every: 0.28448
