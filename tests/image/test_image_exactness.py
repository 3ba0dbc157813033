"""Pixels that are only moved keep their bits, and a constant image keeps its value."""

import numpy as np
import pytest

from pictures import UNROLLED
from tuning import gpu_shape, tuned_context

FLOATS = np.finfo(np.float32)
EXTREMES = np.float32([FLOATS.max, -FLOATS.max, FLOATS.tiny, 1e-45, 1e-30, 1e30, 0.3, 1, np.inf])
FILTERS = ["nearest", "bilinear", "bicubic", "lanczos"]
# Each is a program of its own, so every filter and every edge comes, but not every pair.
SAMPLINGS = [
    ("nearest", "zero", 2),
    ("bilinear", "zero", 4),
    ("bicubic", "clamp", 4),
    ("lanczos", "wrap", 1),
]


def any_bits(generator, *shape):
    """Floats of every magnitude, among them NaNs, infinities and zeros of both signs."""
    values = generator.integers(0, 1 << 32, shape, np.uint32).view(np.float32)
    special = generator.choice(np.float32([np.nan, -np.inf, 0, -0.0, *EXTREMES]), shape)
    return np.where(generator.random(shape) < 0.3, special, values)


def constants(generator, channels):
    """Images of one colour, in sizes that end anywhere in a vector or a tile."""
    colors = [np.full(channels, value) for value in EXTREMES]
    colors += list(generator.random((6, channels), np.float32))
    colors += list(np.float32(10 ** generator.uniform(-44, 38, (6, channels))))
    return [np.full((*generator.integers(2, [50, 300]), channels), color) for color in colors]


def assert_same_bits(actual, expected, note=""):
    assert actual.shape == expected.shape, note
    np.testing.assert_array_equal(actual.view(np.uint32), expected.view(np.uint32), note)


def assert_constant(actual, image, note=""):
    assert actual.size
    assert_same_bits(actual, np.broadcast_to(image[0, 0], actual.shape), f"{note} {image[0, 0]}")


# ---- Moving --------------------------------------------------------------------------------------


@pytest.mark.parametrize(("name", "edge", "channels"), SAMPLINGS)
def test_sampling(each_shape, name, edge, channels):
    generator = np.random.default_rng(1)
    text = f'sample(a, x, y, filter="{name}", edge="{edge}")'
    a = any_bits(generator, 13, 21, channels)
    x, y = generator.integers(-30, 50, (2, 40, 70))
    expected = a[y % 13, x % 21] if edge == "wrap" else a[y.clip(0, 12), x.clip(0, 20)]
    if edge == "zero":
        expected[(x < 0) | (x > 20) | (y < 0) | (y > 12)] = 0
    assert_same_bits(each_shape.evaluate(text, a=a, x=np.float32(x), y=np.float32(y)), expected)
    for a in constants(generator, channels):
        reach = (0, 1) if edge == "zero" else (-2, 3)
        y, x = (np.float32(generator.uniform(*reach, (40, 70)) * (n - 1)) for n in a.shape[:2])
        inside = np.s_[:]
        if edge == "zero" and name in FILTERS[2:]:
            inside = (x > 2) & (y > 2) & (x < a.shape[1] - 3) & (y < a.shape[0] - 3)
        result = each_shape.evaluate(text, a=a, x=x, y=y)[inside]
        assert_same_bits(result, np.broadcast_to(a[0, 0], result.shape), f"{a[0, 0]}")


def test_a_sample_on_a_row_takes_nothing_from_the_others(each_shape):
    a = np.full((5, 9, 1), np.nan, np.float32)
    a[2, :, 0] = np.arange(9)
    x, y = np.full((40, 70), 3.5, np.float32), np.full((40, 70), 2, np.float32)
    result = each_shape.evaluate('sample(a, x, y, filter="lanczos", edge="wrap")', a=a, x=x, y=y)
    np.testing.assert_allclose(result, 3.5, 1e-6)


@pytest.mark.parametrize(("name", "edge", "channels"), SAMPLINGS[1:3])
def test_quarter_turns(each_shape, name, edge, channels):
    generator = np.random.default_rng(2)
    text = f'rotate(a, angle, filter="{name}", edge="{edge}", expand=grows)'
    for turns in range(-4, 6):
        for shape, grows in [((37, 50), 1), ((19, 19), 0), ((20, 20), 0)]:
            a = any_bits(generator, *shape, channels)
            result = each_shape.evaluate(text, a=a, angle=90.0 * turns, grows=grows)
            assert_same_bits(result, np.rot90(a, turns), f"{shape} {turns}")
    for a in constants(generator, channels) if edge != "zero" else []:
        angle = generator.uniform(-360, 360)
        assert_constant(each_shape.evaluate(text, a=a, angle=angle, grows=1), a, f"{angle}")


def test_warping_onto_whole_pixels(each_shape):
    a = any_bits(np.random.default_rng(3), 19, 19, 3)
    nearly_zero = np.cos(np.pi / 2)
    for matrix, part, expected in [
        ([[1, 0, 3], [0, 1, -2]], np.s_[:17, 3:], a[2:, :16]),
        ([[-1, 0, 18], [0, 1, 0]], np.s_[:], a[:, ::-1]),
        ([[nearly_zero, 1, 0], [-1, nearly_zero, 18]], np.s_[:], np.rot90(a)),
        ([[3, 0, 0], [0, 0.5, 0]], np.s_[:10, ::3], a[::2, :7]),
    ]:
        result = each_shape.evaluate('warp(a, m, filter="bicubic")', a=a, m=np.float32(matrix))
        assert_same_bits(result[part], expected, f"{matrix}")


def test_resizing_onto_whole_pixels(each_shape):
    a = any_bits(np.random.default_rng(4), 19, 47, 3)
    for name in FILTERS:
        assert_same_bits(each_shape.evaluate(f'resize(a, 47, 19, "{name}")', a=a), a)
        larger = each_shape.evaluate(f'resize(a, 141, 95, "{name}")', a=a)
        np.testing.assert_array_equal(larger[2::5, 1::3], a, name)
    doubled = each_shape.evaluate('resize(a, 94, 38, "nearest")', a=a)
    assert_same_bits(doubled, a.repeat(2, 0).repeat(2, 1))


def test_a_weight_of_zero_takes_nothing(each_shape):
    a = any_bits(np.random.default_rng(5), 19, 47, 3)
    result = each_shape.evaluate("filter2d(a, w)", a=a, w=np.float32([[0, 0, 0], [0, 0, 1]]))
    np.testing.assert_array_equal(result[:, :-1], a[:, 1:])


BLEND = "blend(a, b, p[:, 0], p[:, 1], p[:, 2], p[:, 3], p[:, 4])"


def test_blending_at_whole_pixels(each_shape):
    generator = np.random.default_rng(6)
    a, b = any_bits(generator, 70, 90, 3), any_bits(generator, 21, 30, 3)
    places = [(5, 7), (20, 15), (55, 49), (6, 8)]
    expected = a.copy()
    for x, y in places:
        expected[y : y + 21, x : x + 30] = b
    p = np.float32([(x, y, 30, 21, 1) for x, y in places])
    assert_same_bits(each_shape.evaluate(BLEND, a=a, b=b, p=p), expected)


def test_blending_onto_nothing_keeps_a_translucent_picture(each_shape):
    generator = np.random.default_rng(7)
    b = any_bits(generator, 21, 30, 4)
    b[..., 3] = generator.uniform(1e-6, 1, (21, 30))
    result = each_shape.evaluate("blend(a, b, 9, 4)", a=np.zeros((40, 50, 4), np.float32), b=b)
    assert_same_bits(result[4:25, 9:39], b)


# ---- Constants -----------------------------------------------------------------------------------


def test_a_constant_blended_over_itself(each_shape):
    generator = np.random.default_rng(8)
    for a in constants(generator, 3):
        p = np.float32(generator.uniform([-9, -9, 1, 1, 0], [40, 20, 200, 90, 1.5], (4, 5)))
        assert_constant(each_shape.evaluate(BLEND, a=a, b=a[:31, :190].copy(), p=p), a)


@pytest.mark.parametrize("channels", [3, 4])
def test_a_constant_under_every_filter(each_shape, channels):
    generator = np.random.default_rng(channels)
    for a in constants(generator, channels):
        width, height = map(int, np.exp(generator.uniform(1, 6, 2)))
        weights = generator.uniform(-0.2, 1, generator.integers(2, 20, 2))
        for text in [
            *(f'resize(a, {width}, {height}, "{name}")' for name in FILTERS),
            *(f"blur(a, {generator.uniform(*span)})" for span in [(0.2, 4), (4, 32), (32, 900)]),
            f"box_blur(a, {generator.uniform(0.1, 90)})",
            f"motion_blur(a, {generator.uniform(2, 60)}, {generator.uniform(0, 180)})",
            "sharpen(a, 2.5)",
            "filter2d(a, w)",
        ]:
            result = each_shape.evaluate(text, a=a, w=np.float32(weights / weights.sum()))
            assert_constant(result, a, text)


def test_a_constant_under_the_unrolled_blur():
    context, generator = tuned_context(f"{gpu_shape()} {UNROLLED}"), np.random.default_rng(9)
    for a in constants(generator, 4):
        for text in [
            f"blur(a, {generator.uniform(0.2, 1)})",
            f"box_blur(a, {generator.uniform(1, 4)})",
        ]:
            assert_constant(context.evaluate(text, a=a), a, text)


def test_an_edge_detector_finds_nothing_in_a_constant(each_shape):
    weights = np.float32([[0.1, 0.2, 0.4], [-0.3, -0.3, -0.1]])
    for a in constants(np.random.default_rng(10), 3):
        if np.isfinite(a).all():
            assert not each_shape.evaluate("filter2d(a, w)", a=a, w=weights).any()


def test_flat_areas_and_flat_channels_of_a_picture(each_shape):
    a = np.random.default_rng(11).random((120, 300, 4), np.float32)
    a[..., 3] = 1
    a[20:100, 100:260] = 0.3, 0.7, 0.1, 1
    for text, inside in [
        ("blur(a, 2)", np.s_[40:80, 120:240]),
        ("motion_blur(a, 9, 30)", np.s_[26:94, 106:254]),
        ('resize(a, 200, 80, "lanczos")', np.s_[26:54, 80:160]),
    ]:
        result = each_shape.evaluate(text, a=a)
        assert (result[..., 3] == 1).all(), text
        assert_constant(result[inside], a[50:, 150:], text)


def test_a_grey_is_its_own_luma(context):
    levels = np.float32([*EXTREMES, *np.random.default_rng(12).random(500)])[None, :, None]
    assert_same_bits(context.evaluate("gray(a)", a=levels.repeat(3, 2)), levels)
