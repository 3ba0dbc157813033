"""NumPy's records as a kernel's structs. Fields go by name, whatever their padding and order."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError
from ._signature import Parameter

DType: TypeAlias = np.dtype[Any]


class _Slot(NamedTuple):
    """One number of a record."""

    dtype: DType
    offset: int

    def within(self, records: NDArray[Any]) -> NDArray[Any]:
        return records.getfield(self.dtype, self.offset)


def _slots(dtype: DType, path: str = "", offset: int = 0) -> Iterator[tuple[str, _Slot]]:
    """With names such as "mass", "position[2]" and "corner.x"."""
    if dtype.subdtype:
        count = math.prod(dtype.shape)
        for index in range(count):
            name = f"{path}[{index}]" if count > 1 else path
            yield from _slots(dtype.base, name, offset + index * dtype.base.itemsize)
    elif dtype.names is not None and dtype.fields is not None:
        for name in dtype.names:
            inner, start = dtype.fields[name][:2]
            yield from _slots(inner, f"{path}.{name}" if path else name, offset + start)
    elif dtype.kind != "V":
        yield path, _Slot(dtype, offset)


def _given_name(name: str, given: dict[str, _Slot]) -> str:
    """PyOpenCL keeps a vector as a record of x, y, z and w."""
    stem, _, index = name.rpartition("[")
    letter = {"0]": "x", "1]": "y", "2]": "z", "3]": "w"}.get(index)
    return name if name in given or not letter else f"{stem}.{letter}".lstrip(".")


def _overlap(a: _Slot, b: _Slot) -> bool:
    return a.offset < b.offset + b.dtype.itemsize and b.offset < a.offset + a.dtype.itemsize


def _as_stored(dtype: DType) -> DType:
    return np.dtype(np.uint8) if dtype.kind == "b" else dtype.newbyteorder("=")


@lru_cache(maxsize=256)
def _match(record: DType, struct: DType) -> list[tuple[_Slot, _Slot]]:
    """The record's slot for each of the struct's. Empty if the two lie in memory alike."""
    given, wanted = dict(_slots(record)), dict(_slots(struct))
    names = [_given_name(name, given) for name in wanted]
    is_nameless = all(name == f"f{index}" for index, name in enumerate(record.names or ()))
    if is_nameless and len(given) == len(wanted) and given.keys() != set(names):
        names = list(given)
    for name, (own_name, slot) in zip(names, wanted.items(), strict=True):
        if name not in given:
            raise ValueError(f"it has no field '{own_name}'")
        if _as_stored(given[name].dtype) != slot.dtype:
            raise ValueError(f"its field '{name}' is {given[name].dtype.name}, not {slot.dtype}")
    is_same_size = record.itemsize == struct.itemsize
    for name in [name for name in given if name not in names]:
        # Records that are laid out for the device may spell out its padding as fields.
        if not is_same_size or any(_overlap(given[name], slot) for slot in wanted.values()):
            raise ValueError(f"it has a field '{name}', which the struct lacks")
    pairs = [(given[name], slot) for name, slot in zip(names, wanted.values(), strict=True)]
    return [] if is_same_size and all(a == b for a, b in pairs) else pairs


def _pairs(records: NDArray[Any], parameter: Parameter) -> list[tuple[_Slot, _Slot]]:
    """A type that cannot be seen into, such as a union, takes records as their bytes."""
    try:
        if records.dtype.hasobject:
            raise ValueError("it holds Python objects")
        if parameter.dtype is None:
            if parameter.size not in (0, records.itemsize):
                raise ValueError(f"it has {records.itemsize} bytes, not {parameter.size}")
            return []
        return _match(records.dtype, parameter.dtype)
    except ValueError as reason:
        wanted = "" if parameter.dtype is None else f". The kernel's is {parameter.dtype}"
        raise ArgumentError(
            f"the record for '{parameter.name}' ({parameter.declaration}) does not match: "
            f"{reason}{wanted}"
        ) from None


def for_device(records: NDArray[Any], parameter: Parameter) -> NDArray[Any]:
    """Opaque, row-major and laid out as the kernel has them: the same memory, if it is so now."""
    pairs = _pairs(records, parameter)
    if not pairs:
        return np.asarray(records, order="C").view((np.void, records.itemsize))
    structs = np.zeros(records.shape, (np.void, parameter.size))
    for given, wanted in pairs:
        wanted.within(structs)[...] = given.within(records)
    return structs


def copy_back(structs: NDArray[Any], records: NDArray[Any], parameter: Parameter) -> None:
    pairs = _pairs(records, parameter)
    if not pairs:
        records[...] = structs.view(records.dtype)
    for given, wanted in pairs:
        given.within(records)[...] = wanted.within(structs)


def check_plain(numbers: NDArray[Any], parameter: Parameter) -> None:
    """An array with no fields stands for structs as their bytes, or as numbers that they hold."""
    if parameter.is_number or parameter.dtype is None or numbers.dtype == np.uint8:
        return
    if all(slot.dtype != numbers.dtype for _, slot in _slots(parameter.dtype)):
        raise ArgumentError(
            f"'{parameter.name}' ({parameter.declaration}) has no {numbers.dtype} in it; give "
            f"records of {parameter.dtype}"
        )
