"""Element types, as NumPy and as Clave knows them."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._errors import ArgumentError

# Both in the order of clave_type. NumPy has no unorm, so those are seen as their bits.
NAMES = (
    *("bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"),
    *("f16", "f32", "f64", "unorm8", "unorm16"),
)
DTYPES: tuple[np.dtype[Any], ...] = tuple(
    map(
        np.dtype,
        ("?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "u1", "u2"),
    )
)

U8, UNORM8, UNORM16 = map(NAMES.index, ("u8", "unorm8", "unorm16"))
TYPE_OF_DTYPE = {dtype: number for number, dtype in enumerate(DTYPES[:UNORM8])}
PIXEL_TYPES: dict[np.dtype[Any], int] = {np.dtype(np.uint8): UNORM8, np.dtype(np.uint16): UNORM16}


def type_for(dtype: DTypeLike) -> int:
    """Clave's names come first, so "u8" is one byte, where NumPy would take it for eight."""
    if isinstance(dtype, str) and dtype in NAMES:
        return NAMES.index(dtype)
    try:
        return TYPE_OF_DTYPE[np.dtype(dtype).newbyteorder("=")]
    except (KeyError, TypeError):
        raise ArgumentError(f"{dtype} is none of Clave's types: {' '.join(NAMES)}") from None
