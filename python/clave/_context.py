"""Devices, and the contexts that hold arrays and programs on them."""

from __future__ import annotations

import ctypes
import os
import sys
import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from ctypes import c_size_t
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, TypeAlias

from . import _core
from ._interface import DeviceInfo, make, texts_from
from ._library import Owned, encode, library, make_options


@dataclass(frozen=True)
class Device:
    index: int
    """-1 for the host, which needs no driver."""
    name: str
    kind: str
    """One of gpu, cpu, accelerator and host."""
    vendor: str
    platform: str
    driver_version: str
    memory_bytes: int
    compute_units: int
    has_double: bool
    problem: str | None
    """Why it cannot be used."""


def _describe(index: int, address: int) -> Device:
    info = DeviceInfo.from_address(address)
    texts = info.name, info.kind, info.vendor, info.platform[0], info.driver_version
    name, kind, vendor, platform, version = (text.decode(errors="replace") for text in texts)
    numbers = info.memory_bytes, info.compute_units, bool(info.has_double)
    problem = info.problem.decode() if info.problem else None
    return Device(index, name, kind, vendor, platform, version, *numbers, problem)


def devices() -> list[Device]:
    """Every OpenCL device. If there is none, the DeviceError says what to install."""
    count = c_size_t()
    library.device_count(ctypes.byref(count))
    return [_describe(index, library.device_at(index)) for index in range(count.value)]


_Key: TypeAlias = tuple[str, bool, bool, int | str | None]

# The last few contexts that were dropped keep their kernels, since one is often made for each call.
_MAX_DROPPED = 4
_dropped: OrderedDict[_Key, Owned] = OrderedDict()


def _release(address: int, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
    """Drivers do not bear being called as the process ends, when even `sys` may be gone."""
    if not is_finalizing():
        library.context_release(address)


def _open_handle(key: _Key) -> Owned:
    library.check_process()
    with suppress(KeyError):
        return _dropped.pop(key)
    request, f32, fast_math, memory_limit = key
    options = make_options({"f32": f32, "fast-math": fast_math, "memory-limit": memory_limit})
    address = make(library.context_create_with_options, encode(request, "the device"), options)
    return Owned(address, _release)


def _drop_handle(key: _Key, handle: Owned) -> None:
    if library.is_forked:
        return
    library.context_free_idle_memory(handle)
    _dropped[key] = handle
    with suppress(KeyError):  # another thread may have taken them all
        while len(_dropped) > _MAX_DROPPED:
            _dropped.popitem(last=False)


class Context:
    """A device, or several, with options. The same arguments give the same one while it lives.

    `device` is "gpu", "cpu", "host", "all", an index, part of a name, a comma list or a Device.
    None is $CLAVE_DEVICE, or else Clave chooses between the host and the fastest device.
    `memory_limit` is in bytes, or a size such as "512M".
    """

    _open: ClassVar[weakref.WeakValueDictionary[_Key, Context]] = weakref.WeakValueDictionary()
    _opening: ClassVar[threading.RLock] = threading.RLock()
    _handle: Owned
    _tape: object
    _reopen: partial[Context]
    _is_limited: bool
    _weakly: weakref.ref[Context]

    def __new__(
        cls,
        device: str | int | Device | None = None,
        *,
        f32: bool = False,
        fast_math: bool = False,
        memory_limit: int | str | None = None,
    ) -> Context:
        if isinstance(device, Device):
            device = "host" if device.kind == "host" else device.index
        request = "" if device is None else str(device)
        key: _Key = request, f32, fast_math, memory_limit
        if known := cls._open.get(key):
            return known
        self = super().__new__(cls)
        self._handle = _open_handle(key)
        self._tape = _core.open_tape(self._handle.address)
        self._reopen = partial(
            cls, request, f32=f32, fast_math=fast_math, memory_limit=memory_limit
        )
        self._is_limited = memory_limit is not None
        self._weakly = weakref.ref(self)
        weakref.finalize(self, _drop_handle, key, self._handle).atexit = False
        with cls._opening:
            return cls._open.setdefault(key, self)

    def __reduce__(self) -> tuple[Callable[[], Context], tuple[()]]:
        return self._reopen, ()

    def __repr__(self) -> str:
        return f"<clave.Context on {self.device.name}>"

    @property
    def device(self) -> Device:
        """The one that was named, or else the fastest; with no driver, the host."""
        own = library.context_device(self._handle)
        if DeviceInfo.from_address(own).kind == b"host":
            return _describe(-1, own)
        return next(device for device in devices() if library.device_at(device.index) == own)

    @property
    def failures(self) -> tuple[str, ...]:
        """A message for each device that has failed, and whose work the others took over."""
        return texts_from(library.context_device_failure, self._handle)

    def wait(self) -> None:
        """Blocks until all work, pending or queued, is done, and raises any fault that it found."""
        _core.wait(self, ())
        library.context_wait(self._handle)

    def free_idle_memory(self) -> None:
        """Gives back the memory of dropped arrays, which is otherwise kept for new ones."""
        library.context_free_idle_memory(self._handle)


def _check_after_fork() -> None:
    Context._opening = threading.RLock()
    handles = *(context._handle for context in Context._open.values()), *_dropped.values()
    if not library.is_forked and any(map(library.context_is_busy, handles)):
        library.refuse_calls()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_check_after_fork)

ContextLike: TypeAlias = Context | Device | str | int | None

default: Context | None = None  # until it is first needed


def default_context() -> Context:
    """The one that is used where none is given, and no Array has one."""
    global default
    if default is None:
        default = Context()
    return default


def set_default_context(context: ContextLike) -> None:
    """Takes a Context, or a device to make one of. None goes back to the first default."""
    global default
    default = None if context is None else context_for(context)


def context_for(context: ContextLike) -> Context:
    if context is None:
        return default_context()
    return context if isinstance(context, Context) else Context(context)
