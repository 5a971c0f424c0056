# Two flame fronts spread from a burnt strip, through turbulence that wrinkles them. c is 0 in the
# fresh gas and 1 in the burnt, and the density is constant. At rest, a front has the speed S and
# the thickness delta. U is the turbulence's first rms velocity.
# On a laptop: ./run config/flame.yaml
problem: flow
grid: [256, 128]
box: [4pi, 2pi]

parameters: {S: 0.2, delta: 0.06, U: 0.6}

fields: {c: scalar}

definitions:
  burning: "2*S/delta*c^2*(1 - c)"
  speed: "2pi*burning"          # its mean is the speed of either front

equations:
  c: "-advect(c) + S*delta*lap(c) + burning"

initial:
  kind: spectrum
  energy: U^2
  peak: 4
  fields: {c: "1/(1 + exp((abs(x - 2pi) - 1)/delta))"}

physics:
  viscosity: 0.005

time:
  end: 4

output:
  series_every: 0.1
  slices_every: 0.25
  means: [speed]
