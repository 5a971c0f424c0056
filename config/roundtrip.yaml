# Transforms sin x cos y cos z forward and back, and checks the spectrum and the result.
# It is small enough for any machine.
problem: roundtrip
grid: 256
