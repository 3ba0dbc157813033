"""Grouped means in Numba and pandas. Numba gives each thread tables of its own, in f64."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba
import numpy as np
import pandas as pd
from numpy.typing import NDArray

Vector = NDArray[Any]

SPARE_SLOTS = 512  # keep the threads' tables out of each other's cache lines


def compiled(function: Callable[..., Any]) -> Any:
    return numba.njit(parallel=True)(function)


@compiled
def key_range(keys: Vector) -> tuple[int, int]:
    return keys.min(), keys.max()


@compiled
def accumulate(keys: Vector, values: Vector, low: int, groups: int) -> tuple[Vector, Vector]:
    threads = numba.get_num_threads()
    means, counts = np.empty(groups), np.empty(groups, np.int64)
    shape = threads, groups + SPARE_SLOTS
    own_sums, own_counts = np.empty(shape), np.empty(shape, np.int64)
    for thread in numba.prange(threads):
        first, stop = len(keys) * thread // threads, len(keys) * (thread + 1) // threads
        some_keys, some_values = keys[first:stop], values[first:stop]
        sums, seen = own_sums[thread], own_counts[thread]
        sums[:], seen[:] = 0, 0
        for i in range(len(some_keys)):
            slot = np.uint64(some_keys[i] - low)  # unsigned, or Numba would test for wrapping
            sums[slot] += some_values[i]
            seen[slot] += 1
    for group in numba.prange(groups):
        total, count = 0.0, 0
        for thread in range(threads):
            total += own_sums[thread, group]
            count += own_counts[thread, group]
        means[group], counts[group] = total / count if count else np.nan, count
    return means, counts


def dense_means(keys: Vector, values: Vector) -> Any:
    low, high = key_range(keys)
    means, counts = accumulate(keys, values, low, high - low + 1)
    return means if counts.all() else means[counts > 0]


def accumulate_by_dictionary(keys: Vector, values: Vector, found: Vector, totals: Vector) -> int:
    slots = numba.typed.Dict.empty(numba.int64, numba.int64)
    for i in range(len(keys)):
        slot = slots.get(keys[i], -1) + 0  # the addition drops Numba's optional type
        if slot < 0:
            slot = len(slots)
            slots[keys[i]], found[slot], totals[slot] = slot, keys[i], 0
        totals[slot, 0] += values[i]
        totals[slot, 1] += 1
    return len(slots)


accumulate_share = numba.njit(accumulate_by_dictionary)


@compiled
def accumulate_shares(keys: Vector, values: Vector, found: Vector, totals: Vector) -> Vector:
    threads, share = found.shape
    sizes = np.empty(threads, np.int64)
    for thread in numba.prange(threads):
        first, stop = thread * share, (thread + 1) * share
        sizes[thread] = accumulate_share(
            keys[first:stop], values[first:stop], found[thread], totals[thread]
        )
    return sizes


def sparse_means(keys: Vector, values: Vector) -> Any:
    threads = numba.get_num_threads()
    found = np.empty((threads, -(-len(keys) // threads)), np.int64)
    totals = np.empty((*found.shape, 2))
    sizes = accumulate_shares(keys, values, found, totals)
    seen, both = (
        np.concatenate([own[:size] for own, size in zip(shares, sizes, strict=True)])
        for shares in (found, totals)
    )
    slots = np.unique(seen, return_inverse=True)[1]
    return np.bincount(slots, both[:, 0]) / np.bincount(slots, both[:, 1])


def cpu_peers(
    keys: Vector, values: Vector, groups: int | None, is_sparse: bool
) -> dict[str, Callable[[], Any]]:
    series = pd.Series(values)
    if groups is None:
        return {
            "Numba": partial(sparse_means if is_sparse else dense_means, keys, values),
            "pandas": lambda: series.groupby(keys).mean(),
        }
    categories = pd.Categorical.from_codes(keys, np.arange(groups))
    return {
        "Numba": lambda: accumulate(keys, values, 0, groups)[0],
        "pandas": lambda: series.groupby(categories, observed=False).mean(),
    }
