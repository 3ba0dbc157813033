"""Image files, and a window to show pictures in."""

from __future__ import annotations

import ctypes
import os
import threading
from typing import Self

from ._array import Array, context_among
from ._context import ContextLike, context_for
from ._core import Handle
from ._errors import ArgumentError
from ._interface import make
from ._library import Owned, encode, library
from ._paint import as_picture

BUTTONS = ("left", "right", "middle")


def _path(path: str | os.PathLike[str]) -> bytes:
    return encode(os.fsdecode(path), "the path")


def imread(path: str | os.PathLike[str], *, context: ContextLike = None) -> Array:
    """A PNG, JPEG, WebP, TIFF or BMP file, upright, as height x width x channels.

    Formulas see its values from 0 to 1, and NumPy sees its bytes, or its 16-bit levels.
    """
    found = context_for(context)
    return Array._over(found, Handle(make(library.image_read, found._handle, _path(path))))


def imwrite(path: str | os.PathLike[str], image: object, *, quality: int | None = None) -> None:
    """In the format of the path's extension. Floats run from 0 to 1, and uint8 to 255.

    `quality`, from 1 to 100, is for JPEG and WebP.
    """
    picture = as_picture(context_among(None, [image]), image, "the image")
    library.image_write(picture, _path(path), quality or 0)


class Window:
    """A window that shows pictures, and tells what its user does. It belongs to the main thread.

    With no size it takes its first picture's. An offscreen one needs no display.
    """

    def __init__(
        self, width: int = 0, height: int = 0, title: str = "Clave", *, offscreen: bool = False
    ) -> None:
        if threading.current_thread() is not threading.main_thread():
            raise ArgumentError("a window must be opened by the main thread")
        if offscreen:
            address = make(library.window_open_offscreen, None, width, height)
        else:
            address = make(library.window_open, encode(title, "the title"), width, height)
        self._owned: Owned | None = Owned(address, library.window_close)
        self._title = title
        self.presses: list[str] = []
        """The keys that went down before the last poll, in order."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._owned = None

    @property
    def _handle(self) -> Owned:
        if not self._owned:
            raise ArgumentError("the window is closed")
        return self._owned

    def show(self, image: object) -> None:
        """In step with the screen, laid over white and fitted between black bars."""
        picture = as_picture(context_among(None, [image]), image, "the image")
        library.window_present(self._handle, picture)

    def poll(self, seconds: float = 0) -> bool:
        """Takes in what the user has done, or waits so long for it. False once it is closed."""
        is_open = bool(self._owned and library.window_poll(self._owned, seconds))
        keys = iter(lambda: library.window_next_key(self._owned), None)
        self.presses = [key.decode() for key in keys]
        return is_open

    def is_down(self, key: str) -> bool:
        """A key is called by what it types, such as "a", or by a name, such as "left"."""
        return bool(library.window_key_is_down(self._handle, encode(key, "the key")))

    def press(self, key: str, is_down: bool = True) -> None:
        """As if the user had pressed a key, or let it go. For tests and demonstrations."""
        library.window_set_key(self._handle, encode(key, "the key"), is_down)

    @property
    def mouse(self) -> tuple[float, float]:
        """In the pixels of the picture."""
        x, y = ctypes.c_double(), ctypes.c_double()
        library.window_mouse(self._handle, ctypes.byref(x), ctypes.byref(y))
        return x.value, y.value

    @property
    def buttons(self) -> set[str]:
        """Those of "left", "right" and "middle" that are down, or have just been clicked."""
        bits = library.window_mouse(self._handle, None, None)
        return {name for place, name in enumerate(BUTTONS) if bits >> place & 1}

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height."""
        width, height = ctypes.c_int64(), ctypes.c_int64()
        library.window_size(self._handle, ctypes.byref(width), ctypes.byref(height))
        return width.value, height.value

    @property
    def title(self) -> str:
        return self._title

    @title.setter
    def title(self, title: str) -> None:
        library.window_set_title(self._handle, encode(title, "the title"))
        self._title = title

    def screenshot(self) -> Array:
        context = context_for(None)
        return Array._over(
            context, Handle(make(library.window_read, self._handle, context._handle))
        )
