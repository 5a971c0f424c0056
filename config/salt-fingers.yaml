# Salt fingers: warm, salty water lies over cold, fresh water, and heat diffuses faster than salt.
# T and S are the departures from uniform gradients, and R is the density ratio. Lengths are in
# (kappa nu/(g alpha dT/dy))^(1/4), and times in that of heat's diffusion across this length.
# On a laptop: ./run config/salt-fingers.yaml
problem: flow
grid: [256, 256]
box: 80

parameters: {Pr: 7, tau: 0.1, R: 2}

equations:
  v: "Pr*(T - S)"

initial:
  kind: rest
  fields: {S: "0.5*noise(1)"}

physics:
  viscosity: Pr
  scalars:
    - {name: T, diffusivity: 1, gradient: [0, 1]}
    - {name: S, diffusivity: tau, gradient: [0, 1/R]}

time:
  end: 40

output:
  series_every: 0.5
  slices_every: 1
