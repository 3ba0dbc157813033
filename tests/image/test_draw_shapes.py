"""What each shape covers, through <clave/draw.h>. Pictures of one type share their kernels."""

import subprocess
from functools import cache

import numpy as np
import pytest

from binding import BUILD, ClaveError, Context
from draw_binding import Batch
from draw_reference import Cairo, add, counted_coverage, coverage, near_outline, source_over

# Shapes lie near the corner of four tiles, whatever their size.
SIZE = (71, 77)
NAN, INF = np.nan, np.inf
TURN = np.linspace(0, 2 * np.pi, 11, endpoint=False)


def star(x, y, radii):
    return tuple(x + radii * np.cos(TURN)), tuple(y + radii * np.sin(TURN))


# Each with the most that any pixel may be off. Counting itself is off by about 0.005.
SHAPES = [
    ("rect", (50.3, 40.6, 20.2, 27.9), 0, 0.01),
    ("rect", (70.3, 66.6, -9.5, -0.3), 0, 0.01),
    ("rect", (-3.5, 9.2, 70.1, 58.4), 2.7, 0.01),
    ("rect", (60.5, 60.2, 3, 7), 5, 0.01),
    ("circle", (64.1, 63.8, 0.3), 0, 0.005),
    ("circle", (60.4, 61.7, 7.3), 0, 0.01),
    ("circle", (20.4, -900, 950.2), 0, 0.01),
    ("circle", (62.2, 62.9, 1.2), 0.4, 0.01),
    ("circle", (60.4, 61.7, 3), 9, 0.01),
    ("circle", (36.4, 35.7, 33.3), 1.3, 0.01),
    ("ellipse", (50.2, 63.9, 25.1, 0.4), 0, 0.01),
    ("ellipse", (10.2, 30.9, 60.1, 37.4), 0, 0.01),
    ("ellipse", (-430, 20.3, 500, 3.3), 0, 0.05),
    ("ellipse", (45.2, 58.9, 28.1, 8.4), 3.1, 0.05),
    ("ellipse", (63.7, 40.4, 0.7, 26.5), 0.6, 0.12),
    ("line", (3.2, 9.7, 72.6, 69.1), 1, 0.025),
    ("line", (70.2, 3.7, 58.6, 69.1), 0.1, 0.025),
    ("line", (20.2, 60.7, 70.6, 66.1), 6.5, 0.025),
    ("line", (63.8, 63.7, 64.3, 64.4), 0.5, 0.05),
    ("polygon", ((-20.3, 75.2, 40.6), (3.1, 30.4, 90.7)), 0, 0.01),
    ("polygon", ((5, 70, 70, 32, 32, 5), (8, 8, 64, 64, 32, 32)), 0, 0.01),
    ("polygon", star(45.3, 44.1, 20 + 9 * (-1) ** np.arange(11)), 0, 0.02),
    ("polygon", ((50.3, 72.2, 55.6), (50.1, 58.4, 68.7)), 2.5, 0.12),
    ("polyline", ((3.3, 66.2, 66.2, 30.6), (50.1, 66.4, 66.4, 8.7)), 4, 0.12),
    ("polyline", ((3.3, 40.2, 73.6), (66.1, 60.4, 68.7)), 0.3, 0.12),
]


@cache
def counted(*shape):
    return counted_coverage(SIZE, *shape)


@pytest.mark.parametrize(("name", "numbers", "stroke", "most"), SHAPES)
def test_coverage_is_the_area(each_shape, name, numbers, stroke, most):
    covered, area = (
        coverage(each_shape, SIZE, name, numbers, stroke),
        counted(name, numbers, stroke),
    )
    errors = np.abs(covered - area)
    assert errors.max() <= most
    assert abs(covered.sum(dtype=float) - area.sum()) <= 0.02 * ((area > 0) & (area < 1)).sum()
    # Only pixels next to one that the outline crosses may be anything but 0 or 1.
    is_plain = ~near_outline(area)
    np.testing.assert_array_equal(covered[is_plain], area[is_plain])


@pytest.mark.parametrize("radius", [0.05, 0.2, 0.7, 3, 31])
def test_a_circle_of_any_size_has_its_area(each_shape, radius):
    total = coverage(each_shape, SIZE, "circle", (33.02, 32.3, radius), 0).sum(dtype=float)
    assert total == pytest.approx(np.pi * radius**2, rel=5e-4)


def test_polygons_fill_by_non_zero_winding(each_shape):
    def square(low, high):
        return [(low, low), (high, low), (high, high), (low, high), (low, low)]

    for inner, in_middle in [(square(20, 66), 1), (square(20, 66)[::-1], 0)]:
        expected = np.zeros(SIZE, np.float32)
        expected[3:70, 3:70] = 1
        expected[20:66, 20:66] = in_middle
        points = np.transpose(square(3, 70) + inner)
        np.testing.assert_array_equal(coverage(each_shape, SIZE, "polygon", points, 0), expected)


def test_a_polygon_of_many_points(each_shape):
    angle = np.linspace(0, 2 * np.pi, 100_000)
    points = 30.3 + 41 * np.cos(angle), 40.6 + 35 * np.sin(angle)
    covered = coverage(each_shape, SIZE, "polygon", points, 0)
    area = counted("ellipse", (30.3, 40.6, 41, 35), 0)
    np.testing.assert_allclose(covered, area, atol=0.015)
    assert covered[:4].max() == covered[:, 73:].max() == 0
    assert covered[20:60, :55].min() == 1


def test_a_translucent_polyline_is_even_and_breaks_at_nan(each_shape):
    batch = Batch(each_shape).call("set_rgba", 1, 1, 1, 0.5)
    x = np.linspace(-5, 80, 40_001)
    add(batch, "polyline", (x, np.where(abs(x - 40) < 10, NAN, 64)), 6)
    add(batch, "polyline", ((5, 70, 70, 30, 30), (20, 20, 40, 40, 5)), 6)
    covered = batch.draw(each_shape.upload(np.zeros(SIZE, np.float32))).read()
    assert covered.max() == 0.5
    assert (covered[61:67, :30] == 0.5).all()
    assert (covered[55:, 34:46] == 0).all()


@pytest.mark.parametrize(
    ("far", "near"),
    [
        (("line", (-1e9, -1e9, 1e9, 1e9), 3), ("line", (-9, -9, 99, 99), 3)),
        (("line", (-1e30, 30.3, INF, 30.3), 1), ("line", (-9, 30.3, 99, 30.3), 1)),
        (("line", (10, 20, 2.0**101, 2.0**100), 2), ("line", (10, 20, 110, 70), 2)),
        (("polyline", ((40, 40), (30, -1e30)), 5), ("polyline", ((40, 40), (30, -9)), 5)),
        (("rect", (-1e30, 20.5, INF, 1e30), 0), ("rect", (-9, 20.5, 99, 99), 0)),
        (("rect", (9.5, 20.5, INF, 1e30), 3), ("rect", (9.5, 20.5, 99, 99), 3)),
        (("circle", (-1e9, 1e20, 1e30), 0), ("rect", (0, 0, 99, 99), 0)),
        (("circle", (30, 30, INF), 0), ("rect", (0, 0, 99, 99), 0)),
        (("ellipse", (30, 30, 1e30, 9.5), 0), ("rect", (0, 20.5, 99, 19), 0)),
        (
            ("polygon", ((-1e9, 1e9, -1e30), (-1e9, 1e9, 1e30)), 0),
            ("polygon", ((-9, 99, -9), (-9, 99, 99)), 0),
        ),
        (
            ("polygon", ((-1e9, 1e9, 1e9, -1e9), (10, 31, 1e9, 1e9)), 0),
            ("rect", (0, 20.5, 99, 99), 0),
        ),
    ],
)
def test_far_shapes_are_clipped(each_shape, far, near):
    expected = coverage(each_shape, SIZE, *near)
    assert expected.any()
    np.testing.assert_allclose(coverage(each_shape, SIZE, *far), expected, atol=1e-3)


def test_what_cannot_be_drawn_is_skipped(each_shape):
    batch = Batch(each_shape).call("set_color", "white")
    for stroke in (0, 2):
        for name, numbers in [
            *(("rect", np.where(np.arange(4) == i, NAN, 9)) for i in range(4)),
            ("line", (NAN, 5, 30, 30)),
            ("line", (30, 30, 30, 30)),
            ("line", (-1e9, 0, 0, -1e9)),
            ("line", (-90, 60, 60, -90)),
            ("circle", (30, 30, -4)),
            ("circle", (30, 30, NAN)),
            ("circle", (1e30, -INF, 4)),
            ("polyline", ((5,), (5,))),
            ("polygon", ((), ())),
            ("polygon", ((-50, -9, -70), (-5, 30, 90))),
        ]:
            add(batch, name, numbers, stroke)
    add(batch, "polygon", ((5, 70, 70, 5), (5, 5, NAN, 70)), 0)
    for rgba in [(NAN, 1, 1, 1), (1, 1, 1, NAN), (1, 1, 1, 0), (1, 1, 1, -1)]:
        batch.call("set_rgba", *rgba).call("circle", 30, 30, 20)
    image = np.random.default_rng(0).normal(size=SIZE).astype(np.float32)
    image[::7, ::5] = NAN
    np.testing.assert_array_equal(batch.draw(each_shape.upload(image)).read(), image)


def random_shapes(generator, count, size):
    for _ in range(count):
        x, y = generator.uniform(-5, np.add(size[::-1], 5))
        a, b = generator.uniform(2, 40, 2)
        stroke = generator.uniform(0.5, 5)
        points = generator.uniform(-40, 40, (2, 3)) + np.array([[x], [y]])
        shapes = [
            ("rect", (x, y, a, b), 0),
            ("rect", (x, y, a, b), stroke),
            ("circle", (x, y, a), 0),
            ("circle", (x, y, a + 3), stroke),
            ("ellipse", (x, y, a, b), 0),
            ("ellipse", (x, y, a + 15, b / 2 + 15), stroke),
            ("line", points.T[:2].ravel(), stroke),
            ("polygon", points, 0),
            ("polygon", points, stroke),
            ("polyline", points, stroke),
        ]
        yield generator.uniform([0, 0, 0, 0.3], 1), shapes[generator.integers(len(shapes))]


def test_a_scene_is_cairos(each_shape):
    size = (203, 301)
    cairo, batch = Cairo(size), Batch(each_shape)
    for rgba, shape in random_shapes(np.random.default_rng(1), 300, size):
        cairo.draw(rgba, *shape)
        add(batch.call("set_rgba", *rgba), *shape)
    picture = batch.draw(each_shape.upload(np.ones((*size, 3), np.float32))).read()
    errors = 255 * np.abs(picture - cairo.finish())
    # Cairo rounds after every shape, and samples 15 rows in a pixel.
    assert errors.mean() < 1
    assert np.quantile(errors, 0.999) < 10
    assert errors.max() < 32


@pytest.mark.parametrize("shape", [(*SIZE, 2), (*SIZE, 4), (1, 1, 4), (1, 131, 3)])
def test_source_over_in_painters_order(each_shape, shape):
    generator = np.random.default_rng(2)
    image = generator.random(shape, np.float32)
    image[1::3, ::4, -1] = 0
    expected, batch = image.astype(float), Batch(each_shape).call("set_opacity", 0.75)
    for rgba, figure in [
        ((1, 0.5, 0, 0.8), ("circle", (0.3, 0.2, 0.6), 0)),
        *random_shapes(generator, 8, shape[:2]),
    ]:
        covered = coverage(each_shape, (SIZE[0], 133), *figure)[: shape[0], : shape[1]]
        expected = source_over(expected, 0.75 * covered, rgba)
        add(batch.call("set_rgba", *rgba), *figure)
    picture = batch.draw(each_shape.upload(image)).read()
    np.testing.assert_allclose(picture, expected, atol=2e-4)
    is_bare = (expected == image).all(axis=-1)
    assert not is_bare.all()
    np.testing.assert_array_equal(picture[is_bare], image[is_bare])


def test_many_shapes_keep_their_order_in_a_wide_image(each_shape):
    """So wide that neighbouring tiles share their bits."""
    generator = np.random.default_rng(3)
    expected, batch = np.zeros((7, 9001), np.float32), Batch(each_shape)
    for grey in generator.random(40_000, np.float32):
        x, y, width = generator.integers(0, [9001, 7, 9])
        expected[y : y + 2, x : x + width] = grey
        batch.call("set_rgba", grey, grey, grey, 1).call("rect", x, y, width, 2)
    picture = batch.draw(each_shape.upload(np.zeros_like(expected))).read()
    np.testing.assert_array_equal(picture, expected)


def test_drawing_over_the_source_needs_no_copy(each_shape):
    pixels = np.random.default_rng(4).integers(0, 256, (203, 301, 4), np.uint8)
    batch = Batch(each_shape)
    for rgba, shape in random_shapes(np.random.default_rng(5), 30, pixels.shape[:2]):
        add(batch.call("set_rgba", *rgba), *shape)
    image, elsewhere = (each_shape.upload(pixels, "unorm8") for _ in range(2))
    launches = [each_shape.statistics.launches]
    for output in (elsewhere, image):
        batch.draw_into(image, output)
        launches.append(each_shape.statistics.launches)
    assert np.diff(launches).tolist() == [3, 3]
    assert 0.1 < (image.read() != pixels).any(axis=-1).mean() < 0.9
    np.testing.assert_array_equal(image.read(), elsewhere.read())


def test_an_output_that_overlaps_the_source_elsewhere(context):
    pixels = np.random.default_rng(6).random((SIZE[0] + 1, SIZE[1]), np.float32)
    batch = Batch(context).call("circle", 30, 30, 20)
    expected = batch.draw(context.upload(pixels[:-1])).read()
    batch.draw_into(context.borrow(pixels[:-1]), context.borrow(pixels[1:]))
    context.wait()
    np.testing.assert_array_equal(pixels[1:], expected)


def test_a_batch_is_reused_without_planning_again(each_shape):
    image, batch = each_shape.upload(np.ones(SIZE, np.float32)), Batch(each_shape)
    assert batch.draw(image).read().min() == 1
    plans = each_shape.statistics.plans_made
    for frame in range(1, 4):
        batch.call("clear")
        for column in range(frame):
            batch.call("rect", 10 * frame + column, 0, 1, 1)
            drawn = batch.draw(image)
        assert np.flatnonzero(drawn.read() == 0).tolist() == [10 * frame + i for i in range(frame)]
    assert each_shape.statistics.plans_made == plans


def test_mistakes_with_a_batch(context):
    batch = Batch(context).call("set_color", "White")
    for call, words in [
        (lambda: batch.call("set_color", "tomatoe"), "did you mean 'tomato'"),
        (lambda: batch.call("set_color", None), "color is NULL"),
        (lambda: batch.call("set_stroke", -1), "must be positive"),
        (lambda: batch.call("set_align", "middle"), '"center"'),
        (lambda: batch.draw(context.upload(np.zeros(5))), "expected an image"),
        (lambda: batch.draw(context.upload(np.zeros((5, 5), np.uint8))), "from 0 to 1"),
        (lambda: batch.draw(Context().upload(np.zeros((5, 5)))), "another context"),
    ]:
        with pytest.raises(ClaveError, match=words) as caught:
            call()
        assert caught.value.status == 1
    image = context.upload(np.zeros(SIZE, np.float32))
    assert batch.call("rect", 0, 0, 3, 2).draw(image).read().sum() == 6
    with pytest.raises(ClaveError, match="unknown function 'draw'"):
        context.evaluate("draw(a, a, a)", a=image)


def test_the_example_clock():
    rows = subprocess.check_output([BUILD / "examples" / "clock"], text=True).splitlines()
    assert len(rows) == 24
    assert all(row[23:25] == "##" for row in rows[4:12])
    assert all(row[23:25] == "  " for row in rows[13:20])
