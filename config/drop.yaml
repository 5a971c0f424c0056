# A drop breaks up in two-dimensional turbulence, by the Cahn-Hilliard equation. phi is 1 inside it
# and -1 outside, and both fluids have density 1. sigma is the surface tension, eps the interface's
# width and M the mobility. The box's side is 2pi.
# On a laptop: ./run config/drop.yaml
problem: flow
grid: [256, 256]
dealias: one-half               # exact for phi^3

parameters: {sigma: 0.2, eps: 0.04, M: 0.002, radius: 1.5}

fields: {phi: scalar}

definitions:
  mu: "phi^3 - phi - eps^2*lap(phi)"                              # the chemical potential
  stress: "3/sqrt(8)*sigma*eps*outer(grad(phi), grad(phi))"       # Korteweg's

equations:
  phi: "-advect(phi) + M*lap(mu)"
  velocity: "-div(stress)"

initial:
  kind: spectrum
  energy: 0.3
  peak: 3
  fields: {phi: "tanh((radius - hypot(x - pi, y - pi))/(sqrt(2)*eps))"}

physics:
  viscosity: 0.005
  drag: 0.05

forcing:
  kind: random
  power: 0.15
  band: [2, 4]

time:
  end: 12

output:
  series_every: 0.1
  slices_every: 0.25
