"""Text on its way to the C library."""

from ctypes import c_char_p, c_void_p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._context import Context
from ._core import Handle
from ._interface import StringChunk, lengths, make
from ._library import encode, library


class Categorical(NamedTuple):
    categories: list[str]
    codes: NDArray[Any]
    are_numerals: bool = False  # integers that no type of NumPy's holds exactly


class Strings(NamedTuple):
    """One chunk in Arrow's layout."""

    length: int
    offset: int
    validity: NDArray[Any] | None
    places: NDArray[Any]
    data: list[NDArray[Any]]


Text = Categorical | list[Strings]


def reshaped(handle: Handle, shape: tuple[int, ...]) -> Handle:
    return Handle(make(library.array_view, handle, len(shape), lengths(shape), None, 0))


def _describe(chunk: Strings) -> StringChunk:
    validity = None if chunk.validity is None else chunk.validity.ctypes.data
    data = (c_void_p * len(chunk.data))(*(buffer.ctypes.data for buffer in chunk.data))
    places = chunk.places.ctypes.data, chunk.places.itemsize
    return StringChunk(chunk.length, chunk.offset, validity, *places, data)


def upload_text(context: Context, text: Text, name: str) -> Handle:
    origin = encode(f"'{name}' holds strings", "a name")
    if not isinstance(text, Categorical):
        chunks = (StringChunk * len(text))(*map(_describe, text))
        return Handle(
            make(library.array_encode_strings, context._handle, len(text), chunks, origin)
        )
    categories = (c_char_p * len(text.categories))(
        *(encode(category, f"'{name}'") for category in text.categories)
    )
    codes = np.asarray(text.codes, np.int32, order="C")
    arguments = context._handle, len(categories), categories, codes.size, codes.ctypes.data
    if text.are_numerals:
        address = make(library.array_create_numerals, *arguments)
    else:
        address = make(library.array_create_text, *arguments, origin)
    return reshaped(Handle(address), codes.shape)
