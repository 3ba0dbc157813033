"""The other tools. Each entry readies a work, and returns a call that ends when it is done."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.work import Call, Inputs, Work

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def with_numpy(work: Work, inputs: Inputs) -> Call:
    if work.formula == "a+b":
        out = np.add(inputs[0], inputs[1])
        return lambda: np.add(inputs[0], inputs[1], out=out)
    return lambda: work.code(np, *inputs)


def with_numexpr(work: Work, inputs: Inputs) -> Call:
    import numexpr

    names, out = dict(zip(work.shapes, inputs, strict=True)), np.empty_like(inputs[0])
    return lambda: numexpr.evaluate(work.formula, names, out=out, casting="same_kind")


def with_numba(work: Work, inputs: Inputs) -> Call:
    """A parallel loop in f32 throughout, into memory that it has written before."""
    import re

    import numba

    body = re.sub(r"\b([ab])\b", r"\1[i]", re.sub(r"\b(\d+)\b", r"float32(\1)", work.formula))
    scope = {**vars(np), "prange": numba.prange}
    exec(f"def loop(a, b, out):\n  for i in prange(out.size): out[i] = {body}\n  return out", scope)
    return partial(numba.njit(parallel=True)(scope["loop"]), *inputs, np.empty_like(inputs[0]))


def with_torch(work: Work, inputs: Inputs, compiles: bool = False) -> Call:
    import torch

    tensors = [torch.from_numpy(array).cuda() for array in inputs]

    def function(*arguments: Any) -> Any:
        return work.code(torch, *arguments)

    if compiles:
        torch.compiler.reset()
    ready = torch.compile(function) if compiles else function

    def call() -> Any:
        result = ready(*tensors)
        torch.cuda.synchronize()
        return result

    return call


def with_jax(work: Work, inputs: Inputs) -> Call:
    import jax

    arrays = [jax.device_put(array).block_until_ready() for array in inputs]
    function = jax.jit(lambda *arguments: work.code(jax.numpy, *arguments))
    return lambda: function(*arrays).block_until_ready()


def with_cupy(work: Work, inputs: Inputs) -> Call:
    import cupy

    arrays = [cupy.asarray(array) for array in inputs]

    def call() -> Any:
        result = work.code(cupy, *arrays)
        cupy.cuda.runtime.deviceSynchronize()
        return result

    return call


PEERS: dict[str, Callable[[Work, Inputs], Call]] = {
    "NumPy": with_numpy,
    "numexpr": with_numexpr,
    "Numba": with_numba,
    "PyTorch": with_torch,
    "torch.compile": partial(with_torch, compiles=True),
    "JAX": with_jax,
    "CuPy": with_cupy,
}


def check_result(work: Work, inputs: Inputs, result: NDArray[Any], on_gpu: bool) -> None:
    """Against the same code in f64, or exactly for integers."""
    xp: Any = np
    if on_gpu:
        import torch

        xp = torch
    place = {"device": "cuda"} if on_gpu else {}
    arrays = [xp.asarray(array, **place) for array in inputs]
    is_float = result.dtype.kind == "f"
    expected = work.code(xp, *(xp.asarray(a, dtype=xp.float64) if is_float else a for a in arrays))
    actual = xp.asarray(result.astype(np.int64) if result.dtype == np.uint64 else result, **place)
    tolerance = 32 * np.finfo(result.dtype).eps if is_float else 0
    if tuple(expected.shape) != result.shape or not (
        xp.all(abs(actual - expected) <= tolerance * (1 + abs(expected)))
    ):
        raise SystemExit(f"{work.name}: Clave's result is wrong")
