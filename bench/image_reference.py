"""What images should come to, for the benchmark and the tests: SciPy's and Pillow's results, a
channel at a time. Colours are weighted by alpha, and are given premultiplied."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

Pixels = NDArray[Any]


def has_alpha(image: Pixels) -> bool:
    return image.ndim == 3 and image.shape[2] in (2, 4)


def premultiplied(image: Pixels) -> Pixels:
    image = np.array(image, np.float64)
    if has_alpha(image):
        image[..., :-1] *= image[..., -1:]
    return image


def each_channel(function: Callable[[Pixels], Pixels], image: Pixels) -> Pixels:
    return np.stack([function(plane) for plane in np.moveaxis(premultiplied(image), 2, 0)], axis=-1)


def blurred(image: Pixels, sigma: float) -> Pixels:
    return each_channel(lambda plane: ndimage.gaussian_filter(plane, sigma, mode="nearest"), image)


def box_blurred(image: Pixels, radius: int) -> Pixels:
    side = 2 * radius + 1
    return each_channel(lambda plane: ndimage.uniform_filter(plane, side, mode="nearest"), image)


def correlated(image: Pixels, weights: Pixels) -> Pixels:
    return each_channel(lambda plane: ndimage.correlate(plane, weights, mode="nearest"), image)


def float_picture(plane: Pixels) -> Image.Image:
    return Image.fromarray(plane.astype(np.float32))


def resized(image: Pixels, width: int, height: int, name: str = "bicubic") -> Pixels:
    curve = Image.Resampling[name.upper()]
    return each_channel(
        lambda plane: np.asarray(float_picture(plane).resize((width, height), curve)), image
    )


def sampled(image: Pixels, x: Pixels, y: Pixels, edge: str, order: int = 1) -> Pixels:
    mode = {"clamp": "nearest", "wrap": "grid-wrap", "zero": "grid-constant"}[edge]
    places = np.broadcast_arrays(y, x)
    return each_channel(
        lambda plane: ndimage.map_coordinates(plane, places, order=order, mode=mode), image
    )


def rotated(image: Pixels, degrees: float) -> Pixels:
    return each_channel(
        lambda plane: ndimage.rotate(plane, degrees, reshape=False, order=1, mode="grid-constant"),
        image,
    )
