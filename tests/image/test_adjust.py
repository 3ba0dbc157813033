"""The functions of images that work a pixel at a time, and colormap."""

import numpy as np
import pytest
from PIL import Image

from binding import ClaveError

GENERATOR = np.random.default_rng(7)
MAGENTA = [1, 0, 1]


def image_of(*channels):
    return GENERATOR.uniform(-0.2, 1.2, (7, 19, *channels)).astype(np.float32)


def assert_close(actual, expected, tolerance=2e-6):
    assert (actual.dtype, actual.shape) == (np.float32, np.shape(expected))
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


def adjusted(colors):
    colors = (colors * 1.2 - 0.5) * 0.7 + 0.5
    return 1 - np.sign(colors) * np.abs(colors) ** (1 / 2.2)


@pytest.mark.parametrize("channels", [(), (2,), (3,), (4,)])
def test_a_chain_is_one_kernel_and_leaves_alpha_alone(context, channels):
    image, launches = image_of(*channels), context.statistics.launches
    chain = "invert(gamma(contrast(brightness(a, 1.2), k), 2.2))"
    result = context.evaluate(chain, a=image, k=0.7)
    expected = adjusted(image.astype(float))
    if channels in [(2,), (4,)]:
        expected[..., -1] = image[..., -1]
        assert np.array_equal(result[..., -1], image[..., -1])
    assert_close(result, expected, 2e-5)
    assert context.statistics.launches == launches + 1


def test_one_changes_nothing(context):
    image = image_of(3)
    assert_close(context.evaluate("gamma(contrast(brightness(a, 1), 1), 1)", a=image), image, 0)


def test_amounts_by_channel_and_by_pixel(each_shape):
    image, by_pixel = image_of(4), image_of().astype(float)
    expected = image.astype(float)
    expected[..., :3] = (image[..., :3] * [0.5, 1, 2] - 0.5) * by_pixel[..., None] + 0.5
    result = each_shape.evaluate("contrast(brightness(a, [0.5, 1, 2]), m)", a=image, m=by_pixel)
    assert_close(result, expected)


@pytest.mark.parametrize(("mode", "gray_mode"), [("RGB", "L"), ("RGBA", "LA")])
def test_gray_is_pillows(each_shape, mode, gray_mode):
    pixels = GENERATOR.integers(0, 256, (7, 19, len(mode)), np.uint8)
    result = each_shape.evaluate("grey(gray(a))", a=each_shape.upload(pixels, "unorm8"))
    expected = np.atleast_3d(Image.fromarray(pixels).convert(gray_mode)) / 255
    assert_close(result, expected, 0.51 / 255)


# ---- colormap


def gray_levels(levels):
    return np.repeat(np.array(levels, float)[..., None], 3, axis=2)


# Entries 0, 64, 128, 192 and 255 of Matplotlib's tables.
PUBLISHED = {
    "viridis": "440154 3b528b 21918c 5ec962 fde725",
    "magma": "000004 51127c b73779 fc8961 fcfdbf",
    "inferno": "000004 57106e bc3754 f98e09 fcffa4",
    "plasma": "0d0887 7e03a8 cc4778 f89540 f0f921",
    "turbo": "30123b 28bceb a4fc3c fb7e21 7a0403",
    "coolwarm": "3b4cc0 8db0fe dddcdc f4987a b40426",
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_maps_follow_the_published_tables(context, name):
    ramp = np.arange(256, dtype=np.float32)[None]
    colors = context.evaluate(f'colormap(a, "{name}")', a=ramp)[0]
    expected = np.frombuffer(bytes.fromhex(PUBLISHED[name]), np.uint8).reshape(-1, 3) / 255
    assert_close(colors[[0, 64, 128, 192, 255]], expected, 1.4 / 255)
    assert np.abs(np.diff(colors, axis=0)).max() < 9 / 255


@pytest.mark.parametrize(
    ("values", "levels"),
    [
        ([2, 3, 6, np.inf, -np.inf], [0, 0.25, 1, 1, 0]),
        ([5, 5, np.inf, np.nan], [0.5, 0.5, 1, np.nan]),
        ([-3e38, 0, 3e38], [0, 0.5, 1]),
        ([np.nan, np.nan], [np.nan, np.nan]),
    ],
)
def test_the_range_is_that_of_the_finite_values(each_shape, values, levels):
    matrix, expected = np.resize(np.float32(values), (1, 256)), np.resize(levels, (1, 256))
    expected = np.where(np.isnan(expected)[..., None], MAGENTA, gray_levels(expected))
    assert_close(each_shape.evaluate('colormap(a, "gray")', a=matrix), expected)


def test_large_integers_and_one_bound(context):
    counts = 10**12 + np.array([[[0], [2], [4], [6]]])
    for low, levels in [(2, [0, 0, 0.5, 1]), (9, [0, 0, 0, 0])]:
        result = context.evaluate('colormap(a, "gray", low=low)', a=counts, low=10**12 + low)
        assert_close(result, gray_levels([levels]))


def test_a_list_of_colours_between_bounds_that_turn_it_round(context):
    formula = 'colormap(a, ["white", "#f00", "black"], 4, 0, missing="blue")'
    result = context.evaluate(formula, a=np.float32([[-1, 1, 2, 3, 5, np.nan]]))
    assert_close(result, [[[0, 0, 0], [0.5, 0, 0], [1, 0, 0], [1, 0.5, 0.5], [1, 1, 1], [0, 0, 1]]])


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("invert(u8(a))", "/ 255"),
        ("gray(a[0, 0])", "reshape"),
        ("gamma(a, 0)", "above 0"),
        ("brightness(a, [1, 2])", "one for each channel"),
        ("colormap(a)", "one channel"),
        ('colormap(a[..., 0], "jet")', '"viridis"'),
        ('colormap(a[..., 0], ["red", "bleu"])', "did you mean 'blue'"),
        ('colormap(a[..., 0], ["red"])', "2 to"),
        ('colormap(a[..., 0], ["red", "transparent"])', "opaque"),
        ("colormap(a[..., 0], low=[1, 2])", "single values"),
    ],
)
def test_mistakes_come_with_their_fix(context, formula, words):
    with pytest.raises(ClaveError, match=words):
        context.evaluate(formula, a=image_of(3))


def test_a_vector_becomes_a_colour_for_each_element(context):
    colors = context.evaluate('colormap([0, 4, 1], ["black", "red"])')
    np.testing.assert_array_equal(colors, np.float32([[0, 0, 0], [1, 0, 0], [0.25, 0, 0]]))
    assert context.evaluate("colormap(zeros(0))").shape == (0, 3)
