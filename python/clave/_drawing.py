"""Shapes and text, collected on the host and drawn in a few launches."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from ._array import Array, blank_like, handle_in
from ._context import ContextLike, context_for
from ._core import Handle
from ._errors import ArgumentError
from ._host import as_numbers, borrow, writable, write_back
from ._interface import make
from ._library import Owned, encode, library
from ._types import PIXEL_TYPES

Color: TypeAlias = str | Sequence[float]


class Style(TypedDict, total=False):
    color: Color
    """A CSS name, hex such as "#c33", or three or four values from 0 to 1. By default black."""
    opacity: float
    stroke: float
    """The width of an outline or a line. By default shapes are filled, and lines are 1 wide."""


class Batch:
    """Shapes to draw, in the order that they are added. It belongs to one thread at a time.

    Lengths are in pixels, with y downwards. Each call that adds a shape returns the batch.
    """

    def __init__(self, *, context: ContextLike = None) -> None:
        self.context = context_for(context)
        self._handle = Owned(
            make(library.batch_create, self.context._handle), library.batch_release
        )

    def rect(self, x: float, y: float, width: float, height: float, **style: Unpack[Style]) -> Self:
        library.batch_rect(self._styled(**style), x, y, width, height)
        return self

    def line(self, x0: float, y0: float, x1: float, y1: float, **style: Unpack[Style]) -> Self:
        library.batch_line(self._styled(**style), x0, y0, x1, y1)
        return self

    def circle(self, x: float, y: float, radius: float, **style: Unpack[Style]) -> Self:
        library.batch_circle(self._styled(**style), x, y, radius)
        return self

    def ellipse(
        self, x: float, y: float, radius_x: float, radius_y: float, **style: Unpack[Style]
    ) -> Self:
        library.batch_ellipse(self._styled(**style), x, y, radius_x, radius_y)
        return self

    def polyline(self, x: object, y: object, **style: Unpack[Style]) -> Self:
        """Through the points of two vectors. A NaN leaves a gap."""
        xs, ys = _points(x, y)
        library.batch_polyline(self._styled(**style), xs.size, xs.ctypes.data, ys.ctypes.data)
        return self

    def polygon(self, x: object, y: object, **style: Unpack[Style]) -> Self:
        xs, ys = _points(x, y)
        library.batch_polygon(self._styled(**style), xs.size, xs.ctypes.data, ys.ctypes.data)
        return self

    def text(
        self,
        x: float,
        y: float,
        words: str,
        size: float = 16,
        *,
        font: str | None = None,
        align: str = "left",
        **style: Unpack[Style],
    ) -> Self:
        """`y` is the first line's baseline, and `font` a file or a family, such as "serif:bold"."""
        library.batch_set_font(self._handle, None if font is None else encode(font, "the font"))
        library.batch_set_align(self._handle, encode(align, "align"))
        library.batch_text(self._styled(**style), x, y, encode(words, "the text"), size)
        return self

    def clear(self) -> None:
        library.batch_clear(self._handle)

    def draw(self, image: object, out: Any = None) -> Any:
        """The shapes over an image, as a new one like it, or in `out`, which may be the image.

        An image is height x width x channels, or a matrix. Floats run from 0 to 1, and NumPy's
        uint8 and uint16 from 0 to their greatest value.
        """
        source = image if isinstance(image, Array) else as_numbers(image, "image")
        if out is None and isinstance(source, Array):
            out = blank_like(self.context, source)
        elif out is None:
            out = np.empty(source.shape, source.dtype)
        target = out if isinstance(out, Array) else writable(out)
        read, written = self._as_handle(source, "image"), self._as_handle(target, "out")
        try:
            library.batch_draw_into(self._handle, read, written)
        finally:
            if not (isinstance(source, Array) and isinstance(target, Array)):
                library.array_wait(written)
        if not isinstance(target, Array):
            write_back(out, target)
        return out

    def _as_handle(self, image: Array | NDArray[Any], name: str) -> Handle:
        if isinstance(image, Array):
            return handle_in(self.context, image, name)
        return borrow(self.context, image, PIXEL_TYPES.get(image.dtype))

    def _styled(self, color: Color = "black", opacity: float = 1, stroke: float = 0) -> Owned:
        if isinstance(color, str):
            library.batch_set_color(self._handle, encode(color, "the colour"))
        elif np.shape(color) in ((3,), (4,)):
            library.batch_set_rgba(self._handle, *[*color, 1][:4])
        else:
            raise ArgumentError(
                f"a colour has three or four values, not the shape {np.shape(color)}; "
                "to paint with an image, use a formula"
            )
        library.batch_set_opacity(self._handle, opacity)
        library.batch_set_stroke(self._handle, stroke)
        return self._handle


def _points(x: object, y: object) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    xs, ys = (np.ascontiguousarray(as_numbers(*pair), np.float32) for pair in ((x, "x"), (y, "y")))
    if xs.ndim != 1 or xs.shape != ys.shape:
        raise ArgumentError(f"x and y must be vectors of one length, not {xs.shape} and {ys.shape}")
    return xs, ys
