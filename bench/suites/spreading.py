"""Host data on several devices at once, and on the ranks of one machine."""

import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from binding import BUILD, Context
from harness.calls import run_into
from harness.report import Row, median_seconds, milliseconds

HEAVY = "x = a; repeat {} {{ x = sin(x) + a }}; x"
# Its values never settle, so that no loop can end early.
HEAVIEST = "x = a; s = 0*a; repeat 4000 { x = x + 0.0001; s = s + sin(x) }; s / 4000"
SETTLING_SECONDS = 4
THREADS_IN_A_RANK = 2
RUNS = 3


def device_contexts() -> dict[str, Context]:
    with patch.dict(os.environ, CLAVE_TUNING="always_share=1"):
        forced = Context("all")
    return {
        "Clave": Context("all"),
        "Clave by default": Context(),
        "Clave made to share": forced,
        "GPU alone": Context("gpu"),
        "CPU alone": Context("cpu"),
    }


def devices_row(name: str, text: str, length: int) -> Row:
    """A context learns from its runs, so each gets some seconds of them first."""
    a = np.tile(np.random.default_rng(1).random(2**20, np.float32), length // 2**20)
    out, expected = np.ones_like(a), Context("gpu").evaluate(text, a=a[: 2**20])
    contexts, calls = device_contexts(), {}
    for label, context in contexts.items():
        calls[label] = partial(
            run_into, context, context.compile(text).set(a=a), context.borrow(out)
        )
        out.fill(0)
        calls[label]()
        np.testing.assert_allclose(out.reshape(-1, 2**20)[[0, -1]], [expected] * 2, atol=1e-4)
        end = time.perf_counter() + SETTLING_SECONDS * (label in ("Clave", "Clave by default"))
        while time.perf_counter() < end:
            calls[label]()
    before = {label: context.chunks for label, context in contexts.items()}
    seconds = median_seconds(calls)
    notes = tuple(
        f"chunks of {label}: {np.subtract(contexts[label].chunks, before[label])}"
        for label in contexts
        if label.startswith("Clave")
    )
    return Row(name, seconds, reach=1, notes=notes)


def seconds_on_ranks(count: int, text: str, folder: Path) -> tuple[float, float]:
    """Those of computing and of writing."""
    threads = dict.fromkeys(
        ["POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"], str(THREADS_IN_A_RANK)
    )
    launcher = f"mpirun --allow-run-as-root --oversubscribe --bind-to none -n {count}".split()
    command = [str(BUILD / "clave"), "eval", "--mpi", "--device", "cpu", "--time", text]
    report = subprocess.run(
        [*launcher, *command, "a=a.npy", "-o", "out.npy"],
        cwd=folder,
        env=os.environ | threads,
        capture_output=True,
        text=True,
        check=True,
    ).stderr
    times = dict(re.findall(r"(\w+) +([\d.]+) ms", report))
    return float(times["compute"]) / 1000, float(times["write"]) / 1000


def ranks_rows(name: str, text: str, folder: Path) -> Iterator[Row]:
    max_ranks = len(os.sched_getaffinity(0)) // THREADS_IN_A_RANK
    alone = 0.0
    for count in (2**power for power in range(max_ranks.bit_length())):
        seconds_on_ranks(count, text, folder)
        runs = [seconds_on_ranks(count, text, folder) for _ in range(RUNS)]
        compute, write = map(statistics.median, zip(*runs, strict=True))
        found = np.load(folder / "out.npy", mmap_mode="r")[::1009].copy()
        if count == 1:
            alone, expected = compute, found
        np.testing.assert_allclose(found, expected, atol=1e-5)
        notes = (f"{alone / compute:.2f} times one rank", f"writing {milliseconds(write)} ms")
        yield Row(f"{name}, {count}", {"Clave": compute}, notes=notes)


def rows(
    contexts: Mapping[str, Context], only: str, _has_peers: bool, _bytes_per_second: float
) -> Iterator[Row]:
    if contexts["Clave"].uses_own_maths:
        return
    for name, text, length in [
        ("devices: compute-heavy", HEAVIEST, 2**24),
        ("devices: balanced", HEAVY.format(8), 2**28),
        ("devices: memory-bound", "2*a + 1", 2**29),
    ]:
        if re.search(only, name):
            yield devices_row(name, text, length)
    works = {
        "ranks: compute-heavy": HEAVY.format(20),
        "ranks: z-score": "(a - mean(a)) / std(a)",
        "ranks: sort": "sort(a)",
    }
    wanted = {name: text for name, text in works.items() if re.search(only, name)}
    if wanted and shutil.which("mpirun"):
        with tempfile.TemporaryDirectory() as folder:
            np.save(Path(folder) / "a.npy", np.random.default_rng(1).random(2**27, np.float32))
            for name, text in wanted.items():
                yield from ranks_rows(name, text, Path(folder))
