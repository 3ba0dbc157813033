"""Rows whose peers all run one piece of code, each on its own arrays."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from binding import Array, Context
from harness.calls import run_all_and_wait
from harness.report import Row, median_seconds
from harness.work import Call
from peers.libraries import array_libraries

# OpenBLAS's threads spin for so long after their work.
REST_SECONDS = 0.15


@dataclass(frozen=True)
class Kernel:
    title: str
    formula: str
    code: Callable[..., Any]  # of an array module and the inputs
    make_inputs: Callable[[], dict[str, NDArray[Any]]]
    reach: float | None
    tolerance: float = 1e-3  # of the first result, relative to its greatest element
    only: tuple[str, ...] = ()  # the libraries to run, if not all
    # Further peers, from a context and the inputs. One that is absent gives None.
    others: dict[str, Callable[..., Call | None]] = field(default_factory=dict)


def noise(dtype: str, *shape: int) -> NDArray[Any]:
    generator = np.random.default_rng(shape)
    values = generator.standard_normal(shape, np.float32)
    is_complex = np.dtype(dtype).kind == "c"
    return (values + 1j * np.roll(values, 1) if is_complex else values).astype(dtype)


def first_on_host(result: Any) -> NDArray[Any]:
    if isinstance(result, list | tuple):
        return first_on_host(result[0])
    if isinstance(result, Array):
        return result.read()
    result = result.cpu() if hasattr(result, "cpu") else result
    return np.asarray(result.get() if hasattr(result, "get") else result)


def peer_calls(kernel: Kernel, context: Context, inputs: list[NDArray[Any]]) -> dict[str, Call]:
    calls = {
        name: library.ready(partial(kernel.code, library.xp), *inputs)
        for name, library in array_libraries(not context.uses_own_maths).items()
        if name in kernel.only or not kernel.only
    }
    others = {name: make(context, *inputs) for name, make in kernel.others.items()}
    return calls | {name: call for name, call in others.items() if call}


def runs_out_of_memory(call: Call) -> bool:
    """Each library has an exception of its own for that."""
    try:
        call()
    except Exception as error:
        if "out of memory" in str(error).lower():
            return True
        raise
    return False


def kernel_rows(
    kernels: Iterable[Kernel], contexts: dict[str, Context], only: str, has_peers: bool
) -> Iterator[Row]:
    """Every peer is a reference."""
    for kernel in (kernel for kernel in kernels if re.search(only, kernel.title)):
        inputs = kernel.make_inputs()
        ours: dict[str, Call] = {}
        for name, context in contexts.items():
            placed = {key: context.upload(array) for key, array in inputs.items()}
            ours[name] = partial(run_all_and_wait, context.compile(kernel.formula).set(**placed))
        theirs = peer_calls(kernel, contexts["Clave"], list(inputs.values()))
        expected = first_on_host(ours["Clave"]())
        failed = [name for name, call in theirs.items() if runs_out_of_memory(call)]
        theirs = {name: call for name, call in theirs.items() if name not in failed}
        for name, call in (ours | theirs).items():
            error = np.abs(first_on_host(call()) - expected).max() / np.abs(expected).max()
            if not error <= kernel.tolerance:
                raise SystemExit(f"{kernel.title}: Clave and {name} differ by {error:.2g}")
        rest = REST_SECONDS if contexts["Clave"].uses_own_maths else 0.02
        seconds = median_seconds(ours | theirs if has_peers else ours, rest)
        notes = tuple(f"{name} runs out of memory" for name in failed)
        yield Row(kernel.title, seconds, kernel.reach, notes=notes)
