"""Whorl from Python: `open` reads a run, `Flow` drives one, and `fft` is the transform.

Importing this starts neither MPI nor a GPU, and `open` never needs them.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from whorl import fft
from whorl.errors import Error, InputError
from whorl.flow import Flow

if TYPE_CHECKING:
    from whorl.reading import open

__all__ = ["Error", "Flow", "InputError", "fft", "open"]


def __getattr__(name: str) -> Any:
    """Leaves pandas and xarray unloaded until a run is opened."""
    if name == "open":
        return import_module("whorl.reading").open
    raise AttributeError(f"module 'whorl' has no attribute {name!r}")
