"""What every module shares."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
Columns = dict[str, Values]


class BadInput(Exception):
    """Ends the program with its message and exit status 2."""


def read_text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")
