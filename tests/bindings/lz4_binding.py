"""A thin ctypes layer over <clave/lz4.h>, for the tests and the benchmark."""

from __future__ import annotations

from ctypes import byref, c_size_t, c_uint64, c_void_p, create_string_buffer, string_at

from binding import TYPE_NAMES, Array, Context, check, library

library.clave_lz4_bound.restype = c_uint64


def bound(size: int) -> int:
    max_bytes: int = library.clave_lz4_bound(c_uint64(size))
    return max_bytes


def compress(array: Array) -> Array:
    frame = c_void_p()
    check(library.clave_lz4_compress(array.handle, byref(frame)))
    return Array(frame)


def decompress(frames: Array, type_name: str = "u8") -> Array:
    array = c_void_p()
    check(library.clave_lz4_decompress(frames.handle, TYPE_NAMES.index(type_name), byref(array)))
    return Array(array)


def compress_to_host(array: Array, capacity: int) -> bytes:
    frame, size = create_string_buffer(capacity), c_size_t()
    check(library.clave_lz4_compress_to_host(array.handle, frame, c_size_t(capacity), byref(size)))
    return string_at(frame, size.value)


def decompress_from_host(context: Context, frames: bytes, type_name: str = "u8") -> Array:
    array = c_void_p()
    check(
        library.clave_lz4_decompress_from_host(
            context.handle, frames, c_size_t(len(frames)), TYPE_NAMES.index(type_name), byref(array)
        )
    )
    return Array(array)


class Stream:
    def __init__(self, context: Context, kind: str) -> None:
        """The kind is "compressor" or "decompressor"."""
        self.handle = c_void_p()
        self._release = library.clave_lz4_stream_release
        self._output = create_string_buffer(100_003)
        check(library[f"clave_lz4_stream_create_{kind}"](context.handle, byref(self.handle)))

    def __del__(self) -> None:
        self._release(self.handle)

    def feed(self, data: bytes | Array) -> bytes:
        if isinstance(data, Array):
            check(library.clave_lz4_stream_feed_array(self.handle, data.handle))
        else:
            check(library.clave_lz4_stream_feed(self.handle, data, c_size_t(len(data))))
        return self._drain()

    def end(self) -> bytes:
        check(library.clave_lz4_stream_end(self.handle))
        return self._drain()

    def _drain(self) -> bytes:
        chunks, size, capacity = [], c_size_t(1), c_size_t(len(self._output))
        while size.value:
            check(library.clave_lz4_stream_read(self.handle, self._output, capacity, byref(size)))
            chunks.append(string_at(self._output, size.value))
        return b"".join(chunks)
