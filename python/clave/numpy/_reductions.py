"""Reductions and scans."""

import builtins
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy

from .. import _core
from .._array import Array
from ._creation import full
from ._fallback import native
from ._operands import (
    F16,
    Axes,
    DType,
    as_array,
    axes_of,
    axis_of,
    call,
    cast,
    formula,
    inexact,
    like,
    promoted,
    viewable,
    write_out,
)
from ._views import broadcast_to, diagonal_of, ravel, with_rank

__all__ = [
    "all", "amax", "amin", "any", "argmax", "argmin", "average", "count_nonzero", "cumprod",
    "cumsum", "cumulative_prod", "cumulative_sum", "max", "mean", "median", "min", "nanargmax",
    "nanargmin", "nancumprod", "nancumsum", "nanmax", "nanmean", "nanmedian", "nanmin",
    "nanpercentile", "nanprod", "nanquantile", "nanstd", "nansum", "nanvar", "percentile",
    "prod", "ptp", "quantile", "std", "sum", "trace", "var",
]  # fmt: skip


@lru_cache(256)
def _spelling(function: str, ndim: int, axis: Any, keepdims: bool) -> str:
    axes = axes_of(axis, ndim)
    if len(axes) == ndim and not keepdims:
        return f"{function}($0)"
    if not axes:
        return f"{function}($0[..., None], axis=-1)"
    chosen = list(axes) if len(axes) > 1 else axes[0]
    return f"{function}($0, axis={chosen}, keepdims={str(bool(keepdims)).lower()})"


def reduce(
    function: str, a: Array, axis: Axes, keepdims: bool, *arguments: Any, **options: Any
) -> Array:
    """With the type that formulas give it."""
    if not (arguments or options):
        return _core.call(a.context, _spelling(function, a.ndim, axis, keepdims), (a,), 1)[0]
    axes = axes_of(axis, a.ndim)
    if not axes:
        return call(function, viewable(a)[..., None], *arguments, axis=-1, **options)
    chosen = None if len(axes) == a.ndim else axes if len(axes) > 1 else axes[0]
    return call(function, a, *arguments, axis=chosen, keepdims=bool(keepdims), **options)


def _masked(a: Array, where: Any) -> dict[str, Array]:
    if where is True:
        return {}
    return {"where": broadcast_to(as_array(where, a.context, bool), a.shape)}


# ---- Totals ----


def _total_type(a: Array, dtype: DType) -> numpy.dtype[Any]:
    if dtype is not None:
        return numpy.dtype(dtype)
    return a.dtype if a.dtype.kind in "fc" else numpy.dtype("u8" if a.dtype.kind == "u" else "i8")


def _total(name: str) -> Callable[..., Array]:
    def function(
        a: Any,
        axis: Axes = None,
        dtype: DType = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Any:
        a = as_array(a, None, dtype)
        result = reduce(name, a, axis, keepdims, **_masked(a, where))
        if initial is not None:
            first = as_array(initial, a.context, result.dtype)
            result = result + first if name.endswith("sum") else result * first
        return write_out(out, like(result, a) if dtype is not None or a._type == F16 else result)

    return native(function, name)


sum, prod, nansum, nanprod = map(_total, ["sum", "prod", "nansum", "nanprod"])


@native
def trace(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: DType = None) -> Array:
    return sum(diagonal_of(viewable(a), offset, axis1, axis2), -1, dtype)


def _truth(name: str) -> Callable[..., Array]:
    def function(
        a: Any, axis: Axes = None, out: Any = None, keepdims: bool = False, *, where: Any = True
    ) -> Any:
        a = as_array(a, None, bool)
        return write_out(out, reduce(name, a, axis, keepdims, **_masked(a, where)))

    return native(function, name)


any, all = map(_truth, ["any", "all"])


@native
def count_nonzero(a: Any, axis: Axes = None, *, keepdims: bool = False) -> Array:
    return reduce("sum", as_array(a, None, bool), axis, keepdims)


# ---- Extremes ----


def _extreme(name: str) -> Callable[..., Array]:
    def function(
        a: Any,
        axis: Axes = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Any:
        a = as_array(a)
        if initial is None and where is True:
            return write_out(out, like(reduce(name, a, axis, keepdims), a))
        if initial is None:
            raise ValueError("a mask needs an initial value")
        first = as_array(initial, a.context, a.dtype)
        if not a.size:
            shape = reduce("sum", a, axis, keepdims).shape
            return write_out(out, full(shape, first)[()])
        kept = formula("where($0, $1, $2)", as_array(where, a.context), a, first)
        result = formula(f"{name[-3:]}($0, $1)", reduce(name, kept, axis, keepdims), first)
        return write_out(out, cast(result, a.dtype))

    return native(function, name)


min, max, nanmin, nanmax = map(_extreme, ["min", "max", "nanmin", "nanmax"])
amin, amax = native(min, "amin"), native(max, "amax")


@native
def ptp(a: Any, axis: Axes = None, *, keepdims: bool = False) -> Array:
    a = as_array(a)
    return max(a, axis, keepdims=keepdims) - min(a, axis, keepdims=keepdims)


def _place(name: str) -> Callable[..., Array]:
    def function(a: Any, axis: int | None = None, *, keepdims: bool = False) -> Array:
        a = as_array(a)
        return reduce(name, a, None if axis is None else axis_of(axis, a.ndim), keepdims)

    return native(function, name)


argmin, argmax, nanargmin, nanargmax = map(_place, ["argmin", "argmax", "nanargmin", "nanargmax"])

# ---- Moments ----


def _mean(name: str) -> Callable[..., Array]:
    def function(
        a: Any,
        axis: Axes = None,
        dtype: DType = None,
        out: Any = None,
        keepdims: bool = False,
        *,
        where: Any = True,
    ) -> Any:
        a = inexact(as_array(a, None, dtype))
        result = reduce(name, a, axis, keepdims, **_masked(a, where))
        return write_out(out, like(result, a) if dtype is None else cast(result, dtype))

    return native(function, name)


def _spread(name: str) -> Callable[..., Array]:
    def function(
        a: Any,
        axis: Axes = None,
        dtype: DType = None,
        out: Any = None,
        ddof: float = 0,
        keepdims: bool = False,
        *,
        where: Any = True,
        correction: float | None = None,
    ) -> Any:
        a = inexact(as_array(a, None, dtype))
        ddof = ddof if correction is None else correction
        result = reduce(name, a, axis, keepdims, ddof=ddof, **_masked(a, where))
        return write_out(out, cast(result, numpy.finfo(a.dtype).dtype))

    return native(function, name)


mean, nanmean = map(_mean, ["mean", "nanmean"])
var, std, nanvar, nanstd = map(_spread, ["var", "std", "nanvar", "nanstd"])


@native
def average(
    a: Any,
    axis: Axes = None,
    weights: Any = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    a = inexact(as_array(a))
    if weights is None:
        result = mean(a, axis, keepdims=keepdims)
        count = a.size / builtins.max(result.size, 1)
        return (
            (result, full(result.shape, count, a.dtype, device=a.context)) if returned else result
        )
    a, weights = promoted(a, as_array(weights, a.context))
    if weights.shape != a.shape:
        [own] = axes_of(axis, a.ndim)
        weights = weights.reshape([n if k == own else 1 for k, n in enumerate(a.shape)])
    total = sum(broadcast_to(weights, a.shape), axis, keepdims=keepdims)
    if any(total == 0):
        raise ValueError("the weights add up to 0")
    result = sum(a * weights, axis, keepdims=keepdims) / total
    return (result, total) if returned else result


# ---- Quantiles ----


def _median(name: str) -> Callable[..., Array]:
    def function(
        a: Any, axis: Axes = None, *, overwrite_input: bool = False, keepdims: bool = False
    ) -> Array:
        a = inexact(as_array(a))
        return cast(reduce(name, a, axis, keepdims), a.dtype)

    return native(function, name)


def _quantile(name: str) -> Callable[..., Array]:
    def function(
        a: Any,
        q: Any,
        axis: Axes = None,
        *,
        overwrite_input: bool = False,
        method: str = "linear",
        keepdims: bool = False,
    ) -> Array:
        a, shares = as_array(a), numpy.asarray(q, float)
        result = reduce(name, a, axis, keepdims, shares.tolist(), method=method)
        if method in ("lower", "higher", "nearest"):
            return cast(result, a.dtype)
        own = q if type(q) in (int, float) else numpy.asarray(q).dtype
        return cast(result, numpy.result_type(inexact(a).dtype, own))

    return native(function, name)


median, nanmedian = map(_median, ["median", "nanmedian"])
quantile, percentile, nanquantile, nanpercentile = map(
    _quantile, ["quantile", "percentile", "nanquantile", "nanpercentile"]
)

# ---- Scans ----


def scan(function: str, a: Array, axis: int, dtype: DType, **options: Any) -> Array:
    a = as_array(a, None, dtype)
    kept = a.dtype if function in ("cummin", "cummax") else _total_type(a, dtype)
    return cast(call(function, a, axis=axis_of(axis, a.ndim), **options), kept)


def _running(name: str, neutral: int) -> Callable[..., Array]:
    def function(a: Any, axis: int | None = None, dtype: DType = None, out: Any = None) -> Any:
        a = ravel(a) if axis is None else with_rank(as_array(a), 1)
        if name.startswith("nan"):
            a = cast(formula(f"where($0 != $0, {neutral}, $0)", a), a.dtype)
        return write_out(out, scan(name.removeprefix("nan"), a, axis or 0, dtype))

    return native(function, name)


def _cumulative(name: str) -> Callable[..., Array]:
    def function(
        x: Any, /, *, axis: int | None = None, dtype: DType = None, include_initial: bool = False
    ) -> Array:
        x = with_rank(as_array(x), 1)
        if axis is None and x.ndim > 1:
            raise ValueError("a matrix needs its axis")
        return scan(name, x, axis or 0, dtype, include_initial=bool(include_initial))

    return native(function, name)


cumsum, nancumsum = _running("cumsum", 0), _running("nancumsum", 0)
cumprod, nancumprod = _running("cumprod", 1), _running("nancumprod", 1)
cumulative_sum, cumulative_prod = map(_cumulative, ["cumulative_sum", "cumulative_prod"])
