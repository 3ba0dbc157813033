"""Checks and times the works of the order group."""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from binding import ClaveError, Context
from harness.calls import run_and_wait, tuned_context
from harness.native import PeerError
from harness.report import Row, median_seconds, milliseconds, seconds_of
from harness.work import Call, Inputs
from peers.compiled import BoostCompute, Cub
from suites.order_works import OrderWork, order_works

# A peer's float sums need not be as accurate as Clave's.
PEER_TOLERANCE_FACTOR = 1000


class WrongResultError(Exception):
    pass


@lru_cache(maxsize=2)
def make_input(context: Context, formula: str, size: int) -> NDArray[Any]:
    values: NDArray[Any] = context.evaluate(formula, n=size)
    return values


def clave_call(context: Context, work: OrderWork, inputs: Inputs) -> Call:
    arrays = dict(zip(work.inputs, map(context.upload, inputs), strict=True))
    return partial(run_and_wait, context.compile(work.formula).set(**arrays))


def memory_note(work: OrderWork, inputs: Inputs) -> str:
    context = Context()
    call = clave_call(context, work, inputs)
    data = context.statistics.bytes_held
    call()
    return f"peak memory {context.statistics.peak_bytes_held / data:.2f} times the inputs"


def numpy_note(work: OrderWork, inputs: Inputs) -> str:
    """Beside a GPU, NumPy is so slow that it runs once, and often on a part of the input."""
    step = max(1, work.size // work.numpy_size)
    parts = [np.ascontiguousarray(array[::step]) for array in inputs]
    time = milliseconds(seconds_of(lambda: work.code(np, *parts)))
    return f"NumPy {time}" + (f" on 1/{step} of the input" if step > 1 else "")


class Judge:
    """Holds a work's inputs and its right answer, in PyTorch on a GPU and else in NumPy."""

    def __init__(self, work: OrderWork, inputs: Inputs, on_gpu: bool) -> None:
        self.xp: Any = np
        if on_gpu:
            import torch

            self.xp = torch
        self.place = {"device": "cuda"} if on_gpu else {}
        self.arrays = [self.xp.asarray(array, **self.place) for array in inputs]
        self.expected = (work.reference or work.code)(self.xp, *map(self.signed, self.arrays))

    def signed(self, array: Any) -> Any:
        """PyTorch can do little more with unsigned integers than hold them."""
        if array.dtype == self.xp.uint32:
            return self.xp.asarray(array.view(self.xp.int32), dtype=self.xp.int64) & 0xFFFFFFFF
        return array.view(self.xp.int64) if array.dtype == self.xp.uint64 else array

    def check(self, result: Any, tolerance: float) -> None:
        actual, expected = self.signed(self.xp.asarray(result, **self.place)), self.expected
        if tuple(actual.shape) != tuple(expected.shape) or not self.xp.all(
            abs(actual - expected) <= tolerance * abs(expected) if tolerance else actual == expected
        ):
            raise WrongResultError("the result is wrong")


class OrderBench:
    def __init__(
        self, contexts: dict[str, Context], size: int, has_peers: bool, bytes_per_second: float
    ) -> None:
        self.contexts, self.context = contexts, contexts["Clave"]
        self.on_gpu = not self.context.uses_own_maths
        self.size, self.has_peers, self.bytes_per_second = size, has_peers, bytes_per_second

    @cached_property
    def portable_contexts(self) -> dict[str, Context]:
        tunings = [name for name in self.contexts if not name.startswith("Clave on ")]
        return {name: tuned_context("gpu" + name.removeprefix("Clave")) for name in tunings}

    def array_peers(self, work: OrderWork, judge: Judge) -> dict[str, Call]:
        call = partial(work.code, judge.xp, *judge.arrays)
        if work.is_portable or (self.on_gpu and judge.arrays[0].dtype == judge.xp.uint32):
            return {}
        if self.on_gpu:
            return {"PyTorch": lambda: (call(), judge.xp.cuda.synchronize())}
        return {"NumPy": call}

    def compiled_peers(
        self, work: OrderWork, inputs: Inputs, judge: Judge, notes: list[str]
    ) -> dict[str, Call]:
        if not work.algorithm or not (work.is_portable or self.on_gpu):
            return {}
        name = "Boost.Compute" if work.is_portable else "CUB"
        try:
            peer = (
                BoostCompute(work.algorithm, inputs[0], self.portable_contexts["Clave"].device_name)
                if work.is_portable
                else Cub(work.algorithm, judge.arrays[0])
            )
            judge.check(peer.result(), PEER_TOLERANCE_FACTOR * work.tolerance)
        except (PeerError, WrongResultError) as error:
            notes.append(f"{name} is left out: {error}")
            return {}
        return {name: peer}

    def row(self, work: OrderWork) -> Row:
        inputs = [make_input(self.context, text, work.size) for text in work.inputs.values()]
        judge = Judge(work, inputs, self.on_gpu)
        contexts = self.portable_contexts if work.is_portable else self.contexts
        calls = {name: clave_call(context, work, inputs) for name, context in contexts.items()}
        for call in calls.values():
            result = call().read()
            judge.check(result, work.tolerance)
        notes: list[str] = []
        if self.has_peers:
            calls |= self.array_peers(work, judge) | self.compiled_peers(work, inputs, judge, notes)
            if self.on_gpu and not work.is_portable:
                notes.append(numpy_note(work, inputs))
        row = Row(work.name, median_seconds(calls), work.reach, None, work.against, tuple(notes))
        if work.reach is None:
            return row
        limit = sum(array.nbytes for array in [*inputs, result]) / self.bytes_per_second
        return replace(row, limit_seconds=limit, notes=(*notes, memory_note(work, inputs)))

    def rows(self, only: str) -> Iterator[Row]:
        """A work that fails does not stop the others, but in the end it fails the run."""
        failures = []
        for work in order_works(self.size, self.on_gpu):
            if re.search(only, work.name) or re.fullmatch(only, "order"):
                try:
                    yield self.row(work)
                except (ClaveError, WrongResultError) as error:
                    print(f"{work.name}: {error}", file=sys.stderr)
                    failures.append(work.name)
        if failures:
            raise SystemExit(f"Clave failed at {', '.join(failures)}")
