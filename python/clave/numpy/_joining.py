"""New arrays from the elements of others."""

import operator
from collections.abc import Callable
from typing import Any

import numpy

from .._array import Array, as_shape
from ._creation import arange, array, mgrid, zeros
from ._fallback import hand_over, in_numpy, native
from ._operands import (
    Axes,
    DType,
    Shape,
    arrays,
    as_array,
    axis_of,
    call,
    cast,
    context_of,
    formula,
    like,
    promoted,
    viewable,
)
from ._views import (
    along,
    atleast_3d,
    broadcast_to,
    diagonal,
    diagonal_of,
    expand_dims,
    moveaxis,
    ravel,
    with_rank,
)

__all__ = [
    "append", "block", "c_", "column_stack", "concat", "concatenate", "delete", "diag",
    "diag_indices", "dstack", "eye", "fill_diagonal", "hstack", "identity", "insert", "pad",
    "r_", "repeat", "roll", "stack", "tile", "tri", "tril", "tril_indices", "triu",
    "triu_indices", "vander", "vstack",
]  # fmt: skip

# A kernel chooses among the parts for each element, and needs a plan for each length. So many
# parts, or few elements, are copied instead.
_MOST_FUSED, _FEW_ELEMENTS = 8, 1 << 15


def rearranged(function: str, a: Array, *arguments: Any, **keywords: Any) -> Array:
    """For a function that keeps the type, which formulas widen if it is f16."""
    return viewable(cast(call(function, a, *arguments, **keywords), a.dtype))


def _join(parts: list[Array], axis: int) -> Array:
    sizes = [part.size for part in parts]
    if len(parts) <= _MOST_FUSED and all(sizes) and sum(sizes) > _FEW_ELEMENTS:
        return cast(call("concat", parts, axis=axis), parts[0].dtype)
    [(before, after)] = {(part.shape[:axis], part.shape[axis:][1:]) for part in parts}
    shape = *before, sum(part.shape[axis] for part in parts), *after
    joined, start = zeros(shape, parts[0].dtype, device=parts[0].context), 0
    for part in parts:
        joined[along(axis, slice(start, start := start + part.shape[axis]))] = part
    return joined


@native
def concatenate(arrays: Any, /, axis: int | None = 0, *, dtype: DType = None) -> Array:
    parts = promoted(*arrays)
    if dtype is not None and not numpy.can_cast(parts[0].dtype, dtype, "same_kind"):
        raise TypeError("the type is of a lower kind")
    parts = [as_array(ravel(part) if axis is None else part, None, dtype) for part in parts]
    return _join(parts, axis_of(axis or 0, parts[0].ndim))


concat = native(concatenate, "concat")


@native
def stack(arrays: Any, axis: int = 0, *, dtype: DType = None) -> Array:
    context = context_of(None, arrays)
    parts = [expand_dims(as_array(part, context), axis) for part in arrays]
    return concatenate(parts, axis, dtype=dtype)


@native
def vstack(tup: Any, *, dtype: DType = None) -> Array:
    return concatenate([with_rank(part, 2) for part in arrays(*tup)], dtype=dtype)


@native
def hstack(tup: Any, *, dtype: DType = None) -> Array:
    parts = [with_rank(part, 1) for part in arrays(*tup)]
    return concatenate(parts, int(parts[0].ndim > 1), dtype=dtype)


@native
def dstack(tup: Any) -> Array:
    return concatenate([atleast_3d(part) for part in arrays(*tup)], 2)


def _as_column(part: Array) -> Array:
    return part if part.ndim > 1 else part.reshape(-1, 1)


@native
def column_stack(tup: Any) -> Array:
    return concatenate(list(map(_as_column, arrays(*tup))), 1)


@native
def append(arr: Any, values: Any, axis: int | None = None) -> Array:
    return concatenate(arrays(arr, values), axis)


@native
def insert(arr: Any, obj: Any, values: Any, axis: int | None = None) -> Array:
    a = ravel(arr) if axis is None else viewable(arr)
    axis, place = axis_of(axis or 0, a.ndim), operator.index(obj)
    if abs(place) > a.shape[axis]:
        raise IndexError("the place is out of range")
    new = moveaxis(with_rank(viewable(as_array(values, a.context, a.dtype)), a.ndim), 0, axis)
    new = broadcast_to(new, (*a.shape[:axis], new.shape[axis], *a.shape[axis + 1 :]))
    return _join([a[along(axis, slice(place))], new, a[along(axis, slice(place, None))]], axis)


def _depth(blocks: Any) -> int:
    if type(blocks) is tuple:
        raise TypeError("blocks come in lists")
    [depth] = {1 + _depth(part) for part in blocks} if type(blocks) is list else [0]
    return depth


@native
def block(arrays: Any) -> Array:
    depth = _depth(arrays)
    if not depth:
        return array(arrays)
    parts = [block(part) if depth > 1 else as_array(part) for part in arrays]
    rank = max(depth, *(part.ndim for part in parts))
    return concatenate([with_rank(part, rank) for part in parts], -depth)


class _Joiner:
    def __init__(self, name: str, join: Callable[[Any], Array]) -> None:
        self._name, self._join = name, join

    def __getitem__(self, key: Any) -> Any:
        parts = key if isinstance(key, tuple) else (key,)
        if isinstance(parts[0], str):
            return hand_over(self._name, in_numpy(self._name).__getitem__, (key,), {})
        return self._join(promoted(*(mgrid[p] if isinstance(p, slice) else p for p in parts)))


r_ = _Joiner("r_", lambda parts: concatenate([with_rank(part, 1) for part in parts]))
c_ = _Joiner("c_", lambda parts: concatenate(list(map(_as_column, parts)), -1))


@native
def delete(arr: Any, obj: Any, axis: int | None = None) -> Array:
    a = ravel(arr) if axis is None else viewable(arr)
    axis = axis_of(axis or 0, a.ndim)
    is_dropped = zeros(a.shape[axis], bool, device=a.context)
    is_dropped[obj] = True
    return a[along(axis, ~is_dropped)]


@native
def tile(A: Any, reps: Shape) -> Array:
    counts = as_shape(reps)
    a = with_rank(viewable(A), len(counts))
    counts = (1,) * (a.ndim - len(counts)) + counts
    if not a.size or not counts or min(counts) <= 0:
        shape = [n * count for n, count in zip(a.shape, counts, strict=True)]
        return a._copy(a._type) if not counts else zeros(shape, a.dtype, device=a.context)
    return rearranged("tile", a, counts)


@native
def repeat(a: Any, repeats: Any, axis: int | None = None) -> Array:
    a = ravel(a) if axis is None else viewable(a)
    counts = repeats if isinstance(repeats, int) else as_array(repeats, a.context)
    if isinstance(counts, Array) and counts.size == 1:
        counts = counts.reshape(())[()].__index__()
    return rearranged("repeat", a, counts, axis_of(axis or 0, a.ndim))


@native
def roll(a: Any, shift: Any, axis: Axes = None) -> Array:
    a = viewable(a)
    if axis is None:
        return roll(ravel(a), sum(as_shape(shift)), 0).reshape(a.shape)
    is_one = type(shift) is int and type(axis) is int
    for count, k in [(shift, axis)] if is_one else numpy.broadcast(as_shape(shift), as_shape(axis)):
        steps = int(count) % max(a.shape[k], 1)
        a = like(formula(f"roll($0, {steps}, axis={int(k)})", a), a)
    return a if as_shape(axis) else a._copy(a._type)


@native
def pad(array: Any, pad_width: Any, mode: str = "constant", *, constant_values: Any = 0) -> Array:
    a, widths = as_array(array), numpy.asarray(pad_width)
    if widths.dtype.kind != "i" or numpy.ndim(constant_values):
        raise NotImplementedError("it takes whole widths, and one value")
    value = as_array(constant_values, a.context, a.dtype) if mode == "constant" else None
    pairs = numpy.broadcast_to(widths, (a.ndim, 2)).tolist()
    return rearranged("pad", a, pairs, mode, constant_values=value)


# ---- Matrices ----


def _offsets(rows: int, columns: int | None, device: Any) -> Array:
    """How far above the main diagonal each element is."""
    columns = rows if columns is None else columns
    if min(rows, columns) < 0:
        raise ValueError("a length is negative")
    return arange(columns, device=device) - arange(rows, device=device)[:, None]


@native
def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DType = None,
    order: str = "C",
    *,
    device: Any = None,
) -> Array:
    return cast(_offsets(N, M, device) == k, dtype)


@native
def identity(n: int, dtype: DType = None) -> Array:
    return eye(n, dtype=dtype)


@native
def tri(N: int, M: int | None = None, k: int = 0, dtype: DType = None) -> Array:
    return cast(_offsets(N, M, None) <= k, dtype)


def _triangle(function: str, m: Any, k: int) -> Array:
    m = as_array(m)
    if m.ndim < 2:
        m = broadcast_to(m, m.shape * 2)
    return rearranged(function, m, max(-m.shape[-2], min(k, m.shape[-1])))


@native
def tril(m: Any, k: int = 0) -> Array:
    return _triangle("tril", m, k)


@native
def triu(m: Any, k: int = 0) -> Array:
    return _triangle("triu", m, k)


@native
def tril_indices(n: int, k: int = 0, m: int | None = None) -> Any:
    return (_offsets(n, m, None) <= k).nonzero()


@native
def triu_indices(n: int, k: int = 0, m: int | None = None) -> Any:
    return (_offsets(n, m, None) >= k).nonzero()


@native
def diag_indices(n: int, ndim: int = 2) -> tuple[Array, ...]:
    return (arange(n),) * ndim


@native
def diag(v: Any, k: int = 0) -> Array:
    v = as_array(v)
    return diagonal(v, k) if v.ndim == 2 else rearranged("diag", v, k)


@native
def fill_diagonal(a: Array, val: Any) -> None:
    if type(a) is not Array or a.ndim != 2:
        raise NotImplementedError("it takes only a matrix")
    diagonal_of(a, 0, 0, 1)[...] = val


@native
def vander(x: Any, N: int | None = None, increasing: bool = False) -> Array:
    x = viewable(x)
    [length] = x.shape
    powers = arange(length if N is None else N, device=x.context)
    return x[:, None] ** (powers if increasing else powers[::-1])
