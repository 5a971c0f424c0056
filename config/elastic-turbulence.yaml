# Elastic turbulence in a polymer solution, by the Oldroyd-B model. C is the polymers' conformation,
# and beta the solvent's share of the viscosity. Without polymers the force would drive steady
# cells, whose speed and wavenumber are the units. kappa keeps the strands of C on the grid.
# On a laptop: ./run config/elastic-turbulence.yaml
problem: flow
grid: [128, 128]
box: 4pi

parameters: {Re: 1, Wi: 10, beta: 0.8, kappa: 0.003}

fields: {C: symmetric}

definitions:
  stretching: "dot(grad(velocity), C)"
  extension: "trace(C)"

equations:
  C: "-advect(C) + stretching + transpose(stretching) - (C - eye)/Wi + kappa*lap(C)"
  velocity: "(1 - beta)/(Re*Wi)*div(C)"

initial:
  kind: rest
  fields: {C: eye}
  noise: 1

physics:
  viscosity: beta/Re

forcing:
  kind: formula
  fields: {u: "-sin(y)/Re", v: "sin(x)/Re"}

time:
  end: 150

output:
  series_every: 0.5
  slices_every: 2
  fields_extra: [extension]
