"""Whatever holds data in Python, as something that the C library can read or write."""

import datetime
import numbers
from ctypes import c_char_p
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._context import Context
from ._core import Handle
from ._errors import ArgumentError
from ._interface import lengths, make
from ._library import encode, library
from ._types import PIXEL_TYPES, TYPE_OF_DTYPE

EXACT_IN_FLOAT = 2**53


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


class Categorical(NamedTuple):
    categories: list[str]
    codes: NDArray[Any]
    are_numerals: bool = False  # integers that no type of NumPy's holds exactly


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


def _from_objects(cells: NDArray[Any], name: str) -> NDArray[Any] | Categorical:
    code_of: dict[object, int] = {}
    try:
        codes = [code_of.setdefault(cell, len(code_of)) for cell in cells.ravel().tolist()]
    except TypeError:
        raise ArgumentError(f"'{name}' holds lists or other objects, not numbers or text") from None
    indices = np.array(codes, np.int32).reshape(cells.shape)
    present = [cell for cell in code_of if not _is_missing(cell)]
    if all(isinstance(cell, numbers.Real | Decimal | np.bool_) for cell in present):
        return _from_numbers([np.nan if _is_missing(cell) else cell for cell in code_of], indices)
    for cell in present:
        if not isinstance(cell, str | numbers.Real | datetime.date):
            raise ArgumentError(f"'{name}' holds a {type(cell).__name__}, not numbers or text")
    return Categorical(["" if _is_missing(cell) else str(cell) for cell in code_of], indices)


def _from_categories(column: Any, name: str) -> NDArray[Any] | Categorical:
    """A missing cell of pandas has the code -1, which takes the last category."""
    kinds = as_data(column.categories, name)
    if not isinstance(kinds, Categorical):
        if kinds.dtype.kind in "iu" and (column.codes < 0).any():
            indices = np.arange(len(kinds) + 1)[column.codes]
            return _from_numbers([*kinds.tolist(), np.nan], indices)
        return as_data(np.asarray(column), name)
    categories = [*kinds.categories, "nan" if kinds.are_numerals else ""]
    return Categorical(
        categories, np.append(kinds.codes, len(kinds.categories))[column.codes], kinds.are_numerals
    )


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
        is_long = value.dtype.kind in "iu" and _has_long_numbers(value.compressed().astype(float))
        if value.dtype.kind in "biuf" and not is_long:
            return np.where(value.mask, np.nan, value.data)
        return np.where(value.mask, np.array(None), value.data.astype(object))
    try:
        if not hasattr(value, "__array__") and hasattr(value, "__dlpack__"):
            return np.from_dlpack(value)
        array = np.asarray(value)
        if array.dtype.kind == "f" and _may_hold_integers(value) and _has_long_numbers(array):
            return np.array(value.to_list() if hasattr(value, "to_list") else value, object)
        return array
    except (ValueError, TypeError, BufferError, RuntimeError) as error:
        raise ArgumentError(f"'{name}' is not an array: {error}") from error


def as_data(value: Any, name: str) -> NDArray[Any] | Categorical:
    """Numbers come as they lie, unless they are unaligned or of the other byte order."""
    dtype = getattr(value, "dtype", None)
    if hasattr(dtype, "categories") and hasattr(dtype, "ordered"):
        return _from_categories(getattr(value, "array", value), name)
    array = _as_ndarray(value, name)
    if array.dtype.kind in "OT":
        return _from_objects(array, name)
    if array.dtype.kind in "USM":
        categories, codes = np.unique(array.ravel(), return_inverse=True)
        if array.dtype.kind == "M":
            return Categorical(
                np.datetime_as_string(categories, "auto").tolist(), codes.reshape(array.shape)
            )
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


def as_numbers(value: object, name: str) -> NDArray[Any]:
    data = as_data(value, name)
    if not isinstance(data, Categorical):
        return data
    if not data.are_numerals:
        raise ArgumentError(f"'{name}' is text, where numbers are needed")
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


def reshaped(handle: Handle, shape: tuple[int, ...]) -> Handle:
    return Handle(make(library.array_view, handle, len(shape), lengths(shape), None, 0))


def upload_text(context: Context, data: Categorical, name: str) -> Handle:
    categories = (c_char_p * len(data.categories))(
        *(encode(category, f"'{name}'") for category in data.categories)
    )
    codes = np.asarray(data.codes, np.int32, order="C")
    arguments = context._handle, len(categories), categories, codes.size, codes.ctypes.data
    if data.are_numerals:
        address = make(library.array_create_numerals, *arguments)
    else:
        origin = encode(f"'{name}' holds strings or dates", "a name")
        address = make(library.array_create_text, *arguments, origin)
    return reshaped(Handle(address), codes.shape)
