"""What a batch's shapes are painted with, and where."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._array import Array, handle_in
from ._context import Context
from ._core import Handle
from ._errors import ArgumentError
from ._host import Pixels, as_numbers
from ._library import Owned, encode, library
from ._types import PIXEL_TYPES

Color: TypeAlias = str | Sequence[float]


@dataclass(frozen=True)
class Gradient:
    """From `linear_gradient` or `radial_gradient`."""

    places: tuple[float, ...]
    colors: Sequence[Color]
    stops: Sequence[float] | None


def linear_gradient(
    x0: float,
    y0: float,
    x1: float,
    y1: float,
    colors: Sequence[Color],
    stops: Sequence[float] | None = None,
) -> Gradient:
    """A colour that runs through `colors` from one point to another. `stops` are from 0 to 1."""
    return Gradient((x0, y0, x1, y1), colors, stops)


def radial_gradient(
    x: float, y: float, radius: float, colors: Sequence[Color], stops: Sequence[float] | None = None
) -> Gradient:
    """The same, outwards from a centre."""
    return Gradient((x, y, radius), colors, stops)


def affine(x: float = 0, y: float = 0, angle: float = 0, scale: float = 1) -> NDArray[np.float64]:
    """The transform that scales, turns counterclockwise by degrees, and then moves to (x, y)."""
    c, s = scale * math.cos(math.radians(angle)), scale * math.sin(math.radians(angle))
    return np.array([[c, s, x], [-s, c, y]])


class Placing(TypedDict, total=False):
    transform: ArrayLike | None
    """[[a, b, c], [d, e, f]], which moves (x, y) to (a*x + b*y + c, d*x + e*y + f)."""
    clip: str | Sequence[float] | None
    """A path, or (x, y, width, height), in the image's own pixels."""


class Style(Placing, total=False):
    color: Color | Gradient | Array | NDArray[Any]
    """A CSS name, hex such as "#c33", three or four values from 0 to 1, a gradient, or an image,
    which repeats. By default black."""
    opacity: float
    stroke: float
    """The width of an outline or a line. By default shapes are filled, and lines are 1 wide."""
    join: str | None
    cap: str | None
    dash: float | Sequence[float]
    dash_offset: float
    rule: str


def floats(values: object, name: str) -> NDArray[np.float32]:
    return np.ascontiguousarray(as_numbers(values, name), np.float32)


def words_or_none(words: str | None, name: str) -> bytes | None:
    return None if words is None else encode(words, name)


def as_picture(context: Context, image: object, name: str) -> Handle:
    """One from the host is copied, since a batch reads it later."""
    if not isinstance(image, Array):
        data = as_numbers(image, name)
        image = Array(Pixels(data) if data.dtype in PIXEL_TYPES else data, context=context)
    return handle_in(context, image, name)


def _rgba(color: Any) -> list[float]:
    if np.shape(color) not in ((3,), (4,)):
        raise ArgumentError(f"a colour has three or four values, not the shape {np.shape(color)}")
    return [*color, 1][:4]


def _spelt(color: Color) -> bytes:
    if isinstance(color, str):
        return encode(color, "a colour")
    return b"#" + bytes(round(255 * min(max(part, 0), 1)) for part in _rgba(color)).hex().encode()


class Pen:
    """The settings of a batch. Those that most shapes leave alone are set only when they change."""

    def __init__(self, context: Context, batch: Owned) -> None:
        self._context, self._batch = context, batch
        self._known: dict[str, tuple[Any, ...]] = {}

    def set(self, name: str, *values: Any) -> None:
        if self._known.get(name) != values:
            getattr(library, f"batch_set_{name}")(self._batch, *values)
            self._known[name] = values

    def place(
        self, transform: ArrayLike | None = None, clip: str | Sequence[float] | None = None
    ) -> None:
        matrix = None if transform is None else floats(transform, "transform")
        if matrix is not None and matrix.shape != (2, 3):
            raise ArgumentError(f"a transform has the shape (2, 3), not {matrix.shape}")
        if clip is not None and not isinstance(clip, str):
            if np.shape(clip) != (4,):
                raise ArgumentError("clip is a path, or (x, y, width, height)")
            x, y, width, height = map(float, clip)
            clip = f"M {x} {y} h {width} v {height} h {-width} Z"
        self.set("transform", None if matrix is None else matrix.tobytes())
        self.set("clip", words_or_none(clip, "clip"))

    def style(
        self,
        color: Color | Gradient | Array | NDArray[Any] = "black",
        opacity: float = 1,
        stroke: float = 0,
        join: str | None = None,
        cap: str | None = None,
        dash: float | Sequence[float] = (),
        dash_offset: float = 0,
        rule: str = "nonzero",
        transform: ArrayLike | None = None,
        clip: str | Sequence[float] | None = None,
    ) -> Owned:
        """Returns the batch."""
        self._paint_with(color)
        self.set("opacity", opacity)
        self.set("stroke", stroke)
        self.set("ends", words_or_none(join, "join"), words_or_none(cap, "cap"))
        lengths = b"" if isinstance(dash, tuple) and not dash else floats(dash, "dash").tobytes()
        self.set("dash", len(lengths) // 4, lengths, dash_offset)
        self.set("rule", encode(rule, "the rule"))
        self.place(transform, clip)
        return self._batch

    def _paint_with(self, color: Any) -> None:
        if isinstance(color, str):
            library.batch_set_color(self._batch, encode(color, "the colour"))
        elif isinstance(color, Gradient):
            names = (ctypes.c_char_p * len(color.colors))(*map(_spelt, color.colors))
            stops = None if color.stops is None else floats(color.stops, "stops")
            if stops is not None and stops.shape != (len(names),):
                raise ArgumentError("a gradient has one stop for each colour")
            kind = "linear" if len(color.places) == 4 else "radial"
            getattr(library, f"batch_set_{kind}_gradient")(
                self._batch,
                *color.places,
                len(names),
                names,
                None if stops is None else stops.tobytes(),
            )
        elif np.ndim(color) >= 2:
            library.batch_set_picture(self._batch, as_picture(self._context, color, "the colour"))
        else:
            library.batch_set_rgba(self._batch, *_rgba(color))
