# A training set for a subgrid model: 1,000 trajectories of decaying two-dimensional turbulence,
# with the filtered velocity U and its subgrid stress tau. The snapshots take 19 GB, and save.py
# gathers them on a coarser grid.
problem: flow
grid: [128, 128]

parameters:
  width: 2pi/16          # of the filter: two cells of the coarse grid

definitions:
  U: "gaussian(velocity, width)"
  tau: "gaussian(outer(velocity, velocity), width) - outer(U, U)"

initial:
  kind: spectrum
  peak: 4

physics:
  viscosity: 2.0e-3

time:
  end: 5

output:
  directory: output/training-set
  series_every: 0.25
  statistics_every: never
  checkpoint_every: never
  fields_every: 0.25
  fields_extra: [U_x, U_y, tau_xx, tau_xy, tau_yy]

sweep:
  initial.seed: {from: 1, to: 1000}
