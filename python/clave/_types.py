"""Element types, as NumPy and as Clave knows them."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._errors import ArgumentError
from ._interface import DTYPES, TYPE_NAMES

I64, U8, UNORM8, UNORM16 = map(TYPE_NAMES.index, ("i64", "u8", "unorm8", "unorm16"))
TYPE_OF_DTYPE = {
    dtype: number for number, dtype in enumerate(DTYPES) if number not in (UNORM8, UNORM16)
}
PIXEL_TYPES: dict[np.dtype[Any], int] = {np.dtype(np.uint8): UNORM8, np.dtype(np.uint16): UNORM16}


def type_for(dtype: DTypeLike) -> int:
    """Clave's names come first, so "u8" is one byte, where NumPy would take it for eight."""
    if isinstance(dtype, str) and dtype in TYPE_NAMES:
        return TYPE_NAMES.index(dtype)
    try:
        return TYPE_OF_DTYPE[np.dtype(dtype).newbyteorder("=")]
    except (KeyError, TypeError):
        raise ArgumentError(f"{dtype} is none of Clave's types: {' '.join(TYPE_NAMES)}") from None
