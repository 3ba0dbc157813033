"""A thin ctypes layer over <clave/draw.h>, for the tests and the benchmark."""

from __future__ import annotations

from ctypes import byref, c_float, c_size_t, c_void_p

import numpy as np
from numpy.typing import ArrayLike

from binding import Array, Context, check, library


class Batch:
    def __init__(self, context: Context) -> None:
        self.handle = c_void_p()
        self._release = library.clave_batch_release
        check(library.clave_batch_create(context.handle, byref(self.handle)))

    def __del__(self) -> None:
        self._release(self.handle)

    def call(self, name: str, *arguments: float | str | None) -> Batch:
        """Any of clave_batch_* whose other arguments are floats and strings."""
        converted = [
            None if each is None else each.encode() if isinstance(each, str) else c_float(each)
            for each in arguments
        ]
        check(library[f"clave_batch_{name}"](self.handle, *converted))
        return self

    def path(self, name: str, x: ArrayLike, y: ArrayLike) -> Batch:
        points = np.array([x, y], np.float32)
        pointers = (c_void_p(row.ctypes.data) for row in points)
        check(library[f"clave_batch_{name}"](self.handle, c_size_t(points.shape[1]), *pointers))
        return self

    def draw(self, image: Array) -> Array:
        result = c_void_p()
        check(library.clave_batch_draw(self.handle, image.handle, byref(result)))
        return Array(result, image.memory)

    def draw_into(self, image: Array, output: Array) -> None:
        check(library.clave_batch_draw_into(self.handle, image.handle, output.handle))
