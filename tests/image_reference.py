"""SciPy and Pillow, a channel at a time, with colours weighted by alpha."""

import numpy as np
from PIL import Image

FILTERS = {
    "nearest": Image.Resampling.NEAREST,
    "bilinear": Image.Resampling.BILINEAR,
    "bicubic": Image.Resampling.BICUBIC,
    "lanczos": Image.Resampling.LANCZOS,
}
ONE_STEP = 1 / 255


def has_alpha(image):
    return image.ndim == 3 and image.shape[2] in (2, 4)


def premultiplied(image):
    image = np.array(image, np.float64)
    if has_alpha(image):
        image[..., :-1] *= image[..., -1:]
    return image


def each_channel(function, image):
    """Premultiplied, as `assert_close` expects."""
    weighted = premultiplied(image)
    return np.stack([function(weighted[..., c]) for c in range(image.shape[2])], axis=-1)


def resized(image, width, height, name, box=None):
    def resize(plane):
        picture = Image.fromarray(plane.astype(np.float32))
        return np.asarray(picture.resize((width, height), FILTERS[name], box))

    return each_channel(resize, image)


def assert_close(actual, expected, tolerance=2e-5, note=""):
    """Compares what can be seen: premultiplied colours, and none where alpha is not positive."""
    assert actual.dtype == np.float32
    assert actual.shape == expected.shape, note
    expected = expected.copy()
    if has_alpha(expected):
        expected[..., :-1] *= actual[..., -1:] > 1e-12
    np.testing.assert_allclose(premultiplied(actual), expected, 0, tolerance, err_msg=note)


def noise(height, width, channels, seed=0):
    """Bytes, with some of the alpha zero."""
    generator = np.random.default_rng([height, width, channels, seed])
    pixels = generator.integers(0, 256, (height, width, channels), np.uint8)
    if has_alpha(pixels):
        pixels[..., -1] *= generator.random((height, width)) < 0.8
    return pixels


def run_on_bytes(context, text, pixels, **inputs):
    formula = context.compile(text).set(img=context.upload(pixels, "unorm8"), **inputs)
    return formula.run()[0].read()
