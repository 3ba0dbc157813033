"""Filters as one would write them for a compiler of arrays. Torch has its channels first."""

from collections.abc import Callable
from functools import cache, wraps
from importlib import import_module
from itertools import product
from typing import Any


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """It gets torch as its first argument."""

    @cache
    def once() -> Any:
        return import_module("torch").compile(function, dynamic=False)

    return wraps(function)(lambda *arguments: once()(import_module("torch"), *arguments))


def shifts(torch: Any, img: Any, reach: int) -> Callable[[int, int], Any]:
    height, width = img.shape[-2:]
    padded = torch.nn.functional.pad(img.float(), (reach,) * 4, mode="replicate")
    return lambda y, x: padded[:, reach + y : reach + y + height, reach + x : reach + x + width]


@compiled
def eroded(torch: Any, img: Any, size: int) -> Any:
    pool, reach = torch.nn.functional.max_pool2d, size // 2
    rows = pool(-img.half(), (1, size), 1, (0, reach))
    return (-pool(rows, (size, 1), 1, (reach, 0))).byte()


@cache
def bilateral_in_jax(reach: int, sigma: float, color_sigma: float) -> Any:
    """Channels last. torch.compile takes minutes over so many terms."""
    jax, jnp = import_module("jax"), import_module("jax.numpy")

    def bilateral(img: Any) -> Any:
        height, width, _ = img.shape
        own = [img[..., c].astype("f4") for c in range(3)]
        padded = [jnp.pad(img[..., c], reach, "edge") for c in range(3)]
        sums, total = [0, 0, 0], 0
        for y, x in product(range(2 * reach + 1), repeat=2):
            if (square := (x - reach) ** 2 + (y - reach) ** 2) <= reach**2:
                near = [plane[y : y + height, x : x + width].astype("f4") for plane in padded]
                apart = sum(abs(a - b) for a, b in zip(near, own, strict=True))
                weight = jnp.exp(-0.5 * ((apart / color_sigma) ** 2 + square / sigma**2))
                sums = [before + weight * a for before, a in zip(sums, near, strict=True)]
                total += weight
        return jnp.stack([jnp.round(each / total).astype("u1") for each in sums], -1)

    return jax.jit(bilateral)


def gradients(torch: Any, img: Any) -> tuple[Any, Any]:
    at, taps = shifts(torch, img, 1), [(-1, 1), (0, 2), (1, 1)]
    return (
        sum(weight * (at(i, 1) - at(i, -1)) for i, weight in taps),
        sum(weight * (at(1, i) - at(-1, i)) for i, weight in taps),
    )


@compiled
def sobel_x(torch: Any, img: Any) -> Any:
    return gradients(torch, img)[0].clamp(0, 255).byte()


@compiled
def weak_and_strong(torch: Any, img: Any, low: float, high: float) -> Any:
    xs, ys = gradients(torch, img)
    size, steepest = (xs.abs() + ys.abs()).max(0, keepdim=True)
    x, y, at = xs.gather(0, steepest), ys.gather(0, steepest), shifts(torch, size, 1)
    slanting = torch.where(x * y > 0, at(-1, -1).maximum(at(1, 1)), at(-1, 1).maximum(at(1, -1)))
    rival = torch.where(y.abs() > 2.41421 * x.abs(), at(-1, 0).maximum(at(1, 0) - 1), slanting)
    rival = torch.where(y.abs() < 0.41421 * x.abs(), at(0, -1).maximum(at(0, 1) - 1), rival)
    return ((size > rival) & (size > low))[0], ((size > rival) & (size > high))[0]


def canny(img: Any, low: float, high: float) -> Any:
    """CuPy's labels do the hysteresis."""
    cupy, ndimage = import_module("cupy"), import_module("cupyx.scipy.ndimage")
    weak, strong = map(cupy.asarray, weak_and_strong(img, low, high))
    labels, count = ndimage.label(weak, cupy.ones((3, 3)))
    is_kept = cupy.zeros(count + 1, bool)
    is_kept[labels[strong]] = True
    return is_kept[labels]
