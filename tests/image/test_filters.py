"""Blurs and other filters, against SciPy."""

import numpy as np
import pytest
from scipy import ndimage, signal

from binding import ClaveError
from peers.image_reference import blurred, box_blurred, correlated, each_channel, premultiplied
from pictures import (
    ODD_SIZES,
    PHOTOS,
    THIN_SIZES,
    UNROLLED,
    assert_close,
    noise,
    photo,
    run_on_bytes,
)
from reference import programs
from tuning import gpu_shape, tuned_context

# Past a sigma of 4 the Gaussian is not cut off just where SciPy's is.
WIDE_TOLERANCE = 1e-4


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_blur(each_shape, channels):
    for size in ODD_SIZES + (THIN_SIZES if channels == 4 else []):
        pixels = noise(*size, channels)
        for sigma in (0.2, 1, 3, 4):
            result = run_on_bytes(each_shape, "blur(img, sigma)", pixels, sigma=float(sigma))
            assert_close(result, blurred(pixels / 255, sigma), note=f"{size} {sigma}")


@pytest.fixture(scope="module")
def unrolled():
    return tuned_context(f"{gpu_shape()} {UNROLLED}")


def test_the_unrolled_kernel_of_short_blurs(unrolled):
    """Its one program takes radii from 9 to 12, and must leave out the taps past each."""
    heights = np.random.default_rng(0).normal(500, 100, (37, 301)).astype(np.float32)
    heights[20, 230] = np.nan
    for sigma in (2.2, 2.5, 2.8, 3):
        expected = ndimage.gaussian_filter(heights, sigma, mode="nearest")
        result = unrolled.evaluate("blur(a, sigma)", a=heights, sigma=float(sigma))
        np.testing.assert_allclose(result, expected, 1e-6)
    assert "in tiles of 232" in unrolled.compile("blur(a, 3)").set(a=heights).explain()


def test_wide_blurs(each_shape):
    for size in [*ODD_SIZES, (300, 700)]:
        pixels = noise(*size, 4)
        pixels[: size[0] // 2, : size[1] // 3] = 255
        for sigma in (4.01, 7.3, 20, 150):
            result = run_on_bytes(each_shape, "blur(img, sigma)", pixels, sigma=float(sigma))
            assert_close(result, blurred(pixels / 255, sigma), WIDE_TOLERANCE, f"{size} {sigma}")


@pytest.mark.parametrize("sigma", [1e7, 1e300])
def test_an_endless_blur_sees_only_the_corners(context, sigma):
    pixels = noise(37, 301, 4)
    corners = premultiplied(pixels[::36, ::300] / 255).mean((0, 1))
    result = run_on_bytes(context, "blur(img, sigma)", pixels, sigma=sigma)
    assert_close(result, np.broadcast_to(corners, pixels.shape), WIDE_TOLERANCE)


def test_a_new_sigma_or_size_needs_no_new_program(context):
    run_on_bytes(context, "blur(img, 2.2)", noise(37, 301, 3))
    before = programs(context)
    run_on_bytes(context, "blur(img, 2.9)", noise(50, 77, 3))
    assert programs(context) == before


@pytest.mark.parametrize("name", PHOTOS)
def test_photos(context, shared, name):
    pixels = photo(shared, name)
    image, weights = pixels / 255, np.float32([[1, 2, 1], [2, 4, 2], [1, 2, 1]]) / 16
    for text, expected in {
        "blur(img, 3)": blurred(image, 3),
        "blur(img, 20)": blurred(image, 20),
        "box_blur(img, 9)": box_blurred(image, 9),
        "filter2d(img, weights)": correlated(image, weights),
    }.items():
        result = run_on_bytes(context, text, pixels, weights=weights)
        assert_close(result, expected, WIDE_TOLERANCE, text)


def test_box_blur(each_shape):
    for size in ODD_SIZES:
        pixels = noise(*size, 4)
        for radius in (1, 5, 9, 40, 400):
            result = run_on_bytes(each_shape, "box_blur(img, radius)", pixels, radius=radius)
            assert_close(result, box_blurred(pixels / 255, radius), note=f"{size} {radius}")


def test_a_box_takes_part_of_its_outermost_pixels(context):
    pixels, line = noise(37, 301, 4), np.array([0.25, *[1] * 25, 0.25]) / 25.5
    result = run_on_bytes(context, "box_blur(img, radius)", pixels, radius=12.25)
    assert_close(result, correlated(pixels / 255, np.outer(line, line)))


@pytest.mark.parametrize("radius", [0.5, 3, 20.5, 45])
def test_a_nan_or_a_huge_value_stays_in_its_boxes(each_shape, radius):
    heights = np.random.default_rng(1).normal(500, 100, (230, 1300)).astype(np.float32)
    heights[20, 30], heights[120, 700], heights[200:204, 1100:1104] = np.nan, 1e30, 3e38
    line = np.minimum(radius + 1 - np.abs(np.arange(-np.ceil(radius), radius + 1)), 1)
    expected = heights.astype(float)
    for axis in (0, 1):
        expected = ndimage.correlate1d(expected, line / line.sum(), axis, mode="nearest")
    result = each_shape.evaluate("box_blur(a, radius)", a=heights, radius=radius)
    np.testing.assert_allclose(result, expected, 1e-5)


def test_a_nan_reaches_only_the_sums_that_it_is_a_term_of(each_shape):
    heights = np.random.default_rng(0).normal(500, 100, (60, 90)).astype(np.float32)
    heights[20, 30], heights[50, 70] = np.nan, np.inf
    expected = ndimage.gaussian_filter(heights, 1, mode="nearest")
    np.testing.assert_allclose(each_shape.evaluate("blur(a, 1)", a=heights), expected, 1e-6)


# ---- filter2d and motion -------------------------------------------------------------------------


@pytest.mark.parametrize("channels", [1, 3, 4])
def test_filter2d(each_shape, channels):
    generator = np.random.default_rng(channels)
    for size in ODD_SIZES + (THIN_SIZES[1:] if channels == 3 else []):
        pixels = noise(*size, channels)
        for shape in [(3, 3), (2, 5), (21, 35)]:
            weights = generator.random(shape, np.float32) - 0.1
            weights /= weights.sum()
            result = run_on_bytes(each_shape, "filter2d(img, weights)", pixels, weights=weights)
            assert_close(result, correlated(pixels / 255, weights), note=f"{size} {shape}")


@pytest.mark.parametrize("weights", [[[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]], [[1, 1, 1]] * 3])
def test_weights_of_any_total_leave_an_opaque_image_opaque(context, weights):
    pixels = noise(37, 301, 4)
    pixels[..., 3] = 255
    expected = correlated(pixels[..., :3] / 255, weights)
    for text in ["filter2d(img, weights)", f"filter2d(img, {weights})"]:
        result = run_on_bytes(context, text, pixels, weights=np.float32(weights))
        np.testing.assert_allclose(result[..., :3], expected, 0, 1e-5)
        np.testing.assert_allclose(result[..., 3], 1, 1e-6)


def large_filter(channels):
    """Whole numbers, for an exact reference. There is a black area, and a flat one."""
    generator = np.random.default_rng(channels)
    pixels = generator.integers(0, 256, (301, 500 // channels + 340, channels)).astype(np.float32)
    pixels[:90, :90], pixels[150:250, 200:300] = 0, 77
    return pixels, generator.integers(-2, 9, (46, 47)).astype(np.float32)


def exactly_correlated(pixels, weights):
    padded = np.pad(pixels.astype(float), [(23, 22), (23, 23), (0, 0)], "edge")
    return np.round(signal.fftconvolve(padded, weights[::-1, ::-1, None].astype(float), "valid"))


@pytest.mark.parametrize("flaw", [None, "spike", "nan"])
@pytest.mark.not_sanitized
def test_a_large_filter2d_is_as_accurate_as_its_sums(context, flaw):
    """Transforms serve only the first of these."""
    pixels, weights = large_filter(1)
    expected, is_near = exactly_correlated(pixels, weights), np.zeros(pixels.shape, bool)
    if flaw:
        pixels[120, 600] = 1e30 if flaw == "spike" else np.nan
        is_near[98:144, 577:624, 0] = weights[::-1, ::-1] != 0
    formula = context.compile("filter2d(img, w)").set(img=pixels, w=weights)
    assert "transform" in formula.explain()
    found = formula.run()[0].read()
    np.testing.assert_array_equal(found[~is_near], expected[~is_near])
    assert not (abs(found[is_near]) < 1e29).any()


@pytest.mark.not_sanitized
def test_a_large_filter2d_with_alpha_and_in_chunks(context):
    pixels, weights = large_filter(4)
    pixels[..., 3] = np.maximum(pixels[..., 3], 1)
    pixels, weights = pixels / np.float32(255), weights / weights.sum()
    text, inputs = "filter2d(img, w)", {"img": pixels, "w": weights}
    found = context.evaluate(text, **inputs)
    small = tuned_context("", memory_limit="4M")
    assert "transform" not in small.compile(text).set(**inputs).explain()
    np.testing.assert_allclose(small.evaluate(text, **inputs), found, 0, 2e-5)
    larger, tall = tuned_context("", memory_limit="64M"), np.tile(pixels, (4, 1, 1))
    in_chunks = larger.evaluate(text, img=tall, w=weights)
    assert larger.chunks[0] > 1
    np.testing.assert_allclose(in_chunks[:270], found[:270], 0, 2e-5)
    np.testing.assert_array_equal(found[200, 250], pixels[200, 250])


def test_motion_along_the_rows_the_columns_and_the_diagonals(each_shape):
    pixels = noise(37, 301, 4)
    for length, angle, weights in [
        (7, 0, np.ones((1, 7))),
        (4, 180, np.array([[0.5, 1, 1, 1, 0.5]])),
        (41, -90, np.ones((41, 1))),
        (21 * 2**0.5, 45, np.eye(21)[::-1]),
        (5 * 2**0.5, 135, np.eye(5)),
    ]:
        result = run_on_bytes(each_shape, f"motion_blur(img, {length}, {angle})", pixels)
        assert_close(result, correlated(pixels / 255, weights / weights.sum()), note=f"{angle}")


@pytest.mark.parametrize("angle", [10, 30, 65, 100, -20])
def test_motion_at_any_angle_spreads_a_point_along_that_line(context, angle):
    point, length = np.zeros((101, 101), np.float32), 60
    point[50, 50] = 1
    streak = context.evaluate("motion_blur(a, length, angle)", a=point, length=length, angle=angle)
    up, right = 50 - np.arange(101)[:, None], np.arange(101) - 50
    cosine, sine = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    along, aside = right * cosine + up * sine, up * cosine - right * sine
    assert streak.sum() == pytest.approx(1)
    assert np.abs(aside[streak > 0]).max() < 1
    assert (streak * along).sum() == pytest.approx(0, abs=1e-4)
    assert (streak * along**2).sum() == pytest.approx(length**2 / 12, rel=0.005)


def test_sharpen(context):
    pixels = noise(37, 301, 3)
    image = pixels / 255
    assert_close(run_on_bytes(context, "sharpen(img)", pixels), 2 * image - blurred(image, 1))
    result = run_on_bytes(context, "sharpen(img, amount, sigma=2)", pixels, amount=0.5)
    assert_close(result, 1.5 * image - blurred(image, 2) / 2)


# ---- Every filter --------------------------------------------------------------------------------

FILTERS = [
    "blur(img, 3)",
    "blur(img, 9)",
    "box_blur(img, 4)",
    "motion_blur(img, 15, 30)",
    "sharpen(img, 2)",
    "filter2d(img, weights)",
    "resize(img, 200, 50)",
    "rotate(img, 20)",
]


@pytest.mark.parametrize("text", FILTERS)
def test_a_cut_out_gets_no_halo(context, text):
    pixels = np.zeros((37, 301, 4), np.uint8)
    pixels[10:30, 100:200] = [255, 204, 51, 255]
    weights = np.float32([[0, -1, 0], [-1, 5, -1], [0, -1, 0]])
    result = run_on_bytes(context, text, pixels, weights=weights)
    seen = result[result[..., 3] > 1e-3]
    assert len(seen) > 1500
    np.testing.assert_allclose(seen[:, :3], np.broadcast_to([1, 0.8, 0.2], (len(seen), 3)), 1e-3)


def test_the_rose_is_no_darker_at_its_edge(context, shared):
    pixels = photo(shared, "yellow_rose.png")
    result = run_on_bytes(context, "blur(img, 3)", pixels)
    edge = (result[..., 3] > 0.02) & (pixels[..., 3] == 0)
    unweighted = each_channel(
        lambda plane: ndimage.gaussian_filter(plane, 3), pixels[..., :1] / 255
    )
    inside = ndimage.binary_dilation(edge, iterations=6) & (pixels[..., 3] == 255)
    assert result[edge, 0].mean() == pytest.approx(pixels[inside, 0].mean() / 255, abs=0.05)
    assert unweighted[edge].mean() < result[edge, 0].mean()


@pytest.mark.parametrize(
    "text", ["blur(img, 3)", "motion_blur(img, 9, 60)", "rotate(img, 20)", "blend(img, img, 9, 4)"]
)
def test_writing_over_the_source(context, text):
    pixels = noise(131, 301, 3)
    image, elsewhere = context.upload(pixels, "unorm8"), context.upload(0 * pixels, "unorm8")
    formula = context.compile(text).set(img=image)
    formula.run_into(elsewhere)
    formula.run_into(image)
    assert (elsewhere.read() != pixels).mean() > 0.5
    np.testing.assert_array_equal(image.read(), elsewhere.read())


@pytest.mark.parametrize("text", ["blur(img, 0)", "box_blur(img, 0)", "motion_blur(img, 1, 45)"])
def test_no_blur_changes_nothing(context, text):
    pixels = noise(5, 7, 4)
    np.testing.assert_array_equal(run_on_bytes(context, text, pixels), pixels / np.float32(255))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("blur(img, -1)", "sigma must be 0 or more, not -1"),
        ("blur(img, nan)", "sigma cannot be nan"),
        ("blur(img, img)", "sigma must be a number that is known beforehand"),
        ("blur(img[0, 0], 1)", r"expected an image.*\(3,\); use reshape"),
        ("blur(transpose(img), 1)", r"\(3, 7, 5\); if the channels come first"),
        ("blur(img[:0], 1)", "the image has no pixels"),
        ('blur("a.png", 1)', "as in img=a.png"),
        ("blur(zeros([2, 2e7]), 1)", "past the limit of 16777216 pixels a side"),
        ("box_blur(img, 3000)", "past the limit of 2048 pixels"),
        ("motion_blur(img, 1e9)", "past the limit of 65536 pixels"),
        ("motion_blur(img, 5, inf)", "the angle cannot be inf"),
        ("sharpen(img, [1, 2])", "the amount must be a single number"),
        ("filter2d(img, [1, 2, 1])", r"must be a matrix, such as \[\[1, 2, 1\]\]"),
        ("filter2d(img, ones([3000, 3000]))", "the weights are past the limit"),
    ],
)
def test_refusals(context, text, message):
    with pytest.raises(ClaveError, match=message):
        run_on_bytes(context, text, noise(5, 7, 3))
