"""A kernel's parameters, as <clave/unstable/signature.h> describes them."""

from __future__ import annotations

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ._interface import DTYPES, ParameterInfo, TypeInfo
from ._library import Owned, library


class Kind(IntEnum):
    """As clave_parameter_kind."""

    VALUE = 0
    GLOBAL = 1
    CONSTANT = 2
    LOCAL = 3
    IMAGE = 4
    SAMPLER = 5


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


def _dtype_of(info: TypeInfo) -> np.dtype[Any] | None:
    element: np.dtype[Any]
    if info.element >= 0:
        element = DTYPES[info.element]
    else:
        fields = [info.fields[index] for index in range(info.field_count)]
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
        info = ParameterInfo.from_address(address)
        texts = info.name.decode(), info.name, info.declaration.decode()
        flags = bool(info.is_read_only), info.type.element >= 0
        layout = info.type.bytes, _dtype_of(info.type)
        found.append(Parameter(*texts, Kind(info.kind), *flags, *layout))
    return found
