"""Making arrays."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy

from .. import _core
from .._array import Array, as_shape
from ._fallback import CopyError, native
from ._operands import (
    PYTHON_NUMBERS,
    DType,
    Shape,
    as_array,
    call,
    cast,
    context_of,
    formula,
    inexact,
    promoted,
    type_of,
    upload,
    viewable,
)
from ._views import broadcast_to, moveaxis, with_rank

__all__ = [
    "arange", "array", "asanyarray", "asarray", "ascontiguousarray", "asfortranarray", "astype",
    "copy", "empty", "empty_like", "from_dlpack", "fromfunction", "full", "full_like",
    "indices", "ix_", "linspace", "logspace", "meshgrid", "mgrid", "ndarray", "ogrid", "ones",
    "ones_like", "zeros", "zeros_like",
]  # fmt: skip

# ---- From data ----


def _array(
    object: Any,
    dtype: DType = None,
    *,
    copy: bool | None = True,
    order: str | None = None,
    subok: bool = False,
    ndmin: int = 0,
    device: Any = None,
) -> Array:
    context = context_of(device, object[:1] if type(object) in (list, tuple) else [object])
    is_ours = type(object) is Array and object.context is context
    source = object.numpy() if type(object) is Array and not is_ours else object
    result = viewable(as_array(source, context, dtype))
    if result is object and (copy or (order == "C" and not result.flags.c_contiguous)):
        result = result._copy(result._type)
    if copy is False and result is not object:
        raise CopyError("an Array of this type and context cannot be had without a copy")
    return with_rank(result, ndmin)


array = native(_array, "array")


@native
def asarray(
    a: Any,
    dtype: DType = None,
    order: str | None = None,
    *,
    device: Any = None,
    copy: bool | None = None,
) -> Array:
    return _array(a, dtype, copy=copy, order=order, device=device)


asanyarray = native(asarray, "asanyarray")
asfortranarray = native(asarray, "asfortranarray")


@native
def ascontiguousarray(a: Any, dtype: DType = None) -> Array:
    return array(a, dtype, copy=None, order="C", ndmin=1)


@native
def copy(a: Any, order: str = "K", subok: bool = False) -> Array:
    return array(a)


@native
def from_dlpack(x: Any, /, *, device: Any = None, copy: bool | None = None) -> Array:
    if type(x) is Array:
        return asarray(x, device=device, copy=copy)
    if copy is False:
        raise BufferError("Clave cannot have another library's array without a copy")
    return upload(numpy.from_dlpack(x), context_of(device))


@native
def astype(x: Any, dtype: DType, /, *, copy: bool = True, device: Any = None) -> Array:
    if type(x) is Array and x._is_scalar:
        return asarray(x, dtype, device=device)[()]
    return array(x, numpy.dtype(dtype), copy=copy or None, device=device)


# ---- Of one value ----


@native
def zeros(shape: Shape, dtype: DType = None, order: str = "C", *, device: Any = None) -> Array:
    return _core.create(context_of(device), type_of(dtype), as_shape(shape), None)


empty = native(zeros, "empty")


@native
def full(
    shape: Shape, fill_value: Any, dtype: DType = None, order: str = "C", *, device: Any = None
) -> Array:
    context = context_of(device, [fill_value])
    value = as_array(fill_value, context, dtype)
    result = _core.create(context, value._type, as_shape(shape), None)
    result._put(..., value)
    return result


@native
def ones(shape: Shape, dtype: DType = None, order: str = "C", *, device: Any = None) -> Array:
    return full(shape, 1, numpy.dtype(dtype), device=device)


@native
def full_like(
    a: Any,
    fill_value: Any,
    dtype: DType = None,
    order: str = "K",
    subok: bool = True,
    shape: Shape | None = None,
    *,
    device: Any = None,
) -> Array:
    model = a if type(a) is Array else numpy.asarray(a)
    return full(
        model.shape if shape is None else shape,
        fill_value,
        model.dtype if dtype is None else dtype,
        device=context_of(device, [a]),
    )


def _like(name: str, value: bool) -> Callable[..., Array]:
    def function(
        a: Any,
        dtype: DType = None,
        order: str = "K",
        subok: bool = True,
        shape: Shape | None = None,
        *,
        device: Any = None,
    ) -> Array:
        return full_like(a, value, dtype, shape=shape, device=device)

    return native(function, name)


zeros_like, ones_like = _like("zeros_like", False), _like("ones_like", True)
empty_like = _like("empty_like", False)


class _Constructing(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, numpy.ndarray) or (type(value) is Array and not value._is_scalar)

    def __subclasscheck__(cls, other: type) -> bool:
        return issubclass(other, numpy.ndarray | Array)


class _Ndarray(metaclass=_Constructing):
    """Makes an Array. Arrays are its instances, and so are NumPy's."""

    def __new__(cls, shape: Shape, dtype: DType = None, *layout: Any, **keywords: Any) -> Any:
        if layout or keywords.keys() - {"order"}:
            return asarray(numpy.ndarray(shape, dtype, *layout, **keywords))
        return zeros(shape, dtype)

    def __class_getitem__(cls, parameters: Any) -> Any:
        return cls


if TYPE_CHECKING:
    ndarray = Array
else:
    ndarray = _Ndarray
    ndarray.__name__ = ndarray.__qualname__ = "ndarray"

# ---- Ranges ----


def _number(value: Any) -> Any:
    return value if type(value) in PYTHON_NUMBERS else value.item()


@native
def arange(
    start: Any = 0, stop: Any = None, step: Any = 1, dtype: DType = None, *, device: Any = None
) -> Array:
    """As NumPy does, it takes its step from the first two elements, in their own type."""
    given = (0, start, step) if stop is None else (start, stop, 1 if step is None else step)
    start, stop, step = map(_number, given)
    are_integers = all(isinstance(value, int) for value in (start, stop, step))
    if not step or not numpy.isfinite(float(stop - start) / step):
        raise ValueError("the range has no end")
    count = -((start - stop) // step) if are_integers else math.ceil((stop - start) / step)
    if dtype is None:
        dtype = numpy.result_type(int, *(numpy.asarray(value).dtype for value in given))
    first = numpy.array([start, start + step][: max(count, 0)], dtype)
    context = context_of(device)
    if count <= len(first):
        return upload(first, context)
    operands = first[0], numpy.diff(first)[0]
    if first.dtype.char in "?e":
        raise NotImplementedError(f"it has no range of {first.dtype}")
    text = f"$0 + astype(arange({count}), dtype($0)) * $1"
    return _core.call(context, text, operands, 1)[0]


@native
def linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DType = None,
    axis: int = 0,
    *,
    device: Any = None,
) -> Any:
    """NumPy's own steps, so that it has the same bits."""
    context = context_of(device, (start, stop))
    ends = (v if type(v) in PYTHON_NUMBERS else as_array(v, context) for v in (start, stop))
    start, stop = (inexact(asarray(end, device=context)) for end in promoted(*ends))
    if num < 0:
        raise ValueError("the number of samples is negative")
    span, gaps = stop - start, num - 1 if endpoint else num
    places = arange(num, device=context).reshape(-1, *[1] * span.ndim)
    step = span / gaps if gaps > 0 else span * math.nan
    samples = cast(places, span.dtype) * (step if gaps > 0 else span) + start
    if endpoint and num > 1:
        samples = formula("where($0, $1, $2)", places == gaps, stop, samples)
    if dtype is not None and numpy.dtype(dtype).kind in "iu":
        samples = call("floor", samples)
    samples = moveaxis(cast(samples, span.dtype if dtype is None else dtype), 0, axis)
    return (samples, step) if retstep else samples


@native
def logspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    base: float = 10.0,
    dtype: DType = None,
) -> Array:
    return as_array(float(base) ** linspace(start, stop, num, endpoint), None, dtype)


# ---- Grids ----


@native
def meshgrid(
    *xi: Any, copy: bool = True, sparse: bool = False, indexing: str = "xy"
) -> tuple[Array, ...]:
    context, places = context_of(None, xi), list(range(len(xi)))
    if ["ij", "xy"].index(indexing):
        places[:2] = places[:2][::-1]
    grids = [
        as_array(x, context).reshape([-1 if axis == place else 1 for axis in range(len(xi))])
        for x, place in zip(xi, places, strict=True)
    ]
    if not sparse:
        shape = numpy.broadcast_shapes(*(grid.shape for grid in grids))
        grids = [broadcast_to(grid, shape) for grid in grids]
    return tuple(map(array, grids) if copy else grids)


@native
def indices(dimensions: Any, dtype: DType = int, sparse: bool = False) -> Any:
    grids = meshgrid(*(arange(n, dtype=dtype) for n in dimensions), sparse=sparse, indexing="ij")
    return grids if sparse else call("stack", grids)


@native
def ix_(*vectors: Any) -> tuple[Array, ...]:
    found = [as_array(vector, context_of(None, vectors)) for vector in vectors]
    if any(vector.ndim != 1 or not vector.size for vector in found):
        raise ValueError("it takes only vectors with elements")
    places = (call("nonzero", vector) if vector.dtype == bool else vector for vector in found)
    return meshgrid(*places, sparse=True, indexing="ij")


def fromfunction(
    function: Callable[..., Any], shape: Any, *, dtype: DType = float, **keywords: Any
) -> Any:
    grids = meshgrid(*(arange(length, dtype=dtype) for length in shape), indexing="ij")
    return function(*grids, **keywords)


class _Grid:
    def __init__(self, is_sparse: bool) -> None:
        self._is_sparse = is_sparse

    def __getitem__(self, key: slice | tuple[slice, ...]) -> Any:
        if isinstance(key, slice):
            if isinstance(key.step, complex):
                return linspace(key.start or 0, key.stop, int(abs(key.step)))
            return arange(key.start or 0, key.stop, key.step)
        vectors = promoted(*(self[part] for part in key))
        grids = meshgrid(*vectors, sparse=self._is_sparse, indexing="ij")
        return grids if self._is_sparse else call("stack", grids)


mgrid, ogrid = _Grid(is_sparse=False), _Grid(is_sparse=True)
