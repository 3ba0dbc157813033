"""blend, against Pillow where it places whole pixels, and otherwise against sums in f64."""

import numpy as np
import pytest
from PIL import Image

from binding import ClaveError
from peers.image_reference import blended, premultiplied, resized
from pictures import ONE_STEP, assert_close, noise, photo, run_on_bytes
from reference import programs

TOLERANCE = 1e-4
SPRITES = "blend(img, logo, a[:, 0], a[:, 1], a[:, 2], a[:, 3], a[:, 4])"
HIDDEN = [0, 0, 1, 1, 0]


def check_sprites(context, pixels, logo, sprites, visible=None):
    sprites = np.float32([*sprites, HIDDEN])
    result = run_on_bytes(context, SPRITES, pixels, logo=logo, a=sprites)
    expected = blended(pixels / 255, logo / 255, visible or sprites.astype(float))
    assert_close(result, expected, TOLERANCE, f"{sprites[0]}")
    return result


@pytest.mark.parametrize(("under", "over"), [(4, 4), (3, 2), (2, 3), (1, 4), (3, 1)])
def test_placing_and_scaling(each_shape, under, over):
    pixels, logo = noise(150, 201, under), noise(100, 93, over, seed=1)
    for sprite in [
        (0, 0, 93, 100, 1),
        (170, -7, 93, 100, 0.5),
        (3.5, 2.25, 93, 100, 1),
        (3, 2.25, 93, 100, 1),
        (-30.2, 10, 300, 111.5, 0.8),
        (60, 60, 10, 7, 1),
        (63.2, 63.1, 0.4, 0.5, 1),
        (-5000, -5000, 10000, 10000, 1),
    ]:
        check_sprites(each_shape, pixels, logo, [sprite])


def test_many_sprites_in_order(each_shape):
    generator = np.random.default_rng(0)
    sprites = generator.uniform([-20, -20, 1, 1, 0], [200, 150, 40, 40, 1], (700, 5))
    sprites[::3] = sprites[::3].round()
    sprites[::3, 2:4] = 11, 9
    check_sprites(each_shape, noise(150, 201, 4), noise(9, 11, 4), sprites)


def test_wild_sprites_are_skipped(each_shape):
    pixels, fine = noise(150, 201, 4), [10, 10, 11, 9, 1]
    sprites = [
        [*fine[:field], value, *fine[field + 1 :]]
        for field in range(5)
        for value in [np.nan, -np.inf, -1e30, *([np.inf] if field < 4 else [])]
    ]
    sprites += [[1e30, 1e30, 11, 9, 1], [5, 5, 0, 9, 1], [10, 10, 11, 9, 7]]
    result = check_sprites(each_shape, pixels, noise(9, 11, 4), sprites, visible=[fine])
    np.testing.assert_array_equal(result[19:], pixels[19:] / np.float32(255))


def test_whole_pixels_as_pillow_places_them(context):
    pixels, logo = noise(150, 201, 4), noise(100, 93, 4, seed=1)
    expected = Image.fromarray(pixels)
    expected.alpha_composite(Image.fromarray(logo), (130, 20))
    result = run_on_bytes(context, "blend(img, logo, 130, 20)", pixels, logo=logo)
    assert_close(result, premultiplied(np.asarray(expected) / 255), ONE_STEP)


@pytest.mark.parametrize("width", [12, 40, 300, 900])
def test_scaling_as_pillow_resizes(context, shared, width):
    """The smaller two are reduced in two steps."""
    pixels, rose = photo(shared, "coffee.png"), photo(shared, "yellow_rose.png")
    height = width * 3 // 4
    text = f"blend(img, logo, x=40, y=30, width={width}, height={height}, opacity=0.8)"
    layer = np.zeros((1000, 1000, 4))
    layer[30 : 30 + height, 40 : 40 + width] = resized(rose / 255, width, height)
    layer = layer[: pixels.shape[0], : pixels.shape[1]]
    most = np.where(layer[..., 3:] < 1 / 8, 4 * np.abs(layer[..., 3:]), np.inf)
    layer = layer.clip(-most, most)
    layer *= 0.8 * (layer[..., 3:] > 0) / layer[..., 3:].clip(1)
    expected = layer[..., :3] + pixels / 255 * (1 - layer[..., 3:])
    assert_close(run_on_bytes(context, text, pixels, logo=rose), expected, ONE_STEP)


def test_a_side_that_is_left_out_keeps_the_proportions(context):
    pixels, logo = noise(150, 201, 3), noise(20, 30, 4)
    for text in ["blend(img, logo, width=45)", "blend(img, logo, height=30)"]:
        expected = blended(pixels / 255, logo / 255, [(0, 0, 45, 30, 1)])
        assert_close(run_on_bytes(context, text, pixels, logo=logo), expected, TOLERANCE)


def test_moving_a_sprite_needs_no_new_plan(context):
    formula = context.compile("blend(img, logo, x, 3, width, opacity=x / 9)")
    formula.set(img=context.upload(noise(150, 201, 3), "unorm8"), x=1.5, width=40.0)
    formula.set(logo=context.upload(noise(20, 30, 4), "unorm8")).run()
    before = context.statistics.plans_made, programs(context)
    formula.set(x=7.25, width=17.5).run()
    assert (context.statistics.plans_made, programs(context)) == before


def test_a_matrix_as_the_opacity_masks_the_source(context):
    pixels, logo, mask = noise(150, 201, 3), noise(20, 30, 4), noise(20, 30, 1)
    masked = np.dstack([logo[..., :3] / 255, logo[..., 3:] / 255 * mask / 255])
    text = "blend(img, logo, 7, 9, 45, opacity=mask[..., 0])"
    result = run_on_bytes(context, text, pixels, logo=logo, mask=mask)
    assert_close(result, blended(pixels / 255, masked, [(7, 9, 45, 30, 1)]), TOLERANCE)


def test_single_pixels(context):
    result = context.evaluate("blend([[0.5]], [[[1, 1, 1, 0.5]]], 0.5, 0.5)")
    np.testing.assert_array_equal(result, np.float32([[0.5625]]), strict=True)


def test_no_sprites(context):
    pixels = noise(5, 7, 4)
    result = run_on_bytes(context, "blend(img, img, zeros(0))", pixels)
    np.testing.assert_array_equal(result, pixels / np.float32(255))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("blend(img, u8(img))", r"these are u8; scale them, as in f32\(img\) / 255"),
        ("blend(img, 1)", "expected an image"),
        ("blend(img, img, [1, 2], [1, 2, 3])", "do not match"),
        ("blend(img, img, opacity=[1, 0.5])", "one for each place"),
        ("blend(img, img[:2], opacity=img[..., 0])", r"a matrix of shape \(2, 7\)"),
        ("blend(img, img, zeros(2e9))", r"past the limit of 2\^30"),
    ],
)
def test_refusals(context, text, message):
    with pytest.raises(ClaveError, match=message):
        run_on_bytes(context, text, noise(5, 7, 3))
