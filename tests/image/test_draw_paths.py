"""Paths, strokes, gradients, transforms and clips, against Cairo. Each is drawn by a formula, with
literals and with arrays, and by a batch."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from binding import ClaveError
from draw_reference import Cairo, assert_like_cairo
from pictures import noise

clave = pytest.importorskip("clave")

SIZE = 110, 150
WHITE = np.ones((*SIZE, 3), np.float32)
JOINS, CAPS = ["miter", "round", "bevel"], ["butt", "round", "square"]
STAR = "M 70 5 l 31 95 -81 -59 h 100 l -81 59 z"
TURNED = clave.affine(60, 30, -25, 1.3) @ np.array([[1, 0.3, 0], [0, 0.7, 0], [0, 0, 1]])


def black():
    cairo = Cairo(SIZE)
    cairo.call("set_source_rgba", 0, 0, 0, 1)
    return cairo


def trace_star(cairo):
    cairo.trace("polygon", [[70, 101, 20, 120, 39], [5, 100, 41, 41, 100]])


def literal(value):
    return f'"{value}"' if isinstance(value, str) else str(np.array(value).tolist())


def drawn(context, name, *numbers, **style):
    """The three ways must agree."""
    keywords = "".join(f", {key}={literal(value)}" for key, value in style.items())
    text = f'{name}(a, {", ".join(map(literal, numbers))}, "black"{keywords}'
    picture = context.evaluate(text + ")", a=WHITE)
    batched = getattr(clave.Batch(), name)(*numbers, **style).draw(WHITE)
    assert_allclose(batched, picture, 0, 2e-3)
    if "dash_offset" not in style and ("transform" in style or name in ("path", "arc")):
        twice = context.evaluate(text + ", dash_offset=z)", a=WHITE, z=np.zeros(1, "f4"))
        assert_allclose(twice, picture, 0, 2e-3)
    return picture


@pytest.mark.parametrize("rule", ["nonzero", "evenodd"])
def test_fill_rules(each_shape, rule):
    cairo = black()
    trace_star(cairo)
    cairo.choose(fill_rule=int(rule == "evenodd"))
    cairo.call("fill")
    assert_like_cairo(drawn(each_shape, "path", STAR, rule=rule), cairo, largest=0.5, mean=0.005)


@pytest.mark.parametrize("seed", range(9))
def test_strokes_of_curves(context, seed):
    random = np.random.default_rng(seed)
    rough = [[20, 90], [15, 30], [40, 10], [60, 40], [75, 95], [100, 90], [110, 20], [130, 60]]
    points = (random.uniform(-8, 8, (8, 2)) + rough).round(1)
    data = "M {} {} C {} {} {} {} {} {} L {} {} C {} {} {} {} {} {}".format(*points.flat) + "Z" * (
        seed % 2
    )
    width, dash = [9, 1.5, 4][seed % 3], [[], [14, 11], [20, 9, 3]][seed // 3]
    cairo = black()
    for name, own in [
        ("move_to", points[0]),
        ("curve_to", points[1:4]),
        ("line_to", points[4]),
        ("curve_to", points[5:]),
    ]:
        cairo.call(name, *own.flat)
    if seed % 2:
        cairo.call("close_path")
    cairo.choose(line_join=seed % 3, line_cap=seed // 2 % 3)
    cairo.set_dash(dash, -7)
    cairo.call("set_line_width", width)
    cairo.call("stroke")
    style = {"join": JOINS[seed % 3], "cap": CAPS[seed // 2 % 3], "dash": dash, "dash_offset": -7}
    assert_like_cairo(drawn(context, "path", data, stroke=width, **style), cairo, largest=0.5)


@pytest.mark.parametrize("join", JOINS)
def test_joins_and_the_limit_of_mitres(context, join):
    x, y = [10, 40, 60, 64, 66, 140, 100], [100, 30, 100, 20, 100, 80, 40]
    cairo = black()
    cairo.trace("polyline", [x, y])
    cairo.choose(line_join=JOINS.index(join), line_cap=2)
    cairo.call("set_line_width", 9)
    cairo.call("stroke")
    assert_like_cairo(
        drawn(context, "polyline", x, y, stroke=9, join=join, cap="square"), cairo, 0.5, 0.01
    )


def test_dots_and_a_dash_round_the_start(context):
    cairo = black()
    cairo.call("set_line_width", 6)
    cairo.choose(line_cap=1)
    cairo.set_dash([0, 12])
    cairo.trace("line", [10, 10, 139, 20])
    cairo.call("stroke")
    assert_like_cairo(
        drawn(context, "line", 10, 10, 139, 20, stroke=6, dash=[0, 12], cap="round"), cairo, 0.12
    )
    cairo = black()
    cairo.call("set_line_width", 8)
    cairo.set_dash([30, 10], 15)
    cairo.trace("rect", [20, 20, 100, 60])
    cairo.call("stroke")
    assert_like_cairo(
        drawn(context, "rect", 20, 20, 100, 60, stroke=8, dash=[30, 10], dash_offset=15),
        cairo,
        0.01,
    )


@pytest.mark.parametrize(
    ("data", "same"),
    [
        ("m10,10 90-5.5.5e1 70-60 9z", "M 10 10 L 100 4.5 L 105 74.5 L 45 83.5 Z"),
        ("M10 10H90V80h-30v-20Z l 0 80 9 0", "M10 10 90 10 90 80 60 80 60 60Z M10 10 10 90 19 90"),
        ("M10 50c0-40 60-40 60 0s60 40 60 0", "M10 50C10 10 70 10 70 50 70 90 130 90 130 50"),
        ("M10 50q30-60 60 0t60 0", "M10 50C30 10 50 10 70 50 90 90 110 90 130 50"),
        ("M10 50L70 20S90 90 130 50", "M10 50L70 20C70 20 90 90 130 50"),
        ("M30 50a1 1 0 0180 0", "M30 50A40 40 0 0 1 110 50"),
        ("M30 50A0 9 0 0 1 110 90L9 99", "M30 50 110 90 9 99"),
    ],
)
def test_spellings_of_path_data(context, data, same):
    picture = drawn(context, "path", data)
    assert (1 - picture).sum() > 1000
    assert_allclose(picture, drawn(context, "path", same), 0, 2e-3)


@pytest.mark.parametrize(("start", "sweep"), [(0.5, 2), (0.5, 5), (2, -1.2), (-1, -4)])
def test_elliptical_arcs(context, start, sweep):
    ellipse = clave.affine(75, 55, -20) @ np.diag([60, 35, 1])
    (x0, x1), (y0, y1) = ellipse @ [
        np.cos([start, start + sweep]),
        np.sin([start, start + sweep]),
        [1, 1],
    ]
    cairo = black()
    cairo.transform(ellipse)
    cairo.call("arc" if sweep > 0 else "arc_negative", 0, 0, 1, start, start + sweep)
    cairo.call("fill")
    data = f"M {x0} {y0} A 60 35 20 {int(abs(sweep) > np.pi)} {int(sweep > 0)} {x1} {y1}"
    assert_like_cairo(drawn(context, "path", data), cairo, 0.1)


def test_arcs_pies_and_rounded_rectangles(context):
    for is_pie in (False, True):
        cairo = black()
        cairo.call("arc_negative", 70, 55, 45, -np.radians(30), -np.radians(280))
        if is_pie:
            cairo.call("line_to", 70, 55)
        cairo.finish_path(0 if is_pie else 1)
        picture = context.evaluate(f'arc(a, 70, 55, 45, 30, 280, "black", pie={is_pie})', a=WHITE)
        assert_allclose(
            clave.Batch().arc(70, 55, 45, 30, 280, pie=is_pie).draw(WHITE), picture, 0, 2e-3
        )
        assert_like_cairo(picture, cairo, 0.1)
    for radius, used in [(12.5, 12.5), (99, 30)]:
        area = (1 - drawn(context, "rect", 130, 20, -100, 60, radius=radius)[..., 0]).sum()
        assert area == pytest.approx(6000 - (4 - np.pi) * used**2, abs=4)


@pytest.mark.parametrize("stroke", [0, 5])
@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("rect", [0, 0, 50, 40]),
        ("ellipse", [20, 30, 35, 20]),
        ("polygon", [[0, 60, 9], [0, 9, 50]]),
    ],
)
def test_transforms(context, name, numbers, stroke):
    cairo = black()
    cairo.trace(name, numbers)
    cairo.library.cairo_copy_path.restype = type(cairo.handle)
    path = type(cairo.handle)(cairo.library.cairo_copy_path(cairo.handle))
    cairo.call("new_path")
    cairo.transform(TURNED)
    cairo.library.cairo_append_path(cairo.handle, path)
    cairo.library.cairo_path_destroy(path)
    cairo.finish_path(stroke, name == "polygon")
    style = {"stroke": stroke} if stroke else {}
    assert_like_cairo(drawn(context, name, *numbers, transform=TURNED, **style), cairo, 0.12)


def test_arrays_of_figures(each_shape):
    random = np.random.default_rng(0)
    x, y, angle = random.uniform(0, 120, (3, 4, 5)).astype("f4")
    colors, shapes = random.random((5, 4), "f"), ["M0 0 30 0 0 20Z", "M0 0q20 40 40 0"]
    text = f'path(a, ["{shapes[0]}", "{shapes[1]}"][i32(x > 60)], c, transform=affine(x, y, angle))'
    formula = each_shape.compile(text)
    for shift in (0, 3, 7):
        batch = clave.Batch()
        for i in np.ndindex(x.shape):
            placing = clave.affine(x[i], y[i] + shift, angle[i])
            batch.path(shapes[int(x[i] > 60)], color=colors[i[1]], transform=placing)
        plans = each_shape.statistics.plans_made
        found = formula.set(a=WHITE, x=x, y=y + shift, angle=angle, c=colors).run()[0].read()
        assert_allclose(found, batch.draw(WHITE), 0, 2e-3)
    assert each_shape.statistics.plans_made == plans


@pytest.mark.parametrize(
    ("kind", "places"), [("linear", [10, 0, 50, 30]), ("radial", [25, 20, 30])]
)
def test_gradients(context, kind, places):
    names, stops = ["#ff0000", "#00ff0080", "#0000ff", "#ffff00"], [0.1, 0.4, 0.9, 1]
    rgba = [[1, 0, 0, 1], [0, 1, 0, 128 / 255], [0, 0, 1, 1], [1, 1, 0, 1]]
    cairo = black()
    cairo.transform(TURNED)
    numbers = places if kind == "linear" else [*places[:2], 0, *places]
    cairo.set_gradient(kind, numbers, np.column_stack([stops, rgba]))
    cairo.trace("rect", [-10, -9, 70, 60])
    cairo.call("fill")
    gradient = (
        f"{kind}_gradient({str(places)[1:-1]}, {str(names).replace(chr(39), chr(34))}, {stops})"
    )
    picture = context.evaluate(
        f"rect(a, -10, -9, 70, 60, {gradient}, transform=m)", a=WHITE, m=TURNED
    )
    color = getattr(clave, f"{kind}_gradient")(*places, names, stops)
    batch = (
        clave.Batch()
        .rect(0, 0, 1, 1, color="white")
        .rect(-10, -9, 70, 60, color=color, transform=TURNED)
    )
    assert_allclose(batch.draw(WHITE), picture, 0, 2e-3)
    assert_like_cairo(picture, cairo, 0.1, 0.004)


def test_a_picture_repeats(context):
    tile = noise(7, 9, 3).astype("f4") / 255
    expected = WHITE.copy()
    expected[70:100, 80:140] = np.tile(tile, (20, 20, 1))[70:100, 80:140]
    assert_array_equal(context.evaluate("rect(a, 80, 70, 60, 30, t)", a=WHITE, t=tile), expected)
    batch = clave.Batch().rect(0, 0, 1, 1, color="white").rect(80, 70, 60, 30, color=tile)
    assert_array_equal(batch.draw(WHITE), expected)


@pytest.mark.parametrize("clip", [STAR, [30.5, 20, 60, 45.25]])
def test_clips(context, clip):
    cairo = black()
    trace_star(cairo) if clip == STAR else cairo.trace("rect", clip)
    cairo.call("clip")
    cairo.draw([0, 0, 0, 1], "circle", [75, 60, 40], 0)
    assert_like_cairo(drawn(context, "circle", 75, 60, 40, clip=clip), cairo, 0.5, 0.01)


def test_a_batch_keeps_its_order_from_pass_to_pass():
    """Later passes work in windows of the result."""
    background, sheet = noise(300, 400, 4).astype("f4") / 255, noise(16, 16, 4)
    shade = clave.linear_gradient(0, 0, 400, 0, ["red", "#00f8"])
    steps = [
        lambda batch: batch.circle(200, 150, 90, color="teal"),
        lambda batch: batch.sprites(sheet, [190, 395], [140, 290], 40, angle=30, mode="multiply"),
        lambda batch: batch.rect(330, 200, -170, 40, color=shade, stroke=30),
        lambda batch: batch.text(130, 225, "Clave", 70, color="white"),
        lambda batch: batch.line(900, 900, 999, 999, clip=STAR),
        lambda batch: batch.ellipse(270, 140, 80, 9, clip=[200, 0, 90, 300]),
        lambda batch: batch.sprites(sheet, 150, 130, 99, clip="M 140 130 h 99 v 99 z"),
    ]
    together, expected = clave.Batch(), background
    for step in steps:
        step(together)
        expected = step(clave.Batch()).draw(expected)
    for _ in range(2):
        assert_allclose(together.draw(background), expected, 0, 1e-3)


def test_what_is_not_finite_is_skipped(context):
    for text in [
        'rect(a, [nan, inf], 1, 5, 5, "red", radius=2)',
        'arc(a, 9, 9, [-1, 5], 0, [9, nan], "red")',
        'path(a, "", "red")',
        'path(a, "M 1 1 L 9 9 1 9", "red", transform=zeros([2, 3]))',
        'polygon(a, [1, nan, 9, 9], [1, 1, 9, 1], "red", rule="evenodd")',
        'rect(a, arange(0), 1, 5, 5, "red", radius=2)',
    ]:
        assert_array_equal(context.evaluate(text, a=WHITE), WHITE)
    gap = context.evaluate(
        'polyline(a, [0, 10, nan, 20, 30], 5, "black", stroke=2, cap="butt")', a=WHITE
    )
    assert (1 - gap[..., 0]).sum() == pytest.approx(40)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('path(a, "10 10", "red")', "a first move"),
        ('path(a, "M 1 1 L 5", "red")', "ends where it needs a number"),
        ('path(a, "M 1 1 X 5", "red")', "commands .* at character 7, where it has 'X 5'"),
        ('path(a, "M 1 1 Z 5", "red")', "one of the commands"),
        ('path(a, "M 1 1 A 1 1 0 2 0 5 5", "red")', "flag"),
        ('path(a, [1, 2], "red")', "a path in"),
        ('line(a, 0, 0, 9, 9, "red", dash=[0, 0])', "not all zero"),
        ('line(a, 0, 0, 1e9, 9, "red", dash=1)', "limit of 2\\^20 dashes"),
        ('line(a, 0, 0, [1e9], 9, "red", dash=1)', "limit of 2\\^20 dashes"),
        ('rect(a, 0, 0, 9, 9, "red", dash=2)', "stroke="),
        ('rect(a, 0, 0, 9, 9, "red", transform=eye(3))', "a transform is"),
        ('rect(a, 0, 0, 9, 9, "red", clip=[1, 2])', "clip= takes"),
        ('line(a, 0, 0, 9, 9, "red", cap="flat")', "butt"),
        ('linear_gradient(0, 0, 1, 1, ["red", "blue"])', "canvas"),
        ('canvas(9, 9, radial_gradient(0, 0, 1, "red"))', "from 2 to 64 colours"),
    ],
)
def test_mistakes(context, text, message):
    with pytest.raises(ClaveError, match=message):
        context.evaluate(text, a=WHITE)


def test_a_batch_that_refuses_is_unchanged():
    batch = clave.Batch().rect(1, 1, 5, 5)
    before = batch.draw(WHITE)
    for name, arguments, style in [
        ("path", ["M 0 0 99 0 0 99 Q"], {}),
        ("rect", [0, 0, 9, 9], {"join": "sharp"}),
        ("rect", [0, 0, 9, 9], {"clip": "Z"}),
        ("rect", [0, 0, 9, 9], {"transform": np.eye(3)}),
        ("sprites", [np.ones(3)], {}),
        ("sprites", [WHITE], {"mode": "burn"}),
    ]:
        with pytest.raises(clave.ArgumentError):
            getattr(batch, name)(*arguments, **style)
    assert_array_equal(batch.draw(WHITE), before)
