"""nvCOMP 6's batched LZ4 as a peer. It does less: bare blocks in slots, no frame, no checksums."""

import ctypes
from ctypes import byref, c_size_t, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

BLOCK = 65536
SLOT = BLOCK + 1024


class DefaultOptions(ctypes.Structure):
    _fields_ = (("zeros", ctypes.c_int * 16),)


def address(array: Any) -> c_void_p:
    return c_void_p(array.data.ptr)


class Nvcomp:
    def __init__(self, path: str, data: NDArray[np.uint8]) -> None:
        import cupy

        self.library, self.wait = ctypes.CDLL(path), cupy.cuda.Device().synchronize
        count = data.size // BLOCK
        self.count, self.content = c_size_t(count), cupy.asarray(data)
        self.slots, self.output = cupy.empty(count * SLOT, "u1"), cupy.empty_like(self.content)
        self.blocks, self.packed, self.unpacked = (
            cupy.asarray(array.data.ptr + step * np.arange(count))
            for array, step in [(self.content, BLOCK), (self.slots, SLOT), (self.output, BLOCK)]
        )
        self.sizes, self.packed_sizes, self.made, self.statuses = (
            cupy.asarray(np.full(count, BLOCK)) for _ in range(4)
        )
        needs = [c_size_t(), c_size_t()]
        for way, need in zip(["Compress", "Decompress"], needs, strict=True):
            sizes = self.count, c_size_t(BLOCK)
            self.call(
                f"{way}GetTempSize", *sizes, DefaultOptions(), byref(need), c_size_t(data.size)
            )
        self.memory = cupy.empty(max(need.value for need in needs) + 1, "u1")
        self.scratch = address(self.memory), c_size_t(self.memory.size)
        self.compress()
        self.decompress()
        assert np.array_equal(self.output.get(), data)

    def call(self, name: str, *arguments: object) -> None:
        assert self.library[f"nvcompBatchedLZ4{name}"](*arguments, None) == 0
        self.wait()

    def compress(self) -> None:
        inputs = address(self.blocks), address(self.sizes), c_size_t(BLOCK), self.count
        outputs = address(self.packed), address(self.packed_sizes)
        ending = DefaultOptions(), address(self.statuses)
        self.call("CompressAsync", *inputs, *self.scratch, *outputs, *ending)

    def decompress(self) -> None:
        inputs = map(address, [self.packed, self.packed_sizes, self.sizes, self.made])
        ending = address(self.unpacked), DefaultOptions(), address(self.statuses)
        self.call("DecompressAsync", *inputs, self.count, *self.scratch, *ending)
