"""<clave/lazy.h>, for the tests."""

from __future__ import annotations

from collections.abc import Callable
from ctypes import Structure, addressof, byref, c_double, c_int32, c_int64, c_size_t
from ctypes import c_char_p as text
from ctypes import c_void_p as pointer
from typing import Any

import numpy as np
from numpy.typing import NDArray

from binding import DTYPES, Context, Handle, load
from interface import lengths, make, status

core = load(
    "clave",
    {
        "tape_create": (status, pointer, pointer),
        "tape_release": (None, pointer),
        "ufunc_find": (pointer, text),
        "lazy_create": (status, pointer, c_int32, c_size_t, pointer, pointer, pointer),
        "lazy_index": (status, pointer, c_size_t, pointer, pointer),
        "lazy_apply": (status, pointer, pointer, c_size_t, pointer, pointer),
        "lazy_call": (status, pointer, text, c_size_t, pointer, c_size_t, pointer),
        "lazy_set": (status, pointer, pointer, c_size_t, pointer, pointer),
        "lazy_get_masked": (status, pointer, pointer, pointer, pointer),
        "lazy_set_masked": (status, pointer, pointer, pointer, pointer),
        "lazy_scatter": (status, pointer, pointer, c_size_t, pointer, pointer),
        "lazy_read": (status, pointer, pointer, pointer, c_size_t),
        "lazy_release": (None, pointer, pointer),
    },
)
SLICE = 1


class Lazy(Structure):
    _fields_ = (
        ("variable", pointer),
        ("type", c_int32),
        ("is_weak", c_int32),
        ("number", c_double * 2),
        ("rank", c_size_t),
        ("offset", c_int64),
        ("shape", c_int64 * 8),
        ("strides", c_int64 * 8),
    )


def _listed(arrays: tuple[Lazy, ...]) -> tuple[int, Any]:
    return len(arrays), (pointer * len(arrays))(*map(addressof, arrays))


class Tape(Handle):
    """Keeps every array that it has made until it is closed."""

    def __init__(self, context: Context) -> None:
        super().__init__(make(core.tape_create, context), core.tape_release)
        self._made: list[Lazy] = []

    def close(self) -> None:
        while self._made:
            core.lazy_release(self, byref(self._made.pop()))

    def _make(self, function: Callable[..., None], *arguments: object) -> Lazy:
        function(*arguments, byref(made := Lazy()))
        self._made.append(made)
        return made

    def create(self, data: NDArray[Any]) -> Lazy:
        layout = DTYPES.index(data.dtype), data.ndim, lengths(data.shape)
        return self._make(core.lazy_create, self, *layout, data.ctypes.data)

    def slice(self, base: Lazy, start: int, stop: int) -> Lazy:
        return self._make(core.lazy_index, byref(base), 1, lengths([SLICE, start, stop, 1]))

    def apply(self, name: str, *operands: Lazy) -> Lazy:
        return self._make(core.lazy_apply, self, core.ufunc_find(name.encode()), *_listed(operands))

    def call(self, formula: str, *operands: Lazy) -> Lazy:
        return self._make(core.lazy_call, self, formula.encode(), *_listed(operands), 1)

    def select(self, base: Lazy, mask: Lazy) -> Lazy:
        return self._make(core.lazy_get_masked, self, byref(base), byref(mask))

    def assign(self, base: Lazy, source: Lazy, mask: Lazy | None = None) -> None:
        if mask is None:
            core.lazy_set(self, byref(base), 0, None, byref(source))
        else:
            core.lazy_set_masked(self, byref(base), byref(mask), byref(source))

    def scatter(self, base: Lazy, indices: Lazy, source: Lazy) -> None:
        core.lazy_scatter(self, byref(base), *_listed((indices,)), byref(source))

    def read(self, array: Lazy) -> NDArray[Any]:
        elements = np.empty(array.shape[: array.rank], DTYPES[array.type])
        core.lazy_read(self, byref(array), elements.ctypes.data, elements.nbytes)
        return elements
