"""Times formulas that nobody tuned for: everyday ones, and some from a generator."""

import re
from collections.abc import Iterator
from functools import cache, partial
from importlib.util import find_spec
from math import prod
from typing import Any

import numpy as np

from binding import Context
from harness.calls import run_and_wait
from harness.generator import Generator
from harness.report import Row, median_seconds
from harness.work import Call
from peers.translated import STEPS_UNROLLED, Eager, Jax, Torch
from suites.fusion_works import REACHES, Everyday, everyday_works

GENERATED = 12
CHECKED_STEPS = 70  # long enough to take several tiles' worth, and a rest
# Past these, a peer that stores every step would run out of memory, or only waste time.
LARGEST_EAGER_PAIRS, LARGEST_EAGER_GRID = 2**25, 2**15


@cache
def pool() -> Any:
    return np.random.default_rng(0).random(2**27 + 2**22, np.float32)


def inputs_of(work: Everyday) -> dict[str, Any]:
    starts = range(0, 2**22, 2**18)
    return {
        name: pool()[start : start + prod(shape)].reshape(shape)
        for start, (name, shape) in zip(starts, work.shapes.items(), strict=False)
    }


def generated_works(on_gpu: bool) -> Iterator[Everyday]:
    for seed in range(GENERATED):
        generator = Generator(seed, 2**25 if on_gpu else 2**22)
        yield Everyday("generated", f"seed {seed}", generator.program(), generator.inputs)


def clave_call(context: Context, work: Everyday, inputs: dict[str, Any], steps: int) -> Call:
    text = f"repeat {steps} {{ {work.text} }}; {next(iter(inputs))}" if steps else work.text
    arrays = {name: context.upload(array) for name, array in inputs.items()}
    return partial(run_and_wait, context.compile(text).set(**arrays))


def peer_call(peer: Eager, work: Everyday, inputs: dict[str, Any], steps: int) -> Call:
    return peer.ready(f"{work.text} ({', '.join(inputs)},)" if steps else work.text, inputs, steps)


def suits_eager_peers(work: Everyday) -> bool:
    shapes = list(work.shapes.values())
    if work.kind == "pairs":
        return prod(shapes[0]) * shapes[-1][0] <= LARGEST_EAGER_PAIRS
    return not work.steps or prod(shapes[0]) <= LARGEST_EAGER_GRID


def peer_calls(work: Everyday, inputs: dict[str, Any], on_gpu: bool) -> dict[str, Call]:
    peers: dict[str, Eager] = {"torch.compile": Torch(True)} if on_gpu else {}
    if find_spec("jax"):
        peers["JAX"] = Jax()
        if work.steps and on_gpu:
            peers[f"JAX ({STEPS_UNROLLED} steps unrolled)"] = Jax(STEPS_UNROLLED)
    if on_gpu and work.kind == "axes":  # the rest have several operations, and so need fusing
        peers |= {"PyTorch": Torch(False), "CuPy": Eager("cupy", "cupyx.scipy.special")}
    elif not on_gpu and suits_eager_peers(work):
        peers["NumPy"] = Eager("numpy", "scipy.special")
    calls = {name: peer_call(peer, work, inputs, work.steps) for name, peer in peers.items()}
    if on_gpu and work.native:
        calls["PyTorch"] = Torch(False).ready(work.native, inputs)
    if not on_gpu:
        from peers import loops

        if work.name in loops.LOOPS:
            calls["Numba"] = loops.ready(work.name, inputs, work.steps)
    return calls


def check(work: Everyday, inputs: dict[str, Any], contexts: list[Context], on_gpu: bool) -> None:
    """Against the same text in f64. Of all pairs, a comparison may round the other way."""
    peer = Torch(False) if on_gpu else Eager("numpy", "scipy.special")
    steps = work.steps and CHECKED_STEPS
    if work.kind == "pairs":
        inputs = {name: array[:2001] for name, array in inputs.items()}
    wide = {name: peer.place(array) for name, array in inputs.items()}
    wide = {name: a.double() if on_gpu else a.astype(np.float64) for name, a in wide.items()}
    expected = peer_call(peer, work, wide, steps)()
    for context in contexts:
        result = peer.place(clave_call(context, work, inputs, steps)().read())
        allowed = 1 if work.name == "neighbours" else 1e-4 * abs(expected).max()
        if not abs(result.reshape(expected.shape) - expected).max() <= allowed:
            raise SystemExit(f"{work.title}: Clave's result is wrong")


def rows(
    contexts: dict[str, Context], only: str, has_peers: bool, bytes_per_second: float
) -> Iterator[Row]:
    on_gpu = not contexts["Clave"].uses_own_maths
    for work in [*everyday_works(on_gpu), *generated_works(on_gpu)]:
        if not re.search(only, work.title):
            continue
        inputs = inputs_of(work)
        check(work, inputs, list(contexts.values()), on_gpu)
        calls = {
            name: clave_call(each, work, inputs, work.steps) for name, each in contexts.items()
        }
        moved = sum(array.nbytes for array in inputs.values()) + 4 * prod(calls["Clave"]().shape)
        if has_peers:
            calls |= peer_calls(work, inputs, on_gpu)
        limit = None if work.steps or work.kind == "pairs" else moved / bytes_per_second
        yield Row(work.title, median_seconds(calls), REACHES[work.kind][not on_gpu], limit)
