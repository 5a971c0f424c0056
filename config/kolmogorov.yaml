# Kolmogorov flow in two dimensions: a steady sinusoidal force drives parallel jets, which break up
# into vortices. Below a Reynolds number of about 10 they stay laminar.
problem: flow
grid: [128, 128]

parameters: {wave: 4}

initial:
  kind: formula
  fields: {u: "sin(wave*y)"}
  noise: 0.01

physics:
  reynolds: 100

forcing:
  kind: formula
  fields: {u: "sin(wave*y)"}

time:
  end: 100

output:
  series_every: 0.25
  statistics_every: 1
  slices_every: 1
