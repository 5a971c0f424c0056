"""Run by ParaView: shows the run in $WHORL_RUN, or else in the working directory, on true axes.

XDMF calls an array's fastest index X, and Whorl's is z. So its readers give a mirror image, with
points at (z, y, x) and vectors as (w, v, u), which a Transform turns back."""

import os
from pathlib import Path

from paraview import simple

directory = Path(os.environ.get("WHORL_RUN", ".")).absolute()
for name in ("fields", "particles"):
    if (path := directory / f"{name}.xdmf").exists():
        reader = simple.XDMFReader(registrationName=f"mirrored {name}", FileNames=[str(path)])
        turned = simple.Transform(registrationName=name, Input=reader, TransformAllInputVectors=1)
        turned.Transform.Scale = [1, 1, -1]
        turned.Transform.Rotate = [0, -90, 0]
        if view := simple.GetActiveView():
            simple.Show(turned, view)
            view.AxesGrid.Visibility = 1
            view.ResetCamera()
simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
