"""Raw pixels in and out of <clave/image.h>. Most pairs of formats build a kernel of their own, so
these are a few that between them take every path."""

from ctypes import byref, c_int64, c_void_p

import numpy as np
import pytest

from binding import ClaveError
from image_binding import PIXEL_FORMATS, from_pixels, library, read_pixels, write_pixels

HEIGHT, WIDTH, PADDING = 5, 37, 0xA5
IMAGE_ORDERS = {1: "Y", 2: "YA", 3: "RGB", 4: "RGBA"}


def order_of(kind):
    return "Y" if kind == "GRAY" else kind.split("_")[0]


def make_bitmap(kind, padding=0, is_bottom_up=False):
    """Random pixels, and the padded rows that they lie in."""
    size = len(order_of(kind))
    rows = np.full((HEIGHT, WIDTH * size + padding), PADDING, np.uint8)
    bitmap = rows[:: -1 if is_bottom_up else 1, : WIDTH * size].reshape(HEIGHT, WIDTH, size)
    bitmap[:] = np.random.default_rng(5).integers(0, 256, bitmap.shape)
    bitmap[0, :2, -1] = 0, 255
    return bitmap, rows


def converted(values, source, target):
    """From 0 to 1. A kind is a pixel format, or the letters of an image's channels."""
    planes = np.moveaxis(np.clip(np.atleast_3d(values), 0, 1), 2, 0)
    named = dict(zip(order_of(source), planes, strict=True))
    alpha = named.get("A", np.ones((HEIGHT, WIDTH)))
    colors = np.array([named.get(letter, named.get("Y")) for letter in "RGB"])
    if "PREMULTIPLIED" in source:
        colors = np.minimum(np.divide(colors, alpha, out=0 * colors, where=alpha > 0), 1)
    if "PREMULTIPLIED" in target:
        colors = colors * alpha
    if "A" not in order_of(target):
        colors = colors * alpha + 1 - alpha
    named = dict(zip("RGB", colors, strict=True))
    named |= {"Y": np.tensordot([0.299, 0.587, 0.114], colors, 1), "A": alpha, "X": 1 + 0 * alpha}
    return np.dstack([named[letter] for letter in order_of(target)])


def assert_rounded(levels, values):
    assert levels.shape == values.shape
    assert np.abs(levels - values * 255).max() <= 0.501


def check_upload(context, kind, padding, is_bottom_up):
    bitmap, _ = make_bitmap(kind, padding, is_bottom_up)
    target = "Y" if kind == "GRAY" else "RGBA" if "A" in kind else "RGB"
    expected = converted(bitmap / 255, kind, target)
    image = from_pixels(context, kind, bitmap)
    bitmap[:] = 0
    assert image.type_name == "unorm8"
    assert_rounded(image.read(), expected)


def check_download(context, values, kind, padding, is_bottom_up):
    bitmap, rows = make_bitmap(kind, padding, is_bottom_up)
    read_pixels(context.upload(values), kind, bitmap)
    unit = values / np.iinfo(values.dtype).max if values.dtype.kind == "u" else values
    assert_rounded(bitmap, converted(unit, IMAGE_ORDERS[np.atleast_3d(values).shape[2]], kind))
    assert (rows[:, bitmap[0].size :] == PADDING).all()


def values_of(dtype, *channels):
    values = np.random.default_rng(6).uniform(-0.2, 1.2, (HEIGHT, WIDTH, *channels))
    return values.astype(dtype) if dtype == "f" else np.uint8(values.clip(0, 1) * 255)


@pytest.mark.parametrize("kind", ["GRAY", "RGB", "RGBA"])
def test_packed_pixels_in_an_images_own_order_need_no_kernel(each_shape, kind):
    launches = each_shape.statistics.launches
    check_upload(each_shape, kind, 0, False)
    check_download(each_shape, values_of("B", len(order_of(kind))), kind, 0, False)
    assert each_shape.statistics.launches == launches


def test_a_bottom_up_premultiplied_bitmap_with_padding(each_shape):
    check_upload(each_shape, "BGRA_PREMULTIPLIED", 7, True)
    check_download(each_shape, values_of("f", 4), "BGRA_PREMULTIPLIED", 7, True)


@pytest.mark.parametrize("kind", ["RGBX", "BGR"])
def test_into_a_new_image(context, kind):
    check_upload(context, kind, 1, False)


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (values_of("f", 2), "BGRX"),
        (values_of("B", 3), "GRAY"),
        (values_of("B", 3), "RGB"),
        (values_of("f"), "BGRA"),
    ],
)
def test_out_of_any_image(context, values, kind):
    check_download(context, values, kind, 3, False)


def test_into_an_existing_image(context):
    bitmap, _ = make_bitmap("RGBA_PREMULTIPLIED")
    image = context.upload(values_of("f", 3))
    write_pixels(image, "RGBA_PREMULTIPLIED", bitmap)
    assert np.allclose(image.read(), converted(bitmap / 255, "RGBA_PREMULTIPLIED", "RGB"), 0, 1e-6)
    same = context.upload(np.zeros_like(bitmap), "unorm8")
    write_pixels(same, "RGBA", bitmap)
    assert np.array_equal(same.read(), bitmap)


def test_images_that_do_not_fit(context):
    bitmap, _ = make_bitmap("RGB")
    with pytest.raises(ClaveError, match="37 wide and 5 high, but the bitmap is 37 wide and 4"):
        read_pixels(context.upload(bitmap), "RGB", bitmap[1:])
    with pytest.raises(ClaveError, match="not of u8"):
        write_pixels(context.upload(bitmap), "RGB", bitmap)


@pytest.mark.parametrize(
    ("kind", "width", "pitch", "pixels", "words"),
    [
        (len(PIXEL_FORMATS), 2, 0, bytes(16), "not a pixel format"),
        (1, 0, 0, bytes(16), "sides are from 1"),
        (1, 2, -5, bytes(16), "a row takes 6 bytes"),
        (1, 2, -(2**63), bytes(16), "past the limit"),
        (1, 2, 0, None, "NULL"),
    ],
)
def test_bitmaps_that_make_no_sense(context, kind, width, pitch, pixels, words):
    handle, sizes = c_void_p(1), map(c_int64, (width, 2, pitch))
    status = library.clave_image_from_pixels(context.handle, kind, *sizes, pixels, byref(handle))
    assert words in str(ClaveError(status))
    assert (status, handle.value) == (1, None)
