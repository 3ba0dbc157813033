"""Python's values as the arguments of a kernel."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _records
from ._array import Array, handle_in
from ._context import Context
from ._errors import ArgumentError
from ._host import Pixels, as_numbers, borrow
from ._library import Owned, encode, library
from ._signature import Kind, Parameter
from ._types import TYPE_OF_DTYPE


def _is_records(value: object) -> bool:
    return isinstance(value, np.ndarray | np.void) and value.dtype.names is not None


def _bytes_of(structs: NDArray[Any], parameter: Parameter) -> NDArray[Any]:
    """With a last axis for each struct's."""
    element = (
        parameter.dtype.base if parameter.is_number and parameter.dtype is not None else np.uint8
    )
    return structs[..., None].view(element)


class Loan:
    """Host memory in a launch. A kernel may write whatever is not const."""

    def __init__(self, context: Context, value: object, parameter: Parameter) -> None:
        self.parameter = parameter
        pixel_type = value._type if isinstance(value, Pixels) else None
        value = value.array if isinstance(value, Pixels) else value
        self.is_writable = isinstance(value, np.ndarray) and value.flags.writeable
        self.has_records = _is_records(value)
        if self.has_records:
            self.memory = _records.for_device(np.asarray(value), parameter)
        else:
            self.memory = as_numbers(value, parameter.name)
            _records.check_plain(self.memory, parameter)
        self.original = value if isinstance(value, np.ndarray) else self.memory
        if not self.is_writable and not parameter.is_read_only:
            self.original, self.memory = self.memory, self.memory.copy()
        lent = _bytes_of(self.memory, parameter) if self.has_records else self.memory
        self.handle = borrow(context, lent, pixel_type)

    def settle(self) -> None:
        """After the launch, for memory that stood in for the caller's."""
        if self.parameter.is_read_only or np.may_share_memory(self.memory, self.original):
            return
        if not self.is_writable:
            if self.memory.tobytes() != self.original.tobytes():
                raise ArgumentError(
                    f"the kernel wrote '{self.parameter.name}', which is not a writable NumPy "
                    "array or an Array"
                )
        elif self.has_records:
            _records.copy_back(self.memory, self.original, self.parameter)
        else:
            self.original[...] = self.memory


def _struct_bytes(value: Any, parameter: Parameter) -> bytes:
    if isinstance(value, ctypes.Structure) and parameter.dtype is not None:
        value = np.frombuffer(bytes(value), np.dtype(type(value)))
    if _is_records(value):
        return _records.for_device(np.asarray(value), parameter).tobytes()
    if isinstance(value, np.ndarray):
        _records.check_plain(value, parameter)
    if isinstance(value, np.ndarray | np.void):
        return value.tobytes()
    if isinstance(value, bytes | ctypes.Structure):
        return bytes(value)
    raise ArgumentError(f"'{parameter.name}' is a struct, so it takes a NumPy record or bytes")


def _set_value(kernel: Owned, parameter: Parameter, value: object) -> None:
    if not parameter.is_number or _is_records(value):
        content = _struct_bytes(value, parameter)
        library.kernel_set_bytes(kernel, parameter.key, content, len(content))
        return
    numbers = np.ascontiguousarray(as_numbers(value, parameter.name))
    layout = TYPE_OF_DTYPE[numbers.dtype], numbers.size, numbers.ctypes.data
    library.kernel_set_vector(kernel, parameter.key, *layout)


def set_argument(context: Context, kernel: Owned, parameter: Parameter, value: Any) -> Loan | None:
    name, key, kind = parameter.name, parameter.key, parameter.kind
    if value is None:
        library.kernel_set_null(kernel, key)
    elif kind is Kind.VALUE:
        _set_value(kernel, parameter, value)
    elif kind is Kind.SAMPLER:
        library.kernel_set_sampler(kernel, key, encode(value, f"'{name}'"))
    elif kind is Kind.LOCAL:
        if not isinstance(value, int | np.integer) or value < 0:
            raise ArgumentError(f"'{name}' is local memory, so it takes a number of bytes")
        library.kernel_set_local(kernel, key, int(value))
    elif isinstance(value, Array):
        library.kernel_set_array(kernel, key, handle_in(context, value, name))
    else:
        loan = Loan(context, value, parameter)
        library.kernel_set_array(kernel, key, loan.handle)
        return loan
    return None


def portable(parameter: Parameter, value: Any) -> object:
    """An argument that has been accepted, in a form that pickles and needs no device."""
    if isinstance(value, Array):
        return Pixels(value.numpy()) if value.type_name.startswith("unorm") else value.numpy()
    if parameter.kind is Kind.VALUE and not parameter.is_number:
        return _struct_bytes(value, parameter)
    if value is None or isinstance(value, Pixels | str | int) or _is_records(value):
        return value
    return (
        value
        if parameter.kind is Kind.LOCAL
        else np.array(as_numbers(value, parameter.name), order="C")
    )
