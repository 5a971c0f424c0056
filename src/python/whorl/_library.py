"""The C library, and the MPI that it runs on."""

import atexit
import ctypes
import functools
import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_char_p, c_double, c_int, c_int64, c_uint, c_void_p
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from whorl.errors import Error, InputError

OK, FAILED, BAD_INPUT, INTERRUPTED = range(4)
INTERRUPTS = ctypes.CFUNCTYPE(c_int, c_void_p)

Owned = TypeVar("Owned", bound="Resource")

_P = c_void_p
# The result and the arguments of each function of whorl_flow.h, whorl_fft.h and glue.h in use.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "glue_start_mpi": (c_int,),
    "glue_mpi_is_running": (c_int,),
    "glue_end_mpi": (None,),
    "glue_world": (c_int,),
    "glue_copy": (c_int, c_int),
    "glue_free": (None, c_int),
    "glue_rank": (c_int, c_int),
    "glue_ranks": (c_int, c_int),
    "glue_agree": (c_int, c_int, c_char_p),
    "glue_flow_create": (c_int, c_int, c_char_p, c_char_p, _P, c_uint, _P),
    "glue_fft_create": (c_int, c_int, _P, _P),
    "glue_current_gpu": (c_int,),
    "whorl_flow_message": (c_char_p,),
    "whorl_flow_take_gpu": (None,),
    "whorl_flow_close": (c_int, _P),
    "whorl_flow_abandon": (c_int, _P),
    "whorl_flow_step": (c_int, _P),
    "whorl_flow_advance": (c_int, _P, c_double, INTERRUPTS, _P),
    "whorl_flow_get": (c_int, _P, c_char_p, _P),
    "whorl_flow_set": (c_int, _P, c_int, _P, _P),
    "whorl_flow_set_force": (c_int, _P, c_int, _P, _P),
    "whorl_flow_mean": (c_int, _P, c_char_p, _P),
    "whorl_flow_mean_name": (c_char_p, _P, c_int),
    "whorl_flow_field_name": (c_char_p, _P, c_int),
    "whorl_flow_time": (c_double, _P),
    "whorl_flow_end": (c_double, _P),
    "whorl_flow_steps": (c_int64, _P),
    "whorl_flow_grid": (c_int, _P, _P, _P),
    "whorl_flow_position": (c_double, _P, c_int, c_int),
    "whorl_flow_slab": (None, _P, _P, _P),
    "whorl_flow_real_bytes": (c_int, _P),
    "whorl_flow_gpu": (c_int, _P),
    "whorl_flow_stream": (_P, _P),
    "whorl_fft_layout": (c_int, _P, c_int, c_int, _P),
    "whorl_fft_destroy": (None, _P),
    "whorl_fft_forward": (c_int, _P, _P, _P),
    "whorl_fft_inverse": (c_int, _P, _P, _P),
}


@functools.cache
def library() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(str(Path(__file__).with_name("libwhorl_python.so")))
    except OSError as error:
        raise Error(f"Whorl's library does not load: {error}") from None
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


def check(status: int) -> None:
    if status != OK:
        message = library().whorl_flow_message().decode(errors="replace")
        raise (InputError if status == BAD_INPUT else Error)(message)


def _ends_in_error() -> bool:
    return hasattr(sys, "last_value") and not hasattr(sys, "ps1")


def _end_mpi() -> None:
    """A rank that ends with an exception does not wait, so that the launcher ends the others."""
    c = library()
    if c.glue_mpi_is_running() and not (_ends_in_error() and c.glue_ranks(c.glue_world()) > 1):
        c.glue_end_mpi()


class Ranks:
    """An mpi4py communicator, or all ranks. It starts MPI if nothing else has."""

    def __init__(self, comm: Any, wants_gpu: bool) -> None:
        c = library()
        if wants_gpu:
            c.whorl_flow_take_gpu()
        if not c.glue_mpi_is_running():
            raise InputError("MPI has been finalized")
        if c.glue_start_mpi():
            atexit.register(_end_mpi)
        if comm is not None and not (hasattr(comm, "Get_size") and comm):
            raise InputError(f"comm must be an mpi4py communicator that is not null, not {comm!r}")
        self.handle = c.glue_copy(c.glue_world() if comm is None else comm.py2f())
        self.rank: int = c.glue_rank(self.handle)
        self.count: int = c.glue_ranks(self.handle)

    def close(self) -> None:
        library().glue_free(self.handle)

    @contextmanager
    def agreeing(self) -> Iterator[None]:
        """Turns an exception on any rank into an InputError on all."""
        try:
            yield
        except Exception as error:
            complaint = (str(error) or repr(error)).encode(errors="replace")
            try:
                check(library().glue_agree(self.handle, complaint))
            except InputError as agreed:
                raise agreed from (None if isinstance(error, InputError) else error)
        else:
            check(library().glue_agree(self.handle, None))


class Resource:
    """Something in the C library that its ranks close together, at the latest as Python ends."""

    _ranks: Ranks
    _pointer: c_void_p | None = None

    def _release(self, pointer: c_void_p, in_error: bool) -> int:
        raise NotImplementedError

    @contextmanager
    def _opening(self, comm: Any, wants_gpu: bool) -> Iterator[Ranks]:
        self._ranks = Ranks(comm, wants_gpu)
        try:
            yield self._ranks
        except Error:
            self._ranks.close()
            raise

    def _own(self, pointer: c_void_p) -> None:
        self._pointer = pointer
        # Ranks collect their garbage at different times, so only a single one may leave it to that.
        owner = self if self._ranks.count > 1 else weakref.proxy(self)
        self._at_exit = lambda: owner._close(_ends_in_error())
        atexit.register(self._at_exit)

    @property
    def _handle(self) -> c_void_p:
        if self._pointer is None:
            raise InputError(f"the {type(self).__name__.lower()} is closed")
        return self._pointer

    def _close(self, in_error: bool) -> None:
        pointer, self._pointer = self._pointer, None
        if pointer is None:
            return
        atexit.unregister(self._at_exit)
        if library().glue_mpi_is_running():
            status = self._release(pointer, in_error)
            self._ranks.close()
            check(status)

    def close(self) -> None:
        """Frees its memory. This is collective, and does nothing the second time."""
        self._close(in_error=False)

    def __enter__(self: Owned) -> Owned:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._close(in_error=kind is not None)

    def __del__(self) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")
