"""The drawing functions: their arguments, their plans and their memory. Most are compared with the
same shapes in a batch, whose pixels test_draw_shapes.py checks."""

import re

import numpy as np
import pytest

from binding import ClaveError
from command import succeed
from draw_binding import Batch
from draw_reference import add, coverage
from reference import programs
from tuning import tuned_context

SIZE = (71, 77)
BLACK = np.zeros(SIZE, np.float32)
WHITE = np.ones((*SIZE, 3), np.float32)

CHAIN = """
a = rect(a, [5, 40], [[3], [50]], 20.5, sizes, colors)
a = rect(a, 30, 20, 40, 45, "#00f8", stroke=3)
a = line(a, i8([0, 70]), 0, 38, u16([70, 60]), [0, 0.5, 0], stroke=[1, 2.5])
a = circle(a, 60, 60, sizes, ["Teal", "gold"], opacity=[1, 0.5])
a = ellipse(a, 20, 60, 15, sizes > 9, "red", stroke=1.5)
a = polygon(a, x, y, colors, opacity=0.5)
a = polygon(a, x[0], y[1], "black", stroke=2)
a = polyline(a, x, y[0], "navy", stroke=[1, 3], opacity=[0.25, 1])
circle(a, x[:0], 3, 4, "red")
"""
CHAIN_INPUTS = {
    "a": WHITE,
    "sizes": np.float16([12, 7.5]),
    "colors": np.float32([[1, 0, 0.5, 0.75], [0, 0.25, 1, 1]]),
    "x": np.float32([[5, 70, 30], [66.5, 75, 50]]),
    "y": np.int32([[10, 30, 68], [2, 40, 20]]),
}


def chain_as_batch(context):
    _, sizes, colors, x, y = CHAIN_INPUTS.values()
    navy, pairs = (0, 0, 128 / 255), [(0, 3), (1, 3), (0, 50), (1, 50)]
    shapes = [
        *((colors[i], "rect", (5 + 35 * i, top, 20.5, sizes[i]), 0) for i, top in pairs),
        ((0, 0, 1, 8 / 15), "rect", (30, 20, 40, 45), 3),
        ((0, 0.5, 0, 1), "line", (0, 0, 38, 70), 1),
        ((0, 0.5, 0, 1), "line", (70, 0, 38, 60), 2.5),
        ((0, 128 / 255, 128 / 255, 1), "circle", (60, 60, 12), 0),
        ((1, 215 / 255, 0, 0.5), "circle", (60, 60, 7.5), 0),
        *(((1, 0, 0, 1), "ellipse", (20, 60, 15, radius), 1.5) for radius in (1, 0)),
        *((colors[i] * [1, 1, 1, 0.5], "polygon", (x[i], y[i]), 0) for i in range(2)),
        ((0, 0, 0, 1), "polygon", (x[0], y[1]), 2),
        ((*navy, 0.25), "polyline", (x[0], y[0]), 1),
        ((*navy, 1), "polyline", (x[1], y[0]), 3),
    ]
    batch = Batch(context)
    for rgba, *shape in shapes:
        add(batch.call("set_rgba", *rgba), *shape)
    return batch.draw(context.upload(WHITE)).read()


def test_a_chain_of_calls_on_arrays_is_one_fusion_group(each_shape):
    formula = each_shape.compile(CHAIN).set(**CHAIN_INPUTS)
    np.testing.assert_allclose(formula.run()[0].read(), chain_as_batch(each_shape), atol=1e-6)
    assert len(re.findall(r"paints \d+ tiles", formula.explain())) == 1


def test_numbers_change_no_kernel_and_no_plan(each_shape):
    formula = each_shape.compile(
        "circle(rect(a, x, 3, 4, 5, [g, g, g]), x, 30, r, [1,1,1], opacity=g)"
    )
    formula.set(a=each_shape.upload(BLACK), x=1.0, r=1.0, g=1.0).run()
    built, plans = programs(each_shape), each_shape.statistics.plans_made
    for x, r, g in [(20.0, 5.0, 0.5), (60.5, 12.0, 0.25)]:
        picture = formula.set(x=x, r=r, g=g).run()[0].read()
        assert picture.sum() == pytest.approx(g * (20 + np.pi * r * r), rel=1e-3)
        assert np.flatnonzero(picture[4])[0] == int(x)
    assert each_shape.statistics.plans_made == plans
    calls = "".join(f'a = rect(a, {3 * i}, {i}, 2, 1, "white")\n' for i in range(20))
    assert each_shape.evaluate(calls, a=each_shape.upload(BLACK)).sum() == 40
    assert programs(each_shape) == built


def test_a_chain_too_long_for_one_scene(context):
    calls = "".join(
        f"a = rect(a, {i % 70}, {i // 70}, 2, 1, [{i}, {i}, {i}])\n" for i in range(600)
    )
    picture = context.evaluate(calls, a=BLACK)
    np.testing.assert_array_equal(picture[:, :70].ravel()[:600], np.arange(600))


def test_twenty_calls_on_arrays_need_few_programs(context):
    calls = "".join(
        f"a = rect(a, x[{i}], y[{i}], w[{i}], 1, colors[{i}] / 2, opacity=o[{i}])\n"
        for i in range(20)
    )
    y, x = np.indices((20, 30), np.float32)
    inputs = {"x": 2 * x, "y": y, "w": np.ones_like(x), "o": np.ones_like(x)}
    built = programs(context)
    picture = context.evaluate(calls, a=BLACK, colors=np.stack([x + y] * 3, -1), **inputs)
    np.testing.assert_array_equal(picture[:20, :60:2], (x + y) / 2)
    assert programs(context) - built <= 6  # three scenes, each with at most two


def test_each_stage_of_a_chain_keeps_its_own_picture(context):
    first, second, looped = context.evaluate(
        'b = rect(a, 0, 0, 2, 1, "white"); c = rect(b, 9, 0, 3, 1, "white"); x = 0\n'
        'repeat 4 { a = rect(a, x, 5, 1, 1, "white"); x = x + 2 }\n'
        "b, c, a",
        a=BLACK,
    )
    assert (first.sum(), second.sum()) == (2, 5)
    assert np.flatnonzero(looped[5]).tolist() == [0, 2, 4, 6]


@pytest.mark.parametrize(("tuning", "offset"), [("", 20.25), ("has_double=0", 0)])
def test_a_far_line_crosses_at_the_right_place(tuning, offset):
    """f32 cannot hold the offset beside 1e9."""
    context = tuned_context(tuning)
    picture = context.evaluate('line(a, -1e9, k - 1e9, 1e9, k + 1e9, "white")', a=BLACK, k=offset)
    expected = coverage(context, SIZE, "line", (-9, offset - 9, 99, offset + 99), 1)
    np.testing.assert_allclose(picture, expected, atol=1e-3)


def test_canvases(context):
    opaque, clear, listed = context.evaluate(
        'canvas(5, 2, "#f80"), canvas(1, 1, "#ff880033"), canvas(1, 3, [0, k, 1])', k=0.5
    )
    np.testing.assert_array_equal(opaque, np.full((2, 5, 3), [1, 8 / 15, 0], "f4"), strict=True)
    np.testing.assert_array_equal(clear, np.float32([[[1, 8 / 15, 0, 0.2]]]), strict=True)
    np.testing.assert_array_equal(listed, np.full((3, 1, 3), [0, 0.5, 1], "f4"), strict=True)


# ---- An image as the colour or the opacity -------------------------------------------------------

FIGURES = {
    "rect": "rect(a, 5.5, 8, 40, 30.25, {})",
    "circles": "circle(a, [20, 35], 30, 14, {}, stroke=5)",
    "ellipse": "ellipse(a, 40, 30, 30, 12, {})",
    "line": "line(a, 3, 4, 70, 60, {}, stroke=6)",
    "polygon": "polygon(a, [5, 70, 30], [10, 30, 68], {})",
    "polyline": "polyline(a, [5, 70, 30], [10, 30, 68], {}, stroke=4)",
}


def random_images(*channels):
    generator = np.random.default_rng(channels)
    return [generator.random((*SIZE, count), np.float32) for count in channels]


def covered_by(context, figure):
    return context.evaluate(figure.format('"white"'), a=BLACK)[..., None]


@pytest.mark.parametrize("figure", FIGURES.values(), ids=FIGURES)
def test_an_image_shows_through_a_shape(each_shape, figure):
    a, b = random_images(3, 3)
    share = covered_by(each_shape, figure)
    picture = each_shape.evaluate(figure.format("b"), a=a, b=b)
    np.testing.assert_allclose(picture, a * (1 - share) + b * share, atol=1e-6)
    for level, source in [(0, a), (1, b)]:
        assert (share == level).sum() > 100
        np.testing.assert_array_equal(
            picture[share[..., 0] == level], source[share[..., 0] == level]
        )


def test_other_images_as_colours_and_masks(context):
    a, b, mask = random_images(3, 4, 1)
    figure, rgb, alpha = FIGURES["rect"], b[..., :3], b[..., 3:]
    for arguments, color, opacity in [
        ("b, opacity=0.5", rgb, alpha / 2),
        ("b[..., 0]", b[..., :1], 1),
        ("b[:1, :, :3]", rgb[:1], 1),
        ('"red", opacity=mask[..., 0]', [1, 0, 0], mask),
        ("b, opacity=mask", rgb, alpha * mask),
    ]:
        share = covered_by(context, figure) * opacity
        picture = context.evaluate(figure.format(arguments), a=a, b=b, mask=mask)
        np.testing.assert_allclose(
            picture, a * (1 - share) + color * share, 0, 1e-6, True, arguments
        )


def test_a_grid_of_shapes_still_takes_a_colour_for_each(context):
    a, b = random_images(3, 3)
    picture = context.evaluate(
        "rect(a, 2 * arange(77), 2 * arange(71)[:, None], 2, 2, b)", a=a, b=b
    )
    np.testing.assert_array_equal(picture, b.repeat(2, 0).repeat(2, 1)[:71, :77])


@pytest.mark.parametrize("tuning", ["", "gpu"])
def test_crowded_and_huge_shapes_stay_in_bounded_memory(tuning):
    context = tuned_context(tuning, memory_limit="100M")
    formula = context.compile(
        "radii = f32(r) + 0 * f32(arange(n))\n"
        'unorm8(circle(canvas(1920, 1080, "blue"), 40, 40, radii, "red", opacity=o))'
    )
    crowded = formula.set(n=1_000_000, r=2.0, o=1e-6).run()[0].read()
    assert crowded[39, 39].tolist() == pytest.approx([161, 0, 94], abs=2)
    assert (crowded[50:] == [0, 0, 255]).all()
    covered = formula.set(r=1e4, o=0.5).run()[0].read()
    assert (covered == [255, 0, 0]).all()
    assert context.statistics.peak_bytes_held < 100 << 20


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ('circle(a, 1, 2, 3, "ornage")', "did you mean 'orange'"),
        ('circle(a, 1, 2, 3, ["red", "#12"])', "unknown colour '#12'"),
        ("circle(a, 1, 2, 3, [1, 0])", "last axis is 3 or 4"),
        ("circle(a, 1, 2, 3, 1)", "a colour is a name"),
        ('circle(a, [1, 2], [1, 2, 3], 3, "red")', "do not match"),
        ('circle(a, 1, 2, 3, "red", 2)', "needs a keyword, such as stroke="),
        ('circle(u8(a), 1, 2, 3, "red")', "from 0 to 1"),
        ('circle(a, arange(2e9), 2, 3, "red")', "past the limit"),
        ("rect(a, ones([2, 2]), 2, 3, 4, ones([9, 8, 3]))", r"resize\(picture, 77, 71\)"),
        ("rect(a, 1, 2, 3, 4, ones([9, 8, 5]))", "an image as large as"),
        ('rect(a, 1, 2, 3, 4, ["red", "blue"])', "one for each place"),
        ('rect(a, 1, 2, 3, 4, "red", opacity=[1, 0.5])', "one for each place"),
        ("polyline(a, [1, 5, 9], [2, 4, 1], ones([3, 3]))", "one for each place"),
        ("rect(a, 1, 2, 3, 4, u8(a))", "from 0 to 1"),
        ('polygon(a, 1, 2, "red")', "along their last axis"),
        ('canvas(0, 5, "red")', "width must be from 1"),
        ('text(a, 1, 2, None, 4, "red")', "expected words"),
    ],
)
def test_mistakes(context, formula, words):
    with pytest.raises(ClaveError, match=words):
        context.evaluate(formula, a=BLACK)


@pytest.mark.parametrize("group_size", [128, 32])
@pytest.mark.not_sanitized
def test_no_race_or_stray_access(context, oclgrind_environment, tmp_path, group_size):
    """With more shapes on a tile than a group takes at once."""
    text = (
        'a = circle(a, 30 + arange(300) / 99, 9, 0.7, "red", opacity=0.01)\n'
        + CHAIN.replace("circle(a, x[:0]", "a = circle(a, x[:0]")
        + 'ellipse(a, 20, 20, 45, 30, "#0002")'
    )
    inputs = CHAIN_INPUTS | {"a": WHITE[:35, :37]}
    for name, values in inputs.items():
        np.save(tmp_path / f"{name}.npy", values)
    environment = oclgrind_environment | {
        "OCLGRIND_DATA_RACES": "1",
        "CLAVE_TUNING": f"gpu group_size={group_size}",
    }
    arguments = [f"{name}={name}.npy" for name in inputs]
    finished = succeed("eval", text, *arguments, "-o", "out.npy", cwd=tmp_path, env=environment)
    assert finished.stderr == ""
    expected = context.evaluate(text, **inputs)
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), expected, atol=1e-4)
