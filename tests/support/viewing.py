"""What the tests of the display share."""

from functools import cache

import numpy as np
import pytest
from PIL import Image

from binding import ClaveError
from command import succeed
from gl_binding import Window

# Most tests show this, so that they share a kernel. It differs from pixel to pixel and in time.
PATTERN = "stack([x / width, y / height, (x + 3 * y + 60 * t) % 32 / 31], axis=2)"


@cache
def why_no_opengl():
    try:
        Window(1, 1).close()
    except ClaveError as error:
        return str(error)
    return None


def need_opengl():
    if why_no_opengl():
        pytest.skip(why_no_opengl())


def pattern(width, height, t):
    y, x = np.indices((height, width))
    return np.stack([x / width, y / height, (x + 3 * y + 60 * t) % 32 / 31], axis=2)


def levels(picture):
    return np.clip(picture, 0, 1) * 255


def looks_like(pixels, picture):
    """Whether bytes are a picture from 0 to 1, rounded either way where that is a near thing."""
    return pixels.shape == np.shape(picture) and np.abs(pixels - levels(picture)).max() < 0.51


def pixels_of(path):
    return np.asarray(Image.open(path).convert("RGB"))


def offscreen(folder, *arguments, **options):
    """The last frame of `clave view --offscreen`, and its report as a dictionary."""
    need_opengl()
    path = folder / "last.png"
    lines = succeed("view", "--offscreen", "-o", path, *arguments, **options).stderr.splitlines()
    return pixels_of(path), dict(line.split(maxsplit=1) for line in lines)
