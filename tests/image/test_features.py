"""Ranks, edges, regions and tones, against OpenCV, SciPy and scikit-image."""

import colorsys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps
from scipy import ndimage

from binding import ClaveError
from pictures import ODD_SIZES, noise, photo, run_on_bytes

cv2 = pytest.importorskip("cv2")
skimage_filters = pytest.importorskip("skimage.filters")

SIZES = [*ODD_SIZES, (70, 64)]


def square(size, height=None):
    return np.ones((height or size, size), np.uint8)


@pytest.mark.parametrize(("size", "channels"), [(3, 4), (3, 1), (5, 3), (7, 1), (9, 1), (13, 3)])
def test_medians_of_bytes(each_shape, size, channels):
    for shape in SIZES:
        pixels = noise(*shape, channels)
        expected = cv2.medianBlur(pixels, size).reshape(pixels.shape)
        assert_array_equal(
            run_on_bytes(each_shape, f"median_filter(img, {size})", pixels), expected
        )


def test_a_median_counts_past_a_byte(context):
    pixels = noise(40, 90, 1)[..., 0]
    found = context.evaluate("median_filter(a, 131)", a=pixels)
    assert_array_equal(found, cv2.medianBlur(pixels, 131))


@pytest.mark.parametrize("dtype", ["f4", "f8", "i2", "u8", "?"])
def test_ranks_keep_their_type_and_bits(context, dtype):
    random = np.random.default_rng(1)
    values = random.normal(0, 1e4, (23, 75))
    if dtype == "u8":
        values = random.integers(0, 2**64, values.shape, np.uint64)
    values = (values > 0 if dtype == "?" else values).astype(dtype)
    if dtype[0] == "f":
        values[random.random(values.shape) < 0.2] = -np.nan
        values[3, 3:5] = np.inf, -np.inf
    for size in (3, 11):
        padded = np.pad(values, size // 2, "edge")
        windows = np.lib.stride_tricks.sliding_window_view(padded, (size, size))
        ranked = np.sort(windows.reshape(*values.shape, -1))
        for name, rank in [("median_filter", size * size // 2), ("erode", 0), ("dilate", -1)]:
            found = context.evaluate(f"{name}(a, {size})", a=values)
            assert_array_equal(found, ranked[..., rank], strict=True)


@pytest.mark.parametrize(("width", "height"), [(3, 3), (4, 2), (1, 6), (15, 15), (70, 36)])
def test_erosion_and_dilation(each_shape, width, height):
    for shape in SIZES:
        pixels = cv2.blur(noise(*shape, 3), (9, 9))
        for name in ("erode", "dilate"):
            found = run_on_bytes(each_shape, f"{name}(img, {width}, {height})", pixels)
            assert_array_equal(found, getattr(cv2, name)(pixels, square(width, height)))


def test_filters_fuse_with_their_neighbours(context):
    pixels = noise(40, 130, 3)
    for middle in ("median_filter({}, 3)", "erode({}, 5)", "sobel({})", "bilateral({}, 1)"):
        formula = context.compile(f"unorm8(1 - {middle.format('invert(img[:, ::-1])')})")
        formula.set(img=context.upload(pixels, "unorm8"))
        before = context.statistics.launches
        formula.run()
        assert context.statistics.launches == before + 1
    found = run_on_bytes(context, "unorm8(1 - erode(invert(img[:, ::-1]), 5))", pixels)
    assert_array_equal(found, cv2.dilate(pixels[:, ::-1], square(5)))


@pytest.mark.parametrize("channels", [1, 3])
def test_bilateral(each_shape, shared, channels):
    pixels = photo(shared, "chelsea.png")[:101, :150, :channels].copy()
    for sigma, size in [(3, 9), (2, None)]:
        expected = cv2.bilateralFilter(
            np.float32(pixels / 255), size or 0, 0.1, sigma, borderType=cv2.BORDER_REPLICATE
        )
        found = run_on_bytes(each_shape, f"bilateral(img, {sigma}, 0.1, {size})", pixels)
        assert_allclose(found, expected.reshape(pixels.shape), 0, 1e-4)


def test_bilateral_leaves_out_what_cannot_be_seen(context):
    pixels = np.full((9, 20, 4), 100, np.uint8)
    pixels[::2, ::3] = 110, 110, 110, 0
    found = run_on_bytes(context, "unorm8(bilateral(img))", pixels)
    assert (found[..., :3] == 100).all()
    assert_array_equal(found[..., 3], pixels[..., 3])


@pytest.mark.parametrize("channels", [1, 4])
def test_sobel(each_shape, channels):
    for shape in SIZES:
        pixels = noise(*shape, channels)
        x, y = (
            cv2.Sobel(pixels, cv2.CV_32F, *order, borderType=cv2.BORDER_REPLICATE).reshape(
                pixels.shape
            )
            for order in [(1, 0), (0, 1)]
        )
        for direction, expected in [("x", x), ("y", y), ("both", np.hypot(x, y))]:
            expected[..., 3:] = pixels[..., 3:]
            found = each_shape.evaluate(f'sobel(a, "{direction}")', a=pixels)
            assert_allclose(found, expected, 1e-6 * (direction == "both"))


def test_canny(each_shape, shared):
    for name, low, high in [("coffee.png", 50, 150), ("astronaut.png", 20, 300)]:
        colors = photo(shared, name)[:300, :333].copy()
        for pixels in (colors, colors[..., 1:2].copy(), noise(37, 301, 3)):
            found = run_on_bytes(each_shape, f"canny(img, {low} / 255, {high} / 255)", pixels)
            assert_array_equal(found[..., 0], cv2.Canny(pixels, low, high) > 0, strict=True)
    gray = colors[..., 0].copy()
    assert_array_equal(each_shape.evaluate("canny(a, 90, 30)", a=gray), cv2.Canny(gray, 30, 90) > 0)


def spiral(side):
    mask = np.zeros((side, side), bool)
    for ring in range(0, side // 2, 2):
        far = side - 1 - ring
        mask[ring, max(ring - 2, 0) : far] = mask[ring:far, far] = True
        mask[far, ring : far + 1] = mask[ring + 2 : far, ring] = True
    return mask


@pytest.mark.parametrize("connectivity", [4, 8])
def test_labels(each_shape, connectivity):
    random = np.random.default_rng(connectivity)
    masks = [
        random.random(shape) < share
        for shape in [(2, 3), (200, 333), (70, 128), (300, 5)]
        for share in (0, 0.2, 0.45, 0.6, 0.9, 1)
    ]
    structure = ndimage.generate_binary_structure(2, connectivity // 4)
    for mask in [*masks, spiral(201), np.indices((70, 130)).sum(0) % 2 == 0]:
        found = each_shape.evaluate(f"label(a, {connectivity})", a=mask)
        assert_array_equal(found, ndimage.label(mask, structure)[0], strict=True)


def test_labels_of_a_picture(context):
    pixels = noise(30, 70, 4) * (noise(30, 70, 1) < 120)
    mask = pixels[..., :3].any(2) & (pixels[..., 3] > 0)
    found = run_on_bytes(context, "label(img, 4)", pixels)
    assert_array_equal(found, ndimage.label(mask)[0][..., None])


def test_thresholds(context, shared):
    for name in ("coffee.png", "chelsea.png", "astronaut.png"):
        gray = photo(shared, name)[..., 1].copy()
        expected = cv2.threshold(gray, 0, 1, cv2.THRESH_OTSU)[1] > 0
        assert_array_equal(run_on_bytes(context, "threshold(img)", gray), expected, strict=True)
        assert_array_equal(context.evaluate("threshold(a)", a=gray), expected)
        assert_array_equal(run_on_bytes(context, "threshold(img, 0.5)", gray), gray > 127)
    heights = np.random.default_rng(0).normal([-300, 90], 100, (4000, 2)).astype("f4")
    expected = heights > skimage_filters.threshold_otsu(heights)
    heights[0], expected[0] = (np.nan, np.inf), (False, True)
    assert_array_equal(context.evaluate("threshold(a)", a=heights), expected)
    assert not context.evaluate("threshold(ones([3, 3]))").any()


def test_equalize(context, shared):
    pixels = photo(shared, "yellow_rose.png") // 2
    found = run_on_bytes(context, "unorm8(equalize(img))", pixels)
    for channel in range(3):
        assert_array_equal(found[..., channel], cv2.equalizeHist(pixels[..., channel].copy()))
    assert_array_equal(found[..., 3], pixels[..., 3])
    assert (context.evaluate("equalize(a)", a=np.full((3, 3), 9, np.uint8)) == 9).all()


def test_levels(context):
    pixels = noise(9, 40, 4) // 2 + 30
    colors = pixels[..., :3] / 255
    stretched = (colors - colors.min()) / np.ptp(colors)
    chosen = np.clip((colors - [0.2, 0.3, 0.1]) / (0.5 - np.array([0.2, 0.3, 0.1])), 0, 1) ** 0.5
    for text, expected in [
        ("levels(img)", stretched),
        ("levels(img, [0.2, 0.3, 0.1], 0.5, 2)", chosen),
    ]:
        found = run_on_bytes(context, text, pixels)
        assert_allclose(found[..., :3] ** 2, expected**2, 0, 1e-5)
        assert_allclose(found[..., 3], pixels[..., 3] / 255, 1e-6)


def test_hsv(context):
    pixels = noise(20, 30, 4)
    pixels[0, :3, :3] = [[0] * 3, [90] * 3, [255, 0, 0]]
    expected = [colorsys.rgb_to_hsv(*pixel[:3] / 255) for pixel in pixels.reshape(-1, 4)]
    assert_allclose(
        run_on_bytes(context, "hsv(img)", pixels).reshape(-1, 4)[:, :3], expected, 0, 1e-5
    )
    back = run_on_bytes(context, "unorm8(from_hsv(hsv(img) - [3, 0, 0, 0]))", pixels)
    assert_array_equal(back, pixels)


@pytest.mark.parametrize("box", [(3, 4, 20, 10), (-5, 30, 60, 20), (99, 99, 2, 2)])
def test_crop(context, box):
    pixels, (x, y, width, height) = noise(40, 50, 3), box
    expected = Image.fromarray(pixels).crop((x, y, x + width, y + height))
    assert_array_equal(
        run_on_bytes(context, f"crop(img, {x}, {y}, {width}, {height})", pixels), expected
    )
    moved = run_on_bytes(
        context, f"crop(img, at[0], at[1], {width}, {height})", pixels, at=np.float32([x, y])
    )
    assert_array_equal(moved, expected)


def test_fit(context, shared):
    pixels = photo(shared, "coffee.png")
    for text, expected in [
        ("fit(img, 90)", ImageOps.contain(Image.fromarray(pixels), (90, 90))),
        ("fit(img, 900, 100)", ImageOps.contain(Image.fromarray(pixels), (900, 100))),
        ('fit(img, 100, 100, "cover")', ImageOps.fit(Image.fromarray(pixels), (100, 100))),
    ]:
        found = run_on_bytes(context, f"unorm8({text})", pixels)
        assert found.shape == np.shape(expected)
        assert np.abs(found.astype(int) - expected).mean() < 0.5


def test_perspective(each_shape, shared):
    pixels = np.float32(photo(shared, "chelsea.png") / 255)
    corners = np.float32([[0, 0], [450, 0], [450, 299], [0, 299]])
    matrix = cv2.getPerspectiveTransform(
        corners, np.float32([[40, 30], [300, 5], [380, 250], [9, 200]])
    )
    found = each_shape.evaluate("warp(a, m, 400, 260)", a=pixels, m=matrix)
    assert_allclose(found, cv2.warpPerspective(pixels, matrix, (400, 260)), 0, 0.02)
    y, x = np.indices((260, 400))
    u, v, w = np.tensordot(np.linalg.inv(matrix), [x, y, np.ones_like(x)], 1)
    exact = ndimage.map_coordinates(pixels[..., 0], [v / w, u / w], order=1, mode="grid-constant")
    assert_allclose(found[..., 0], exact, 0, 2e-4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("median_filter(img, 4)", "must be odd.*3 or 5"),
        ("median_filter(img, 999)", "from 1 to 255"),
        ("erode(img, 0)", "from 1 to 4095"),
        ("bilateral(img, 500)", "sigma must be under 85"),
        ("canny(img, 50, 150)", "divide the threshold by 255"),
        ("label(img, 6)", "8, or 4"),
        ("from_hsv(gray(img))", "hue, saturation and value"),
        ("threshold(img, [1, 2])", "one for each pixel"),
        ("warp(img, eye(4))", "third row"),
    ],
)
def test_mistakes(context, text, message):
    with pytest.raises(ClaveError, match=message):
        run_on_bytes(context, text, noise(5, 7, 3))
