"""Arrays that live on a device."""

from __future__ import annotations

import ctypes
import math
import operator
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._context import Context, ContextLike, context_for, default_context
from ._core import Handle, mark_as_copy
from ._errors import ArgumentError
from ._host import Categorical, Pixels, as_data, as_numbers, reshaped, upload_text
from ._interface import DTYPES, TYPE_NAMES, lengths, make
from ._library import library
from ._types import TYPE_OF_DTYPE, UNORM8, type_for

DLPACK_CPU = 1


def as_shape(shape: SupportsIndex | Iterable[SupportsIndex]) -> tuple[int, ...]:
    try:
        return tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
    except TypeError:
        raise ArgumentError(f"sizes must be whole numbers, not {shape!r}") from None


def read(handle: Handle) -> NDArray[Any]:
    elements = np.empty(handle.shape, DTYPES[handle.type])
    library.array_read(handle, elements.ctypes.data, elements.nbytes)
    if not handle.is_text:
        return elements
    count = ctypes.c_size_t()
    categories = library.array_words(handle, ctypes.byref(count))[: count.value]
    if library.array_has_numerals(handle):
        numbers = [
            int(category) if category.lstrip(b"-").isdigit() else float(category)
            for category in categories
        ]
        return np.array(numbers, object)[elements.ravel()].reshape(elements.shape)
    spelt = np.array([category.decode(errors="surrogateescape") for category in categories], str)
    return np.asarray(spelt[elements])


def _in_place(handle: Any) -> NDArray[Any]:
    return np.ndarray(handle.shape, DTYPES[handle.type], handle)


def as_result(context: Context, handle: Handle) -> NDArray[Any]:
    """Of a finished array that nothing else holds. Under a limit its memory cannot be kept."""
    if handle.is_on_host and not handle.is_text and not context._is_limited:
        return _in_place(handle)
    return read(handle)


def _elements_of(data: NDArray[Any], number: int) -> NDArray[Any]:
    if number >= UNORM8 and data.dtype.kind == "f":
        data = np.rint(
            np.clip(np.nan_to_num(data.astype(float)), 0, 1) * np.iinfo(DTYPES[number]).max
        )
    return np.asarray(data, DTYPES[number], order="C")


def _create(context: Context, number: int, shape: tuple[int, ...], address: int | None) -> Handle:
    layout = number, len(shape), lengths(shape)
    return Handle(make(library.array_create, context._handle, *layout, address))


def blank_like(context: Context, array: Array) -> Array:
    """For something to write whole."""
    return Array._over(context, _create(context, type_for(array.type_name), array.shape, None))


def _cast(array: Array, number: int) -> Handle:
    names, inputs = ctypes.c_char_p(b"a"), ctypes.c_void_p(array._handle._as_parameter_)
    arguments = f"{TYPE_NAMES[number]}(a)".encode(), 1, ctypes.byref(names), ctypes.byref(inputs)
    return Handle(make(library.eval, array._context._handle, *arguments))


class Array:
    """A copy of `data` on a device, where formulas, kernels and drawing leave it.

    `dtype` is NumPy's, or one of Clave's names. With "unorm8" and "unorm16", integers are taken as
    the bits, as an image's pixels are.
    """

    __slots__ = ("__weakref__", "_context", "_handle")
    _context: Context
    _handle: Handle

    def __init__(
        self, data: object, dtype: DTypeLike | None = None, *, context: ContextLike = None
    ) -> None:
        self._context = context_among(context, [data])
        if isinstance(data, Array | Pixels) and dtype is not None:
            if not (isinstance(data, Array) and data._context is self._context):
                data = Array(data, context=self._context)
            self._handle = _cast(data, type_for(dtype))
            return
        if isinstance(data, Array):
            self._handle = Handle(make(library.array_copy, data._handle, self._context._handle))
            return
        found = as_data(data, "the data")
        if isinstance(found, Categorical) and dtype is not None and not found.are_numerals:
            raise ArgumentError("'the data' is text, where numbers are needed")
        if isinstance(found, Categorical):
            self._handle = upload_text(self._context, found, "the data")
            if dtype is not None:
                self._handle = _cast(self, type_for(dtype))
            return
        own_type = data._type if isinstance(data, Pixels) else TYPE_OF_DTYPE[found.dtype]
        number = own_type if dtype is None else type_for(dtype)
        elements = _elements_of(found, number)
        self._handle = _create(self._context, number, elements.shape, elements.ctypes.data)

    @classmethod
    def _over(cls, context: Context, handle: Handle) -> Array:
        self = cls.__new__(cls)
        self._context, self._handle = context, handle
        return self

    @classmethod
    def zeros(
        cls,
        shape: int | Iterable[int],
        dtype: DTypeLike = np.float64,
        *,
        context: ContextLike = None,
    ) -> Array:
        context = context_for(context)
        handle = _create(context, type_for(dtype), as_shape(shape), None)
        # Until it is written, a kernel would take it only as an output.
        library.eval_into(context._handle, b"false", 0, None, None, handle)
        return cls._over(context, handle)

    @property
    def context(self) -> Context:
        return self._context

    @property
    def shape(self) -> tuple[int, ...]:
        return self._handle.shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * DTYPES[self._handle.type].itemsize

    @property
    def dtype(self) -> np.dtype[Any]:
        """What NumPy sees."""
        if not self._handle.is_text:
            return DTYPES[self._handle.type]
        return np.dtype(object if self.type_name == "numerals" else str)

    @property
    def type_name(self) -> str:
        """What formulas see: "f32", "unorm8", "text" and so on."""
        if not self._handle.is_text:
            return TYPE_NAMES[self._handle.type]
        return "numerals" if library.array_has_numerals(self._handle) else "text"

    def reshape(self, *shape: int | Iterable[int]) -> Array:
        """Another shape over the same memory. One length may be -1."""
        wanted = tuple(length for part in shape for length in as_shape(part))
        try:
            whole = np.broadcast_to(0, self.size).reshape(wanted).shape
        except ValueError:
            raise ArgumentError(f"the shape {self.shape} cannot become {wanted}") from None
        return Array._over(self._context, reshaped(self._handle, whole))

    def numpy(self) -> NDArray[Any]:
        """Waits for the elements, and gives a copy of them."""
        return read(self._handle)

    def write(self, data: object) -> None:
        """Replaces the elements. The data is broadcast and converted."""
        if self._handle.is_text:
            raise ArgumentError("an array of text cannot be written")
        found = as_numbers(data, "the data")
        try:
            elements = _elements_of(np.broadcast_to(found, self.shape), self._handle.type)
        except ValueError:
            raise ArgumentError(f"the shape {found.shape} does not fit {self.shape}") from None
        library.array_write(self._handle, elements.ctypes.data, elements.nbytes)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """On a CPU device this is the array's own memory, unless a copy is asked for."""
        handle = self._handle
        is_converted = dtype is not None and np.dtype(dtype) != self.dtype
        if handle.is_on_host and not handle.is_text and not copy and not is_converted:
            library.array_wait(handle)
            return _in_place(handle)
        if copy is False:
            raise ArgumentError("NumPy cannot have this array without a copy")
        return np.asarray(read(handle), dtype)

    def __dlpack__(self, *, copy: bool | None = None, **options: Any) -> Any:
        """As __array__: few libraries take OpenCL's buffers, so a GPU's array goes as a copy."""
        if self._handle.is_text or (copy is False and not self._handle.is_on_host):
            raise BufferError("DLPack cannot have this array without a copy, or as text")
        given = {name: value for name, value in options.items() if value is not None}
        capsule = self.__array__(copy=copy).__dlpack__(**given)
        return mark_as_copy(capsule) if copy or not self._handle.is_on_host else capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_CPU, 0

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a single value has no length")
        return self.shape[0]

    def item(self) -> Any:
        """The only element, as a Python value."""
        if self.size != 1:
            raise ArgumentError(f"the array has {self.size} elements, where one is needed")
        return self.numpy().item()

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __reduce__(self) -> tuple[Callable[..., Array], tuple[object, ...]]:
        dtype = None if self._handle.is_text else self.type_name
        return partial(Array, context=self._context), (self.numpy(), dtype)

    def __repr__(self) -> str:
        return f"<clave.Array of {self.type_name}, shape {self.shape}>"


def context_among(context: ContextLike, values: Iterable[object]) -> Context:
    """The one that is given, or that of the first Array, or the default."""
    if context is not None:
        return context_for(context)
    for value in values:
        if isinstance(value, Array):
            return value._context
    return default_context()


def handle_in(context: Context, array: Array, name: str) -> Handle:
    if array._context is not context:
        raise ArgumentError(
            f"'{name}' belongs to another context; clave.Array({name}, context=...) copies it over"
        )
    return array._handle
