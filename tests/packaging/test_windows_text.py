"""Text on Windows, where GDI reads the fonts, against Linux's, where FreeType does."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import command
from packaged import from_build, lacking

pytestmark = from_build

FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")


def inks(wine, words, size, more=""):
    """By GDI and by FreeType."""
    if not FONT.exists():
        lacking("DejaVu Sans")
    shutil.copy(FONT, "字.ttf")
    formula = f'text(zeros([90, 300]), 3.3, 66, "{words}", {size}, "white", font="字.ttf"{more})'
    wine.run("eval", formula, "-o", "gdi.npy")
    command.evaluate(formula, "-o", "freetype.npy")
    return np.load("gdi.npy"), np.load("freetype.npy")


@pytest.mark.parametrize(
    ("words", "size", "more"),
    [
        ("Hüg λ8", 13, ""),
        ("Hüg λ8", 60, ""),
        ("Hüg λ8", 60, ", stroke=2"),
        ("می‌خواهم ۱۲۳ Clave", 30, ""),
        ("one אבג (12) דה", 30, ""),
        ("office q\u0323\u0307", 50, ""),
        ("\U0001f600\U0001d538\U00010300\U0001f0a1", 50, ""),
    ],
)
def test_glyphs_are_as_freetype_draws_them(wine, folder, words, size, more):
    ink, expected = inks(wine, words, size, more)
    assert size < ink.sum() == pytest.approx(expected.sum(), rel=0.02)
    assert np.abs(ink - expected).max() < (0.25 if more else 0.1)


def test_text_is_kerned(wine, folder):
    """Each pair is 3 pixels closer for it."""
    own, expected = (np.average(range(300), weights=ink.sum(0)) for ink in inks(wine, "AVAVAV", 50))
    assert own == pytest.approx(expected, abs=0.25)


def test_fonts_by_name(wine, folder):
    def ink(font, **options):
        return wine.run(
            "eval",
            f'sum(text(zeros([30, 60]), 3, 22, "Hi", 20, "white", font="{font}"))',
            **options,
        )

    assert 20 < float(ink("")) == float(ink("sans-serif")) < float(ink("sans-serif:bold"))
    assert "no font called 'Nonesuch'" in ink("Nonesuch", status=1)
    Path("bad.ttf").write_bytes(b"\0\1\0\0" + b"\xff" * 99)
    assert "not a TrueType or OpenType font" in ink("bad.ttf", status=1)


def test_any_installed_font_lends_a_missing_character(wine, folder):
    """DejaVu Serif has no face, and none of the fonts that Windows brings for that is here."""
    ink = 'sum(text(zeros([60, 60]), 3, 45, "{}", 40, "white", font="{}"))'
    lent, unknown = (float(wine.run("eval", ink.format(c, "DejaVu Serif"))) for c in "😀\U0010fffd")
    assert lent > 100 and lent != unknown
