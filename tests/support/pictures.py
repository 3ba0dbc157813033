"""Images for tests, and how they are compared."""

import numpy as np
from PIL import Image

from peers.image_reference import has_alpha, premultiplied

UNROLLED = "unrolled_radius=16 tile_bytes=49152"
ONE_STEP = 1 / 255
PHOTOS = ["astronaut.png", "chelsea.png", "coffee.png", "rocket.jpg", "yellow_rose.png"]
# A side of one pixel needs a program of its own, so these go with just one number of channels.
THIN_SIZES = [(1, 1), (1, 70)]
ODD_SIZES = [(2, 3), (37, 301), (131, 19)]


def noise(height, width, channels, seed=0):
    """Bytes, with some of the alpha zero."""
    generator = np.random.default_rng([height, width, channels, seed])
    pixels = generator.integers(0, 256, (height, width, channels), np.uint8)
    if has_alpha(pixels):
        pixels[..., -1] *= generator.random((height, width)) < 0.8
    return pixels


def photo(shared, name):
    return np.asarray(Image.open(shared / "data" / "photos" / name))


def run_on_bytes(context, text, img, **inputs):
    """Each array of bytes is an image."""
    inputs = {
        name: context.upload(value, "unorm8")
        if getattr(value, "dtype", None) == np.uint8
        else value
        for name, value in (inputs | {"img": img}).items()
    }
    return context.evaluate(text, **inputs)


def assert_close(actual, expected, tolerance=2e-5, note=""):
    """Compares what can be seen: premultiplied colours, and none where alpha is zero."""
    assert actual.dtype == np.float32
    assert actual.shape == expected.shape, note
    expected = expected.copy()
    if has_alpha(expected):
        expected[..., :-1] *= np.abs(actual[..., -1:]) > 1e-12
    np.testing.assert_allclose(premultiplied(actual), expected, 0, tolerance, err_msg=note)
