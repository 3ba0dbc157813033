"""Times assignments, and loops with a counter or a condition."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from binding import Context
from harness.calls import run_and_wait
from harness.report import Row, median_seconds
from harness.work import Call
from peers.updates import Eager, Jax, Numba, Torch
from suites.jobs import EXAMPLES, on_host, uniform

GRADIENTS = """
    screened(p, q) = 4.01 * p - (q[:-2, 1:-1] + q[2:, 1:-1] + q[1:-1, :-2] + q[1:-1, 2:])
    x, r, p, error = 0 * b, b, b, sum(b * b)
    goal = tolerance^2 * error
    while error > goal {
        q = screened(p, pad(p, 1))
        alpha = error / sum(p * q)
        x += alpha * p
        r -= alpha * q
        error, before = sum(r * r), error
        p = r + error / before * p
    }
    x
"""
ROWS = "for i in range(1, rounds) { m[i % 1000] += m[i % 1000 - 1] / 2 }"


@dataclass(frozen=True)
class Update:
    title: str
    method: str  # of the peers that have it
    formula: str
    make_inputs: Callable[[], dict[str, Any]]
    reach: float | None = 1.0


def example(name: str) -> str:
    return (EXAMPLES / f"{name}.clave").read_text()


def additions(size: int) -> dict[str, Any]:
    indices = np.random.default_rng(0).integers(0, size, 2**24, np.int32)
    return {"a": uniform(0, 1, size), "indices": indices, "v": uniform(-2, 2, 2**24)}


def grid(side: int, steps: int) -> dict[str, Any]:
    return {"u": uniform(0, 1, side, side), "steps": steps}


def source(side: int) -> dict[str, Any]:
    return {"b": uniform(-1, 1, side, side), "tolerance": 1e-4}


def matrix(count: int) -> dict[str, Any]:
    return {"m": uniform(0, 1, count, 1000), "rounds": 10_000}


def triangle(n: int) -> dict[str, Any]:
    return {"L": np.tril(uniform(0, 1, n, n)) + n * np.eye(n, dtype="f"), "b": uniform(0, 9, n)}


UPDATES = [
    Update("Jacobi, 500x500, 1,000 steps", "jacobi", example("jacobi"), partial(grid, 500, 1000)),
    Update("Jacobi, 4096x4096, 50 steps", "jacobi", example("jacobi"), partial(grid, 4096, 50)),
    Update("conjugate gradients, 250x250", "gradients", GRADIENTS, partial(source, 250)),
    Update("conjugate gradients, 2000x2000", "gradients", GRADIENTS, partial(source, 2000)),
    Update("add_at, 2^24 into 1,000", "add_at", "add_at(a, indices, v)", partial(additions, 1000)),
    Update("add_at, 2^24 into 2^22", "add_at", "add_at(a, indices, v)", partial(additions, 2**22)),
    Update("10,000 rows of 1,000x1,000", "rows", ROWS, partial(matrix, 1000), None),
    Update("10,000 rows of 30,000x1,000", "rows", ROWS, partial(matrix, 30_000), None),
    Update(
        "forward substitution, 2,000",
        "substitution",
        example("forward_substitution"),
        partial(triangle, 2000),
        None,
    ),
]


def peer_calls(update: Update, inputs: dict[str, Any], on_gpu: bool) -> dict[str, Call]:
    peers: dict[str, Any] = (
        {
            "CuPy": Eager(import_module("cupy")),
            "PyTorch": Torch(False),
            "torch.compile": Torch(True),
        }
        if on_gpu
        else {"NumPy": Eager(np), "Numba": Numba()}
    )
    if find_spec("jax"):
        peers["JAX"] = Jax()
    return {
        name: getattr(peer, update.method)(**inputs)
        for name, peer in peers.items()
        if hasattr(peer, update.method)
    }


def clave_call(context: Context, update: Update, inputs: dict[str, Any]) -> Call:
    placed = {k: context.upload(v) if isinstance(v, np.ndarray) else v for k, v in inputs.items()}
    return partial(run_and_wait, context.compile(update.formula).set(**placed))


def check(update: Update, calls: dict[str, Call]) -> None:
    ours = on_host(calls["Clave"]())
    for name, call in calls.items():
        result = call()
        theirs = result.get() if name == "CuPy" else on_host(result)
        if abs(theirs - ours).max() > 2e-3 * abs(ours).max():
            raise SystemExit(f"{update.title}: Clave and {name} disagree")


def rows(contexts: dict[str, Context], only: str, has_peers: bool, _: float) -> Iterator[Row]:
    for update in UPDATES:
        if not re.search(only, f"update: {update.title}"):
            continue
        inputs = update.make_inputs()
        ours = {name: clave_call(context, update, inputs) for name, context in contexts.items()}
        theirs = peer_calls(update, inputs, not contexts["Clave"].uses_own_maths)
        check(update, ours | theirs)
        seconds = median_seconds(ours | theirs if has_peers else ours)
        yield Row(f"update: {update.title}", seconds, update.reach)
