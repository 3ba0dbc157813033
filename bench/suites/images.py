"""Checks and times the works on images. Each takes RGBA bytes that are on the device already, with
random alpha, and leaves bytes there."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np

from binding import Context
from harness.calls import run_and_wait
from harness.report import Row, median_seconds
from harness.work import Call
from peers import image_reference as reference
from peers.image_reference import Pixels
from peers.images import PEERS, Code, opencv_opencl_blur_seconds

UHD, HD = (2160, 3840), (1080, 1920)
LARGEST_ERROR = 1 / 255
EMBOSS = np.array([[-2, -1, 0], [-1, 9, 1], [0, 1, 2]], np.float32) / 9


@dataclass(frozen=True)
class ImageWork:
    name: str
    formula: str
    sizes: dict[str, tuple[int, int]]
    expected: Callable[..., Pixels]  # premultiplied, of the inputs from 0 to 1
    cpu_peers: dict[str, Code]
    gpu_peers: dict[str, Code]
    reach: float | None = None
    timed_apart: dict[str, Callable[..., float | None]] = field(default_factory=dict)


def blur(sigma: int, reach: float | None, on_gpu: bool) -> ImageWork:
    """torchvision takes a square of weights, so it is a peer only while that is small."""
    torchvision = {"torchvision": lambda tv, img: tv.gaussian_blur(img, 8 * sigma + 1, sigma)}
    return ImageWork(
        f"image blur, sigma {sigma}",
        f"blur(img, {sigma})",
        {"img": UHD},
        partial(reference.blurred, sigma=sigma),
        {
            "OpenCV": lambda cv2, img, out: cv2.GaussianBlur(
                img, (0, 0), sigma, out, borderType=cv2.BORDER_REPLICATE
            ),
            "Pillow": lambda pil, img: img.filter(pil.ImageFilter.GaussianBlur(sigma)),
        },
        {"CuPy": lambda nd, img: nd.gaussian_filter(img, (sigma, sigma, 0), mode="nearest")}
        | (torchvision if sigma <= 3 else {}),
        reach,
        {"OpenCV OpenCL": partial(opencv_opencl_blur_seconds, sigma=sigma)} if on_gpu else {},
    )


def box_blur(radius: int) -> ImageWork:
    side = 2 * radius + 1
    return ImageWork(
        f"image box_blur, radius {radius}",
        f"box_blur(img, {radius})",
        {"img": UHD},
        partial(reference.box_blurred, radius=radius),
        {"OpenCV": lambda cv2, img, out: cv2.blur(img, (side, side), out)},
        {"CuPy": lambda nd, img: nd.uniform_filter(img, (side, side, 1), mode="nearest")},
    )


def bicubic(source: tuple[int, int], target: tuple[int, int], reach: float | None) -> ImageWork:
    """OpenCV does not anti-alias, so where it shrinks it is no peer."""
    height, width = target
    opencv = {
        "OpenCV": lambda cv2, img, out: cv2.resize(
            img, (width, height), out, interpolation=cv2.INTER_CUBIC
        )
    }
    return ImageWork(
        f"image bicubic, {source[1]}x{source[0]} to {width}x{height}",
        f"resize(img, {width}, {height})",
        {"img": source},
        partial(reference.resized, width=width, height=height),
        {"Pillow": lambda _, img: img.resize((width, height))}
        | (opencv if target > source else {}),
        {"torchvision": lambda tv, img: tv.resize(img, list(target), 3, antialias=True)},
        reach,
    )


def filter2d() -> ImageWork:
    def with_cupy(nd: Any, img: Any) -> Any:
        return nd.correlate(img, np.asarray(EMBOSS[..., None], like=img), mode="nearest")

    return ImageWork(
        "image filter2d, 3x3",
        f"filter2d(img, {EMBOSS.tolist()})",
        {"img": UHD},
        partial(reference.correlated, weights=EMBOSS),
        {"OpenCV": lambda cv2, img, out: cv2.filter2D(img, -1, EMBOSS, out)},
        {"CuPy": with_cupy},
    )


def rotate(degrees: int) -> ImageWork:
    def with_opencv(cv2: Any, img: Pixels, out: Pixels | None) -> Any:
        centre = ((UHD[1] - 1) / 2, (UHD[0] - 1) / 2)
        return cv2.warpAffine(img, cv2.getRotationMatrix2D(centre, degrees, 1), UHD[::-1], out)

    return ImageWork(
        f"image rotate, {degrees} degrees",
        f"rotate(img, {degrees})",
        {"img": UHD},
        partial(reference.rotated, degrees=degrees),
        {"OpenCV": with_opencv},
        {"torchvision": lambda tv, img: tv.rotate(img, degrees, 2)},
    )


@cache
def compiled_over(torch: Any) -> Any:
    """For RGBA tensors of one size, channels first."""

    def over(under: Any, above: Any) -> Any:
        alpha = above[3:] / 255
        rest = under[3:] / 255 * (1 - alpha)
        colors = (above[:3] * alpha + under[:3] * rest) / (alpha + rest)
        return torch.cat([colors, (alpha + rest) * 255]).round().byte()

    return torch.compile(over, dynamic=False)


def blend(
    name: str, source: tuple[int, int], x: float, y: float, size: tuple[int, int]
) -> ImageWork:
    """The peers place a picture only at whole pixels."""
    (height, width), left, top = size, int(x), int(y)

    def with_pillow(_: Any, img: Any, logo: Any) -> Any:
        result = img.copy()
        result.alpha_composite(
            logo if size == source else logo.resize((width, height)), (left, top)
        )
        return result

    def with_torchvision(tv: Any, img: Any, logo: Any) -> Any:
        import torch

        if size == UHD:
            return compiled_over(torch)(img, logo)
        result, part = img.clone(), np.s_[:, top : top + height, left : left + width]
        result[part] = compiled_over(torch)(img[part], tv.resize(logo, list(size), 3))
        return result

    return ImageWork(
        f"image blend, {source[1]}x{source[0]} {name}",
        f"blend(img, logo, {x}, {y}, {width}, {height})",
        {"img": UHD, "logo": source},
        partial(reference.blended, sprites=[(x, y, width, height, 1)]),
        {"Pillow": with_pillow},
        {"torch.compile": with_torchvision},
    )


def image_works(on_gpu: bool) -> list[ImageWork]:
    return [
        blur(3, 0.1 if on_gpu else 1.0, on_gpu),
        blur(20, None, on_gpu),
        bicubic(UHD, HD, 0.15 if on_gpu else None),
        bicubic(HD, UHD, None if on_gpu else 1.0),
        box_blur(5),
        box_blur(100),
        filter2d(),
        rotate(30),
        blend("as it is", UHD, 0, 0, UHD),
        blend("scaled by 1.5", HD, 200.5, 100.25, (1620, 2880)),
    ]


def check_picture(work: ImageWork, result: Pixels, expected: Pixels) -> None:
    if not np.abs(reference.premultiplied(result / 255) - expected).max() <= LARGEST_ERROR:
        raise SystemExit(f"{work.name}: Clave's result is wrong")


def rows(
    contexts: dict[str, Context], only: str, has_peers: bool, bytes_per_second: float
) -> Iterator[Row]:
    on_gpu = not contexts["Clave"].uses_own_maths
    generator = np.random.default_rng(0)
    for work in image_works(on_gpu):
        if not re.search(only, work.name):
            continue
        inputs = [generator.integers(0, 256, (*size, 4), np.uint8) for size in work.sizes.values()]
        expected = reference.as_stored(work.expected(*(pixels / 255 for pixels in inputs)))
        calls: dict[str, Call] = {}
        for name, context in contexts.items():
            arrays = [context.upload(pixels, "unorm8") for pixels in inputs]
            formula = context.compile(f"unorm8({work.formula})")
            calls[name] = partial(
                run_and_wait, formula.set(**dict(zip(work.sizes, arrays, strict=True)))
            )
            result = calls[name]().read()
            check_picture(work, result, expected)
        peers = (work.gpu_peers if on_gpu else work.cpu_peers) if has_peers else {}
        seconds = median_seconds(
            calls | {name: PEERS[name](peers[name], *inputs) for name in peers}
        )
        for name, measure in work.timed_apart.items():
            if has_peers and (time := measure(*inputs)):
                seconds[name] = time
        moved = sum(pixels.nbytes for pixels in [*inputs, result])
        yield Row(work.name, seconds, work.reach, moved / bytes_per_second, min_share=0)
