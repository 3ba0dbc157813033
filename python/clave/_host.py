"""Whatever holds data in Python, as something that the C library can read or write."""

import datetime
import numbers
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._arrow import from_arrow
from ._context import Context
from ._core import Handle
from ._errors import ArgumentError
from ._interface import lengths, make
from ._library import library
from ._text import Categorical, Text
from ._types import PIXEL_TYPES, TYPE_OF_DTYPE

EXACT_IN_FLOAT = 2**53
TIME_OBJECTS = {(datetime.date, np.datetime64): "M8", (datetime.timedelta, np.timedelta64): "m8"}


class Pixels:
    """Marks a NumPy array of uint8 or uint16 as an image, whose values stand for 0 to 1."""

    def __init__(self, array: object) -> None:
        self.array = np.asarray(array)
        native = self.array.dtype.newbyteorder("=")
        if native not in PIXEL_TYPES:
            raise ArgumentError(f"pixels must be uint8 or uint16, not {self.array.dtype}")
        self._type = PIXEL_TYPES[native]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.array, dtype) if copy else np.asarray(self.array, dtype)


def _is_missing(cell: object) -> bool:
    """The NA of pandas refuses to be compared, and NaN and NaT differ from themselves."""
    return cell is None or type(cell).__name__ == "NAType" or cell != cell


def _is_integer(cell: Any) -> bool:
    if isinstance(cell, Decimal):
        return cell.is_finite() and cell == cell.to_integral_value()
    return isinstance(cell, int | np.integer | np.bool_)


def _from_numbers(cells: list[Any], indices: NDArray[Any]) -> NDArray[Any] | Categorical:
    values = np.array(cells)
    if values.dtype.kind in "fO" and any(
        _is_integer(cell) and abs(int(cell)) > EXACT_IN_FLOAT for cell in cells
    ):
        categories = [str(int(cell) if _is_integer(cell) else float(cell)) for cell in cells]
        return Categorical(categories, indices, are_numerals=True)
    return np.asarray((values.astype(float) if values.dtype == object else values)[indices])


def _as_time(cell: Any) -> Any:
    """NumPy has no zones, and would drop the nanoseconds of pandas."""
    if _is_missing(cell):
        return None
    if hasattr(cell, "to_numpy"):
        return cell.to_numpy()
    offset = cell.utcoffset() if isinstance(cell, datetime.datetime) else None
    return cell if offset is None else cell.replace(tzinfo=None) - offset


def _from_distinct(
    cells: list[Any], indices: NDArray[Any], name: str
) -> NDArray[Any] | Categorical:
    present = [cell for cell in cells if not _is_missing(cell)]
    for kinds, dtype in TIME_OBJECTS.items():
        if present and all(isinstance(cell, kinds) for cell in present):
            return np.asarray(np.array(list(map(_as_time, cells)), dtype)[indices])
    if all(isinstance(cell, numbers.Real | Decimal | np.bool_) for cell in present):
        return _from_numbers([np.nan if _is_missing(cell) else cell for cell in cells], indices)
    for cell in present:
        if not isinstance(cell, str | numbers.Real | datetime.date):
            raise ArgumentError(f"'{name}' holds a {type(cell).__name__}, not numbers or text")
    return Categorical(["" if _is_missing(cell) else str(cell) for cell in cells], indices)


def _factorize(value: Any, cells: NDArray[Any]) -> tuple[list[Any], NDArray[Any]]:
    if hasattr(value, "factorize"):
        indices, distinct = value.factorize(use_na_sentinel=False)
        return list(distinct), indices
    code_of: dict[object, int] = {}
    codes = [code_of.setdefault(cell, len(code_of)) for cell in cells.ravel().tolist()]
    return list(code_of), np.array(codes, np.int32).reshape(cells.shape)


def _from_objects(value: Any, cells: NDArray[Any], name: str) -> NDArray[Any] | Categorical:
    try:
        distinct, indices = _factorize(value, cells)
    except TypeError:
        raise ArgumentError(f"'{name}' holds lists or other objects, not numbers or text") from None
    return _from_distinct(distinct, indices, name)


def _from_categories(column: Any, name: str) -> NDArray[Any] | Text:
    """A missing cell of pandas has the code -1."""
    kinds = _from_ndarray(None, _as_ndarray(column.categories, name), name)
    if not isinstance(kinds, Categorical):
        if kinds.dtype.kind in "iu" and (column.codes < 0).any():
            indices = np.arange(len(kinds) + 1)[column.codes]
            return _from_numbers([*kinds.tolist(), np.nan], indices)
        return as_data(np.asarray(column), name)
    words = ["nan" if kinds.are_numerals else "", *(kinds.categories[code] for code in kinds.codes)]
    return Categorical(words, np.add(column.codes, 1, dtype=np.int32), kinds.are_numerals)


def _has_long_numbers(array: NDArray[Any]) -> bool:
    return bool(((array >= EXACT_IN_FLOAT) | (array <= -EXACT_IN_FLOAT)).any())


def _may_hold_integers(value: Any) -> bool:
    """NumPy makes floats of those beside a missing cell, or of both signs past 63 bits."""
    dtype: Any = getattr(value, "dtype", None)
    if hasattr(dtype, "kind"):
        return dtype.kind in "iu"
    return isinstance(value, list | tuple) or "Int" in str(dtype)


def _as_ndarray(value: Any, name: str) -> NDArray[Any]:
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        if value.dtype.kind in "Mm":
            return np.asarray(value.filled(value.dtype.type("NaT")))
        is_long = value.dtype.kind in "iu" and _has_long_numbers(value.compressed().astype(float))
        if value.dtype.kind in "biuf" and not is_long:
            return np.where(value.mask, np.nan, value.data)
        return np.where(value.mask, np.array(None), value.data.astype(object))
    if getattr(getattr(value, "dtype", None), "tz", None):
        return np.asarray(value, f"M8[{value.dtype.unit}]")
    try:
        if not hasattr(value, "__array__") and hasattr(value, "__dlpack__"):
            return np.from_dlpack(value)
        array = np.asarray(value)
        if array.dtype.kind == "f" and _may_hold_integers(value) and _has_long_numbers(array):
            return np.array(value.to_list() if hasattr(value, "to_list") else value, object)
        return array
    except (ValueError, TypeError, BufferError, RuntimeError) as error:
        raise ArgumentError(f"'{name}' is not an array: {error}") from error


def _from_times(times: NDArray[Any], name: str) -> NDArray[Any]:
    unit, _ = np.datetime_data(times.dtype)
    if unit in ("ps", "fs", "as") or (times.dtype.kind == "m" and unit in "YM"):
        raise ArgumentError(
            f"'{name}' is an array of {times.dtype}; convert it to a unit from weeks to nanoseconds"
        )
    if unit == "generic" and not np.isnat(times).all():
        raise ArgumentError(f"'{name}' holds times with no unit")
    plain = np.dtype(f"{times.dtype.kind}8[{'D' if unit == 'generic' else unit}]")
    return np.require(times, plain, "A")


def _from_ndarray(value: Any, array: NDArray[Any], name: str) -> NDArray[Any] | Categorical:
    if array.dtype.kind in "OT":
        return _from_objects(value, array, name)
    if array.dtype.kind in "Mm":
        return _from_times(array, name)
    if array.dtype.kind in "US":
        categories, codes = np.unique(array.ravel(), return_inverse=True)
        spelt = [
            category.decode(errors="replace") if isinstance(category, bytes) else category
            for category in categories.tolist()
        ]
        return Categorical(spelt, codes.reshape(array.shape))
    native = array.dtype.newbyteorder("=")
    if native not in TYPE_OF_DTYPE:
        raise ArgumentError(
            f"'{name}' is an array of {array.dtype}; Clave takes bool, integers, floats of up to "
            "64 bits, complex numbers of two such floats, text and dates"
        )
    return array if is_borrowable(array) else array.astype(native)


def as_data(value: Any, name: str) -> NDArray[Any] | Text:
    """Numbers and times come as they lie, unless they are unaligned or of the other byte order."""
    dtype = getattr(value, "dtype", None)
    if hasattr(dtype, "categories") and hasattr(dtype, "ordered"):
        return _from_categories(getattr(value, "array", value), name)
    column = from_arrow(value)
    if column is not None and not isinstance(column, np.ndarray):
        return column
    value = value if column is None else column
    return _from_ndarray(value, _as_ndarray(value, name), name)


def time_in(data: NDArray[Any]) -> str | None:
    return data.dtype.name if data.dtype.kind in "Mm" else None


def as_numbers(value: object, name: str) -> NDArray[Any]:
    data = as_data(value, name)
    if isinstance(data, np.ndarray) and not time_in(data):
        return data
    if not isinstance(data, Categorical) or not data.are_numerals:
        held = data.dtype if isinstance(data, np.ndarray) else "text"
        raise ArgumentError(f"'{name}' is {held}, where numbers are needed")
    return np.asarray(np.array([float(category) for category in data.categories])[data.codes])


def is_borrowable(array: NDArray[Any]) -> bool:
    """NumPy aligns a complex array only as its parts, and Clave as the whole."""
    if array.dtype.kind == "c" and any(
        n % array.itemsize for n in (array.ctypes.data, *array.strides)
    ):
        return False
    return array.dtype in TYPE_OF_DTYPE and array.flags.aligned


def check_output(output: object) -> NDArray[Any]:
    if not isinstance(output, np.ndarray) or np.ma.isMaskedArray(output):
        raise ArgumentError(
            f"out must be a NumPy array or a clave.Array, not {type(output).__name__}"
        )
    if not output.flags.writeable:
        raise ArgumentError("out is read-only")
    if output.dtype.newbyteorder("=") not in TYPE_OF_DTYPE:
        raise ArgumentError(f"out cannot be an array of {output.dtype}")
    return output


def writable(output: object) -> NDArray[Any]:
    """An output, or a stand-in where it cannot be written as it lies. `write_back` follows."""
    return as_numbers(check_output(output), "out")


def write_back(output: NDArray[Any], memory: NDArray[Any]) -> None:
    if not is_borrowable(output):
        output[...] = memory


def borrow(context: Context, array: NDArray[Any], type_number: int | None = None) -> Handle:
    """The caller keeps the array until the context has finished with it."""
    number = TYPE_OF_DTYPE[array.dtype] if type_number is None else type_number
    layout = array.ndim, lengths(array.shape), lengths(array.strides)
    return Handle(make(library.array_borrow, context._handle, number, *layout, array.ctypes.data))
