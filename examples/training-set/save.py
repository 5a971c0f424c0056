"""Gathers the finished trajectories of case.yaml, at every fourth point, in one HDF5 file.

python save.py DIRECTORY FILE
"""

import sys

import h5py
import whorl

fields = whorl.open(sys.argv[1]).fields
finished = fields.isel(run=fields.status == "finished")
coarse = finished.thin(x=4, y=4)

with h5py.File(sys.argv[2], "x") as file:
    for name in ("initial.seed", "time", "x", "y"):
        file[name] = coarse[name].values
    for name in ("U_x", "U_y", "tau_xx", "tau_xy", "tau_yy"):
        file[name] = coarse[name].values  # [run][time][x][y]
print(f"saved {coarse.sizes['run']} trajectories of {coarse.sizes['time']} times")
