"""Columns of pyarrow, Polars and pandas, through Arrow's C data interface and nanoarrow."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._text import Categorical, Strings, Text

# By Arrow's format strings.
NUMBERS = dict(
    zip(
        "cCsSiIlLefg",
        ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"],
        strict=True,
    )
)
UNITS = {"D": "D", "s": "s", "m": "ms", "u": "us", "n": "ns"}
PLACES = {"u": "i4", "U": "i8", "vu": "V16"}


@cache
def _nanoarrow() -> Any:
    return import_module("nanoarrow") if find_spec("nanoarrow") else None


def _is_in_arrow(value: Any) -> bool:
    """Any column of pandas would convert itself, so only one that is stored so is asked."""
    if (
        type(value).__module__.startswith("pandas")
        and getattr(getattr(value, "dtype", None), "storage", None) != "pyarrow"
    ):
        return False
    return hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__")


def _buffer(view: Any, index: int, dtype: str = "u1") -> NDArray[Any]:
    buffer = view.buffer(index)
    return np.frombuffer(buffer, dtype) if buffer.size_bytes else np.empty(0, dtype)


def _bits(view: Any, index: int) -> NDArray[np.bool_]:
    bits = np.unpackbits(_buffer(view, index), count=view.offset + view.length, bitorder="little")
    return bits[view.offset :].view(bool)


def _elements(view: Any, dtype: str) -> NDArray[Any]:
    return _buffer(view, 1, dtype)[view.offset : view.offset + view.length]


def _filled(view: Any, values: NDArray[Any], missing: ArrayLike) -> NDArray[Any]:
    return np.where(_bits(view, 0), values, missing) if view.null_count else values


def _times(view: Any, form: str) -> NDArray[Any]:
    dtype = np.dtype(f"{'M' if form[1] in 'ds' else 'm'}8[{UNITS[form[2]]}]")
    counts = _elements(view, "i4" if form in ("tdD", "tts", "ttm") else "i8")
    times = counts.astype(np.int64, copy=False).view(dtype)
    return _filled(view, times, np.array("NaT", dtype))


def _plain(view: Any, form: str) -> NDArray[Any]:
    """Integers and truths with nulls are masked."""
    if form[0] == "t":
        return _times(view, form)
    values = _bits(view, 1) if form == "b" else _elements(view, NUMBERS[form])
    if values.dtype.kind == "f" or not view.null_count:
        return _filled(view, values, np.nan)
    return np.ma.array(values, mask=~_bits(view, 0))


def _strings(view: Any, form: str) -> Strings:
    validity = _buffer(view, 0) if view.null_count else None
    data = [_buffer(view, index) for index in range(2, view.n_buffers)]
    return Strings(view.length, view.offset, validity, _buffer(view, 1, PLACES[form]), data)


def _categorical(chunks: list[Any], form: str) -> Categorical:
    """Each chunk has a dictionary of its own, and the library merges words that repeat."""
    words, codes, start = [""], np.empty(sum(map(len, chunks)), np.int32), 0
    for chunk in chunks:
        view, own = chunk.view(), codes[start : start + len(chunk)]
        np.add(_elements(view, NUMBERS[form]), len(words), own, dtype=np.int32, casting="unsafe")
        if view.null_count:
            own *= _bits(view, 0)
        words += (word or "" for word in _nanoarrow().Array(chunk.dictionary).iter_py())
        start += len(chunk)
    return Categorical(words, codes)


def from_arrow(value: Any) -> NDArray[Any] | Text | None:
    """With no copy, if it is one chunk with no nulls. None for whatever is best left to NumPy."""
    if not _is_in_arrow(value) or not _nanoarrow():
        return None
    stream = _nanoarrow().c_array_stream(value)
    schema = stream.get_schema()
    form: str = schema.format
    if schema.dictionary is not None:
        return _categorical(list(stream), form) if schema.dictionary.format in PLACES else None
    if form in PLACES:
        return [_strings(chunk.view(), form) for chunk in stream]
    if form not in NUMBERS and form != "b" and form[:2] not in ("td", "ts", "tD", "tt"):
        return None
    parts = [_plain(chunk.view(), form) for chunk in stream]
    if len(parts) <= 1:
        return parts[0] if parts else None
    module = np.ma if any(map(np.ma.isMaskedArray, parts)) else np
    whole: NDArray[Any] = module.concatenate(parts)
    return whole
