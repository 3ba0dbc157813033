"""Subscripts with arrays in them, and the functions that do the same."""

import warnings
from typing import Any, NamedTuple

import numpy
from numpy.exceptions import ComplexWarning

from .._array import Array
from ._creation import arange
from ._fallback import native
from ._operands import PYTHON_NUMBERS, arrays, as_array, axis_of, call, cast, formula, viewable
from ._searching import nonzero
from ._views import along, broadcast_arrays, broadcast_to, moveaxis, ravel, transpose, with_rank

__all__ = [
    "choose", "compress", "copyto", "extract", "put", "put_along_axis", "putmask", "take",
    "take_along_axis",
]  # fmt: skip


class Selection(NamedTuple):
    view: Array
    """For the slices in a subscript. The axes that arrays choose from come first."""
    indices: list[Array]
    place: int
    """Where the axes of the indices belong in the result."""

    @property
    def order(self) -> list[int]:
        """Of the result's axes, as the view gives them."""
        rank = max(index.ndim for index in self.indices)
        total = rank + self.view.ndim - len(self.indices)
        return [
            *range(self.place, self.place + rank),
            *range(self.place),
            *range(self.place + rank, total),
        ]


def _as_index(item: Any, array: Array) -> Any:
    """Beside an array, an integer is one too."""
    if item is None or item is ... or isinstance(item, slice):
        return item
    is_empty_list = isinstance(item, list | tuple | range) and not len(item)
    index = as_array(item, array.context, int if is_empty_list else None)
    if index.dtype.kind not in "biu":
        raise IndexError("an index is neither of integers nor of bools")
    return index


def _axes_taken(item: Any) -> int:
    if isinstance(item, Array):
        return item.ndim if item.dtype == bool else 1
    return isinstance(item, slice)


def select_from(array: Array, key: Any) -> Selection:
    items = [_as_index(item, array) for item in (key if isinstance(key, tuple) else [key])]
    chosen = [number for number, item in enumerate(items) if isinstance(item, Array)]
    are_together = not chosen or chosen[-1] - chosen[0] < len(chosen)
    skipped = array.ndim - sum(map(_axes_taken, items))
    plain: list[Any] = []
    indices: dict[int, Array] = {}
    mask_lengths: dict[int, int] = {}
    for item in items:
        if item is ...:
            plain += [slice(None)] * skipped
        elif not isinstance(item, Array):
            plain.append(item)
        elif item.dtype == bool:
            mask = with_rank(item, 1)
            mask_lengths |= enumerate(mask.shape, len(plain))
            indices |= enumerate(nonzero(mask), len(plain))
            plain += [slice(None)] * item.ndim or [None]
        else:
            indices[len(plain)] = item
            plain.append(slice(None))
    view = viewable(array)._take((*plain, ...))
    if any(length not in (0, view.shape[axis]) for axis, length in mask_lengths.items()):
        raise IndexError("a mask does not have the shape of its axes")
    if sum(item is ... for item in items) > 1:
        raise IndexError("there is more than one ellipsis")
    if list(indices) != list(range(len(indices))):
        view = moveaxis(view, list(indices), range(len(indices)))
    return Selection(view, list(indices.values()), min(indices, default=0) * are_together)


def _is_basic(key: Any) -> bool:
    items = key if isinstance(key, tuple) else [key]
    return not any(isinstance(item, Array | numpy.ndarray | list | bool) for item in items)


def check(array: Array, key: Any) -> None:
    """Raises NumPy's own error for a basic subscript, with no need of the elements."""
    if _is_basic(key):
        numpy.broadcast_to(False, array.shape)[key]


def get(array: Array, key: Any) -> Array:
    view, indices, place = chosen = select_from(as_array(array), key)
    if not indices:
        return view._take(()) if key == () else view
    result = view._take(tuple(indices))
    return moveaxis(result, range(result.ndim), chosen.order) if place else result


def _as_values(array: Array, value: Any) -> Array:
    if not array.flags.writeable:
        raise ValueError("the array is read-only")
    if type(value) is Array and value.dtype.kind == "c" and array.dtype.kind != "c":
        warnings.warn(
            "Casting complex values to real discards the imaginary part", ComplexWarning, 5
        )
    return as_array(value, array.context, array.dtype)


def set_item(array: Array, key: Any, value: Any) -> None:
    values = _as_values(as_array(array), value)
    mask = _as_index(key, array) if isinstance(key, Array | numpy.ndarray) else None
    if mask is not None and mask.dtype == bool and values.ndim <= array.ndim - mask.ndim:
        if mask.shape != array.shape[: mask.ndim]:
            raise IndexError("the mask does not have the shape of its axes")
        spread = viewable(mask)[(..., *[None] * (array.ndim - mask.ndim))]
        array._put(..., formula("where($0, $1, $2)", spread, values, array))
        return
    view, indices, place = chosen = select_from(array, key)
    if place:
        values = transpose(with_rank(values, len(chosen.order)), chosen.order)
    view._put(tuple(indices), values)


def scatter_add(array: Array, key: Any, values: Array) -> None:
    if not numpy.can_cast(values.dtype, array.dtype, "same_kind") and values.dtype.kind != "i":
        raise NotImplementedError("the values are of a higher kind")
    places = arange(array.size, device=array.context).reshape(array.shape)[key]
    amounts = ravel(broadcast_to(_as_values(array, values), places.shape))
    array._put(..., call("add_at", ravel(array), ravel(places), amounts).reshape(array.shape))


@native
def take(a: Any, indices: Any, axis: int | None = None, *, mode: str = "raise") -> Array:
    a = ravel(a) if axis is None else viewable(a)
    axis = axis_of(axis or 0, a.ndim)
    places = cast(_as_index(indices, a), int)
    if mode == "clip":
        places = places.clip(0, a.shape[axis] - 1)
    elif ["raise", "wrap"].index(mode):
        places = places % a.shape[axis]
    return get(a, along(axis, places)[:-1])


def _beside(a: Array, indices: Any, axis: int) -> tuple[Array, ...]:
    """The subscript that takes each row's own indices."""
    places, axis = as_array(indices, a.context), axis_of(axis, a.ndim)
    if places.ndim != a.ndim or places.dtype.kind not in "iu":
        raise ValueError("the indices are not integers of the same rank")
    return tuple(
        places if k == axis else arange(n, device=a.context).reshape(-1, *[1] * (a.ndim - k - 1))
        for k, n in enumerate(a.shape)
    )


@native
def take_along_axis(arr: Any, indices: Any, axis: int | None = -1) -> Array:
    a = ravel(arr) if axis is None else viewable(arr)
    return get(a, _beside(a, indices, axis or 0))


def _writable(array: Any) -> Array:
    if type(array) is not Array:
        raise TypeError("only an Array is written in place")
    return array


@native
def put_along_axis(arr: Array, indices: Any, values: Any, axis: int) -> None:
    set_item(arr, _beside(_writable(arr), indices, axis), values)


@native
def put(a: Array, ind: Any, v: Any) -> None:
    flat = _writable(a).flatten()
    set_item(flat, ravel(_as_index(ind, a)), ravel(as_array(v, a.context)))
    a[...] = flat.reshape(a.shape)


@native
def copyto(dst: Array, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    context = _writable(dst).context
    source = src if type(src) in PYTHON_NUMBERS else as_array(src, context)
    own = source.dtype if type(source) is Array else numpy.result_type(source, dst.dtype)
    if not numpy.can_cast(own, dst.dtype, casting):
        raise TypeError("the cast is not allowed")
    values = _as_values(dst, source)
    if where is not True:
        values = formula("where($0, $1, $2)", as_array(where, context), values, dst)
    dst._put(..., values)


@native
def putmask(a: Array, /, mask: Any, values: Any) -> None:
    if numpy.shape(values) not in ((), a.shape) or numpy.shape(mask) != a.shape:
        raise NotImplementedError("it does not repeat the values")
    copyto(a, values, "same_kind", as_array(mask, _writable(a).context, bool))


@native
def compress(condition: Any, a: Any, axis: int | None = None) -> Array:
    a, condition = arrays(a, condition)
    [places] = nonzero(condition)
    return take(a, places, axis)


@native
def extract(condition: Any, arr: Any) -> Array:
    return compress(ravel(condition), arr)


@native
def choose(a: Any, choices: Any) -> Array:
    places, *options = arrays(a, *choices)
    places, *options = broadcast_arrays(places, *options)
    if (places < 0).any():
        raise ValueError("a choice is negative")
    return take_along_axis(as_array(options), places[None], 0)[0]
