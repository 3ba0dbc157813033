"""Python's values as the operands of recorded calls."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import DTypeLike, NDArray

from .. import _core
from .._array import Array
from .._context import Context, default_context
from .._types import TYPE_OF_DTYPE

Axes: TypeAlias = int | Sequence[int] | None
Shape: TypeAlias = int | Sequence[int]
DType: TypeAlias = DTypeLike | None

PYTHON_NUMBERS = {bool, int, float, complex}
_OTHER_ARRAYS = numpy.matrix, numpy.ma.MaskedArray
_SHORT_LIST = 64  # NumPy can read the scalars in any list, but takes far longer
F16 = TYPE_OF_DTYPE[numpy.dtype("e")]  # the first of the inexact types


def context_of(device: Any, values: Iterable[Any] = ()) -> Context:
    """NumPy's only device is "cpu", which here leaves the choice open."""
    if isinstance(device, Context):
        return device
    if device not in (None, "cpu"):
        raise ValueError(f"a device is a clave.Context, not {device!r}")
    for value in values:
        if type(value) is Array:
            return value.context
    return default_context()


def type_of(dtype: DType) -> int:
    try:
        return TYPE_OF_DTYPE[numpy.dtype(dtype)]
    except KeyError:
        raise NotImplementedError(f"it has no type {numpy.dtype(dtype)}") from None


def upload(data: NDArray[Any], context: Context) -> Array:
    dtype = data.dtype if data.dtype.isnative else data.dtype.newbyteorder("=")
    return _core.create(context, type_of(dtype), data.shape, numpy.asarray(data, dtype, "C"))


def _stacked(rows: list[Array]) -> Array:
    [shape] = {row.shape for row in rows}
    stack = _core.create(rows[0].context, rows[0]._type, (len(rows), *shape), None)
    for number, row in enumerate(rows):
        stack._put(number, row)
    return stack


def as_array(value: Any, context: Context | None = None, dtype: DType = None) -> Array:
    """An Array of that type comes back as it is, so it may be a scalar."""
    if type(value) is Array:
        if value._meaning and value._is_coded:
            raise NotImplementedError("it holds text or times")
        if context is not None and value.context is not context:
            raise ValueError("the arrays belong to different contexts")
        return value if dtype is None else cast(value, dtype)
    if type(value) in (list, tuple) and value:
        if type(value[0]) is Array and value[0].ndim:
            return as_array(_stacked(promoted(*value)), context, dtype)
        if len(value) <= _SHORT_LIST:
            value = [item._on_host() if type(item) is Array else item for item in value]
    elif isinstance(value, _OTHER_ARRAYS):
        raise NotImplementedError(f"it has no {type(value).__name__}")
    return upload(numpy.asarray(value, dtype), context or default_context())


def arrays(*values: Any) -> list[Array]:
    context = context_of(None, values)
    return [as_array(value, context) for value in values]


def viewable(value: Any) -> Array:
    array = as_array(value)
    return array._copy(array._type) if array._is_scalar else array


def cast(array: Array, dtype: DType) -> Array:
    number = type_of(dtype)
    if number == array._type:
        return array
    converted = array._copy(number)
    converted._is_scalar = array._is_scalar
    return converted


def like(array: Array, model: Array) -> Array:
    return array if array._type == model._type else cast(array, model.dtype)


def promoted(*values: Any) -> list[Array]:
    """Each in the type of their sum, to which Python's numbers adapt."""
    context = context_of(None, values)
    found = [v if type(v) in PYTHON_NUMBERS else as_array(v, context) for v in values]
    dtype = numpy.result_type(*(v.dtype if type(v) is Array else v for v in found))
    return [as_array(value, context, dtype) for value in found]


def inexact(array: Array) -> Array:
    return array if array._type >= F16 else cast(array, numpy.float64)


def axes_of(axis: Axes, ndim: int) -> tuple[int, ...]:
    return tuple(range(ndim)) if axis is None else normalize_axis_tuple(axis, ndim)


def axis_of(axis: Any, ndim: int) -> int:
    return normalize_axis_tuple([axis], ndim)[0]


def write_out(out: Any, result: Any) -> Any:
    """As NumPy's `out=`, which may be an array of NumPy's own."""
    if out is None:
        return result
    if type(out) is not Array and type(out) is not numpy.ndarray:
        raise TypeError("out is not an array")
    if out.shape != result.shape or not numpy.can_cast(result.dtype, out.dtype, "same_kind"):
        raise ValueError("out has another shape, or a lower kind of type")
    out[...] = result if type(out) is Array else result.numpy()
    return out


# ---- Formulas ----


def _spelling(value: Any, operands: list[Any]) -> str:
    """Floats are operands, so that one plan serves them all."""
    if type(value) is Array or isinstance(value, float | complex | numpy.inexact):
        operands.append(value.item() if isinstance(value, numpy.inexact) else value)
        return f"${len(operands) - 1}"
    if isinstance(value, bool | numpy.bool_):
        return "true" if value else "false"
    if isinstance(value, int | numpy.integer):
        return str(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(_spelling(item, operands) for item in value)}]"
    if isinstance(value, str) and not any(sign in value for sign in '$;"\n'):
        return f'"{value}"'
    raise TypeError(f"it takes no {type(value).__name__} there")


def formula(text: str, *operands: Any) -> Array:
    return _core.call(context_of(None, operands), text, operands, 1)[0]


def call_for(count: int, function: str, *arguments: Any, **keywords: Any) -> tuple[Array, ...]:
    """Records a function of the formula language. A keyword of None is left out."""
    operands: list[Any] = []
    context = keywords.pop("context", None)
    words = [_spelling(value, operands) for value in arguments]
    for name, value in keywords.items():
        if value is not None:
            words.append(f"{name}={_spelling(value, operands)}")
    text = f"{function}({', '.join(words)})"
    if count > 1:
        names = ", ".join(f"r{index}" for index in range(count))
        text = f"{names} = {text}; {names}"
    return _core.call(context_of(context, operands), text, tuple(operands), count)


def call(function: str, *arguments: Any, **keywords: Any) -> Array:
    return call_for(1, function, *arguments, **keywords)[0]
