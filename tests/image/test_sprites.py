"""Turned sprites and blend modes, against Cairo."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

from binding import ClaveError
from draw_reference import Cairo, assert_like_cairo
from pictures import noise, run_on_bytes

clave = pytest.importorskip("clave")

# Cairo's numbers for its operators.
MODES = {"normal": 2, "add": 12} | {
    name: 14 + place
    for place, name in enumerate(
        [
            "multiply",
            "screen",
            "overlay",
            "darken",
            "lighten",
            "color_dodge",
            "color_burn",
            "hard_light",
            "soft_light",
            "difference",
            "exclusion",
        ]
    )
}
WHITE = np.ones((140, 170, 3), np.float32)


@pytest.mark.parametrize("filter", ["bilinear", "nearest"])
def test_sprites_from_a_sheet(each_shape, filter):
    random = np.random.default_rng(1)
    sheet = ndimage.zoom(noise(8, 12, 4) | 31, (4, 4, 1), order=1)
    x, y, scale, angle, opacity = random.uniform(
        [-9, -9, 0.8, 0, 0.3], [160, 130, 3, 360, 1], (40, 5)
    ).T.astype("f4")
    source = np.column_stack([16 * random.integers(2, size=(40, 2)), [24] * 40, [16] * 40])
    cairo = Cairo(WHITE.shape[:2])
    for i, (left, top, width, height) in enumerate(source):
        cairo.call("save")
        middle = x[i] + scale[i] * width / 2, y[i] + scale[i] * height / 2
        cairo.transform(clave.affine(*middle, angle[i], scale[i]))
        cairo.call("translate", -width / 2, -height / 2)
        cairo.library.cairo_set_antialias(cairo.handle, int(filter == "nearest"))
        cairo.trace("rect", [0, 0, width, height])
        cairo.call("clip")
        cairo.set_picture(sheet[top : top + height, left : left + width], filter == "nearest")
        cairo.call("paint_with_alpha", opacity[i])
        cairo.call("restore")
    fields = {"scale": scale, "angle": angle, "opacity": opacity, "source": source}
    text = (
        f'blend(a, img, x, y, {", ".join(f"{name}={name}" for name in fields)}, filter="{filter}")'
    )
    picture = run_on_bytes(each_shape, text, sheet, a=WHITE, x=x, y=y, **fields)
    assert_like_cairo(picture, cairo, 0.8 if filter == "nearest" else 0.25, 0.006)
    if filter == "bilinear":
        of_floats = each_shape.evaluate(
            text, img=sheet / np.float32(255), a=WHITE, x=x, y=y, **fields
        )
        assert_allclose(of_floats, picture, 0, 1e-4)
        assert_allclose(clave.Batch().sprites(sheet, x, y, **fields).draw(WHITE), picture, 0, 1e-3)


@pytest.mark.parametrize("mode", MODES)
def test_modes(context, mode):
    under, over = noise(40, 50, 3), noise(40, 50, 4, seed=1)
    over[..., 3] |= 128
    over[::3, ::3, 3] = 0
    cairo = Cairo((40, 50))
    cairo.pixels[..., :3] = under[..., ::-1]
    cairo.choose(operator=MODES[mode])
    cairo.set_picture(over)
    cairo.call("paint")
    picture = run_on_bytes(
        context, f'blend(img, over, mode="{mode}", filter="nearest")', under, over=over
    )
    assert_like_cairo(picture, cairo, 0.3 if "color" in mode else 0.012, 0.003)


def test_modes_over_alpha(context):
    under, over = noise(20, 30, 4) / np.float32(255), noise(20, 30, 4, seed=1) / np.float32(255)
    a, b = over[..., 3:], under[..., 3:]
    alpha = a + b - a * b
    colors = a * (1 - b) * over + a * b * over * under + (1 - a) * b * under
    found = context.evaluate('blend(a, b, mode="multiply")', a=under, b=over)
    assert_allclose(found[..., 3:], alpha, 0, 1e-6)
    assert_allclose((found * alpha)[..., :3], colors[..., :3], 0, 1e-5)
    assert_array_equal(found[a[..., 0] == 0], under[a[..., 0] == 0])


@pytest.mark.parametrize("filter", ["bilinear", "nearest"])
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_quarter_turns_and_mirrors_move_whole_pixels(context, filter, channels):
    sheet = noise(6, 10, channels)
    sheet[..., 3:] = 255
    background = np.zeros((12, 14, channels), np.uint8)
    text = f'unorm8(blend(a, img, 2, 3, angle=angle, source=[left, 0, wide, 6], filter="{filter}"))'
    for angle, left, wide, part, place in [
        (0, 0, 10, sheet, np.s_[3:9, 2:12]),
        (90, 0, 10, np.rot90(sheet), np.s_[1:11, 4:10]),
        (-180, 4, 6, sheet[::-1, :3:-1], np.s_[3:9, 2:8]),
        (0, 7, -5, sheet[:, 6:1:-1], np.s_[3:9, 2:7]),
    ]:
        expected = background.copy()
        expected[place] = part
        assert_array_equal(
            run_on_bytes(context, text, sheet, a=background, angle=angle, left=left, wide=wide),
            expected,
        )


def test_sprites_that_show_nothing(context):
    text = "blend(a, b, [nan, 1, 1, 1, 1e30], 1, [5, -5, 5, 5, 5], "
    text += "angle=[0, 0, inf, 0, 9], opacity=[1, 1, 1, 0, 1])"
    for formula in (text, "blend(a, b, arange(0), angle=9)", "blend(a, b, source=[0, 0, 0, 2])"):
        assert_array_equal(context.evaluate(formula, a=WHITE, b=np.zeros((4, 4), "f4")), WHITE)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ('angle=9, filter="bicubic"', "bilinear"),
        ("source=[1, 2]", "x, y, width, height"),
        ('mode="burn"', "color_burn"),
    ],
)
def test_mistakes(context, options, message):
    with pytest.raises(ClaveError, match=message):
        context.evaluate(f"blend(a, a, {options})", a=WHITE)
