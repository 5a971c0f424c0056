"""A flow that Python drives, over whorl_flow.h."""

import ctypes
import itertools
import json
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whorl._arrays import Layout
from whorl._library import INTERRUPTED, INTERRUPTS, Resource, check, library
from whorl.errors import InputError

Case = Mapping[str, Any] | str | os.PathLike[str]


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise InputError(f"a case cannot hold a value of the type {type(value).__name__}")


def _encoded(text: object, what: str) -> bytes:
    if not isinstance(text, str | os.PathLike) or "\0" in os.fspath(text):
        raise InputError(f"{what} must be text, not {text!r}")
    return os.fsencode(text)


def _path_or_text(case: Case) -> tuple[bytes | None, bytes | None]:
    if isinstance(case, Mapping):
        return None, json.dumps(case, default=_plain, ensure_ascii=False).encode()  # JSON is YAML
    return _encoded(case, "a case that is not a dict"), None


@contextmanager
def _noting_ctrl_c() -> Iterator[list[int]]:
    """Holds Ctrl-C back, so that all ranks can stop at one step."""
    presses: list[int] = []
    previous = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(previous):
        yield presses
        return
    signal.signal(signal.SIGINT, lambda number, _: presses.append(number))
    try:
        yield presses
    finally:
        signal.signal(signal.SIGINT, previous)


class Flow(Resource):
    """A flow, on the time loop of `whorl run`. Its methods are collective; its attributes are not.

    `case` is a dict of a case file's keys, or such a file's path, and `overrides` are KEY=VALUE
    words. `comm` is an mpi4py communicator, or None for all ranks.

    With `write`, it writes the case's outputs and resumes from a checkpoint in its directory,
    unless `fresh` first clears that. With `verbose`, it prints `whorl run`'s notes and warnings.
    """

    #: The points and the lengths of the whole box.
    grid: tuple[int, ...]
    box: tuple[float, ...]
    #: This rank's planes along x, and the shape and type of its arrays.
    slab: slice
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    #: The names of the fields.
    fields: tuple[str, ...]
    #: The CUDA device's number, or None on the CPU.
    gpu: int | None

    def __init__(
        self,
        case: Case,
        comm: Any = None,
        *,
        overrides: Sequence[str] = (),
        write: bool = False,
        fresh: bool = False,
        verbose: bool = False,
    ) -> None:
        flags = bool(write) | bool(fresh) << 1 | bool(verbose) << 2
        pointer = ctypes.c_void_p()
        on_cpu = isinstance(case, Mapping) and case.get("device") == "cpu"
        with self._opening(comm, not on_cpu) as ranks:
            with ranks.agreeing():
                path, text = _path_or_text(case)
                if isinstance(overrides, str | Mapping):
                    raise InputError("overrides must be a list of KEY=VALUE words")
                words = [_encoded(word, "an override") for word in overrides]
            listed = (ctypes.c_char_p * (len(words) + 1))(*words)
            create = library().glue_flow_create
            check(create(ranks.handle, path, text, listed, flags, ctypes.byref(pointer)))
        self._own(pointer)
        self._describe()

    def _describe(self) -> None:
        c, handle = library(), self._handle
        n, box = (ctypes.c_int * 3)(), (ctypes.c_double * 3)()
        dimensions = c.whorl_flow_grid(handle, n, box)
        self.grid, self.box = tuple(n[:dimensions]), tuple(box[:dimensions])
        first, count = ctypes.c_int(), ctypes.c_int()
        c.whorl_flow_slab(handle, ctypes.byref(first), ctypes.byref(count))
        self.slab = slice(first.value, first.value + count.value)
        self.shape = (count.value, *self.grid[1:])
        self.dtype = np.dtype(f"f{c.whorl_flow_real_bytes(handle)}")
        self.fields = self._names(c.whorl_flow_field_name)
        self.gpu = gpu if (gpu := c.whorl_flow_gpu(handle)) >= 0 else None
        self._columns = self._names(c.whorl_flow_mean_name)
        self._layout = Layout(self.shape, self.dtype, self.gpu, c.whorl_flow_stream(handle))

    def _names(self, name_of: Callable[..., bytes | None]) -> tuple[str, ...]:
        names = (name_of(self._handle, index) for index in itertools.count())
        return tuple(name.decode() for name in itertools.takewhile(bool, names) if name)

    def _release(self, pointer: ctypes.c_void_p, in_error: bool) -> int:
        c = library()
        return int((c.whorl_flow_abandon if in_error else c.whorl_flow_close)(pointer))

    @property
    def time(self) -> float:
        """The flow's time."""
        return float(library().whorl_flow_time(self._handle))

    @property
    def steps(self) -> int:
        """The steps since the initial condition."""
        return int(library().whorl_flow_steps(self._handle))

    @property
    def means(self) -> dict[str, float]:
        """The present value of each column of series.csv."""
        value = ctypes.c_double()
        means = {}
        for name in self._columns:
            check(library().whorl_flow_mean(self._handle, name.encode(), ctypes.byref(value)))
            means[name] = value.value
        return means

    @property
    def coordinates(self) -> tuple[NDArray[np.float64], ...]:
        """x, y and z at this rank's points, as read-only arrays of the slab's shape."""
        position = library().whorl_flow_position
        axes = [
            np.array([position(self._handle, axis, index) for index in range(n)])
            for axis, n in enumerate(self.grid)
        ]
        lines = np.meshgrid(axes[0][self.slab], *axes[1:], indexing="ij", sparse=True)
        return tuple(np.broadcast_to(line, self.shape) for line in lines)

    def step(self) -> None:
        """Takes one step, shortened if need be to land on one of the case's output times."""
        check(library().whorl_flow_step(self._handle))

    def advance(self, until: float | None = None) -> None:
        """Steps to a time, by default time.end. Ctrl-C on any rank stops all after a step."""
        c, handle = library(), self._handle
        with self._ranks.agreeing():
            if isinstance(until, str | bytes) or not (until is None or hasattr(until, "__float__")):
                raise InputError(f"until must be a number, not {until!r}")
            goal = c.whorl_flow_end(handle) if until is None else float(until)
        with _noting_ctrl_c() as presses:
            status = c.whorl_flow_advance(handle, goal, INTERRUPTS(lambda _: len(presses)), None)
        if status != INTERRUPTED:
            check(status)
        if status == INTERRUPTED or presses:
            raise KeyboardInterrupt

    def get(self, name: str, out: Any = None) -> Any:
        """This rank's slab of a field: a new NumPy array, or `out`, which may be on the GPU."""
        handle = self._handle
        with self._ranks.agreeing():
            encoded = _encoded(name, "a field's name")
            out = np.empty(self.shape, self.dtype) if out is None else out
            memory = self._layout.in_place("out", out)
        check(library().whorl_flow_get(handle, encoded, memory.address))
        return out

    def _give(self, take: Callable[..., int], arrays: Mapping[str, Any]) -> None:
        handle = self._handle
        with self._ranks.agreeing():
            names = (ctypes.c_char_p * len(arrays))(*(_encoded(n, "a name") for n in arrays))
            memories = [self._layout.to_read(name, array) for name, array in arrays.items()]
        addresses = (ctypes.c_void_p * len(arrays))(*(memory.address for memory in memories))
        check(take(handle, len(arrays), names, addresses))

    def set(self, /, **fields: Any) -> None:
        """Replaces some fields, cut to the dealiased modes and made divergence-free."""
        self._give(library().whorl_flow_set, fields)

    def set_force(self, /, **fields: Any) -> None:
        """Adds a force to the case's, until it is set again. Fields that are not named get none."""
        self._give(library().whorl_flow_set_force, fields)
