"""Sorting, searching, sets and counts."""

from typing import Any, NamedTuple

import numpy

from .._array import Array, as_shape, wait
from ._creation import linspace
from ._fallback import native
from ._operands import arrays, as_array, axis_of, call, call_for, cast, promoted, viewable
from ._views import ravel, with_rank

__all__ = [
    "argpartition", "argsort", "argwhere", "bincount", "digitize", "flatnonzero", "histogram",
    "histogram2d", "histogram_bin_edges", "intersect1d", "isin", "lexsort", "nonzero",
    "partition", "ravel_multi_index", "searchsorted", "setdiff1d", "sort", "union1d", "unique",
    "unique_all", "unique_counts", "unique_inverse", "unique_values", "unravel_index",
]  # fmt: skip

# ---- Sorting ----


def _sorted(function: str, a: Array, axis: int | None, descending: bool) -> Array:
    a = ravel(a) if axis is None else a
    return call(function, a, axis=axis_of(axis or 0, a.ndim), descending=bool(descending))


@native
def sort(
    a: Any, axis: int | None = -1, kind: Any = None, *, stable: Any = None, descending: bool = False
) -> Array:
    a = as_array(a)
    return cast(_sorted("sort", a, axis, descending), a.dtype)


@native
def argsort(
    a: Any, axis: int | None = -1, kind: Any = None, *, stable: Any = None, descending: bool = False
) -> Array:
    return _sorted("argsort", with_rank(as_array(a), 1), axis, descending)


def _check_places(a: Any, kth: Any, axis: int | None) -> None:
    length = numpy.size(a, axis)
    if not all(-length <= place < length for place in as_shape(kth)):
        raise ValueError("kth is out of range")


@native
def partition(a: Any, kth: Any, axis: int | None = -1, kind: Any = None) -> Array:
    _check_places(a, kth, axis)
    return sort(a, axis)


@native
def argpartition(a: Any, kth: Any, axis: int | None = -1, kind: Any = None) -> Array:
    _check_places(a, kth, axis)
    return argsort(a, axis)


@native
def lexsort(keys: Any, axis: int = -1) -> Array:
    first, *others = arrays(*keys)
    order = argsort(first, axis)
    for key in others:
        by_key = argsort(call("take_along_axis", key, order, axis), axis)
        order = call("take_along_axis", order, by_key, axis)
    return order


# ---- Searching ----


@native
def flatnonzero(a: Any) -> Array:
    return call("nonzero", as_array(ravel(a), None, bool))


def _coordinates(places: Array, shape: tuple[int, ...]) -> tuple[Array, ...]:
    coordinates = []
    for length in shape[:0:-1]:
        coordinates.append(places % length)
        places = places // length
    return places, *reversed(coordinates)


@native
def nonzero(a: Any) -> tuple[Array, ...]:
    a = as_array(a)
    axis_of(0, a.ndim)
    return _coordinates(flatnonzero(a), a.shape)


@native
def argwhere(a: Any) -> Array:
    return call("stack", nonzero(a), axis=1)


@native
def unravel_index(indices: Any, shape: Any) -> tuple[Array, ...]:
    places, lengths = as_array(indices), as_shape(shape)
    if places.dtype.kind not in "iu" or ((places < 0) | (places >= numpy.prod(lengths))).any():
        raise ValueError("an index is out of range")
    return _coordinates(cast(places, int) + 0, lengths)


@native
def ravel_multi_index(multi_index: Any, dims: Any) -> Array:
    flat: Any = 0
    for places, length in zip(arrays(*multi_index), as_shape(dims), strict=True):
        if places.dtype.kind not in "iu" or ((places < 0) | (places >= length)).any():
            raise ValueError("an index is out of range")
        flat = flat * length + cast(places, int)
    return flat


@native
def searchsorted(a: Any, v: Any, side: str = "left", sorter: Any = None) -> Array:
    a, v = arrays(a, v)
    a, v = promoted(a if sorter is None else a[sorter], v)
    return call("searchsorted", a, v, side)


@native
def digitize(x: Any, bins: Any, right: bool = False) -> Array:
    return call("digitize", *promoted(*arrays(x, bins)), bool(right))


# ---- Sets ----


class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array


@native
def unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    a = viewable(ar)
    wanted = {
        "return_index": bool(return_index),
        "return_inverse": bool(return_inverse),
        "return_counts": bool(return_counts),
    }
    source = ravel(a) if axis is None else a
    count = 1 + sum(wanted.values())
    values, *others = call_for(count, "unique", source, axis=axis, equal_nan=equal_nan, **wanted)
    if return_inverse and axis is None:
        others[bool(return_index)] = others[bool(return_index)].reshape(a.shape)
    return (cast(values, a.dtype), *others) if others else cast(values, a.dtype)


@native
def unique_all(x: Any) -> UniqueAllResult:
    return UniqueAllResult(*unique(x, True, True, True, equal_nan=False))


@native
def unique_counts(x: Any) -> UniqueCountsResult:
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False))


@native
def unique_inverse(x: Any) -> UniqueInverseResult:
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False))


@native
def unique_values(x: Any) -> Array:
    return unique(x, equal_nan=False)


@native
def isin(
    element: Any, test_elements: Any, assume_unique: bool = False, invert: bool = False
) -> Array:
    return call("isin", *arrays(element, test_elements), invert=bool(invert))


@native
def union1d(ar1: Any, ar2: Any) -> Array:
    return unique(call("concat", [*map(ravel, promoted(*arrays(ar1, ar2)))]))


@native
def intersect1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Array:
    a, b = promoted(*arrays(ar1, ar2))
    values: Array = unique(a)
    return values[isin(values, b)]


@native
def setdiff1d(ar1: Any, ar2: Any) -> Array:
    a, b = arrays(ar1, ar2)
    values: Array = unique(a)
    return values[isin(values, b, invert=True)]


# ---- Counts ----


@native
def bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Array:
    x = as_array(x)
    amounts = None if weights is None else as_array(weights, x.context, float)
    return call("bincount", x, weights=amounts, minlength=int(minlength))


def _range_of(a: Array, given: Any) -> tuple[float, float]:
    if given is None and a.size:
        wait(*(given := (call("min", a), call("max", a))))
    low, high = map(float, (0, 1) if given is None else given)
    if not numpy.isfinite(high - low) or low > high:
        raise ValueError("the range is not finite, or does not rise")
    return (low - 0.5, high + 0.5) if low == high else (low, high)


@native
def histogram_bin_edges(a: Any, bins: Any = 10, range: Any = None, weights: Any = None) -> Array:
    a = as_array(a)
    if numpy.ndim(bins):
        return as_array(bins, a.context)
    dtype = a.dtype if a.dtype.kind == "f" else float
    edges: Array = linspace(*_range_of(a, range), int(bins) + 1, dtype=dtype, device=a.context)
    return edges


@native
def histogram(
    a: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> tuple[Array, Array]:
    a = as_array(a)
    amounts = None if weights is None else as_array(weights, a.context)
    if numpy.ndim(bins):
        bins, range = as_array(bins, a.context), None
    else:
        bins, range = int(bins), _range_of(a, range)
    counts = call("histogram", a, bins, range=range, density=bool(density), weights=amounts)
    if amounts is not None and not density:
        counts = cast(counts, amounts.dtype)
    return counts, histogram_bin_edges(a, bins, range)


@native
def histogram2d(
    x: Any, y: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> tuple[Array, Array, Array]:
    x, y = (cast(a, float) for a in arrays(x, y))
    counts = [int(count) for count in numpy.broadcast_to(bins, 2)]
    ranges = [_range_of(a, range and range[k]) for k, a in enumerate([x, y])]
    amounts = None if weights is None else as_array(weights, x.context)
    cells = call("histogram2d", x, y, counts, ranges, bool(density), weights=amounts)
    return cast(cells, float), *map(histogram_bin_edges, (x, y), counts, ranges)  # type: ignore[return-value]
