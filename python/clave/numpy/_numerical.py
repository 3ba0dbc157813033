"""Differences, series, polynomials and covariance."""

from typing import Any

import numpy

from .._array import Array
from ._creation import arange, asarray, ones
from ._fallback import native
from ._joining import concatenate
from ._operands import (
    Axes,
    DType,
    arrays,
    as_array,
    axes_of,
    axis_of,
    call,
    cast,
    inexact,
    promoted,
    viewable,
)
from ._views import along, broadcast_to, with_rank

__all__ = [
    "blackman", "convolve", "corrcoef", "correlate", "cov", "diff", "gradient", "hamming",
    "hanning", "interp", "polyfit", "polyval", "trapezoid",
]  # fmt: skip


@native
def diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Array:
    array = viewable(a)
    axis = axis_of(axis, array.ndim)
    if n < 0:
        raise ValueError("the order is negative")
    if n and (prepend is not None or append is not None):
        edge = *array.shape[:axis], 1, *array.shape[axis + 1 :]
        parts = arrays(*(part for part in (prepend, array, append) if part is not None))
        array = concatenate([p if p.ndim else broadcast_to(p, edge) for p in parts], axis)
    for _ in range(n):
        later, earlier = array[along(axis, slice(1, None))], array[along(axis, slice(-1))]
        array = later != earlier if array.dtype == bool else later - earlier
    return array


@native
def gradient(f: Any, *spacing: Any, axis: Axes = None, edge_order: int = 1) -> Any:
    f = inexact(as_array(f))
    axes = axes_of(axis, f.ndim)
    steps = [as_array(step, f.context) if numpy.ndim(step) else float(step) for step in spacing]
    steps = (steps or [1.0]) * (len(axes) if len(steps) <= 1 else 1)
    slopes = tuple(
        cast(call("gradient", f, step, axis=k, edge_order=edge_order), f.dtype)
        for k, step in zip(axes, steps, strict=True)
    )
    return slopes[0] if len(slopes) == 1 else slopes


@native
def trapezoid(y: Any, x: Any = None, dx: float = 1.0, axis: int = -1) -> Array:
    y = viewable(y)
    axis = axis_of(axis, y.ndim)
    widths: Any = dx
    if x is not None:
        x = as_array(x, y.context)
        widths = diff(x, axis=axis) if x.ndim > 1 else diff(x)[(..., *[None] * (y.ndim - axis - 1))]
    heights = y[along(axis, slice(1, None))] + y[along(axis, slice(-1))]
    return (widths * heights / 2.0).sum(axis)


@native
def convolve(a: Any, v: Any, mode: str = "full") -> Array:
    a, v = (with_rank(operand, 1) for operand in promoted(*arrays(a, v)))
    return cast(call("convolve", a, v, mode), a.dtype)


@native
def correlate(a: Any, v: Any, mode: str = "valid") -> Array:
    a, v = arrays(a, v)
    if a.size < v.size:
        return correlate(v, a, mode)[::-1].conj()
    return convolve(a, v[::-1].conj(), mode)


@native
def interp(
    x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None, period: Any = None
) -> Array:
    x, xp, fp = (cast(a, numpy.promote_types(a.dtype, float)) for a in arrays(x, xp, fp))
    return call("interp", x, xp, fp, left=left, right=right, period=period)


@native
def polyval(p: Any, x: Any) -> Array:
    p, x = promoted(*arrays(p, x))
    return cast(call("polyval", p, x), p.dtype)


@native
def polyfit(x: Any, y: Any, deg: int, *, w: Any = None) -> Array:
    x, y = arrays(x, y)
    return call("polyfit", x, y, deg, w=None if w is None else as_array(w, x.context))


def _given(context: Any, **values: Any) -> dict[str, Array]:
    return {name: as_array(value, context) for name, value in values.items() if value is not None}


@native
def cov(
    m: Any,
    y: Any = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: Any = None,
    aweights: Any = None,
    *,
    dtype: DType = None,
) -> Array:
    m = as_array(m)
    others = _given(m.context, y=y, fweights=fweights, aweights=aweights)
    result = call("cov", m, rowvar=bool(rowvar), bias=bool(bias), ddof=ddof, **others)
    return asarray(result, dtype)


@native
def corrcoef(x: Any, y: Any = None, rowvar: bool = True, *, dtype: DType = None) -> Array:
    x = as_array(x)
    result = call("corrcoef", x, rowvar=bool(rowvar), **_given(x.context, y=y))
    return as_array(result, None, dtype)


def _window(length: int, *weights: float) -> Array:
    """A sum of cosines."""
    if length < 2:
        return ones(max(length, 0))
    angles = arange(1 - length, length, 2) * (numpy.pi / (length - 1))
    return sum((w * call("cos", k * angles) for k, w in enumerate(weights) if k), weights[0])  # type: ignore[return-value]


@native
def hanning(M: int) -> Array:
    return _window(M, 0.5, 0.5)


@native
def hamming(M: int) -> Array:
    return _window(M, 0.54, 0.46)


@native
def blackman(M: int) -> Array:
    return _window(M, 0.42, 0.5, 0.08)
