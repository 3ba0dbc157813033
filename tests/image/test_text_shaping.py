"""Shaping, directions, and text that shows a number or is transformed."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageDraw, ImageFont, features

from binding import ClaveError

clave = pytest.importorskip("clave")

FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
DARK = np.zeros((90, 420), np.float32)


def ink(words, x=10, options="", **inputs):
    text = f'text(a, {x}, 40, words, 28, "white", font="{FONT}"{options})'
    try:
        return clave.evaluate(text, a=DARK, words=words, **inputs)
    except clave.FormulaError as error:
        if "install" in str(error) or FONT in str(error).splitlines()[0]:
            pytest.skip(str(error))
        raise


def likeness(a, b):
    return (a * b).sum() / np.sqrt((a * a).sum() * (b * b).sum())


def test_persian_joins_and_runs_from_the_right():
    """Unicode has a character for each joined form, and an override sets those as they come."""
    forms = "\ufee1\ufefc\ufeb3"  # meem, lam with alef, seen
    assert_array_equal(ink("سلام"), ink(f"\u202d{forms}"))
    assert likeness(ink("سلام"), ink("\u200c".join("سلام"))) < 0.7


@pytest.mark.parametrize(
    ("logical", "visual"),
    [
        ("one אבג 12 דה two", "one הד 12 גבא two"),
        ("אבג (abc) 34!", "!34 (abc) גבא"),
    ],
)
def test_runs_of_both_directions(logical, visual):
    assert likeness(ink(logical), ink(f"\u202d{visual}")) > 0.999


@pytest.mark.skipif(not features.check("raqm"), reason="Pillow has no shaping here")
@pytest.mark.parametrize("words", ["می‌خواهم ۱۲۳ Clave", "مُحَمَّد", "office AVATAR q\u0323\u0307"])
def test_against_raqm(words):
    """Pillow's is four times as large, so that its hints and its rounding do not show."""
    picture = Image.new("L", (4 * DARK.shape[1], 4 * DARK.shape[0]))
    ImageDraw.Draw(picture).text((40, 160), words, 255, ImageFont.truetype(FONT, 112), "ls")
    assert likeness(ink(words), np.asarray(picture.reduce(4), float)) > 0.95


@pytest.mark.parametrize(
    ("value", "decimals", "shown"),
    [
        (np.int32(-120), None, "-120"),
        (np.uint64(2**64 - 1), None, "18446744073709551615"),
        (np.float32(16), None, "16"),
        (np.float32(0.1), None, "0.1"),
        (np.float64(2 / 3), 2, "0.67"),
        (np.float64(-0.001), 1, "0.0"),
        (np.float64(1e20), 3, "1e+20"),
        (np.float32("nan"), None, "nan"),
        (np.float32("-inf"), 2, "-inf"),
    ],
)
def test_a_computed_number(value, decimals, shown):
    """Each of its characters starts on a whole pixel."""
    found = ink("{}", 0, f", value=v, decimals={decimals}", v=np.array([value]))
    advances = [round(ImageFont.truetype(FONT, 2800).getlength(each) / 100) for each in shown]
    expected = sum(ink(each, x) for each, x in zip(shown, np.cumsum([0, *advances]), strict=False))
    assert_allclose(found, expected, 0, 0.02)


@pytest.mark.parametrize("align", ["left", "center", "right"])
@pytest.mark.parametrize("label", ["Hit {} of 9\nagain", "امتیاز {} تا"])
def test_a_label_makes_room_for_its_number(label, align):
    options = f', align="{align}"'
    found = ink(label, 200, f"{options}, value=v", v=np.array(370))
    expected = ink(label.format(370), 200, options)
    assert found.sum() == pytest.approx(expected.sum(), 0.01)
    assert likeness(found, expected) > 0.85
    assert_array_equal(ink(label, 200, f"{options}, value=370"), expected)


def test_a_number_that_changes_needs_no_plan(context):
    formula = context.compile('text(a, [5, 99], 40, v * [1, 2], 20, "white")').set(a=DARK)
    pictures = [formula.set(v=value).run()[0].read() for value in (1, 2)]
    plans = context.statistics.plans_made
    pictures.append(formula.set(v=4).run()[0].read())
    assert context.statistics.plans_made == plans
    for first, second in pairwise(pictures):
        assert first[:, 99:180].any()
        assert_array_equal(first[:, 99:180], second[:, 5:86])


def test_transformed_text():
    words, upright = "Clave سلام", ink("Clave سلام", 10)
    assert likeness(ink(words, 10, ", transform=affine()"), upright) > 0.99
    half_turn = clave.affine(420, 90, 180)
    turned = ink(words, 10, ", transform=m", m=half_turn)
    assert likeness(turned[::-1, ::-1], upright) > 0.99
    batch = clave.Batch().text(10, 40, words, 28, font=FONT, color="white", transform=half_turn)
    assert_allclose(batch.draw(DARK), turned, 0, 2e-3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ('"Score", 9, "red", value=1', "need {}"),
        ('sum(a), 9, "red", transform=affine()', "cannot be transformed"),
        ('1, 9, "red", decimals=30', "at most 9 decimals"),
        ('1j, 9, "red"', "complex"),
    ],
)
def test_mistakes(context, arguments, message):
    with pytest.raises(ClaveError, match=message):
        context.evaluate(f"text(a, 1, 9, {arguments})", a=DARK)
