# A warm cylinder sheds a street of vortices. A penalty brings the fluid to rest inside it within
# the time eta, and a sponge at the box's end restores the uniform stream. Lengths are in
# diameters, and speeds in that of the stream.
# On a laptop: ./run config/cylinder.yaml
problem: flow
grid: [320, 128]
box: [20, 8]

parameters: {Re: 100, eta: 0.04, edge: 1.324*sqrt(eta/Re)}   # this edge puts the wall at r = 0.5

definitions:
  solid: "(1 + tanh((0.5 - hypot(x - 3, y - 4))/edge))/2"
  sponge: "5*exp(-((x - 18.5)/0.6)^2)"
  force: "2*20*8*solid*velocity/eta"            # its means: the coefficients of drag and lift

equations:
  velocity: "-solid*velocity/eta - sponge*(velocity - [1, 0])"
  heat: "solid*(1 - heat)/eta - sponge*heat"

initial:
  kind: formula
  fields: {u: "1", v: "0.5*exp(-(x - 4)^2 - (y - 4)^2)"}     # a gust, to start the shedding

physics:
  reynolds: Re
  scalars: [{name: heat}]

time:
  end: 50

output:
  series_every: 0.1
  slices_every: 0.5
  means: [force_x, force_y]
