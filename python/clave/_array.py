"""Arrays whose operations are recorded, and which live on the host or on a device."""

from __future__ import annotations

import ctypes
import operator
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._context import Context, ContextLike, context_for, default_context
from ._core import Handle
from ._errors import ArgumentError
from ._flags import Flags
from ._handles import create, elements_of, in_place, read
from ._host import Pixels, as_data, as_numbers, time_in
from ._interface import DTYPES, TYPE_NAMES, make
from ._library import library
from ._text import Categorical, upload_text
from ._types import I64, TYPE_OF_DTYPE, UNORM8, UNORM16, type_for

DLPACK_CPU = 1

UFUNCS = _core.list_ufuncs()
_core.know_ufuncs({getattr(np, name): address for name, address in UFUNCS.items()})


def as_shape(shape: SupportsIndex | Iterable[SupportsIndex]) -> tuple[int, ...]:
    try:
        is_one = not isinstance(shape, Iterable) or getattr(shape, "ndim", 1) == 0
        return tuple(map(operator.index, [shape] if is_one else shape))  # type: ignore[arg-type]
    except TypeError:
        raise ArgumentError(f"sizes must be whole numbers, not {shape!r}") from None


def blank_like(context: Context, array: Array) -> Array:
    """For something to write whole."""
    return Array._over(context, create(context, type_for(array.type_name), array.shape, None))


def _cast(array: Array, number: int) -> Handle:
    handle = array._handle
    names, inputs = ctypes.c_char_p(b"a"), ctypes.c_void_p(handle._as_parameter_)
    arguments = f"{TYPE_NAMES[number]}(a)".encode(), 1, ctypes.byref(names), ctypes.byref(inputs)
    return Handle(make(library.eval, array.context._handle, *arguments))


@cache
def _namespace(part: str = "") -> Any:
    """clave.numpy is built on Array, and a program that has only formulas need not load it."""
    return import_module(f"{__package__}.numpy{part}")


def _action(name: str) -> Callable[..., Any]:
    """The function of that name in clave.numpy._methods, or else in clave.numpy."""

    @cache
    def find() -> Any:
        return getattr(_namespace("._methods"), name, None) or getattr(_namespace(), name)

    def method(self: Array, *arguments: Any, **keywords: Any) -> Any:
        return find()(self, *arguments, **keywords)

    method.__name__, method.__qualname__ = name, f"Array.{name}"
    method.__doc__ = getattr(getattr(np.ndarray, name, None), "__doc__", None)
    return method


def _method(name: str) -> Callable[..., Array]:
    """The same, for one that gives an Array."""
    return _action(name)


_Class = TypeVar("_Class", bound=type)


def _added_to_lazy(members: _Class) -> _Class:
    """A subclass would do, but Python's collector would then track every scalar."""
    for name, member in vars(members).items():
        if name not in ("__dict__", "__weakref__"):
            setattr(_core.Lazy, name, member)
    return _core.Lazy  # type: ignore[return-value]


if TYPE_CHECKING:
    _Base = _core.Lazy
else:
    _Base = object


@_added_to_lazy
class Array(_Base):
    """A copy of `data`, with the operators and methods of NumPy's arrays.

    `dtype` is NumPy's, or one of Clave's names. With "unorm8" and "unorm16", integers are taken as
    the bits, as an image's pixels are.
    """

    def __new__(
        cls, data: object, dtype: DTypeLike | None = None, *, context: ContextLike = None
    ) -> Array:
        context = context_among(context, [data])
        if isinstance(data, Array | Pixels) and dtype is not None:
            if not (isinstance(data, Array) and data.context is context):
                data = Array(data, context=context)
            return cls._over(context, _cast(data, type_for(dtype)))
        if isinstance(data, Array):
            handle = Handle(make(library.array_copy, data._handle, context._handle))
            return cls._over(context, handle)
        found = as_data(data, "the data")
        if not isinstance(found, np.ndarray):
            if dtype is not None and not (isinstance(found, Categorical) and found.are_numerals):
                raise ArgumentError("'the data' is text, where numbers are needed")
            text = cls._over(context, upload_text(context, found, "the data"))
            return text if dtype is None else cls._over(context, _cast(text, type_for(dtype)))
        if time_in(found):
            times = np.asarray(found, dtype, order="C")
            if not time_in(times):
                return Array(times, context=context)
            handle = create(context, I64, times.shape, times.ctypes.data)
            library.array_set_time(handle, times.dtype.name.encode())
            return cls._over(context, handle)
        own_type = data._type if isinstance(data, Pixels) else TYPE_OF_DTYPE[found.dtype]
        number = own_type if dtype is None else type_for(dtype)
        elements = elements_of(found, number)
        return cls._over(context, create(context, number, elements.shape, elements.ctypes.data))

    @staticmethod
    def _over(context: Context, handle: Handle) -> Array:
        array = _core.adopt(context, handle)
        if handle.is_text:
            array._meaning = "numerals" if library.array_has_numerals(handle) else "text"
        elif handle.time:
            array._meaning = handle.time
        elif handle.type in (UNORM8, UNORM16):
            array._meaning = TYPE_NAMES[handle.type]
        return array

    @classmethod
    def zeros(
        cls,
        shape: int | Iterable[int],
        dtype: DTypeLike = np.float64,
        *,
        context: ContextLike = None,
    ) -> Array:
        context = context_for(context)
        handle = create(context, type_for(dtype), as_shape(shape), None)
        # Until it is written, a kernel would take it only as an output.
        library.eval_into(context._handle, b"false", 0, None, None, handle)
        return cls._over(context, handle)

    # ---- What it is ----

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @shape.setter
    def shape(self, shape: int | Iterable[int]) -> None:
        if not self._become(self.reshape(shape)):
            raise AttributeError("this shape needs a copy; use reshape()")

    @property
    def _is_coded(self) -> bool:
        """Whether its elements stand for text or times, which only formulas compute with."""
        return self._meaning not in (None, "unorm8", "unorm16")

    @property
    def dtype(self) -> np.dtype[Any]:
        """What NumPy sees."""
        if self._meaning and self._is_coded:
            return np.dtype({"numerals": "O", "text": "U"}.get(self._meaning, self._meaning))
        return DTYPES[self._type]

    @property
    def type_name(self) -> str:
        """What formulas see: "f32", "unorm8", "text" and so on."""
        return self._meaning or TYPE_NAMES[self._type]

    @property
    def itemsize(self) -> int:
        return DTYPES[self._type].itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    @property
    def strides(self) -> tuple[int, ...]:
        return tuple(stride * self.itemsize for stride in self._strides)

    @property
    def flags(self) -> Flags:
        return Flags(self)

    @property
    def device(self) -> Context:
        """The Array API's name for `context`."""
        return self.context

    # ---- To and from the host ----

    def numpy(self) -> NDArray[Any]:
        """Waits for the elements, and gives a copy of them."""
        if self._meaning and self._is_coded:
            return read(self._handle)
        return self._read(np.empty(self._shape, DTYPES[self._type]))

    def write(self, data: object) -> None:
        """Replaces the elements. The data is broadcast and converted."""
        if self._is_coded or not self.flags.writeable:
            raise ArgumentError(
                "an array of text or times, or one that is read-only, cannot be written"
            )
        found, handle = as_numbers(data, "the data"), self._handle
        try:
            elements = elements_of(np.broadcast_to(found, self.shape), handle.type)
        except ValueError:
            raise ArgumentError(f"the shape {found.shape} does not fit {self.shape}") from None
        library.array_write(handle, elements.ctypes.data, elements.nbytes)

    def _in_place(self) -> NDArray[Any] | None:
        """Its own memory, if the host has that."""
        if self._is_scalar or self._is_coded:
            return None
        reaches = [(n - 1) * stride for n, stride in zip(self._shape, self._strides, strict=True)]
        before = sum(-reach for reach in reaches if reach < 0) if self.size else 0
        count = sum(map(abs, reaches)) + 1 if self.size else 0
        handle = self._view((count,), (1,), -before)._handle
        if not handle.is_on_host:
            return None
        library.array_wait(handle)
        layout = before * self.itemsize, self.strides
        memory: NDArray[Any] = np.ndarray(self.shape, self.dtype, in_place(handle), *layout)
        memory.flags.writeable = not self._is_read_only
        return memory

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """Where the host has the array's own memory this is that, unless a copy is asked for."""
        is_converted = dtype is not None and np.dtype(dtype) != self.dtype
        memory = None if copy or is_converted else self._in_place()
        if memory is None and copy is False:
            raise ArgumentError("NumPy cannot have this array without a copy")
        return np.asarray(self.numpy(), dtype) if memory is None else memory

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """As __array__: few libraries take OpenCL's buffers, so a GPU's array goes as a copy."""
        memory = None if copy or self._is_read_only else self._in_place()
        if self._is_coded or (memory is None and copy is False):
            raise BufferError("DLPack cannot have this array without a copy, or as text or times")
        options = {"stream": stream, "max_version": max_version, "dl_device": dl_device}
        given = {name: value for name, value in options.items() if value is not None}
        if memory is not None:
            return memory.__dlpack__(**given)
        return _core.mark_as_copy(self.numpy().__dlpack__(**given))

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_CPU, 0

    def _only_element(self) -> Any:
        if self.size != 1:
            raise ArgumentError(
                f"the array has {self.size} elements, where one is needed; for its truth value, "
                "use any() or all()"
            )
        return self.numpy().item()

    def _on_host(self) -> Any:
        """What NumPy would have in its place."""
        return self._scalar() if self._is_scalar else self.numpy()

    def item(self, *index: Any) -> Any:
        """The only element, or the one at an index, as a Python value."""
        if len(index) == 1 and not isinstance(index[0], tuple):
            index = np.unravel_index(range(self.size)[index[0]], self.shape)
        return self[index[0] if len(index) == 1 else index].item() if index else self._item()

    def tolist(self) -> Any:
        return self.numpy().tolist()

    def tobytes(self, order: Any = "C") -> bytes:
        return self.numpy().tobytes(order)

    def __complex__(self) -> complex:
        return complex(self._item())

    def __round__(self, digits: int | None = None) -> Any:
        return round(self._item()) if digits is None else self.round(digits)

    def __trunc__(self) -> int:
        return int(self)

    def __hash__(self) -> int:
        if not self._is_scalar:
            raise TypeError("unhashable type: 'clave.Array'")
        return hash(self._item())

    def __repr__(self) -> str:
        return repr(self._on_host())

    def __str__(self) -> str:
        return str(self._on_host())

    def __format__(self, specification: str) -> str:
        return format(self._on_host(), specification)

    def __reduce__(self) -> tuple[Callable[..., Array], tuple[object, ...]]:
        if self._is_scalar:
            return operator.getitem, (self[...], ())
        dtype = None if self._is_coded else self.type_name
        return partial(Array, context=self.context), (self.numpy(), dtype)

    def __copy__(self) -> Array:
        if self._meaning:
            return Array(self)
        return self if self._is_scalar else self._copy(self._type)

    def __deepcopy__(self, memo: object) -> Array:
        return self.__copy__()

    # ---- As NumPy's ----

    def reshape(self, *shape: int | Iterable[int], order: str = "C", copy: Any = None) -> Array:
        """Another shape, over the same memory if strides allow. One length may be -1."""
        wanted = as_shape(shape[0] if len(shape) == 1 else shape)  # type: ignore[arg-type]
        if order != "C" or copy is not None or self._is_scalar:
            return _namespace().reshape(self, wanted, order, copy=copy)  # type: ignore[no-any-return]
        try:
            return self._reshape(wanted)
        except (ArgumentError, OverflowError) as error:
            raise ArgumentError(f"the shape {self.shape} cannot become {wanted}: {error}") from None

    def to_device(self, device: Context, /, *, stream: None = None) -> Array:
        return _namespace().asarray(self, device=device)  # type: ignore[no-any-return]

    def __iter__(self) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self)))

    def __reversed__(self) -> Iterator[Array]:
        return iter(self[::-1])

    def __contains__(self, value: object) -> bool:
        return bool((self == value).any())

    def __array_namespace__(self, *, api_version: str | None = None) -> Any:
        if api_version not in (None, "2021.12", "2022.12", "2023.12", "2024.12", "2025.12"):
            raise ValueError(f"Clave does not have version {api_version} of the Array API")
        return _namespace()

    @staticmethod
    def _operate(name: str, out: Array | None, *operands: Any) -> Any:
        return _namespace("._methods").operate(name, out, operands)

    _get = _action("get")
    _set = _action("set_item")
    _array_ufunc = _action("array_ufunc")
    __array_function__ = _action("array_function")
    T = cast("Array", property(_method("transpose")))
    mT = cast("Array", property(_method("matrix_transpose")))
    real = cast("Array", property(_method("real"), _action("set_real")))
    imag = cast("Array", property(_method("imag"), _action("set_imag")))
    flat = property(_action("Flat"), _action("set_flat"))
    all = _method("all")
    any = _method("any")
    argmax = _method("argmax")
    argmin = _method("argmin")
    argpartition = _method("argpartition")
    argsort = _method("argsort")
    astype = _method("astype")
    byteswap = _method("byteswap")
    choose = _method("choose")
    clip = _method("clip")
    compress = _method("compress")
    conj = _method("conj")
    conjugate = _method("conjugate")
    copy = _method("copy")
    cumprod = _method("cumprod")
    cumsum = _method("cumsum")
    diagonal = _method("diagonal")
    dot = _method("dot")
    fill = _action("fill")
    flatten = _method("flatten")
    max = _method("max")
    mean = _method("mean")
    min = _method("min")
    nonzero = _action("nonzero")
    partition = _action("partition")
    prod = _method("prod")
    put = _action("put")
    ravel = _method("ravel")
    repeat = _method("repeat")
    round = _method("round")
    searchsorted = _method("searchsorted")
    setflags = _action("setflags")
    sort = _action("sort")
    squeeze = _method("squeeze")
    std = _method("std")
    sum = _method("sum")
    swapaxes = _method("swapaxes")
    take = _method("take")
    tofile = _action("tofile")
    trace = _method("trace")
    transpose = _method("transpose")
    var = _method("var")
    view = _method("view")


def context_among(context: ContextLike, values: Iterable[object]) -> Context:
    """The one that is given, or that of the first Array, or the default."""
    if context is not None:
        return context_for(context)
    for value in values:
        if isinstance(value, Array):
            return value.context
    return default_context()


def handle_in(context: Context, array: Array, name: str) -> Handle:
    if array.context is not context:
        raise ArgumentError(
            f"'{name}' belongs to another context; clave.Array({name}, context=...) copies it over"
        )
    return array._handle


def _by_context(arrays: Iterable[object]) -> dict[Context, tuple[Array, ...]]:
    groups: dict[Context, list[Array]] = {}
    for array in arrays:
        if isinstance(array, Array):
            groups.setdefault(array.context, []).append(array)
        elif isinstance(array, list | tuple):
            for context, group in _by_context(array).items():
                groups.setdefault(context, []).extend(group)
    return {context: tuple(group) for context, group in groups.items()}


def wait(*arrays: object) -> None:
    """Computes these Arrays, or lists of them, together, and waits. Other values are ignored."""
    for context, group in _by_context(arrays).items():
        _core.wait(context, group)


def explain(*arrays: Array) -> str:
    """The formula that is pending for these Arrays, and the kernels that would compute it."""
    if not arrays or not all(isinstance(array, Array) for array in arrays):
        raise ArgumentError("explain takes one or more Arrays")
    return "".join(_core.explain(context, group) for context, group in _by_context(arrays).items())
