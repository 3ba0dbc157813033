"""Text, in formulas and in batches."""

import numpy as np
import pytest

import clave
from binding import ClaveError
from command import succeed
from draw_binding import Batch
from draw_reference import Cairo

SIZE = (90, 201)
FAMILY = "DejaVu Sans"


@pytest.fixture(autouse=True, scope="module")
def font(context):
    try:
        Batch(context).call("set_font", FAMILY)
    except ClaveError as error:
        pytest.skip(str(error))


def white_batch(context):
    return Batch(context).call("set_font", FAMILY).call("set_color", "white")


def ink_of(context, batch):
    return batch.draw(context.upload(np.zeros(SIZE, np.float32))).read()


def written(context, *arguments, align="left"):
    return ink_of(context, white_batch(context).call("set_align", align).call("text", *arguments))


@pytest.mark.parametrize(("size", "stroke"), [(13, 0), (40, 0), (60, 2)])
def test_text_is_the_fonts_outlines(each_shape, size, stroke):
    """Of letters that are not kerned, since Cairo does not do that."""
    words = "Hüg λ8"
    cairo = Cairo(SIZE)
    cairo.trace_text(FAMILY, -3, 66, words, size)
    cairo.finish_path(stroke)
    expected = 1 - cairo.finish()[..., 0]
    batch = white_batch(each_shape).call("set_stroke", stroke).call("text", -3, 66, words, size)
    ink = ink_of(each_shape, batch)
    assert ink.sum() == pytest.approx(expected.sum(), rel=0.02)
    # A glyph lies within an eighth of a pixel of its place, and Cairo samples 15 rows in a pixel.
    assert np.abs(ink - expected).max() < (0.25 if stroke else 0.2)


def test_alignment_and_lines(context):
    first, second = (written(context, 100, 30, words, 20, align="right") for words in ("HHH", "H"))
    both = written(context, 100, 30, "HHH\nH", 20, align="right")
    np.testing.assert_array_equal(both, first + np.roll(second, 23, axis=0))
    for align, middle in [("left", 122.6), ("center", 100), ("right", 77.4)]:
        rows, columns = np.nonzero(written(context, 100, 30, "HHH", 20, align=align) > 0.5)
        assert (columns.min() + columns.max() + 1) / 2 == pytest.approx(middle, abs=0.6)
        assert rows.max() == 29


def in_formula(words, color='"white"'):
    return f'text(a, 9, 30, {words}, 20, {color}, font="{FAMILY}")'


@pytest.mark.parametrize(
    ("words", "drawn"),
    [
        (r'"one\ntwo\n\nx"', "one\ntwo\n\nx"),
        ('"one\ntwo"', "one\ntwo"),
        (r'"C:\temp\\"', "C:\\temp\\\\"),
        (r'r"C:\new"', r"C:\new"),
        ('r"a ""b"""', 'a "b"'),
        (r'["x", "one\ntwo"][1]', "one\ntwo"),
        (r'["x", r"C:\new"][1]', r"C:\new"),
    ],
)
def test_line_ends_in_a_formulas_strings(context, words, drawn):
    ink = context.evaluate(in_formula(words), a=np.zeros(SIZE, np.float32))
    np.testing.assert_array_equal(ink, written(context, 9, 30, drawn, 20))


def test_data_is_drawn_as_it_is(context):
    a, paths = np.zeros(SIZE, np.float32), np.array([r"C:\new", "other"])
    for words in [r"C:\new", "one\ntwo", 'it\'s "so"']:
        ink = clave.evaluate(in_formula("words"), a=a, words=words)
        np.testing.assert_array_equal(ink, written(context, 9, 30, words, 20))
    assert clave.evaluate(r'paths == "C:\new"', paths=paths).tolist() == [True, False]
    chosen = r'where(paths == "C:\new", paths, "one\ntwo")[row]'
    for row, drawn in enumerate([r"C:\new", "one\ntwo"]):
        ink = clave.evaluate(in_formula(chosen), a=a, paths=paths, row=row)
        np.testing.assert_array_equal(ink, written(context, 9, 30, drawn, 20))


@pytest.mark.parametrize("formula", ['x = "one\ny = "two"; 1', 'r"one""', "`one\ntwo`"])
def test_a_quote_that_is_left_open_is_blamed(context, formula):
    with pytest.raises(ClaveError, match=r"is never closed\n  (line 1: |r)"):
        context.evaluate(formula)


def test_an_image_shows_through_text(context):
    b = np.random.default_rng(0).random(SIZE, np.float32)
    ink = context.evaluate(in_formula('"Hello"', "b"), a=np.zeros(SIZE, np.float32), b=b)
    np.testing.assert_allclose(ink, b * written(context, 9, 30, "Hello", 20), atol=1e-6)


def test_a_size_past_the_largest_bitmap(each_shape):
    """The stem of an I runs from 0.098 to 0.197 of the size."""
    ink = written(each_shape, -900, 5000, "I", 10_000)
    assert (ink[:, :70] == 0).all()
    assert (ink[:, 90:] == 1).all()


def test_labels_and_sizes_from_arrays(each_shape):
    x, sizes, words = np.float32([5, 60.4, 110]), np.float32([16, 32, 23]), ["one", "2", "three"]
    labels = 'text(a, x, 30, ["one", "2", "three"], 16, "white", font="DejaVu Sans")'
    ink = each_shape.evaluate(
        f'text({labels}, x, 75, "Hi", sizes, "white", font="DejaVu Sans")',
        a=np.zeros(SIZE, np.float32),
        x=x,
        sizes=sizes,
    )
    batch = white_batch(each_shape)
    for left, size, word in zip(x, sizes, words, strict=True):
        batch.call("text", left, 30, word, 16).call("text", left, 75, "Hi", size)
    expected = ink_of(each_shape, batch)
    # The last size is scaled from another, and the rest are rendered as they are.
    np.testing.assert_array_equal(ink[:40], expected[:40])
    np.testing.assert_array_equal(ink[:, :105], expected[:, :105])
    assert ink[40:, 105:].sum() == pytest.approx(expected[40:, 105:].sum(), rel=0.02)
    assert np.abs(ink - expected).max() < 0.3


def test_moving_text_needs_no_new_plan(context):
    formula = context.compile('text(a, x, 40, "go", 20, "white", opacity=o)')
    start = formula.set(a=np.zeros(SIZE, np.float32), x=10.0, o=1.0).run()[0].read()
    plans = context.statistics.plans_made
    moved = formula.set(x=59.8, o=0.5).run()[0].read()
    assert start.max() == 1
    np.testing.assert_array_equal(moved, np.roll(start, 50, axis=1) / 2)
    assert not formula.set(x=np.nan).run()[0].read().any()
    assert not formula.set(x=-1e30).run()[0].read().any()
    assert context.statistics.plans_made == plans


def test_a_batch_keeps_its_glyphs_and_adds_to_them(context):
    batch = white_batch(context)
    for words in ["ab", "ba", "abc", "The quick brown fox", "ab"]:
        batch.call("clear").call("text", 5, 40, words, 18)
        np.testing.assert_array_equal(ink_of(context, batch), written(context, 5, 40, words, 18))


def test_text_with_nothing_to_show(context):
    batch = white_batch(context)
    for words, size in [("", 9), (" \n", 9), ("a", 0), ("a", -3), ("a", np.nan), ("a", np.inf)]:
        batch.call("text", 5, 40, words, size)
    assert not ink_of(context, batch).any()
    formula = 'text(text(a, 5, 40, " ", 9, "red"), 5, 40, "a", -1, "red")'
    assert not context.evaluate(formula, a=np.zeros(SIZE, np.float32)).any()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ('9, "red", font="/no/such.ttf"', "such.ttf"),
        ('9, "red", font=3', "font must be a family"),
        ('9, "red", align="top"', 'align must be "left", "center" or "right"'),
        ('[9, 12], "red", stroke=1', "needs one size"),
    ],
)
def test_mistakes(context, options, words):
    with pytest.raises(ClaveError, match=words):
        context.evaluate(f'text(canvas(9, 9, "red"), 1, 2, "a", {options})')


def test_columns_of_a_table_under_oclgrind(context, oclgrind_environment, tmp_path):
    """A missing label or colour draws nothing."""
    (tmp_path / "t.csv").write_text("x,name,tint\n-2,ab,white\n12,,white\n12,c,\n25,dé,white\n")
    labels = f'text(zeros([20, 33], dtype=f32), x, 9, name, 16, tint, font="{FAMILY}")'
    environment = oclgrind_environment | {"OCLGRIND_DATA_RACES": "1", "CLAVE_TUNING": "gpu"}
    formula = f'text({labels}, 14, 22, "o", [11], "white", font="{FAMILY}")'
    finished = succeed("eval", formula, "t.csv", "-o", "out.npy", cwd=tmp_path, env=environment)
    assert "Invalid" not in finished.stderr
    assert "race" not in finished.stderr
    batch = white_batch(context).call("text", -2, 9, "ab", 16).call("text", 25, 9, "dé", 16)
    ink = np.load(tmp_path / "out.npy")
    np.testing.assert_allclose(ink[:12], ink_of(context, batch)[:12, :33], atol=1e-6)
    assert ink[12:].max() > 0.7
