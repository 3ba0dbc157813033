"""<clave/draw.h>, for the tests and the benchmark."""

from __future__ import annotations

from ctypes import c_void_p as pointer

import numpy as np
from numpy.typing import ArrayLike

from binding import Array, Context, Handle, load
from interface import make, status

core = load("clave", {"batch_draw": (status, pointer, pointer, pointer)})


class Batch(Handle):
    def __init__(self, context: Context) -> None:
        super().__init__(make(core.batch_create, context), core.batch_release)

    def call(self, name: str, *arguments: float | str | None) -> Batch:
        """Any of clave_batch_* whose other arguments are floats and strings."""
        encoded = [each.encode() if isinstance(each, str) else each for each in arguments]
        getattr(core, f"batch_{name}")(self, *encoded)
        return self

    def path(self, name: str, x: ArrayLike, y: ArrayLike) -> Batch:
        points = np.array([x, y], np.float32)
        getattr(core, f"batch_{name}")(self, points.shape[1], *(row.ctypes.data for row in points))
        return self

    def draw(self, image: Array) -> Array:
        return Array(make(core.batch_draw, self, image), image.memory)

    def draw_into(self, image: Array, output: Array) -> None:
        core.batch_draw_into(self, image, output)
