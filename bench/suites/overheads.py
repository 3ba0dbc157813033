"""What surrounds a kernel on a GPU: building it, queueing it, and crossing the bus."""

import random
import statistics
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from binding import BUILD, Context
from harness.report import Row, median_seconds, seconds_of
from harness.work import Inputs, Work
from peers.formulas import PEERS, check_result

FIRST_RESULT_TRIALS = 5
SMALL_LENGTH, SMALL_CALLS = 1000, 2000  # as in small_calls.c


def never_seen(work: Work) -> Work:
    """A new literal gets past every cache, the driver's included."""
    scale = random.SystemRandom().uniform(1, 2)
    return replace(
        work,
        formula=f"a = {scale!r} * a; {work.formula}",
        code=lambda xp, a, *others: work.code(xp, scale * a, *others),
    )


def first_result(context: Context, work: Work, inputs: Inputs) -> Row:
    arrays = {name: context.upload(data) for name, data in zip(work.shapes, inputs, strict=True)}
    times: dict[str, list[float]] = {}
    for _ in range(FIRST_RESULT_TRIALS):
        new = never_seen(work)

        def call(formula: str = new.formula) -> None:
            results = context.compile(formula).set(**arrays).run()
            context.wait()
            del results

        built = context.statistics.programs_built
        times.setdefault("Clave", []).append(seconds_of(call))
        if context.statistics.programs_built == built:
            raise SystemExit(f"{work.name}: the first result came from a cache")
        times.setdefault("JAX", []).append(seconds_of(PEERS["JAX"](new, inputs)))
    medians = {name: statistics.median(values) for name, values in times.items()}
    return Row(f"waiting: first result: {work.name}", medians, reach=0.8)


def small_calls() -> Row:
    import cupy
    import torch

    def queue_many(xp: Any, wait: Any, a: Any, b: Any) -> None:
        for _ in range(SMALL_CALLS):
            xp.add(a, b)
        wait()

    host = np.random.default_rng(0).random((2, SMALL_LENGTH), np.float32)
    calls = {
        "PyTorch": partial(queue_many, torch, torch.cuda.synchronize, *torch.asarray(host).cuda()),
        "CuPy": partial(queue_many, cupy, cupy.cuda.runtime.deviceSynchronize, *cupy.asarray(host)),
    }
    seconds = {name: total / SMALL_CALLS for name, total in median_seconds(calls).items()}
    seconds["Clave"] = float(subprocess.check_output([BUILD / "bench_small_calls"]))
    return Row("queueing a+b on 1,000 elements", seconds, reach=1.0)


def own_kernels() -> Iterator[Row]:
    """The rows of launches.c. A launch may cost 1 microsecond more than in plain OpenCL."""
    for line in subprocess.check_output([BUILD / "bench_launches"], text=True).splitlines():
        name, clave, peer, seconds = line.split("\t")
        times = {"Clave": float(clave), peer: float(seconds)}
        reach = round(1 + 1e-6 / times[peer], 2) if peer == "plain OpenCL" else 1.1
        yield Row(f"own kernel: {name}", times, reach)


def host_to_host(contexts: dict[str, Context], work: Work, inputs: Inputs) -> Row:
    import cupy

    out = np.ones_like(inputs[0])
    named = dict(zip(work.shapes, inputs, strict=True))
    calls: dict[str, Any] = {
        name: partial(context.evaluate_host, work.formula, out, **named)
        for name, context in contexts.items()
    }
    calls["Clave"]()
    check_result(work, inputs, out, on_gpu=True)
    calls["CuPy"] = lambda: work.code(cupy, *map(cupy.asarray, inputs)).get(out=out)
    return Row(f"host to host: {work.name}", median_seconds(calls), reach=0.25)
