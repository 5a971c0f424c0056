# Two current sheets reconnect in Hall MHD. b3 and u3 are the magnetic field and the velocity across
# the plane. The Hall term makes a quadrupole of b3 at each X-point, which plain MHD (d = 0) lacks.
# Lengths are in the ions' inertial length d, and speeds in the Alfven speed.
# On a laptop: ./run config/hall-reconnection.yaml
problem: flow
grid: [128, 128]
box: 24

parameters: {d: 1, width: 0.5, eta: 0.005}

definitions:
  current: "curl(magnetic_field)"
  tension: "div(magnetic_field*b3)"             # the Lorentz force across the plane
  sheets: "tanh((y - 6)/width) - tanh((y - 18)/width) - 1"
  pinch: "-0.4*cos(2pi*x/24)*sin(2pi*y/24)"

equations:
  magnetic_field: "-d*curl(tension)"
  b3: "div(magnetic_field*(u3 - d*current))"
  u3: tension

initial:
  kind: formula
  fields: {magnetic_field: "[sheets, 0] + curl(pinch)"}

physics:
  viscosity: eta
  magnetic: {diffusivity: eta}
  scalars: [{name: b3}, {name: u3}]
  hyperviscosity: {order: 2, coefficient: 5.0e-4, fields: all}

time:
  end: 12

output:
  series_every: 0.25
  slices_every: 0.5
  fields_extra: [current]
