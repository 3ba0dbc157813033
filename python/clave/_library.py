"""The core that the extension uses, as the package calls it."""

import os
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from . import _core
from ._errors import ArgumentError, Error, ForkError, error_of
from ._interface import SIGNATURES, Functions, make


def error_for(code: int) -> Error:
    return error_of(code, library.last_error().decode(errors="replace"))


class Library(Functions):
    """Refuses every call in a process that was forked while another thread was making one."""

    is_forked = False

    def __getattr__(self, name: str) -> Any:
        if name in SIGNATURES:
            self.check_process()
        return super().__getattr__(name)

    def check_process(self) -> None:
        if self.is_forked:
            raise ForkError(
                "this process was forked while another thread was using Clave, so its state is "
                "torn; start workers with multiprocessing.get_context('spawn')"
            )

    def refuse_calls(self) -> None:
        for name in vars(self).keys() & SIGNATURES:
            delattr(self, name)
        self.is_forked = True
        _core.note_fork()


def _path_of_core() -> str:
    """Except on Windows, a function is also found through a file that is linked to its library."""
    if sys.platform == "win32":
        return os.path.join(os.path.dirname(_core.__file__), "clave.dll")
    return _core.__file__


def _path_of_lapack() -> str:
    """NumPy's linear algebra is linked to a LAPACK, so nothing more needs installing."""
    extension = find_spec("numpy.linalg._umath_linalg")
    path = (extension and extension.origin) or ""
    if sys.platform == "win32" and path:
        numpy = Path(path).parents[1]
        for folder in numpy.with_name("numpy.libs"), numpy / ".libs":
            for file in folder.glob("*openblas*.dll"):
                return str(file)
    return path


library = Library(_path_of_core(), SIGNATURES, error_for)
_core.know_errors(error_for)
_core.suggest_lapack(os.fsencode(_path_of_lapack()))


class Owned:
    """A handle that is released with this object."""

    def __init__(self, address: int, release: Callable[[int], None]) -> None:
        self._as_parameter_ = self.address = address
        self._release = release
        self._library = library  # the module's names may be gone by the time that this is

    def __del__(self) -> None:
        if not self._library.is_forked:
            self._release(self.address)


def encode(words: str, what: str) -> bytes:
    if not isinstance(words, str):
        raise ArgumentError(f"{what} must be a str, not {type(words).__name__}")
    if "\0" in words:
        raise ArgumentError(f"{what} cannot hold a NUL character")
    return words.encode(errors="surrogateescape")


def make_options(settings: dict[str, bool | int | str | None]) -> Owned:
    options = Owned(make(library.options_create), library.options_release)
    for name, value in settings.items():
        if value is not None:
            spelling = str(value).lower() if isinstance(value, bool) else str(value)
            library.options_set(options, name.encode(), encode(spelling, name))
    return options
