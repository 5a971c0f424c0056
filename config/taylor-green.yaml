# The Taylor-Green vortex at Re = 1600: a smooth flow that breaks down into turbulence. Its
# dissipation peaks near t = 9. Try it with grid=64 on a CPU; grid=512 resolves it well.
problem: flow
grid: 256

initial:
  kind: taylor-green

physics:
  reynolds: 1600

time:
  end: 20

output:
  series_every: 0.05
  fields_every: 10
