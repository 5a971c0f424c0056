"""The distributed three-dimensional Fourier transform, over whorl_fft.h.

It has NumPy's convention. A rank holds an x-slab of the field and a y-slab of the spectrum.
"""

import ctypes
import operator
from collections.abc import Callable, Sequence
from ctypes import c_int, c_size_t, c_void_p
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from whorl._arrays import Layout, Memory, is_on_host
from whorl._library import Resource, check, library, turn
from whorl.errors import InputError

_DTYPES = ("complex128", "complex64", "float64", "float32")
_DEVICES = ("cpu", "gpu")
_EXCHANGES = ("auto", "direct", "staged", "nccl")
_ALIGNMENT = 16


class _Options(ctypes.Structure):
    _fields_ = (
        ("n", c_int * 3),
        *((name, c_int) for name in ("values", "precision", "device", "exchange")),
        *((name, c_int) for name in ("unscaled_inverse", "chunk_planes")),
        ("stream", c_void_p),
    )


class _Shares(ctypes.Structure):
    _fields_ = (
        *((name, c_int) for name in ("x_first", "x_count", "y_first", "y_count")),
        *((name, c_int) for name in ("field_row", "spectrum_row")),
        ("bytes", c_size_t * 4),
    )


def _number_of(name: str, word: str, words: Sequence[str]) -> int:
    if word not in words:
        raise InputError(f"{name} must be one of {', '.join(words)}, not {word!r}")
    return words.index(word)


def _options(
    shape: Sequence[int], dtype: DTypeLike, device: str, exchange: str, stream: int
) -> _Options:
    if len(shape) != 3 or not all(0 < operator.index(side) < 2**31 for side in shape):
        raise InputError(f"shape must be three positive sides, not {shape!r}")
    real, single = divmod(_number_of("dtype", str(np.dtype(dtype)), _DTYPES), 2)
    kinds = _number_of("device", device, _DEVICES), _number_of("exchange", exchange, _EXCHANGES)
    return _Options((c_int * 3)(*shape), real, single, *kinds, stream=stream)


class Plan(Resource):
    """Transforms of fields of one shape and type. Its methods are collective.

    A real `dtype` gives `numpy.fft.rfftn`, and a complex one `numpy.fft.fftn`. `comm` is an mpi4py
    communicator, or None for all ranks. A GPU's work is queued on `stream`, a cudaStream_t as an
    integer, and may still be running when a call returns. The plan holds the arrays until then.
    """

    #: This rank's planes: along x of the field, and along y of the spectrum.
    x_slab: slice
    y_slab: slice
    #: The shapes of this rank's arrays. On a GPU a real field's rows are padded to an even length
    #: above nz.
    field_shape: tuple[int, ...]
    spectrum_shape: tuple[int, ...]

    # Where the last transform ends in the stream, and its arrays.
    _mark: int | None = None
    _held: tuple[Memory, ...] = ()

    def __init__(
        self,
        shape: Sequence[int],
        dtype: DTypeLike = np.complex128,
        comm: Any = None,
        *,
        device: str = "cpu",
        exchange: str = "auto",
        stream: int = 0,
    ) -> None:
        c = library()
        pointer = c_void_p()
        on_gpu = device == "gpu"
        with turn, self._opening(comm, on_gpu) as ranks:
            with ranks.agreeing():
                options = _options(shape, dtype, device, exchange, stream)
            check(c.glue_fft_create(ranks.handle, ctypes.byref(options), ctypes.byref(pointer)))
            self._own(pointer)
        own = _Shares()
        check(c.whorl_fft_layout(ctypes.byref(options), ranks.count, ranks.rank, ctypes.byref(own)))
        self.x_slab = slice(own.x_first, own.x_first + own.x_count)
        self.y_slab = slice(own.y_first, own.y_first + own.y_count)
        self.field_shape = (own.x_count, shape[1], own.field_row if on_gpu else shape[2])
        self.spectrum_shape = (shape[0], own.y_count, own.spectrum_row)

        gpu = c.glue_current_gpu() if on_gpu else None
        self._field = Layout(self.field_shape, np.dtype(dtype), gpu, stream)
        self._spectrum = Layout(
            self.spectrum_shape, np.dtype(_DTYPES[options.precision]), gpu, stream
        )
        self._rows = {self._field: own.field_row, self._spectrum: own.spectrum_row}

    def _release(self, pointer: c_void_p, in_error: bool) -> None:
        library().whorl_fft_destroy(pointer)
        self._hold(None, ())

    def _hold(self, mark: int | None, memories: tuple[Memory, ...]) -> None:
        """An array's library would use its memory again at once, on a stream of its own."""
        library().glue_await(self._mark)
        self._mark, self._held = mark, memories

    def _padded(self, layout: Layout) -> Any:
        return np.empty((*layout.shape[:2], self._rows[layout]), layout.dtype)

    def _on_gpu(self, layout: Layout, name: str, array: Any) -> Memory:
        if array is None or is_on_host(array):
            raise InputError(f"{name} is on the wrong device: it must be an array on the GPU")
        memory = layout.to_write(name, array)
        # An empty slab may have no address, which the library would take for a mistake.
        return memory if 0 not in layout.shape else replace(memory, address=_ALIGNMENT)

    def _transform(
        self, run: Callable[..., int], source: Layout, target: Layout, array: Any, out: Any
    ) -> Any:
        handle = self._handle
        if source.gpu is not None:
            with self._ranks.agreeing():
                ends = self._on_gpu(source, "the input", array), self._on_gpu(target, "out", out)
            check(run(handle, ends[0].address, ends[1].address))
            self._hold(library().glue_mark(source.stream), ends)
            return out
        with self._ranks.agreeing():
            if not is_on_host(array):
                raise InputError("the input is on the wrong device: the plan is on the CPU")
            if out is not None:
                target.to_write("out", out)
            given, result = self._padded(source), self._padded(target)
            given[..., : source.shape[2]] = source.converted("the input", array)
        check(run(handle, given.ctypes.data, result.ctypes.data))
        if out is None:
            return result[..., : target.shape[2]]
        np.asarray(out)[...] = result[..., : target.shape[2]]
        return out

    def forward(self, field: Any, out: Any = None) -> Any:
        """This rank's slab of the spectrum. On a GPU it needs `out`, and destroys the field."""
        run = library().whorl_fft_forward
        with turn:
            return self._transform(run, self._field, self._spectrum, field, out)

    def inverse(self, spectrum: Any, out: Any = None) -> Any:
        """This rank's slab of the field. On a GPU it needs `out`, and destroys the spectrum."""
        run = library().whorl_fft_inverse
        with turn:
            return self._transform(run, self._spectrum, self._field, spectrum, out)
