"""The peers that are C++ libraries. Each is built on first use, and called through ctypes."""

import ctypes
import os
from ctypes import byref, c_int, c_long, c_size_t, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.native import PeerError, need


class CubJob(ctypes.Structure):
    _fields_ = (
        ("scratch", c_void_p),
        ("scratch_bytes", c_size_t),
        ("input", c_void_p),
        ("output", c_void_p),
        ("selected", c_void_p),
        ("length", c_int),
    )


class Cub:
    """One algorithm on a PyTorch tensor, with all its memory allocated beforehand."""

    def __init__(self, algorithm: str, values: Any) -> None:
        import torch

        library = need("peers/cub_peer.cu", "nvcc", "-arch=native", "-Xcompiler=-fPIC")
        self.entry = library[f"{algorithm}_{str(values.dtype).removeprefix('torch.')}"]
        self.values, self.output = values, torch.empty_like(values)
        self.selected = torch.tensor([len(values)], dtype=torch.int32, device=values.device)
        pointers = (tensor.data_ptr() for tensor in (values, self.output, self.selected))
        self.job = CubJob(None, 0, *pointers, len(values))
        self()
        self.scratch = torch.empty(self.job.scratch_bytes, dtype=torch.uint8, device=values.device)
        self.job.scratch = self.scratch.data_ptr()

    def __call__(self) -> None:
        if status := self.entry(byref(self.job)):
            raise PeerError(f"CUDA error {status}")

    def result(self) -> Any:
        self()
        return self.output[: int(self.selected)]


class BoostCompute:
    """One algorithm on the named device. BOOST_INCLUDEDIR may name the folder that holds boost/."""

    def __init__(self, algorithm: str, values: NDArray[np.float32], device_name: str) -> None:
        self.job = c_void_p()
        folders = [os.environ.get("BOOST_INCLUDEDIR"), "/usr/local/cuda/include"]
        includes = [f"-idirafter{folder}" for folder in folders if folder]
        self.library = need(
            "peers/boost_peer.cpp", "c++", "-fPIC", "-w", *includes, "-l:libOpenCL.so.1"
        )
        self.entry = f"{algorithm}_{values.dtype}"
        data = c_void_p(values.ctypes.data)
        self.call("open_job", device_name.encode(), data, c_long(len(values)), byref(self.job))

    def __del__(self) -> None:
        if self.job:
            self.library.close_job(self.job)

    def call(self, name: str, *arguments: Any) -> int:
        function = getattr(self.library, name)
        function.restype = c_long
        answer: int = function(*arguments)
        if answer < 0:
            raise PeerError(f"{name} failed")
        return answer

    def __call__(self) -> int:
        return self.call(self.entry, self.job)

    def result(self) -> NDArray[np.float32]:
        values = np.empty(self(), np.float32)
        self.call("read_result", self.job, c_void_p(values.ctypes.data), c_long(len(values)))
        return values
