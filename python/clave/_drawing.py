"""Shapes and text, collected on the host and drawn in a few launches."""

from __future__ import annotations

from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._array import Array, blank_like, handle_in
from ._context import ContextLike, context_for
from ._core import Handle
from ._errors import ArgumentError
from ._host import as_numbers, borrow, writable, write_back
from ._interface import make
from ._library import Owned, encode, library
from ._paint import Pen, Placing, Style, as_picture, floats, words_or_none
from ._types import PIXEL_TYPES


class Batch:
    """Shapes to draw, in the order that they are added. It belongs to one thread at a time.

    Lengths are in pixels, with y downwards. Each call that adds a shape returns the batch.
    """

    def __init__(self, *, context: ContextLike = None) -> None:
        self.context = context_for(context)
        self._handle = Owned(
            make(library.batch_create, self.context._handle), library.batch_release
        )
        self._pen = Pen(self.context, self._handle)
        self._styled = self._pen.style

    def rect(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        *,
        radius: float = 0,
        **style: Unpack[Style],
    ) -> Self:
        library.batch_rounded_rect(self._styled(**style), x, y, width, height, radius)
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

    def arc(
        self,
        x: float,
        y: float,
        radius: float,
        start: float,
        end: float,
        *,
        pie: bool = False,
        **style: Unpack[Style],
    ) -> Self:
        """Between angles in degrees counterclockwise. A pie is filled to its centre."""
        add = library.batch_pie if pie else library.batch_arc
        add(self._styled(**style), x, y, radius, start, end)
        return self

    def path(self, data: str, **style: Unpack[Style]) -> Self:
        """In SVG's syntax, such as "M 10 10 C 20 0 40 0 50 10 Z"."""
        library.batch_path(self._styled(**style), encode(data, "the path"))
        return self

    def sprites(
        self,
        sheet: object,
        x: ArrayLike = 0,
        y: ArrayLike = 0,
        width: ArrayLike | None = None,
        height: ArrayLike | None = None,
        *,
        opacity: ArrayLike = 1,
        scale: ArrayLike = 1,
        angle: ArrayLike = 0,
        source: ArrayLike | None = None,
        mode: str = "normal",
        filter: str = "bilinear",
        **placing: Unpack[Placing],
    ) -> Self:
        """As `blend`: a sprite for each element. A sheet that is an Array is not copied."""
        picture = as_picture(self.context, sheet, "the sheet")
        whole = (0, 0, *picture.shape[1::-1], 0, 0)[:4]
        boxes = floats(whole if source is None else source, "source")
        if boxes.shape[-1] != 4:
            raise ArgumentError(
                f"source is (x, y, width, height), or an array of those, not {boxes.shape}"
            )
        own = abs(boxes[..., 2]), abs(boxes[..., 3])
        with np.errstate(all="ignore"):
            if width is None:
                width = own[0] if height is None else np.multiply(height, own[0] / own[1])
            if height is None:
                height = np.multiply(width, own[1] / own[0])
        fields = x, y, np.multiply(width, scale), np.multiply(height, scale), angle, opacity
        columns = [floats(field, "a sprite's number") for field in fields]
        try:
            records = np.stack(np.broadcast_arrays(*columns, *np.moveaxis(boxes, -1, 0)), -1)
        except ValueError:
            raise ArgumentError("the arrays of the sprites do not broadcast together") from None
        self._pen.place(**placing)
        self._pen.set("opacity", 1)
        self._pen.set("blending", encode(mode, "mode"), encode(filter, "filter"))
        library.batch_sprites(self._handle, picture, records[..., 0].size, records.tobytes())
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
        library.batch_set_font(self._handle, words_or_none(font, "the font"))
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


def _points(x: object, y: object) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    xs, ys = floats(x, "x"), floats(y, "y")
    if xs.ndim != 1 or xs.shape != ys.shape:
        raise ArgumentError(f"x and y must be vectors of one length, not {xs.shape} and {ys.shape}")
    return xs, ys
