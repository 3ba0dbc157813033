"""Grouped means in PyTorch and JAX, each by every usual method that suits the number of keys.

Their scatters add floats in whatever order the threads arrive, so the last bits vary between runs.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import torch
from numpy.typing import NDArray

Call = Callable[[], Any]
# From the keys, the values, the least key and the number of slots, to each slot's mean and count.
Method = Callable[[Any, Any, Any, int], tuple[Any, Any]]

MAX_GROUPS_FOR_MASKS = 64


def torch_scatter(keys: Any, values: Any, low: Any, groups: int) -> tuple[Any, Any]:
    slots, ones = keys - low, torch.ones_like(keys, dtype=torch.int32)
    counts = ones.new_zeros(groups).index_add_(0, slots, ones)
    return values.new_zeros(groups).index_add_(0, slots, values) / counts, counts


def torch_pairs(keys: Any, values: Any, low: Any, groups: int) -> tuple[Any, Any]:
    """One scatter for both, which the cache takes as one atomic. In f32 a count stops at 2^24."""
    pairs = torch.stack([values, torch.ones_like(values)], 1)
    table = values.new_zeros(groups, 2).index_add_(0, keys - low, pairs)
    return table[:, 0] / table[:, 1], table[:, 1]


def torch_masks(keys: Any, values: Any, low: Any, groups: int) -> tuple[Any, Any]:
    masks = keys - low == torch.arange(groups, device=keys.device, dtype=keys.dtype)[:, None]
    counts = masks.sum(1, dtype=torch.int32)
    return torch.where(masks, values, 0).sum(1) / counts, counts


def torch_bincount(keys: Any, values: Any, low: Any, groups: int) -> tuple[Any, Any]:
    slots = keys - low if low else keys
    counts = torch.bincount(slots, minlength=groups)
    return torch.bincount(slots, values, groups) / counts, counts


def with_torch(method: Method, keys: Any, values: Any, groups: int | None, is_sparse: bool) -> Any:
    if groups is not None:
        means = method(keys, values, 0, groups)[0]
    elif is_sparse:
        distinct, slots = torch.unique(keys, return_inverse=True)
        means = method(slots, values, 0, len(distinct))[0]
    else:
        low, high = torch.stack(torch.aminmax(keys)).tolist()
        means, counts = method(keys, values, low, high - low + 1)
        means = means[counts > 0]
    torch.cuda.synchronize()
    return means


def jax_scatter(keys: Any, values: Any, low: Any, groups: int) -> tuple[Any, Any]:
    counts = jax.ops.segment_sum(jnp.ones_like(keys, jnp.int32), keys - low, groups)
    return jax.ops.segment_sum(values, keys - low, groups) / counts, counts


def jax_masks(keys: Any, values: Any, low: Any, groups: int) -> tuple[Any, Any]:
    masks = (keys - low)[:, None] == jnp.arange(groups, dtype=keys.dtype)
    counts = masks.sum(0, dtype=jnp.int32)
    return jnp.where(masks, values[:, None], 0).sum(0) / counts, counts


def jax_slots(keys: Any) -> tuple[Any, Any]:
    slots = jnp.unique(keys, return_inverse=True, size=len(keys))[1]
    return slots, slots.max() + 1


class WithJax:
    """Shapes are static, so each one that depends on the data is read back first."""

    def __init__(self, method: Method) -> None:
        def count_groups(keys: Any, values: Any, low: Any, groups: int) -> tuple[Any, Any, Any]:
            means, counts = method(keys, values, low, groups)
            return means, counts, jnp.count_nonzero(counts)

        self.means = jax.jit(lambda k, v, n: method(k, v, 0, n)[0], static_argnums=2)
        self.count_groups = jax.jit(count_groups, static_argnums=3)
        self.key_range = jax.jit(lambda keys: jnp.stack([keys.min(), keys.max()]))
        self.slots = jax.jit(jax_slots)
        self.keep = jax.jit(lambda m, c, n: m[jnp.nonzero(c, size=n)], static_argnums=2)

    def __call__(self, keys: Any, values: Any, groups: int | None, is_sparse: bool) -> Any:
        with jax.enable_x64(8 in (keys.itemsize, values.itemsize)):
            if is_sparse:
                keys, count = self.slots(keys)
                groups = int(count)
            if groups is not None:
                return self.means(keys, values, groups).block_until_ready()
            low, high = self.key_range(keys).tolist()
            means, counts, used = self.count_groups(keys, values, low, high - low + 1)
            if int(used) < len(means):
                means = self.keep(means, counts, int(used))
            return means.block_until_ready()


def gpu_peers(
    keys: NDArray[Any], values: NDArray[Any], groups: int | None, is_sparse: bool, distinct: int
) -> dict[str, Call]:
    torch.compiler.reset()
    for_torch = {"torch.compile": torch.compile(torch_scatter), "torch.bincount": torch_bincount}
    for_torch["torch.compile with pairs"] = torch.compile(torch_pairs)
    for_jax = {"JAX": jax_scatter}
    if distinct <= MAX_GROUPS_FOR_MASKS:
        for_torch["torch.compile with masks"] = torch.compile(torch_masks)
        for_jax["JAX with masks"] = jax_masks
    tensors = [torch.from_numpy(array).cuda() for array in (keys, values)]
    with jax.enable_x64(True):
        arrays = [jax.device_put(array).block_until_ready() for array in (keys, values)]
    calls: dict[str, Call] = {}
    for name, method in for_torch.items():
        calls[name] = partial(with_torch, method, tensors[0], tensors[1], groups, is_sparse)
    for name, method in for_jax.items():
        calls[name] = partial(WithJax(method), arrays[0], arrays[1], groups, is_sparse)
    return calls
