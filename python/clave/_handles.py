"""The elements of the C library's arrays, to and from NumPy."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._context import Context
from ._core import Handle
from ._interface import DTYPES, lengths, make
from ._library import library
from ._types import UNORM8, UNORM16

WORD_NUL = b"\xc0\x80"  # as the library keeps a NUL inside a word


def read(handle: Handle) -> NDArray[Any]:
    elements = np.empty(handle.shape, DTYPES[handle.type])
    library.array_read(handle, elements.ctypes.data, elements.nbytes)
    if not handle.is_text:
        return elements.view(handle.time) if handle.time else elements
    count = ctypes.c_size_t()
    categories = library.array_words(handle, ctypes.byref(count))[: count.value]
    if library.array_has_numerals(handle):
        numbers = [
            int(category) if category.lstrip(b"-").isdigit() else float(category)
            for category in categories
        ]
        return np.array(numbers, object)[elements.ravel()].reshape(elements.shape)
    spelt = np.array(
        [
            category.replace(WORD_NUL, b"\0").decode(errors="surrogateescape")
            for category in categories
        ],
        str,
    )
    return np.asarray(spelt[elements])


def in_place(handle: Any) -> NDArray[Any]:
    return np.ndarray(handle.shape, DTYPES[handle.type], handle)


def as_result(context: Context, handle: Handle) -> NDArray[Any]:
    """Of a finished array that nothing else holds. Under a limit its memory cannot be kept."""
    if handle.is_on_host and not handle.is_text and not context._is_limited:
        return in_place(handle).view(handle.time) if handle.time else in_place(handle)
    return read(handle)


def elements_of(data: NDArray[Any], number: int) -> NDArray[Any]:
    if number in (UNORM8, UNORM16) and data.dtype.kind == "f":
        data = np.rint(
            np.clip(np.nan_to_num(data.astype(float)), 0, 1) * np.iinfo(DTYPES[number]).max
        )
    return np.asarray(data, DTYPES[number], order="C")


def create(context: Context, number: int, shape: tuple[int, ...], address: int | None) -> Handle:
    layout = number, len(shape), lengths(shape)
    return Handle(make(library.array_create, context._handle, *layout, address))
