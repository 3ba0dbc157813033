"""What an Array's operators, protocols and methods do, where no function does just that."""

import operator
from collections.abc import Iterator
from numbers import Number
from typing import Any

import numpy

from .. import numpy as namespace
from .._array import Array
from . import _indexing
from ._fallback import REFUSALS, hand_over, natives
from ._operands import DType, as_array
from ._ufuncs import Ufunc
from ._views import reinterpret

# ---- Operators and protocols ----


def _overrides(value: Any) -> bool:
    """Whether it is another library's array, which should have the say."""
    return hasattr(value, "__array_ufunc__") and not isinstance(value, (Array, numpy.ndarray))


def operate(name: str, out: Array | None, operands: tuple[Any, ...]) -> Any:
    if out is None and _overrides(operands[-1]):
        return NotImplemented
    if name in ("equal", "not_equal") and any(v is None or type(v) is str for v in operands):
        array = next(operand for operand in operands if type(operand) is Array)
        if not array._is_coded:
            return namespace.full_like(array, name == "not_equal", bool)[()]
    if name == "multiply" and _repeats_a_sequence(*operands):
        return NotImplemented
    if not all(_may_be_data(operand) for operand in operands):
        return NotImplemented
    function = natives[name]
    return function(*operands) if out is None else function(*operands, out=out)


def _repeats_a_sequence(left: Any, right: Any) -> bool:
    count, other = (left, right) if type(left) is Array else (right, left)
    return count._is_scalar and isinstance(other, list | tuple | str)


def _may_be_data(value: Any) -> bool:
    return isinstance(value, Number | list | tuple | range | str) or hasattr(value, "__array__")


def array_ufunc(array: Array, ufunc: Any, method: str, *operands: Any, **keywords: Any) -> Any:
    for operand in operands:
        if type(operand) is not Array and _overrides(operand):
            return NotImplemented
    own = natives.get(ufunc.__name__)
    if type(own) is Ufunc and own._original is ufunc:
        return getattr(own, method)(*operands, **keywords)
    name = ufunc.__name__ + ("" if method == "__call__" else f".{method}")
    return hand_over(name, getattr(ufunc, method), operands, keywords)


def array_function(
    array: Array, function: Any, types: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> Any:
    if not all(issubclass(kind, Array | numpy.ndarray) for kind in types):
        return NotImplemented
    name = f"{function.__module__}.{function.__name__}".removeprefix("numpy.")
    if name in natives:
        return natives[name](*arguments, **keywords)
    if name in namespace.ON_HOST:
        return getattr(namespace, name)(*arguments, **keywords)
    return hand_over(name, function, arguments, keywords)


def get(array: Array, key: Any) -> Any:
    if array._meaning:
        return _of_other_type(array, key)
    try:
        return _indexing.get(array, key)
    except REFUSALS as error:
        refusal = error.with_traceback(None)
    _indexing.check(array, key)
    return hand_over("ndarray.__getitem__", operator.getitem, (array, key), {}, refusal)


def _of_other_type(array: Array, key: Any) -> Any:
    if array._is_coded:
        return array.numpy()[key]
    integers = array[...]
    integers._meaning = None
    return integers[key]


def set_item(array: Array, key: Any, value: Any) -> None:
    try:
        return _indexing.set_item(array, key, value)
    except REFUSALS as error:
        refusal = error.with_traceback(None)
    _indexing.check(array, key)
    hand_over("ndarray.__setitem__", operator.setitem, (array, key, value), {}, refusal)


# ---- Attributes ----


def set_real(array: Array, value: Any) -> None:
    array.real[...] = value


def set_imag(array: Array, value: Any) -> None:
    array.imag[...] = value


class Flat:
    def __init__(self, array: Array) -> None:
        self.base = array

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Iterator[Array]:
        return iter(self.base.reshape(-1))

    def __array__(self, dtype: DType = None, copy: bool | None = None) -> Any:
        return numpy.asarray(self.base.numpy().ravel(), dtype)

    def __getitem__(self, key: Any) -> Any:
        return self.base.reshape(-1)[key].__copy__()

    def __setitem__(self, key: Any, value: Any) -> None:
        flat = self.base.reshape(-1)
        flat[key] = value.reshape(-1) if getattr(value, "ndim", 0) > 1 else value
        if flat.base is None:
            self.base[...] = flat.reshape(self.base.shape)


def set_flat(array: Array, value: Any) -> None:
    Flat(array)[:] = value


# ---- Methods ----


def astype(
    array: Array,
    dtype: DType,
    order: str = "K",
    casting: Any = "unsafe",
    subok: bool = True,
    copy: bool = True,
) -> Any:
    if not numpy.can_cast(array.dtype, numpy.dtype(dtype), casting):
        numpy.empty(0, array.dtype).astype(dtype, casting=casting)
    return namespace.astype(array, dtype, copy=copy)


def copy(array: Array, order: str = "C") -> Array:
    return array.__copy__()


def flatten(array: Array, order: str = "C") -> Array:
    return copy(namespace.ravel(array, order))


def fill(array: Array, value: Any) -> None:
    array[...] = value


def transpose(array: Array, *axes: Any) -> Array:
    return namespace.transpose(array, axes[0] if len(axes) == 1 else axes or None)


def compress(array: Array, condition: Any, *arguments: Any, **keywords: Any) -> Array:
    return namespace.compress(condition, array, *arguments, **keywords)


def conj(array: Array) -> Any:
    return namespace.conj(array) if array.dtype.kind == "c" else array


conjugate = conj


def sort(array: Array, *arguments: Any, **keywords: Any) -> None:
    array[...] = namespace.sort(array, *arguments, **keywords)


def partition(array: Array, *arguments: Any, **keywords: Any) -> None:
    array[...] = namespace.partition(array, *arguments, **keywords)


def view(array: Array, dtype: DType = None) -> Any:
    try:
        return array[...] if dtype is None else reinterpret(as_array(array), dtype)
    except REFUSALS as error:
        refusal = error.with_traceback(None)
    return hand_over("ndarray.view", numpy.ndarray.view, (array, dtype), {}, refusal)


def byteswap(array: Array, inplace: bool = False) -> Any:
    return hand_over("ndarray.byteswap", numpy.ndarray.byteswap, (array, inplace), {})


def setflags(array: Array, write: bool | None = None) -> None:
    if write is not None:
        array.flags.writeable = write


def tofile(array: Array, *arguments: Any, **keywords: Any) -> None:
    array.numpy().tofile(*arguments, **keywords)
