# The round trip at full size: the field takes 16 GiB.
problem: roundtrip
grid: 1024
precision: double

output:
  fields_every: never # `ends` writes roundtrip.h5, which takes 32 GiB
