"""<clave/image.h> in libclave_io, for the tests and the benchmark."""

from __future__ import annotations

import os
from ctypes import byref, c_int32, c_int64, c_size_t, string_at
from ctypes import c_char_p as text
from ctypes import c_void_p as pointer
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from binding import Array, Context, load
from interface import make, status

_BITMAP = c_int32, c_int64, c_int64, c_int64, pointer
io = load(
    "clave_io",
    {
        "image_read": (status, pointer, text, pointer),
        "image_decode": (status, pointer, pointer, c_size_t, pointer),
        "image_write": (status, pointer, text, c_int32),
        "image_encode": (status, pointer, text, c_int32, pointer, pointer),
        "image_free": (None, pointer),
        "image_copy_metadata": (status, pointer, pointer),
        "image_from_pixels": (status, pointer, *_BITMAP, pointer),
        "image_write_pixels": (status, pointer, *_BITMAP),
        "image_read_pixels": (status, pointer, *_BITMAP),
    },
)
library = io.file

# In the order of clave_pixel_format.
PIXEL_FORMATS = ["GRAY", "RGB", "BGR", "RGBX", "BGRX", "RGBA", "BGRA"]
PIXEL_FORMATS += ["RGBA_PREMULTIPLIED", "BGRA_PREMULTIPLIED"]

# Height x width x the bytes of a pixel. Its rows may lie at any pitch.
Bitmap = NDArray[np.uint8]


def read_image(context: Context, path: Path) -> Array:
    return Array(make(io.image_read, context, os.fsencode(path)))


def decode_image(context: Context, data: bytes) -> Array:
    return Array(make(io.image_decode, context, data, len(data)))


def write_image(image: Array, path: Path, quality: int = 0) -> None:
    io.image_write(image, os.fsencode(path), quality)


def encode_image(image: Array, kind: str, quality: int = 0) -> bytes:
    data, size = pointer(), c_size_t()
    io.image_encode(image, kind.encode(), quality, byref(data), byref(size))
    encoded = string_at(data, size.value)
    io.image_free(data)
    return encoded


def copy_metadata(source: Array | None, target: Array) -> None:
    io.image_copy_metadata(source, target)


def _describe(kind: str, bitmap: Bitmap) -> tuple[int, ...]:
    height, width = bitmap.shape[:2]
    return PIXEL_FORMATS.index(kind), width, height, bitmap.strides[0], bitmap.ctypes.data


def from_pixels(context: Context, kind: str, bitmap: Bitmap) -> Array:
    return Array(make(io.image_from_pixels, context, *_describe(kind, bitmap)))


def write_pixels(image: Array, kind: str, bitmap: Bitmap) -> None:
    io.image_write_pixels(image, *_describe(kind, bitmap))


def read_pixels(image: Array, kind: str, bitmap: Bitmap) -> None:
    io.image_read_pixels(image, *_describe(kind, bitmap))
