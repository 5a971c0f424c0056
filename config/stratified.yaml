# Turbulence that decays in a stable stratification. Kinetic and potential energy trade places at
# first, and then the flow settles into horizontal layers.
problem: flow
grid: 256

initial:
  kind: spectrum
  peak: 3

physics:
  viscosity: 0.002
  buoyancy: {frequency: 4, diffusivity: 0.002}

time:
  end: 20

output:
  series_every: 0.05
  statistics_every: 1
