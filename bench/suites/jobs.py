"""Times the whole jobs of examples/, from the files as they are shipped."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from binding import Array, Context
from harness.calls import run_all_and_wait
from harness.report import Row, median_seconds
from harness.work import Call
from peers.jobs import HEAT_STEPS_PER_CALL, RATE, VOLATILITY, Jax, Numba, Torch

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SIDE = 4096
ON_A_TORUS = """repeat steps {
    near = roll(u, 1, axis=0) + roll(u, -1, axis=0) + roll(u, 1, axis=1) + roll(u, -1, axis=1)
    u = u + 0.2 * (near - 4 * u)
}"""


@dataclass(frozen=True)
class Job:
    title: str
    name: str  # of its file, and of the peers' methods
    make_inputs: Callable[[], dict[str, Any]]
    tolerance: float  # absolute
    may_differ: float = 0  # the share of the elements that may be further off
    bytes_moved: int = 0


def uniform(low: float, high: float, *shape: int) -> Any:
    return np.random.default_rng(int(high)).uniform(low, high, shape).astype(np.float32)


def options() -> dict[str, Any]:
    ranges = {"spot": (5, 30), "strike": (1, 100), "years": (0.25, 10)}
    arrays = {name: uniform(*ends, 2**24) for name, ends in ranges.items()}
    return arrays | {"rate": RATE, "volatility": VOLATILITY}


def plate() -> dict[str, Any]:
    return {"u": uniform(0, 1, SIDE, SIDE), "steps": 1000}


HEAT_BYTES = 1000 * 2 * 4 * SIDE**2
JOBS = [
    Job("Black-Scholes, 2^24", "black_scholes", options, 1e-4, bytes_moved=5 * 4 * 2**24),
    # Six standard errors of the difference of two estimates.
    Job("Monte Carlo pi, 2^30", "monte_carlo_pi", lambda: {"n": 2**30}, 4.3e-4),
    # Points on the set's border tell a fused multiply-add from two roundings.
    Job("Mandelbrot, 256 rounds", "mandelbrot", lambda: {"n": SIDE, "rounds": 256}, 0, 0.01),
    Job("heat, 1,000 steps", "heat", plate, 1e-5, bytes_moved=HEAT_BYTES),
    Job("heat with roll", "heat_on_a_torus", plate, 1e-5, bytes_moved=HEAT_BYTES),
]


def clave_call(context: Context, job: Job, inputs: dict[str, Any]) -> Call:
    is_shipped = job.name != "heat_on_a_torus"
    text = (EXAMPLES / f"{job.name}.clave").read_text() if is_shipped else ON_A_TORUS
    placed = {k: context.upload(v) if isinstance(v, np.ndarray) else v for k, v in inputs.items()}
    return partial(run_all_and_wait, context.compile(text).set(**placed))


def peer_calls(job: Job, inputs: dict[str, Any], on_gpu: bool) -> dict[str, Call]:
    peers: dict[str, Any] = (
        {"torch.compile": Torch(), "JAX": Jax()} if on_gpu else {"Numba": Numba()}
    )
    if on_gpu and "steps" in inputs:
        unrolled = f"{HEAT_STEPS_PER_CALL} steps unrolled"
        peers[f"torch.compile ({unrolled})"] = Torch(HEAT_STEPS_PER_CALL)
        peers[f"JAX ({unrolled})"] = Jax(HEAT_STEPS_PER_CALL)
    return {name: getattr(peer, job.name)(**inputs) for name, peer in peers.items()}


def on_host(result: Any) -> Any:
    if isinstance(result, list | tuple):
        return np.squeeze([on_host(part) for part in result])
    if isinstance(result, Array):
        return result.read()
    return np.asarray(result.cpu() if hasattr(result, "cpu") else result)


def check(job: Job, calls: dict[str, Call]) -> None:
    """Each is a reference for the others."""
    ours = on_host(calls["Clave"]())
    for name, call in calls.items():
        is_close = abs(on_host(call()) - ours) <= job.tolerance
        if 1 - np.mean(is_close) > job.may_differ:
            raise SystemExit(f"{job.title}: Clave and {name} disagree")


def memory_note(job: Job, inputs: dict[str, Any]) -> str:
    context = Context()
    clave_call(context, job, inputs)()
    return f"peak memory {context.statistics.peak_bytes_held / 2**20:.4g} MiB"


def rows(
    contexts: dict[str, Context], only: str, has_peers: bool, bytes_per_second: float
) -> Iterator[Row]:
    on_gpu = not contexts["Clave"].uses_own_maths
    for job in JOBS:
        if not re.search(only, f"job: {job.title}") or not (on_gpu or hasattr(Numba, job.name)):
            continue
        inputs = job.make_inputs()
        ours = {name: clave_call(context, job, inputs) for name, context in contexts.items()}
        theirs = peer_calls(job, inputs, on_gpu)
        check(job, ours | theirs)
        seconds = median_seconds(ours | theirs if has_peers else ours)
        limit = job.bytes_moved / bytes_per_second or None
        yield Row(f"job: {job.title}", seconds, 1.0, limit, notes=(memory_note(job, inputs),))
