# Two shear layers, as a periodic box needs, roll up into Kelvin-Helmholtz billows. A dye marks the
# stream between them. The fastest wave has wave × thickness = 0.44.
problem: flow
grid: [384, 384]

parameters: {thickness: 0.15, wave: 3}

initial:
  kind: formula
  fields:
    u: "tanh((y - pi/2)/thickness) - tanh((y - 3pi/2)/thickness) - 1"
    v: "0.001*sin(wave*x)"
    dye: "(tanh((y - pi/2)/thickness) - tanh((y - 3pi/2)/thickness))/2"
  noise: 1.0e-4

physics:
  viscosity: 5.0e-4
  scalars: [{name: dye, diffusivity: 5.0e-4}]

time:
  end: 9

output:
  series_every: 0.1
  statistics_every: 1
  slices_every: 0.25
