"""A kernel's parameters, as <clave/unstable/signature.h> describes them."""

from __future__ import annotations

import ctypes
from ctypes import c_char_p, c_int, c_int32, c_size_t, c_void_p
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ._library import Owned, library
from ._types import DTYPES


class Kind(IntEnum):
    """As clave_parameter_kind."""

    VALUE = 0
    GLOBAL = 1
    CONSTANT = 2
    LOCAL = 3
    IMAGE = 4
    SAMPLER = 5


class _TypeInfo(ctypes.Structure):
    _fields_ = (
        ("element", c_int32),
        *((name, c_size_t) for name in ("width", "bytes", "alignment", "field_count")),
        ("fields", c_void_p),
    )


class _FieldInfo(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("offset", c_size_t), ("type", _TypeInfo))


class _ParameterInfo(ctypes.Structure):
    """The start of clave_parameter_info."""

    _fields_ = (
        *((name, c_char_p) for name in ("name", "type_name", "declaration")),
        ("kind", c_int),
        ("type", _TypeInfo),
        ("is_read_only", c_int32),
    )


class Parameter(NamedTuple):
    name: str
    key: bytes
    """The name, for the library."""
    declaration: str
    kind: Kind
    is_read_only: bool
    is_number: bool
    """Whether it is, or points to, a scalar or a vector."""
    size: int
    """In bytes, or 0 if it has none."""
    dtype: np.dtype[Any] | None
    """Of one value, or of one thing that it points to. None if that cannot be seen into."""


def _dtype_of(info: _TypeInfo) -> np.dtype[Any] | None:
    element: np.dtype[Any]
    if info.element >= 0:
        element = DTYPES[info.element]
    else:
        fields = (_FieldInfo * info.field_count).from_address(info.fields or 0)
        formats = [_dtype_of(field.type) for field in fields]
        offsets = [field.offset for field in fields]
        if not formats or any(each is None for each in formats) or 0 in offsets[1:]:
            return None
        names = [field.name.decode() for field in fields]
        layout: Any = {"names": names, "formats": formats, "offsets": offsets}
        element = np.dtype(layout | {"itemsize": info.bytes // info.width})
    return np.dtype((element, (info.width,))) if info.width > 1 else element


def parameters_of(kernel: Owned) -> list[Parameter]:
    found: list[Parameter] = []
    while address := library.kernel_parameter_at(kernel, len(found)):
        info = _ParameterInfo.from_address(address)
        texts = info.name.decode(), info.name, info.declaration.decode()
        flags = bool(info.is_read_only), info.type.element >= 0
        layout = info.type.bytes, _dtype_of(info.type)
        found.append(Parameter(*texts, Kind(info.kind), *flags, *layout))
    return found
