# A helical dynamo. Turbulence with helicity amplifies a weak magnetic field, which then gathers at
# the scale of the box, with helicity of the opposite sign.
problem: flow
grid: 48

initial:
  kind: spectrum
  energy: 0.1
  peak: 3
  magnetic: {energy: 1.0e-4}

physics:
  viscosity: 0.02
  magnetic: {diffusivity: 0.02}

forcing:
  kind: random
  power: 0.1
  band: [3, 4]
  correlation_time: 0.2
  helicity: 1

time:
  end: 80

output:
  series_every: 0.5
  statistics_every: 2
