"""Checks and times ranks, edges and labels on 3840x2160 bytes that are on the device already. Each
result is first compared with OpenCV's."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from binding import Context
from harness.calls import run_and_wait
from harness.report import Row, median_seconds
from harness.work import Call
from peers import written_filters
from peers.image_reference import Pixels
from peers.images import PEERS, Code

HEIGHT, WIDTH = 2160, 3840


@cache
def scenery(grain: int) -> Pixels:
    """Opaque RGBA, with random features of about so many pixels, and a little noise."""
    import cv2

    random = np.random.default_rng(grain)
    coarse = random.integers(0, 250, (HEIGHT // grain, WIDTH // grain, 4), np.uint8)
    pixels: Pixels = cv2.resize(coarse, (WIDTH, HEIGHT))
    pixels += random.integers(0, 4, pixels.shape, np.uint8)
    pixels[..., 3] = 255
    return pixels


@dataclass(frozen=True)
class FeatureWork:
    name: str
    formula: str
    make: Callable[[], Pixels]
    in_opencv: Code
    gpu_peers: dict[str, Code]
    channels: int = 4  # that the peers take
    largest_error: int = 0


def median(size: int) -> FeatureWork:
    return FeatureWork(
        f"median {size}x{size}",
        f"median_filter(img, {size})",
        partial(scenery, 8),
        lambda cv2, img, out: cv2.medianBlur(img, size, out),
        {"CuPy": lambda nd, img: nd.median_filter(img, (size, size, 1), mode="nearest")},
    )


def erosion(size: int) -> FeatureWork:
    return FeatureWork(
        f"erosion {size}x{size}",
        f"erode(img, {size})",
        partial(scenery, 8),
        lambda cv2, img, out: cv2.erode(img, np.ones((size, size), np.uint8), out),
        {
            "CuPy": lambda nd, img: nd.minimum_filter(img, (size, size, 1), mode="nearest"),
            "torch.compile": lambda _, img: written_filters.eroded(img, size),
        },
    )


def labels(name: str, grain: int) -> FeatureWork:
    return FeatureWork(
        f"labels of {name}",
        "label(img)",
        lambda: (scenery(grain)[..., 0] > 128).astype(np.uint8),
        lambda cv2, img, out: cv2.connectedComponents(img, out)[1],
        {"CuPy": lambda nd, img: nd.label(img, np.ones((3, 3)))},
    )


def canny(name: str, make: Callable[[], Pixels], channels: int) -> FeatureWork:
    return FeatureWork(
        f"Canny, {name}",
        "canny(img, 50 / 255, 150 / 255)",
        make,
        lambda cv2, img, out: cv2.Canny(img, 50, 150, out),
        {"torch.compile": lambda _, img: written_filters.canny(img, 50, 150)},
        channels,
    )


WORKS = [
    median(3),
    median(5),
    median(15),
    erosion(3),
    erosion(15),
    FeatureWork(
        "bilateral 9x9",
        "unorm8(bilateral(img, 3, 25 / 255, 9))",
        partial(scenery, 8),
        lambda cv2, img, out: cv2.bilateralFilter(img, 9, 25, 3, out, cv2.BORDER_REPLICATE),
        {"JAX": lambda _, img: written_filters.bilateral_in_jax(4, 3, 25)(img)},
        channels=3,
        largest_error=1,
    ),
    FeatureWork(
        "Sobel along x",
        'unorm8(sobel(img, "x"))',
        partial(scenery, 8),
        lambda cv2, img, out: cv2.Sobel(img, -1, 1, 0, out, borderType=cv2.BORDER_REPLICATE),
        {
            "CuPy": lambda nd, img: nd.correlate1d(
                nd.correlate1d(img, np.asarray([1, 2, 1], like=img), 0),
                np.asarray([-1, 0, 1], like=img),
                1,
            ),
            "torch.compile": lambda _, img: written_filters.sobel_x(img),
        },
    ),
    canny("RGBA", partial(scenery, 16), 3),
    canny("grey", lambda: scenery(16)[..., :1].copy(), 1),
    labels("blobs", 40),
    labels("noise", 1),
]


def check(work: FeatureWork, found: Any, expected: Any) -> None:
    """OpenCV numbers its labels in another order, and filters alpha too."""
    if found.dtype == np.int32:
        pairs = np.unique(found.astype(np.int64) << 32 | expected)
        is_right = len(pairs) == found.max() + 1 == expected.max() + 1
    else:
        expected = expected.reshape(HEIGHT, WIDTH, -1)[..., :3]
        ours = found[..., :3].astype(int) * (255 if found.dtype == bool else 1)
        is_right = np.abs(ours - expected).max() <= work.largest_error
    if not is_right:
        raise SystemExit(f"{work.name}: Clave's result is wrong")


def rows(
    contexts: dict[str, Context], only: str, has_peers: bool, bytes_per_second: float
) -> Iterator[Row]:
    on_gpu = not contexts["Clave"].uses_own_maths
    for work in WORKS:
        title = f"feature: {work.name}"
        if not re.search(only, title):
            continue
        pixels = work.make()
        theirs = pixels[..., : work.channels].copy() if pixels.ndim == 3 else pixels
        expected = PEERS["OpenCV"](work.in_opencv, theirs)()
        calls: dict[str, Call] = {}
        for name, context in contexts.items():
            image = context.upload(pixels, "unorm8" if pixels.ndim == 3 else "u8")
            calls[name] = partial(run_and_wait, context.compile(work.formula).set(img=image))
            result = calls[name]().read()
            check(work, result, expected)
        peers = work.gpu_peers if on_gpu else {"OpenCV": work.in_opencv}
        if has_peers:
            calls |= {name: PEERS[name](code, theirs) for name, code in peers.items()}
        limit = (pixels.nbytes + result.nbytes) / bytes_per_second
        yield Row(title, median_seconds(calls), 0.5 if on_gpu else 1.0, limit)
