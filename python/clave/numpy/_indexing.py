"""Subscripts with arrays in them, and the functions that do the same."""

import operator
import warnings
from typing import Any, NamedTuple

import numpy
from numpy.exceptions import ComplexWarning

from .._array import Array
from ._creation import arange
from ._fallback import native
from ._operands import PYTHON_NUMBERS, arrays, as_array, axis_of, call, cast, formula, viewable
from ._searching import nonzero
from ._views import along, broadcast_arrays, broadcast_to, ravel

__all__ = [
    "choose", "compress", "copyto", "extract", "put", "put_along_axis", "putmask", "take",
    "take_along_axis",
]  # fmt: skip

# Writing by an index array makes a whole new array, so this few places are written one by one.
_FEW_PLACES = 16


class Selection(NamedTuple):
    """A view, for the slices in a subscript, with what is left to choose from it."""

    view: Array
    parts: list[Array | None]
    """None keeps an axis. A mask stands for as many as it has."""

    @property
    def indices(self) -> list[Array]:
        return [part for part in self.parts if part is not None]

    @property
    def text(self) -> str:
        numbers = iter(range(1, len(self.parts) + 1))
        return f"[{', '.join(':' if p is None else f'${next(numbers)}' for p in self.parts)}]"


def _as_index(item: Any, array: Array) -> Any:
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


def _plain_view(array: Array, key: tuple[Any, ...]) -> Array:
    """NumPy is asked first, since the extension sends a wrong subscript back here."""
    numpy.broadcast_to(False, array.shape)[key]
    if array.ndim + key.count(None) + (array.dtype.kind == "c") > 8:
        raise NotImplementedError("it has too many dimensions")
    return (array._copy(array._type) if array._is_scalar else array)[key]


def select_from(array: Array, key: Any) -> Selection:
    items = [_as_index(item, array) for item in (key if isinstance(key, tuple) else [key])]
    if not any(item is ... for item in items):
        items.append(...)
    skipped = array.ndim - sum(map(_axes_taken, items))
    plain: list[Any] = []
    parts: list[Array | None] = []
    for item in items:
        if isinstance(item, Array):
            plain += [slice(None)] * _axes_taken(item) or [None]
            parts.append(item if _axes_taken(item) else item.reshape(1))
        else:
            plain.append(item)
            parts += [None] * (skipped if item is ... else 1)
    view = _plain_view(array, tuple(plain))
    while parts and parts[-1] is None:
        parts.pop()
    return Selection(view, parts if len(parts) == 1 else _without_masks(view, parts))


def _without_masks(view: Array, parts: list[Array | None]) -> list[Array | None]:
    expanded: list[Array | None] = []
    for part in parts:
        if part is None or part.dtype != bool:
            expanded.append(part)
        elif part.shape != view.shape[len(expanded) :][: part.ndim]:
            raise IndexError("the mask does not have the shape of its axes")
        else:
            expanded += nonzero(part)
    return expanded


def _is_basic(key: Any) -> bool:
    items = key if isinstance(key, tuple) else [key]
    return not any(isinstance(item, Array | numpy.ndarray | list | bool) for item in items)


def check(array: Array, key: Any) -> None:
    """Raises NumPy's own error for a basic subscript, with no need of the elements."""
    if _is_basic(key):
        numpy.broadcast_to(False, array.shape)[key]


def get(array: Array, key: Any) -> Array:
    chosen = select_from(as_array(array), key)
    if chosen.parts:
        return cast(formula(f"$0{chosen.text}", chosen.view, *chosen.indices), array.dtype)
    if isinstance(key, tuple) and not key:
        return array if array._is_scalar else formula("$0", array)
    return chosen.view


def _as_values(array: Array, value: Any) -> Array:
    if not array.flags.writeable:
        raise ValueError("the array is read-only")
    if type(value) is Array and value.dtype.kind == "c" and array.dtype.kind != "c":
        warnings.warn(
            "Casting complex values to real discards the imaginary part", ComplexWarning, 5
        )
    return as_array(value, array.context, array.dtype)


def _set_few(view: Array, axis: int, places: Array, values: Array) -> None:
    shape = *view.shape[:axis], places.size, *view.shape[axis + 1 :]
    values = broadcast_to(values._copy(values._type), shape)
    for number, part in enumerate([view[along(axis, place)] for place in places.tolist()]):
        part._assign(values[along(axis, number)])


def set_item(array: Array, key: Any, value: Any) -> None:
    values = _as_values(as_array(array), value)
    if _is_basic(key) and not isinstance(key, range):
        items = key if isinstance(key, tuple) else (key,)
        items = tuple(operator.index(v) if hasattr(v, "__index__") else v for v in items)
        _plain_view(array, items if ... in items else (*items, ...))._assign(values)
        return
    view, parts = chosen = select_from(array, key)
    first, *others = chosen.indices
    if first.dtype == bool and values.ndim <= view.ndim - first.ndim:
        if first.shape != view.shape[: first.ndim]:
            raise IndexError("the mask does not have the shape of its axes")
        mask = first[(..., *[None] * (view.ndim - first.ndim))]
        view._assign(formula("where($0, $1, $2)", mask, values, view))
    elif not others and first.dtype != bool and first.ndim == 1 and first.size <= _FEW_PLACES:
        _set_few(view, len(parts) - 1, first, values)
    else:
        text = f"a = $0; a{chosen.text} = ${len(others) + 2}; a"
        view._assign(formula(text, view, first, *others, values))


def scatter_add(array: Array, key: Any, values: Array) -> None:
    if not numpy.can_cast(values.dtype, array.dtype, "same_kind") and values.dtype.kind != "i":
        raise NotImplementedError("the values are of a higher kind")
    places = arange(array.size, device=array.context).reshape(array.shape)[key]
    amounts = ravel(broadcast_to(_as_values(array, values), places.shape))
    array._assign(call("add_at", ravel(array), ravel(places), amounts).reshape(array.shape))


@native
def take(a: Any, indices: Any, axis: int | None = None, *, mode: str = "raise") -> Array:
    a = ravel(a) if axis is None else viewable(a)
    axis = axis_of(axis or 0, a.ndim)
    places = cast(_as_index(indices, a), int)
    if mode == "clip":
        places = places.clip(0, a.shape[axis] - 1)
    elif ["raise", "wrap"].index(mode):
        places = places % a.shape[axis]
    return get(a, along(axis, places))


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
    dst._assign(values)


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
