"""Other shapes and orders of the same memory."""

import operator
from itertools import accumulate, pairwise
from typing import Any

import numpy

from .._array import Array, as_shape
from ._fallback import native
from ._operands import Axes, DType, Shape, arrays, axes_of, axis_of, type_of, viewable

__all__ = [
    "array_split", "atleast_1d", "atleast_2d", "atleast_3d", "broadcast_arrays", "broadcast_to",
    "diagonal", "dsplit", "expand_dims", "flip", "fliplr", "flipud", "hsplit",
    "matrix_transpose", "moveaxis", "permute_dims", "ravel", "reshape", "rot90", "split",
    "squeeze", "swapaxes", "transpose", "unstack", "vsplit",
]  # fmt: skip


def with_rank(a: Array, rank: int) -> Array:
    return a if a.ndim >= rank else viewable(a)[(None,) * (rank - a.ndim)]


def along(axis: int, index: Any) -> tuple[Any, ...]:
    return *[slice(None)] * axis, index, ...


def _read_only(view: Array) -> Array:
    view._is_read_only = True
    return view


def reinterpret(a: Array, dtype: DType) -> Array:
    a, size = viewable(a), numpy.dtype(dtype).itemsize
    shape, strides = list(a.shape), list(a.strides)
    if size != a.itemsize:
        if (shape[-1] > 1 and strides[-1] != a.itemsize) or shape[-1] * a.itemsize % size:
            raise ValueError("the last axis is not a whole run of the new type")
        shape[-1], strides[-1] = shape[-1] * a.itemsize // size, size
    if any(stride % size for stride in strides):
        raise NotImplementedError("the strides are not aligned")
    return a._view(tuple(shape), tuple(stride // size for stride in strides), 0, type_of(dtype))


# ---- Shapes ----


@native
def reshape(a: Any, /, shape: Shape, order: str = "C", *, copy: bool | None = None) -> Array:
    a = viewable(a)
    if ["C", "F"].index(order):
        return transpose(reshape(transpose(a), as_shape(shape)[::-1], copy=copy))
    result = (a._copy(a._type) if copy else a)._reshape(as_shape(shape))
    if copy is False and result.base is None:
        raise ValueError("the shape needs a copy")
    return result


@native
def ravel(a: Any, order: str = "C") -> Array:
    a = transpose(a) if ["C", "F"].index(order) else viewable(a)
    return (a if a.flags.c_contiguous else a._copy(a._type))._reshape((a.size,))


@native
def squeeze(a: Any, axis: Axes = None) -> Array:
    a = viewable(a)
    dropped = [k for k in axes_of(axis, a.ndim) if axis is not None or a.shape[k] == 1]
    if any(a.shape[k] != 1 for k in dropped):
        raise ValueError("an axis is longer than 1")
    return a._reshape(tuple(length for k, length in enumerate(a.shape) if k not in dropped))


@native
def expand_dims(a: Any, axis: Shape = 0) -> Array:
    a = viewable(a)
    rank = a.ndim + len(as_shape(axis))
    added = axes_of(axis, rank)
    return a[(*(None if k in added else slice(None) for k in range(rank)), ...)]


def _each_or_only(results: list[Array]) -> Any:
    return results[0] if len(results) == 1 else tuple(results)


@native
def atleast_1d(*arys: Any) -> Any:
    return _each_or_only([with_rank(a, 1) for a in arrays(*arys)])


@native
def atleast_2d(*arys: Any) -> Any:
    return _each_or_only([with_rank(a, 2) for a in arrays(*arys)])


@native
def atleast_3d(*arys: Any) -> Any:
    return _each_or_only([a if a.ndim > 2 else with_rank(a, 2)[..., None] for a in arrays(*arys)])


@native
def broadcast_to(array: Any, shape: Shape, subok: bool = False) -> Array:
    shape = as_shape(shape)
    a = with_rank(viewable(array), len(shape))
    if numpy.broadcast_shapes(a.shape, shape) != shape:
        raise ValueError("the shapes do not broadcast")
    strides = (0 if n == 1 else stride for n, stride in zip(a.shape, a._strides, strict=True))
    return _read_only(a._view(shape, tuple(strides)))


@native
def broadcast_arrays(*args: Any, subok: bool = False) -> tuple[Array, ...]:
    found = arrays(*args)
    shape = numpy.broadcast_shapes(*(a.shape for a in found))
    return tuple(a if a.shape == shape else broadcast_to(a, shape) for a in found)


# ---- Orders ----


@native
def transpose(a: Any, axes: Axes = None) -> Array:
    a = viewable(a)
    shape, strides = a._shape, a._strides
    if axes is None:
        return a._view(shape[::-1], strides[::-1])
    order = axes_of(axes, a.ndim)
    if len(order) != a.ndim:
        raise ValueError("the axes do not match the array")
    return a._view(tuple(shape[k] for k in order), tuple(strides[k] for k in order))


permute_dims = native(transpose, "permute_dims")


@native
def swapaxes(a: Any, axis1: int, axis2: int) -> Array:
    a = viewable(a)
    order = list(range(a.ndim))
    order[axis1], order[axis2] = order[axis2], order[axis1]
    return transpose(a, order)


@native
def matrix_transpose(x: Any, /) -> Array:
    return swapaxes(x, -1, -2)


@native
def moveaxis(a: Any, source: Shape, destination: Shape) -> Array:
    a = viewable(a)
    moved = dict(zip(axes_of(destination, a.ndim), axes_of(source, a.ndim), strict=True))
    others = (k for k in range(a.ndim) if k not in moved.values())
    return transpose(a, [moved[k] if k in moved else next(others) for k in range(a.ndim)])


@native
def flip(m: Any, axis: Axes = None) -> Array:
    m = viewable(m)
    if axis is None:
        return m[(slice(None, None, -1),) * m.ndim]
    flipped = axes_of(axis, m.ndim)
    return m[tuple(slice(None, None, -1 if k in flipped else 1) for k in range(m.ndim))]


@native
def flipud(m: Any) -> Array:
    return flip(m, 0)


@native
def fliplr(m: Any) -> Array:
    return flip(m, 1)


@native
def rot90(m: Any, k: int = 1, axes: tuple[int, int] = (0, 1)) -> Array:
    m = viewable(m)[...]
    first, second = axes_of(axes, m.ndim)
    for _ in range(k % 4):
        m = swapaxes(flip(m, second), first, second)
    return m


# ---- Parts ----


def diagonal_of(a: Array, offset: int, axis1: int, axis2: int) -> Array:
    rows, columns = axes_of((axis1, axis2), a.ndim)
    part = moveaxis(a, (rows, columns), (-2, -1))[..., max(-offset, 0) :, max(offset, 0) :]
    shape, strides = part._shape, part._strides
    return part._view((*shape[:-2], min(shape[-2:])), (*strides[:-2], sum(strides[-2:])))


@native
def diagonal(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    return _read_only(diagonal_of(viewable(a), offset, axis1, axis2))


def sliding_window_view(x: Any, window_shape: Shape, axis: Axes = None) -> Array:
    x = viewable(x)
    axes = range(x.ndim) if axis is None else [axis_of(k, x.ndim) for k in as_shape(axis)]
    shape, strides = list(x.shape), list(x._strides)
    for k, length in zip(axes, as_shape(window_shape), strict=True):
        if not 0 <= length <= shape[k]:
            raise ValueError("the window does not fit")
        shape[k] -= length - 1
        shape.append(length)
        strides.append(strides[k])
    return _read_only(x._view(tuple(shape), tuple(strides)))


native(sliding_window_view, "lib.stride_tricks.sliding_window_view")


@native
def unstack(x: Any, /, *, axis: int = 0) -> tuple[Array, ...]:
    return tuple(moveaxis(x, axis, 0))


@native
def array_split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    a = viewable(ary)
    axis = axis_of(axis, a.ndim)
    ends: list[int | None]
    if numpy.ndim(indices_or_sections):
        ends = [0, *map(operator.index, indices_or_sections), None]
    elif (count := int(indices_or_sections)) > 0:
        each, extra = divmod(a.shape[axis], count)
        ends = [0, *accumulate(each + (k < extra) for k in range(count))]
    else:
        raise ValueError("there are no sections")
    return [a[along(axis, slice(*pair))] for pair in pairwise(ends)]


@native
def split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    parts = array_split(ary, indices_or_sections, axis)
    if not numpy.ndim(indices_or_sections) and parts[0].shape != parts[-1].shape:
        raise ValueError("the sections are not equal")
    return parts


@native
def hsplit(ary: Any, indices_or_sections: Any) -> list[Array]:
    return split(ary, indices_or_sections, int(numpy.ndim(ary) > 1))


@native
def vsplit(ary: Any, indices_or_sections: Any) -> list[Array]:
    axis_of(1, numpy.ndim(ary))
    return split(ary, indices_or_sections, 0)


@native
def dsplit(ary: Any, indices_or_sections: Any) -> list[Array]:
    return split(ary, indices_or_sections, 2)
