"""Kernels whose groups wait for each other, while another process competes for the GPU."""

import multiprocessing

import numpy as np
import pytest

from binding import Context

REPEATS = 1000


def count_wrong_results(seed, start):
    context, generator = Context(), np.random.default_rng(seed)
    keys = generator.normal(size=2**23 + 77).astype(np.float32)
    steps = generator.integers(-9, 10, keys.size, np.int32)
    cases = {
        "sort(keys)": np.sort(keys),
        "cumsum(steps)": np.cumsum(steps),
        "keys[keys > 0]": keys[keys > 0],
    }
    inputs = {"keys": context.upload(keys), "steps": context.upload(steps)}
    checks = [
        context.compile(f"any({text} != expected)").set(**inputs, expected=context.upload(expected))
        for text, expected in cases.items()
    ]
    start.wait(120)
    return sum(bool(check.run()[0].read()) for _ in range(REPEATS) for check in checks)


def test_two_processes_at_once(context):
    if "INLINE_PTX 1" not in context.compile("cumsum([1, 2])").explain():
        pytest.skip("only the kernels with inline PTX wait for each other")
    spawning = multiprocessing.get_context("spawn")
    with spawning.Manager() as manager, spawning.Pool(2) as pool:
        start = manager.Barrier(2)
        wrong = pool.starmap_async(count_wrong_results, [(0, start), (1, start)], chunksize=1)
        assert wrong.get(300) == [0, 0]
