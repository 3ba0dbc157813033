"""Host data that passes through a memory limit of an eighth of its size."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import partial
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray

from binding import Context
from harness.calls import fastest_device, run_into
from harness.report import Row, median_seconds, seconds_of

BLOCK = 2**22
WORKS = {
    "streamed sum": "sum(a)",
    "streamed 2*a + 1": "2*a + 1",
    "streamed z-score": "(a - mean(a)) / std(a)",
}
# How often the data goes up alone, and how often it goes up while results come down.
BUS_CROSSINGS = {"sum(a)": (1, 0), "2*a + 1": (0, 1), "(a - mean(a)) / std(a)": (1, 1)}


def pinned_bytes_per_second() -> tuple[float, float]:
    """Of an upload alone, and of each way while a download runs beside it."""
    import torch

    hosts = [torch.ones(2**30, dtype=torch.uint8).pin_memory() for _ in range(2)]
    devices = [host.cuda() for host in hosts]
    streams = [torch.cuda.Stream(), torch.cuda.Stream()]

    def copy(ways: int) -> None:
        for stream, to, source in [
            (streams[0], devices[0], hosts[0]),
            (streams[1], hosts[1], devices[1]),
        ][:ways]:
            with torch.cuda.stream(stream):
                to.copy_(source, non_blocking=True)
        torch.cuda.synchronize()

    up, both = (2**30 / min(seconds_of(partial(copy, ways)) for _ in range(5)) for ways in (1, 2))
    return up, both


def check(text: str, block: NDArray[np.float32], count: int, found: NDArray[np.float32]) -> None:
    a = block.astype(np.float64)
    if text == "sum(a)":
        np.testing.assert_allclose(found, count * a.sum(), rtol=1e-5)
        return
    expected = 2 * a + 1 if text == "2*a + 1" else (a - a.mean()) / a.std()
    for row in found.reshape(count, -1)[[0, count // 3, -1]]:
        np.testing.assert_allclose(row, expected, atol=1e-5)


def rows(
    contexts: Mapping[str, Context], only: str, has_peers: bool, _bytes_per_second: float
) -> Iterator[Row]:
    wanted = {name: text for name, text in WORKS.items() if re.search(only, name)}
    if not wanted or contexts["Clave"].uses_own_maths:
        return
    block = np.random.default_rng(1).random(BLOCK - 1, np.float32)
    count = 2**32 // BLOCK
    values = np.tile(block, count)
    filled, rates = np.ones_like(values), pinned_bytes_per_second() if has_peers else None
    limited = {}
    for name in contexts:
        with patch.dict(os.environ, CLAVE_TUNING=name.removeprefix("Clave")):
            limited[name] = fastest_device(memory_limit="2G")
    for name, text in wanted.items():
        found = np.zeros((), np.float32) if text == "sum(a)" else filled
        seconds: dict[str, float] = {}
        for label, context in limited.items():
            formula = context.compile(text).set(a=context.borrow(values))
            call = partial(run_into, context, formula, context.borrow(found))
            call()
            check(text, block, count, found)
            seconds |= median_seconds({label: call})
        if not rates:
            yield Row(name, seconds)
            continue
        one_way, both_ways = BUS_CROSSINGS[text]
        limit = values.nbytes * (one_way / rates[0] + both_ways / rates[1])
        notes = (f"pinned bus {rates[0] / 1e9:.1f} GB/s up, {rates[1] / 1e9:.1f} each way at once",)
        yield Row(name, seconds, limit_seconds=limit, notes=notes, min_share=0.7)
