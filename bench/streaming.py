"""Host data that passes through a memory limit of an eighth of its size."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import partial
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray

from binding import Context
from calls import fastest_device, run_into
from report import Row, seconds_of

RUNS = 3
BLOCK = 2**22
WORKS = {
    "streamed sum": "sum(a)",
    "streamed 2*a + 1": "2*a + 1",
    "streamed z-score": "(a - mean(a)) / std(a)",
}


def pinned_bytes_per_second() -> float:
    import torch

    host = torch.ones(2**30, dtype=torch.uint8).pin_memory()
    device = host.cuda()
    return 2**30 / min(seconds_of(partial(device.copy_, host)) for _ in range(5))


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
    filled, rate = np.ones_like(values), pinned_bytes_per_second() if has_peers else None
    limited = {}
    for name in contexts:
        with patch.dict(os.environ, CLAVE_TUNING=name.removeprefix("Clave")):
            limited[name] = fastest_device(memory_limit="2G")
    for name, text in wanted.items():
        found = np.zeros((), np.float32) if text == "sum(a)" else filled
        seconds = {}
        for label, context in limited.items():
            formula = context.compile(text).set(a=context.borrow(values))
            call = partial(run_into, context, formula, context.borrow(found))
            call()
            check(text, block, count, found)
            seconds[label] = float(np.median([seconds_of(call) for _ in range(RUNS)]))
        uploads = 2 if "mean" in text else 1
        limit = uploads * values.nbytes / rate if rate else None
        notes = (f"pinned bus {rate / 1e9:.1f} GB/s",) if rate else ()
        yield Row(name, seconds, limit_seconds=limit, notes=notes)
