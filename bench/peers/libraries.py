"""Each peer's way to place arrays and run a function. A call ends when its work is done."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from harness.work import Call


class EagerLibrary:
    """NumPy, or CuPy."""

    def __init__(self, xp: Any) -> None:
        self.xp = xp

    def ready(self, function: Callable[..., Any], *arrays: Any) -> Call:
        placed = [self.xp.asarray(array) for array in arrays]

        def call() -> Any:
            result = function(*placed)
            if self.xp is not np:
                self.xp.cuda.Device().synchronize()
            return result

        return call


class TorchLibrary:
    def __init__(self) -> None:
        self.torch = self.xp = import_module("torch")
        self.torch.set_float32_matmul_precision("highest")

    def ready(self, function: Callable[..., Any], *arrays: Any) -> Call:
        placed = [self.torch.from_numpy(array).cuda() for array in arrays]

        def call() -> Any:
            result = function(*placed)
            self.torch.cuda.synchronize()
            return result

        return call


class JaxLibrary:
    def __init__(self) -> None:
        self.jax = import_module("jax")
        self.jax.config.update("jax_default_matmul_precision", "highest")
        self.xp = self.jax.numpy

    def ready(self, function: Callable[..., Any], *arrays: Any) -> Call:
        placed, compiled = self.jax.device_put(arrays), self.jax.jit(function)
        return lambda: self.jax.block_until_ready(compiled(*placed))


class PreciseJaxLibrary(JaxLibrary):
    """With f64 where it is given."""

    def ready(self, function: Callable[..., Any], *arrays: Any) -> Call:
        if not any(array.dtype in ("f8", "c16") for array in arrays):
            return super().ready(function, *arrays)
        with self.jax.enable_x64(True):
            compiled = super().ready(function, *arrays)

        def call() -> Any:
            with self.jax.enable_x64(True):
                return compiled()

        return call


def array_libraries(on_gpu: bool) -> dict[str, EagerLibrary | TorchLibrary | JaxLibrary]:
    libraries: dict[str, EagerLibrary | TorchLibrary | JaxLibrary] = (
        {"CuPy": EagerLibrary(import_module("cupy")), "PyTorch": TorchLibrary()}
        if on_gpu
        else {"NumPy": EagerLibrary(np)}
    )
    return libraries | ({"JAX": PreciseJaxLibrary()} if find_spec("jax") else {})
