"""Checks and times grouped means.

In a plain row nobody is told anything of the keys: a peer finds their range, or the distinct ones,
and leaves out the groups that are absent. In a `groups=` row everybody is given the number of
groups, and the keys are below it.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from binding import Context
from harness.calls import run_and_wait
from harness.report import Row, median_seconds

ROWS = 2**24
# Of the mean magnitude. A peer's sum may be a running total in f32.
TOLERANCE_IN_EPSILONS = 40
PEER_TOLERANCE = 0.05


@dataclass(frozen=True)
class GroupWork:
    distinct: int
    key_type: str
    value_type: str
    spread: str = "even"  # or "skewed", "sorted" or "sparse"
    is_told: bool = False

    @property
    def name(self) -> str:
        types = f"{self.value_type} by {self.key_type}".replace("float", "f").replace("int", "i")
        keys = "keys" if self.distinct > 1 else "key"
        spread = "" if self.spread == "even" else f"{self.spread} "
        told = ", groups=" if self.is_told else ""
        return f"grouped mean, {self.distinct:,} {spread}{keys}, {types}{told}"

    @property
    def formula(self) -> str:
        return f"mean(v, by=k, groups={self.distinct})" if self.is_told else "mean(v, by=k)"


def group_works() -> Iterator[GroupWork]:
    for distinct in (10, 1000, 10**6):
        for types in (("int32", "float32"), ("int64", "float64")):
            yield GroupWork(distinct, *types)
            yield GroupWork(distinct, *types, is_told=True)
    yield GroupWork(1000, "int64", "float32")
    yield GroupWork(1000, "int32", "float64")
    yield GroupWork(1, "int32", "float32")
    yield GroupWork(10**6, "int32", "float32", "skewed")
    yield GroupWork(10**6, "int32", "float32", "sorted")
    yield GroupWork(1000, "int64", "float32", "sparse")
    yield GroupWork(10**6, "int64", "float32", "sparse")


@dataclass(frozen=True)
class Problem:
    work: GroupWork
    keys: NDArray[Any]
    values: NDArray[Any]
    means: NDArray[np.longdouble]
    magnitudes: NDArray[np.float64]

    def is_solved_by(self, result: Any, tolerance: float) -> bool:
        found = np.asarray(result.cpu() if hasattr(result, "cpu") else result)
        return found.shape == self.means.shape and bool(
            np.all(np.isclose(found, self.means, 0, tolerance * self.magnitudes, equal_nan=True))
        )


def exact_sums(slots: NDArray[Any], values: NDArray[Any], count: int) -> NDArray[np.longdouble]:
    """Multiples of 2^-20 add up exactly, and what is left over is too small to matter."""
    coarse = np.rint(values.astype(np.float64) * 2**20) / 2**20
    return np.bincount(slots, coarse, count).astype(np.longdouble) + np.bincount(
        slots, values - coarse, count
    )


def make_problem(work: GroupWork) -> Problem:
    """Skewed keys have one that takes half the rows, and sparse ones range over 2^62."""
    generator = np.random.default_rng(0)
    slots = generator.integers(0, work.distinct, ROWS)
    if work.spread == "skewed":
        slots[generator.random(ROWS) < 0.5] = work.distinct // 3
    if work.spread == "sorted":
        slots.sort()
    keys = slots
    if work.spread == "sparse":
        keys = np.sort(generator.integers(-(2**61), 2**61, work.distinct))[slots]
    values = generator.normal(1, 2, ROWS).astype(work.value_type)
    counts = np.bincount(slots, minlength=work.distinct)
    kept = (counts > 0) | work.is_told
    with np.errstate(invalid="ignore"):
        means = exact_sums(slots, values, work.distinct) / counts
    magnitudes = np.bincount(slots, abs(values), work.distinct) / np.maximum(counts, 1)
    return Problem(work, keys.astype(work.key_type), values, means[kept], magnitudes[kept])


def peer_calls(problem: Problem, on_gpu: bool) -> dict[str, Callable[[], Any]]:
    work = problem.work
    groups, is_sparse = work.distinct if work.is_told else None, work.spread == "sparse"
    if on_gpu:
        from peers.groups_gpu import gpu_peers

        return gpu_peers(problem.keys, problem.values, groups, is_sparse, work.distinct)
    from peers.groups_cpu import cpu_peers

    return cpu_peers(problem.keys, problem.values, groups, is_sparse)


def row_of(
    work: GroupWork, contexts: dict[str, Context], has_peers: bool, bytes_per_second: float
) -> Row:
    problem = make_problem(work)
    tolerance = TOLERANCE_IN_EPSILONS * float(np.finfo(problem.values.dtype).eps)
    calls: dict[str, Callable[[], Any]] = {}
    for name, context in contexts.items():
        arrays = {"k": context.upload(problem.keys), "v": context.upload(problem.values)}
        calls[name] = partial(run_and_wait, context.compile(work.formula).set(**arrays))
        if not problem.is_solved_by(calls[name]().read(), tolerance):
            raise SystemExit(f"{work.name}: the result of {name} is wrong")
    peers = peer_calls(problem, not contexts["Clave"].uses_own_maths) if has_peers else {}
    notes = tuple(
        f"{name} is off by over {PEER_TOLERANCE:.0%}"
        for name, call in peers.items()
        if not problem.is_solved_by(call(), PEER_TOLERANCE)
    )
    limit = (problem.keys.nbytes + problem.values.nbytes) / bytes_per_second
    return Row(work.name, median_seconds(calls | peers), 1, limit, notes=notes)


def rows(
    contexts: dict[str, Context], only: str, has_peers: bool, bytes_per_second: float
) -> Iterator[Row]:
    for work in group_works():
        if re.search(only, work.name):
            yield row_of(work, contexts, has_peers, bytes_per_second)
