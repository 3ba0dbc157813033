"""A thin ctypes layer over <clave/image.h>, for the tests and the benchmark."""

from __future__ import annotations

import ctypes
import os
from ctypes import byref, c_int64, c_size_t, c_void_p
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from binding import BUILD, Array, Context, check

library = ctypes.CDLL(str(BUILD / "libclave_io.so"))

# In the order of clave_pixel_format.
PIXEL_FORMATS = ["GRAY", "RGB", "BGR", "RGBX", "BGRX", "RGBA", "BGRA"]
PIXEL_FORMATS += ["RGBA_PREMULTIPLIED", "BGRA_PREMULTIPLIED"]

# Height x width x the bytes of a pixel. Its rows may lie at any pitch.
Bitmap = NDArray[np.uint8]


def read_image(context: Context, path: Path) -> Array:
    handle = c_void_p()
    check(library.clave_image_read(context.handle, os.fsencode(path), byref(handle)))
    return Array(handle)


def decode_image(context: Context, data: bytes) -> Array:
    handle = c_void_p()
    check(library.clave_image_decode(context.handle, data, c_size_t(len(data)), byref(handle)))
    return Array(handle)


def write_image(image: Array, path: Path, quality: int = 0) -> None:
    check(library.clave_image_write(image.handle, os.fsencode(path), quality))


def encode_image(image: Array, kind: str, quality: int = 0) -> bytes:
    data, size = c_void_p(), c_size_t()
    check(
        library.clave_image_encode(image.handle, kind.encode(), quality, byref(data), byref(size))
    )
    encoded = ctypes.string_at(data, size.value)
    library.clave_image_free(data)
    return encoded


def copy_metadata(source: Array | None, target: Array) -> None:
    check(library.clave_image_copy_metadata(source.handle if source else None, target.handle))


def _describe(kind: str, bitmap: Bitmap) -> tuple[int, c_int64, c_int64, c_int64, c_void_p]:
    height, width = bitmap.shape[:2]
    sizes = c_int64(width), c_int64(height), c_int64(bitmap.strides[0])
    return PIXEL_FORMATS.index(kind), *sizes, c_void_p(bitmap.ctypes.data)


def from_pixels(context: Context, kind: str, bitmap: Bitmap) -> Array:
    handle = c_void_p()
    check(library.clave_image_from_pixels(context.handle, *_describe(kind, bitmap), byref(handle)))
    return Array(handle)


def write_pixels(image: Array, kind: str, bitmap: Bitmap) -> None:
    check(library.clave_image_write_pixels(image.handle, *_describe(kind, bitmap)))


def read_pixels(image: Array, kind: str, bitmap: Bitmap) -> None:
    check(library.clave_image_read_pixels(image.handle, *_describe(kind, bitmap)))
