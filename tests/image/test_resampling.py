"""resize against Pillow's float mode, and sample, rotate and warp against SciPy and Pillow."""

import numpy as np
import pytest
from PIL import Image

from binding import ClaveError
from peers.image_reference import float_picture, premultiplied, resized, rotated, sampled
from pictures import ODD_SIZES, PHOTOS, THIN_SIZES, assert_close, noise, photo, run_on_bytes

FILTERS = ["nearest", "bilinear", "bicubic", "lanczos"]
# Coordinates are f32, and in noise a pixel may differ from the next by everything.
PLACE_TOLERANCE = 2e-4


def check_resize(context, pixels, width, height, name):
    result = run_on_bytes(context, f'resize(img, {width}, {height}, "{name}")', pixels)
    note = f"{pixels.shape} to {width}x{height}, {name}"
    assert_close(result, resized(pixels / 255, width, height, name), note=note)


@pytest.mark.parametrize("channels", [3, 4])
def test_resize(each_shape, channels):
    for size in [*ODD_SIZES, (64, 2000)]:
        for name in FILTERS:
            for width, height in [(2, 2), (33, 20), (602, 111), (1100, size[0]), (size[1], 500)]:
                check_resize(each_shape, noise(*size, channels), width, height, name)


def test_resize_from_and_to_single_pixels(each_shape):
    for size in THIN_SIZES:
        check_resize(each_shape, noise(*size, 3), 45, 9, "bicubic")
    check_resize(each_shape, noise(131, 301, 3), 1, 1, "lanczos")


def test_random_sizes(each_shape):
    generator = np.random.default_rng(0)
    for _ in range(40):
        sides = np.exp(generator.uniform(1, 6.5, 4)).astype(int)
        check_resize(each_shape, noise(*sides[:2], 3), *sides[2:], generator.choice(FILTERS))


@pytest.mark.parametrize("name", PHOTOS)
def test_resize_photos(context, shared, name):
    for curve in FILTERS:
        check_resize(context, photo(shared, name), 123, 77, curve)
        check_resize(context, photo(shared, name), 1000, 701, curve)


def test_a_side_that_is_left_out_keeps_the_proportions(context):
    pixels = noise(37, 301, 3)
    assert run_on_bytes(context, "resize(img, 100)", pixels).shape == (12, 100, 3)
    assert run_on_bytes(context, "resize(img, height=20)", pixels).shape == (20, 163, 3)


def test_nearest_keeps_the_colour_of_what_cannot_be_seen(context):
    pixels = noise(37, 301, 4)
    result = run_on_bytes(context, 'resize(img, 602, 111, "nearest")', pixels)
    np.testing.assert_array_equal(result, pixels.repeat(3, 0).repeat(2, 1) / np.float32(255))


# ---- sample --------------------------------------------------------------------------------------


@pytest.mark.parametrize(("edge", "channels"), [("clamp", 4), ("wrap", 3), ("zero", 2)])
@pytest.mark.parametrize("order", [0, 1])
def test_sample(each_shape, edge, channels, order):
    x, y = np.random.default_rng(0).uniform(-400, 400, (2, 45, 77)).astype(np.float32)
    x[::2] /= 50
    y[::2] /= 50
    for size in ODD_SIZES + (THIN_SIZES[:1] if edge == "wrap" else []):
        pixels = noise(*size, channels)
        text = f'sample(img, x, y, edge="{edge}", filter="{FILTERS[order]}")'
        result = run_on_bytes(each_shape, text, pixels, x=x, y=y)
        assert_close(result, sampled(pixels / 255, x, y, edge, order), note=f"{size}")


@pytest.mark.parametrize("name", FILTERS[2:])
def test_sampling_on_a_finer_grid_is_resizing(each_shape, name):
    """Except near the edges, which resizing does not repeat."""
    pixels, inside = noise(37, 50, 4), np.s_[10:-10, 10:-10]
    text = f'at(n) = (arange(3*n) - 1) / 3; sample(img, at(50), at(37)[:, None], filter="{name}")'
    expected = resized(pixels / 255, 150, 111, name)
    assert_close(run_on_bytes(each_shape, text, pixels)[inside], expected[inside], PLACE_TOLERANCE)


@pytest.mark.parametrize(
    ("edge", "expected"),
    [("clamp", [0, 3, 1, 3, 1, 1]), ("zero", [0] * 6), ("wrap", [0, None, None, None, None, 3])],
)
def test_wild_coordinates_read_nothing_stray(each_shape, edge, expected):
    x = np.float32([np.nan, np.inf, -np.inf, 1e30, -1e30, -3001])
    row = np.float32([[1, 2, 3]] * 2)
    result = each_shape.evaluate(f'sample(a, x, 0, edge="{edge}")', a=row, x=x)
    for value, wanted in zip(result, expected, strict=True):
        assert value == wanted or (wanted is None and 1 <= value <= 3)


@pytest.mark.parametrize("shape", [(), (0, 3), (2, 3, 5)])
def test_samples_have_the_shape_of_their_coordinates(context, shape):
    pixels = noise(5, 7, 3)
    x = np.random.default_rng(0).integers(0, 7, shape)
    result = run_on_bytes(context, "sample(img, x, 2)", pixels, x=np.asarray(x))
    np.testing.assert_array_equal(result, pixels[2, x] / np.float32(255), strict=True)


# ---- rotate and warp -----------------------------------------------------------------------------


def test_rotate(each_shape):
    for size in ODD_SIZES:
        pixels = noise(*size, 4)
        for angle in (30.0, -100.5, 3600.25):
            result = run_on_bytes(each_shape, "rotate(img, angle)", pixels, angle=angle)
            assert_close(result, rotated(pixels / 255, angle), PLACE_TOLERANCE, f"{size} {angle}")


def test_quarter_turns_are_exact(context):
    pixels = noise(37, 300, 3)
    for turns in range(-1, 5):
        result = run_on_bytes(context, "rotate(img, angle, expand=true)", pixels, angle=90 * turns)
        np.testing.assert_array_equal(result, np.rot90(pixels, turns) / np.float32(255))


@pytest.mark.parametrize("angle", [17, 45, -130])
def test_expanding_as_pillow_does(context, angle):
    pixels = noise(37, 300, 3)
    result = run_on_bytes(context, "rotate(img, angle, expand=true)", pixels, angle=angle)[..., 0]
    expected, inside = (
        np.asarray(float_picture(plane).rotate(angle, Image.Resampling.BILINEAR, expand=True))
        for plane in (pixels[..., 0] / 255, np.pad(np.ones((33, 296)), 2))
    )
    assert result.shape == expected.shape
    np.testing.assert_allclose(result[inside > 0], expected[inside > 0], 0, PLACE_TOLERANCE)


def test_an_angle_from_the_device(context):
    pixels = noise(37, 301, 3)
    result = run_on_bytes(context, "rotate(img, sum(a))", pixels, a=np.float32([10, 20]))
    assert_close(result, rotated(pixels / 255, 30), PLACE_TOLERANCE)


def test_warp(context):
    pixels, matrix = noise(37, 301, 4), np.float32([[0.9, 0.3, -20], [-0.1, 1.5, 30.5]])
    y, x = np.indices((90, 200))
    back = np.linalg.inv(np.vstack([matrix, [0, 0, 1]]))
    places = np.tensordot(back[:2], [x, y, np.ones_like(x)], 1)
    result = run_on_bytes(context, "warp(img, m, 200, 90)", pixels, m=matrix)
    assert_close(result, sampled(pixels / 255, *places, "zero"), PLACE_TOLERANCE)
    flat = run_on_bytes(context, "warp(img, m, 200, 90)", pixels, m=np.float32([[1, 2, 0.5]] * 2))
    assert not premultiplied(flat).any()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("resize(img)", "give a width, a height or both"),
        ("resize(img, 0, 5)", "the width must be from 1 to 16777216 pixels, not 0"),
        ("resize(img, 3.5, 5)", "the width must be a whole number"),
        ("resize(img, height=16e6)", "the other side would be past the limit"),
        ('resize(img, 4, 4, "cubic")', 'must be "nearest", "bilinear", "bicubic" or "lanczos"'),
        ('sample(img, 1, 1, edge="mirror")', 'the edge must be "clamp", "wrap" or "zero"'),
        ("sample(img, [1, 2], [1, 2, 3])", "do not match"),
        ("rotate(img, [1, 2])", "the angle must be a single number"),
        ("rotate(img, nan, expand=true)", "the angle cannot be nan"),
        ("warp(img, [[1, 0], [0, 1]])", r"the matrix must be \[\[a, b, c\], \[d, e, f\]\]"),
    ],
)
def test_refusals(context, text, message):
    with pytest.raises(ClaveError, match=message):
        run_on_bytes(context, text, noise(5, 7, 3))
