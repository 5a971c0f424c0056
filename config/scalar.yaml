# Forced turbulence that stirs two scalars across mean gradients, at Schmidt numbers of 1 and 1/4.
problem: flow
grid: 256

initial:
  kind: spectrum

physics:
  viscosity: 0.002
  scalars:
    - {name: dye, diffusivity: 0.002, gradient: [0, 0, 1]}
    - {name: heat, diffusivity: 0.008, gradient: [1, 0, 0]}

forcing:
  kind: constant-power
  power: 0.1

time:
  end: 30

output:
  series_every: 0.1
  statistics_every: 1
