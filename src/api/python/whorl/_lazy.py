"""An array for xarray that is read only where it is indexed.

xarray's own lazy arrays work out their indices by hand, and some versions get negative steps and
empty slices wrong. Here NumPy does it all."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from xarray.core import indexing

# Takes a rising array of indices for each axis, and gives the block where they cross.
Reader = Callable[[list[Any]], Any]


def indices_of(key: Any, length: int) -> Any:
    if isinstance(key, slice):
        return np.arange(*key.indices(length))
    if np.any((key < -length) | (key >= length)):
        raise IndexError(f"an index is out of bounds for an axis of {length}")
    return np.where(key < 0, key + length, key)


class LazyArray(indexing.ExplicitlyIndexedNDArrayMixin):  # type: ignore[misc,unused-ignore]
    """`places` has the index of each element along each stored axis, in arrays that broadcast to
    the shape. Without them it is the stored array as it is."""

    def __init__(self, read: Reader, shape: tuple[int, ...], dtype: Any, places: Any = None):
        self.read, self._shape, self._dtype, self.places = read, shape, dtype, places

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> Any:
        return self._dtype

    def __repr__(self) -> str:
        return f"<{self.dtype} array of {self.shape}, not yet read>"

    def _pick(self, picks: Sequence[Any]) -> "LazyArray":
        """As NumPy indexes with an array for each axis."""
        shape = np.broadcast_shapes(*(pick.shape for pick in picks))

        def within(place: Any) -> Any:
            axes = zip(picks, place.shape, self.shape, strict=True)
            return place[tuple(pick if own == whole else 0 for pick, own, whole in axes)]

        places = picks if self.places is None else map(within, self.places)
        places = [np.reshape(p, (1,) * (len(shape) - np.ndim(p)) + np.shape(p)) for p in places]
        return LazyArray(self.read, shape, self.dtype, places)

    def __getitem__(self, indexer: Any) -> "LazyArray":
        """Each key keeps its own axis, but a vectorised indexer's arrays share the first axes."""
        keys = indexing.expanded_indexer(indexer.tuple, self.ndim)
        picks = [indices_of(key, length) for key, length in zip(keys, self.shape, strict=True)]
        is_vectorised = isinstance(indexer, indexing.VectorizedIndexer)
        is_own = [isinstance(k, slice) or (np.ndim(k) == 1 and not is_vectorised) for k in keys]
        after = [sum(is_own[axis + 1 :] if own else is_own) for axis, own in enumerate(is_own)]
        return self._pick(
            [pick.reshape(pick.shape + (1,) * n) for pick, n in zip(picks, after, strict=True)]
        )

    _oindex_get = _vindex_get = __getitem__

    def transpose(self, order: Sequence[int]) -> "LazyArray":
        picks = np.ix_(*(np.arange(self.shape[axis]) for axis in order))
        return self._pick([picks[place] for place in np.argsort(order)])

    def get_duck_array(self) -> Any:
        if 0 in self.shape:
            return np.zeros(self.shape, self.dtype)
        places = np.ix_(*map(np.arange, self.shape)) if self.places is None else self.places
        wanted = [np.unique(place) for place in places]
        block = np.asarray(self.read(wanted))
        pairs = list(zip(wanted, places, strict=True))
        axes = [np.argmax(place.shape) for place in places if place.size > 1]
        if (
            block.size == math.prod(self.shape)
            and axes == [axis for axis, length in enumerate(self.shape) if length > 1]
            and all(np.array_equal(each, place.ravel()) for each, place in pairs)
        ):
            return block.reshape(self.shape)  # it is in order already
        return np.asarray(block[tuple(np.searchsorted(each, place) for each, place in pairs)])

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.asarray(self.get_duck_array(), dtype)
