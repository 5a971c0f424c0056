# The Orszag-Tang vortex in three dimensions: a smooth flow and magnetic field that form sheets of
# current, and then turn turbulent.
problem: flow
grid: 256

initial:
  kind: orszag-tang

physics:
  viscosity: 0.005
  magnetic: {diffusivity: 0.005}

time:
  end: 4

output:
  series_every: 0.02
  statistics_every: 0.25
  slices_every: 0.5
