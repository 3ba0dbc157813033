"""What is done to each pixel before and after an image's kernel happens inside that kernel."""

import numpy as np
import pytest

from command import succeed
from peers.image_reference import blended, blurred, box_blurred, correlated, resized, rotated
from pictures import UNROLLED, assert_close, noise
from reference import SPECIAL_FLOATS

LUMA = np.array([0.299, 0.587, 0.114])


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        (
            "unorm8(contrast(blur(invert(img), 3), 1.2))",
            lambda img: ((blurred(1 - img, 3) - 0.5) * 1.2 + 0.5).clip(0, 1) * 255,
        ),
        (
            "gray(blur(img[::-1, 3:, ::-1], 2))[..., 0]",
            lambda img: blurred(img[::-1, 3:, ::-1], 2) @ LUMA,
        ),
        (
            "rotate(img, 9)[..., :0:-1] + img[..., :2]",
            lambda img: rotated(img, 9)[..., :0:-1] + img[..., :2],
        ),
        (
            "box_blur(gray(img), 2) * f32([1, 2, 3])",
            lambda img: box_blurred((img @ LUMA)[..., None], 2) * [1, 2, 3],
        ),
        (
            "b = blur(img, 1); stack([b[..., 2], b[..., 0] * 2, b[..., 1], img[..., 0]], axis=-1)",
            lambda img: np.dstack([blurred(img, 1)[..., [2, 0, 1]] * [1, 2, 1], img[..., 0]]),
        ),
    ],
    ids=range(5),
)
def test_a_chain_is_one_kernel(each_shape, text, reference):
    pixels = noise(37, 301, 3)
    formula = each_shape.compile(text).set(img=each_shape.upload(pixels, "unorm8"))
    before = each_shape.statistics.launches
    result = formula.run()[0].read()
    assert each_shape.statistics.launches == before + 1
    tolerance = 0.501 if result.dtype == np.uint8 else 1e-4
    np.testing.assert_allclose(result, reference(pixels / 255), 0, tolerance)


def test_what_moves_pixels_follows_in_a_kernel_of_its_own(context):
    pixels = noise(37, 37, 3)
    text = (
        "b = blur(img, 1); b[::-1], transpose(b, [1, 0, 2]), reshape(b, [3, 37, 37])[1], b[..., 1]"
    )
    results = context.evaluate(text, img=context.upload(pixels, "unorm8"))
    b = blurred(pixels / 255, 1)
    expected = b[::-1], b.transpose(1, 0, 2), b.reshape(3, 37, 37)[1], b[..., 1]
    for result, values in zip(results, expected, strict=True):
        np.testing.assert_allclose(result, values, 0, 1e-6)


@pytest.mark.parametrize(
    ("dtype", "channels"),
    [(np.uint8, 4), (np.uint8, 3), (np.uint16, 2), (np.int8, 4), (np.float32, 4)],
)
def test_picking_channels(each_shape, dtype, channels):
    """Large enough to be read in whole pixels, and each row ends in part of a vector."""
    a = np.random.default_rng(0).integers(-30000, 30000, (40, 150, channels)).astype(dtype)
    text = "a[..., -1], a[..., ::-1], a[:, 1:, 1:], a[:, :-1] + a[:, 1:, :1], v[..., 0]"
    array = each_shape.upload(a)
    view = array.view(a[..., 1:].shape, a.strides, a.itemsize)
    expected = a[..., -1], a[..., ::-1], a[:, 1:, 1:], a[:, :-1] + a[:, 1:, :1], a[..., 1]
    for result, values in zip(each_shape.evaluate(text, a=array, v=view), expected, strict=True):
        np.testing.assert_array_equal(result, values, strict=True)


@pytest.mark.parametrize(
    "text", ["unorm8(a * f32([1, 1, 1, 1]))", 'unorm8(resize(a, 150, 80, "nearest"))']
)
def test_pixels_round_as_single_values_do(context, text):
    """Ties, their neighbours and what is out of range, where four channels are packed at once."""
    ties = np.arange(-3, 515, dtype=np.float32) / 510
    values = [
        ties,
        np.nextafter(ties, 9),
        np.nextafter(ties, -9),
        SPECIAL_FLOATS,
        [-np.nan, 200, 1e8],
    ]
    a = np.random.default_rng(0).choice(np.concatenate(values), (40, 150, 4)).astype(np.float32)
    expected = np.rint(np.nan_to_num(a).clip(0, 1) * np.float32(255))
    result = context.evaluate(text, a=a)
    np.testing.assert_array_equal(result[:: len(result) // 40], expected)


def test_a_picture_with_padded_rows_in_and_out(each_shape):
    memory = np.zeros((2, 37, 1207), np.uint8)
    source, target = (rows[:, 1:1205].reshape(37, 301, 4) for rows in memory)
    source[:] = noise(37, 301, 4) | np.uint8([0, 0, 0, 255])
    formula = each_shape.compile("blur(img, 2)").set(img=each_shape.borrow(source, "unorm8"))
    formula.run_into(each_shape.borrow(target, "unorm8"))
    each_shape.wait()
    np.testing.assert_allclose(target, blurred(source / 255, 2) * 255, 0, 0.501)
    assert not memory[:, :, [0, 1205, 1206]].any()


@pytest.mark.parametrize("tuning", [f"gpu {UNROLLED}", "gpu group_size=64 tile_bytes=16384", "cpu"])
@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("blur(a, 2)", lambda a: blurred(a, 2)),
        ("box_blur(a, 11)", lambda a: box_blurred(a, 11)),
        ("resize(a, 3, 25)", lambda a: resized(a, 3, 25)),
        ("motion_blur(a, 19)", lambda a: correlated(a, np.ones((1, 19)) / 19)),
        ("rotate(a, 50)", lambda a: rotated(a, 50)),
        (
            "blend(a, a, [-3, 40.5], 2, [277, 90], 11)",
            lambda a: blended(a, a, [(-3, 2, 277, 11, 1), (40.5, 2, 90, 11, 1)]),
        ),
    ],
    ids=range(6),
)
@pytest.mark.not_sanitized
def test_no_race_or_stray_access(tmp_path, oclgrind_environment, tuning, text, reference):
    a = noise(11, 277, 4) / np.float32(255)
    np.save(tmp_path / "a.npy", a)
    environment = oclgrind_environment | {"OCLGRIND_DATA_RACES": "1", "CLAVE_TUNING": tuning}
    finished = succeed("eval", text, "a=a.npy", "-o", "out.npy", cwd=tmp_path, env=environment)
    assert finished.stderr == ""
    assert_close(np.load(tmp_path / "out.npy"), reference(a), 2e-4)
