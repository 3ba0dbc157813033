"""Compression on the device, in the standard LZ4 frame format."""

import ctypes
from collections.abc import Iterable
from typing import Any, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._array import Array, context_among, handle_in
from ._context import ContextLike
from ._core import Handle
from ._errors import ArgumentError
from ._handles import as_result
from ._host import as_numbers, borrow
from ._interface import make
from ._library import library
from ._types import U8, type_for


def _bytes_of(data: object, name: str) -> NDArray[np.uint8]:
    if isinstance(data, bytes | bytearray):
        return np.frombuffer(data, np.uint8)
    is_plain = type(data) is np.ndarray and not data.dtype.hasobject
    return (
        np.ascontiguousarray(data if is_plain else as_numbers(data, name))
        .reshape(-1)
        .view(np.uint8)
    )


@overload
def compress(data: Array, *, context: ContextLike = None) -> Array: ...  # type: ignore[overload-overlap]
@overload
def compress(data: object, *, context: ContextLike = None) -> bytes: ...
def compress(data: object, *, context: ContextLike = None) -> Array | bytes:
    """A frame of the elements' bytes, row-major. That of an Array stays on the device, as u8."""
    context = context_among(context, [data])
    if isinstance(data, Array):
        if data.type_name == "text":
            raise ArgumentError("'data' is text, where numbers are needed")
        return Array._over(
            context, Handle(make(library.lz4_compress, handle_in(context, data, "data")))
        )
    content = _bytes_of(data, "data")
    frame, size = np.empty(library.lz4_bound(content.size), np.uint8), ctypes.c_size_t()
    library.lz4_compress_to_host(
        borrow(context, content), frame.ctypes.data, frame.size, ctypes.byref(size)
    )
    return frame[: size.value].tobytes()


def decompress(
    frames: object,
    dtype: DTypeLike | None = None,
    shape: int | Iterable[int] = -1,
    *,
    context: ContextLike = None,
) -> Any:
    """The content of one or more frames, which hold neither a type nor a shape.

    From an Array it is an Array. Otherwise it is a NumPy array if `dtype` is given, or else bytes.
    """
    context = context_among(context, [frames])
    number = U8 if dtype is None else type_for(dtype)
    if isinstance(frames, Array):
        address = make(library.lz4_decompress, handle_in(context, frames, "frames"), number)
        return Array._over(context, Handle(address)).reshape(shape)
    packed = _bytes_of(frames, "frames")
    source = context._handle, packed.ctypes.data, packed.size
    content = Array._over(context, Handle(make(library.lz4_decompress_from_host, *source, number)))
    library.array_wait(content._handle)
    elements = as_result(context, content.reshape(shape)._handle)
    if dtype is None:
        return elements.tobytes()
    return (
        elements if isinstance(dtype, str) and dtype == content.type_name else elements.view(dtype)
    )
