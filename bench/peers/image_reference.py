"""What images should come to, for the benchmark and the tests: SciPy's and Pillow's results, a
channel at a time. Colours are weighted by alpha, and are given premultiplied."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage, sparse

Pixels = NDArray[Any]


def has_alpha(image: Pixels) -> bool:
    return image.ndim == 3 and image.shape[2] in (2, 4)


def premultiplied(image: Pixels) -> Pixels:
    image = np.array(image, np.float64)
    if has_alpha(image):
        image[..., :-1] *= image[..., -1:]
    return image


def each_channel(function: Callable[[Pixels], Pixels], image: Pixels) -> Pixels:
    with ThreadPoolExecutor() as pool:
        return np.dstack(list(pool.map(function, np.moveaxis(premultiplied(image), 2, 0))))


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


def as_stored(image: Pixels) -> Pixels:
    """Storing holds the straight colours and the alpha between 0 and 1."""
    straight = image.copy()
    if has_alpha(image):
        alpha = image[..., -1:]
        straight[..., :-1] /= np.where(alpha > 0, alpha, np.inf)
    return premultiplied(straight.clip(0, 1))


def sprite_weights(length: int, start: float, size: float, source: int) -> tuple[Any, Pixels]:
    """Along one axis: bicubic weights from the source to the image, and how much is covered."""
    at = np.arange(length)
    centres = ((at + 0.5 - start) * source / size).clip(0, source) - 0.5
    x = np.abs(np.arange(source) - centres[:, None]) / np.clip(source / size, 1, source)
    weights = np.select([x < 1, x < 2], [1.5 * x**3 - 2.5 * x**2 + 1, (2 - x) ** 2 * (1 - x) / 2])
    covered = np.minimum(at + 1, start + size) - np.maximum(at, start)
    return sparse.csr_array(weights / weights.sum(1, keepdims=True)), covered.clip(0, 1)


def blended(image: Pixels, source: Pixels, sprites: Iterable[Sequence[float]]) -> Pixels:
    """Each sprite is x, y, width, height and opacity."""
    result = premultiplied(image)
    colors = image.shape[2] - has_alpha(image)
    planes = list(np.moveaxis(premultiplied(source), 2, 0))
    alpha = planes.pop() if has_alpha(source) else np.ones(source.shape[:2])
    for x, y, width, height, opacity in sprites:
        across, wide = sprite_weights(image.shape[1], x, width, source.shape[1])
        down, tall = sprite_weights(image.shape[0], y, height, source.shape[0])
        paint = np.stack([down @ plane @ across.T for plane in [*planes, alpha]], axis=-1)
        # Ringing may take alpha out of its range, and faint colours far out of theirs.
        ringing = paint[..., -1:]
        limit = np.where(ringing < 1 / 8, 4 * np.abs(ringing), np.inf)
        tones = paint[..., :-1].clip(-limit, limit)
        if colors < len(planes):
            tones = tones @ [[0.299], [0.587], [0.114]]
        paint = np.dstack([*[tones] * (colors // tones.shape[2]), ringing])
        paint *= (np.outer(tall, wide) * opacity)[..., None] * (ringing > 0) / ringing.clip(1)
        result = paint[..., : image.shape[2]] + result * (1 - paint[..., -1:])
    return result
