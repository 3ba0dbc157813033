"""<clave/lz4.h>, for the tests and the benchmark."""

from __future__ import annotations

from ctypes import byref, c_size_t, create_string_buffer, string_at
from ctypes import c_void_p as pointer

from binding import Array, Context, Handle, load
from interface import TYPE_NAMES, make, status

core = load(
    "clave",
    {
        "lz4_stream_create_compressor": (status, pointer, pointer),
        "lz4_stream_create_decompressor": (status, pointer, pointer),
        "lz4_stream_feed": (status, pointer, pointer, c_size_t),
        "lz4_stream_feed_array": (status, pointer, pointer),
        "lz4_stream_end": (status, pointer),
        "lz4_stream_read": (status, pointer, pointer, c_size_t, pointer),
        "lz4_stream_release": (None, pointer),
    },
)


def bound(size: int) -> int:
    max_bytes: int = core.lz4_bound(size)
    return max_bytes


def compress(array: Array) -> Array:
    return Array(make(core.lz4_compress, array))


def decompress(frames: Array, type_name: str = "u8") -> Array:
    return Array(make(core.lz4_decompress, frames, TYPE_NAMES.index(type_name)))


def compress_to_host(array: Array, capacity: int) -> bytes:
    frame, size = create_string_buffer(capacity), c_size_t()
    core.lz4_compress_to_host(array, frame, capacity, byref(size))
    return string_at(frame, size.value)


def decompress_from_host(context: Context, frames: bytes, type_name: str = "u8") -> Array:
    number = TYPE_NAMES.index(type_name)
    return Array(make(core.lz4_decompress_from_host, context, frames, len(frames), number))


class Stream(Handle):
    def __init__(self, context: Context, kind: str) -> None:
        """The kind is "compressor" or "decompressor"."""
        create = getattr(core, f"lz4_stream_create_{kind}")
        super().__init__(make(create, context), core.lz4_stream_release)
        self._output = create_string_buffer(100_003)

    def feed(self, data: bytes | Array) -> bytes:
        if isinstance(data, Array):
            core.lz4_stream_feed_array(self, data)
        else:
            core.lz4_stream_feed(self, data, len(data))
        return self._drain()

    def end(self) -> bytes:
        core.lz4_stream_end(self)
        return self._drain()

    def _drain(self) -> bytes:
        chunks, size = [], c_size_t(1)
        while size.value:
            core.lz4_stream_read(self, self._output, len(self._output), byref(size))
            chunks.append(string_at(self._output, size.value))
        return b"".join(chunks)
