# A mound of water collapses in a rotating, shallow layer. Its waves steepen into a bore, and what
# stays behind is a vortex in geostrophic balance. h is the depth, in that at rest, and U the
# velocity, in the speed of long waves. The radius of deformation is 1/f.
# On a laptop: ./run config/shallow-water.yaml
problem: equations
grid: [256, 256]
box: 20

parameters: {f: 1, nu: 0.02}

fields: {h: scalar, U: vector}

definitions:
  spin: "curl(U)"

equations:
  h: "-div(h*U)"
  U: "-dot(grad(U), U) - grad(h) + f*[U_y, -U_x] + nu*lap(U)"

initial:
  fields: {h: "1 + 0.4*(1 - tanh((hypot((x - 10)/2, y - 10) - 1)/0.2))"}

time:
  end: 6

output:
  series_every: 0.1
  slices_every: 0.2
  fields_extra: [spin]
