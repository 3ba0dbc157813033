"""Syntax, names, and what a bad formula is told."""

import re

import numpy as np
import pytest

from binding import ClaveError


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1", 0.5),
        ("+3 - -1", 4),
        ("2 * 3 % 4", 2),
        ("1 + 2 << 1", 6),
        ("1 < 2 < 3", True),
        ("3 > 2 > 2", False),
        ("not 1 == 2", True),
        ("!0 && (0 || 2)", True),
        ("1 or 0 and 0", True),
        ("6 & 1 == 0", True),
        ("(1 < 2) & (2 < 3)", True),
        ("1. + .5 + 1e1 + 2E-1", 11.7),
        ("x = 2; x = x * x\n\nx + 1  # comment", 5),
        ("x = (1 +\n 2) *\n 3; x", 9),
        ("x = 1\r\ny = 2\r\nx + y\r\n", 3),
        ("\ufeff1 + \\\n 1", 2),
        ("`two words` = 2; größe = 3; `two words` * größe", 6),
        ("x = 4", 4),
        ("x, y = 1, 2; x, y = y, x + y; x * y", 6),
        ("h, w = shape(zeros([2, 3])); h * w", 6),
        ("f(x, y) = x - y; g(x) = f(x, 1) * f(x, 2); g(5)", 12),
        ("k = 1; f(x) = x * k; k = 2; f(3)", 6),
        ("e = 3; sin = 2; e + sin + sin(0)", 5.0),
        ("sum(x) = 7; sum(1)", 7),
        ("size(zeros(1e3))", 1000),
    ],
)
def test_syntax(context, text, expected):
    assert repr(context.evaluate(text).item()) == repr(expected)


def test_inputs_shadow_constants_but_not_functions(context):
    assert context.evaluate("pi + e + exp(exp)", pi=3, e=2, exp=0) == 6


def test_inputs_can_be_formulas(context):
    assert context.evaluate("sum(a)", a="arange(n) * k", n=4, k="1 + 1") == 12
    assert context.evaluate("f32([1]) * k", k="2.5").dtype == np.float32


REFUSALS = [
    ("", "empty", ""),
    ("a +", "expected a value", ""),
    ("(a + 1", "expected ',' or ')'", ""),
    ("a + 1)", "expected an operator", ")"),
    ("2a", "write *", "a"),
    ("sin(a = 1 = 2)", "write ==", "="),
    ("a + 1 = 2", "only a name", "a + 1"),
    ("a[3] = 1", "index 3 is out of range", "3"),
    ("a.sum()", "write sum(a)", "."),
    ("a \u2212 1", "plain ASCII", "\u2212"),
    ("`a + 1", "never closed", "`"),
    ("body_mas_g * 2", "did you mean 'body_mass_g'?", "body_mas_g"),
    ("A + 1", "did you mean 'a'?", "A"),
    ("zzz", "the inputs are a, n, body_mass_g", "zzz"),
    ("mean + 1", "write mean(...)", "mean"),
    ("1 + maen(a)", "did you mean 'mean'?", "maen"),
    ("sin()", "'x' is missing", "sin()"),
    ("sin(a, 2)", "too many arguments", "2"),
    ("sum(a, 0)", "such as axis=", "0"),
    ("sum(a, axes=0)", "no argument 'axes'", "axes"),
    ("sum(a, a=a)", "given twice", "a"),
    ("sum(a, axis=1)", "out of range", "1"),
    ("sum(a, axis=[0, -1])", "named twice", "-1"),
    ("f(x) = f(x); f(1)", "calls itself", "f(x)"),
    ("f(x) = x; f(1, 2)", "as in f(x)", "f(1, 2)"),
    ("f(x) = x", "needs a value", "f(x) = x"),
    ("x, y = 1", "expected 2 values", "1"),
    ("a > 1 & a < 3", "parentheses", "&"),
    ("(a > 1) | a < 0", "write 'or'", "|"),
    ("a > 1 & (a < 3)", "parentheses", "&"),
    ("n ^ n", "xor(a, b)", "^"),
    ("a & 1", "f64", "&"),
    ("(a > 0) - (a > 1)", "bool", "-"),
    ("u8(n) + 300", "out of range for u8", "+"),
    ("a + [1, 2]", "shapes (3,) and (2,)", "+"),
    ("[[1, 2], [3]]", "shapes (2,) and (1,)", "[[1, 2], [3]]"),
    ("concat([a, [[1]]])", "cannot be joined", "concat([a, [[1]]])"),
    ("dot(a, [1])", "shapes", "dot(a, [1])"),
    ("reshape(a, [2, -1])", "do not fill", "reshape(a, [2, -1])"),
    ("transpose(a, [0, 0])", "each axis", "[0, 0]"),
    ("a[3]", "index 3 is out of range", "3"),
    ("a[-4]", "index -4 is out of range", "-4"),
    ("a[n + 1]", "index 3 is out of range", "a[n + 1]"),
    ("a[n - 4]", "index -4 is out", "a[n - 4]"),
    ("a[n + 1][0]", "index 3 is out of range", "a[n + 1]"),
    ("sum(a[n * 9])", "out of range", "a[n * 9]"),
    ("a[u64(n) - 1]", "index 18446744073709551615", "a[u64(n) - 1]"),
    ("a[:0][n]", "out of range", "a[:0][n]"),
    ("a[:1][n]", "out of range", "a[:1][n]"),
    ("ones(2)[n]", "index 2 is out", "ones(2)[n]"),
    ("a[0, 0]", "too many indices", "0"),
    ("a[1.5]", "whole number", "1.5"),
    ("a[a]", "must be integers", "a"),
    ("a[::0]", "cannot be 0", "0"),
    ("zeros(-1)", "negative", "-1"),
    ("zeros(nan)", "whole number", "nan"),
    ("zeros(sum(n))", "known beforehand", "sum(n)"),
    ("arange(0, 1, 0)", "cannot be 0", "0"),
    ("zeros([1e10, 1e10])", "limit of 2^59", "zeros([1e10, 1e10])"),
    ("zeros([0, 1e18, 1e18])", "2^59", "zeros([0, 1e18, 1e18])"),
    ("zeros([1, 1, 1, 1, 1, 1, 1, 1, 1])", "8 dimensions", "zeros([1, 1, 1, 1, 1, 1, 1, 1, 1])"),
    ("zeros(2, dtype=1)", "expected a type", "1"),
    ("a + 'x'", "not text", "'x'"),
    ("a * f32", "f32(a)", "f32"),
    ("pad(a, 1, 'x')", '"edge"', "'x'"),
    ("pad(n, 1, constant_values=nan)", "f64()", "nan"),
]


@pytest.mark.parametrize(("text", "words", "marked"), REFUSALS)
def test_refusals_mark_the_place_and_say_what_to_do(context, text, words, marked):
    a = np.array([1.0, 2.0, 3.0])
    with pytest.raises(ClaveError, match=re.escape(words)) as error:
        context.evaluate(text, a=a, n=np.arange(3), body_mass_g=a)
    if marked:
        _, line, marks = str(error.value).split("\n")
        assert line == f"  {text}"
        assert line[marks.index("^") : len(marks)] == marked


def test_errors_name_the_line_and_the_input(context):
    with pytest.raises(ClaveError, match=r"line 2: y = x \+ z\n {18}\^$"):
        context.evaluate("x = 1\ny = x + z\ny")
    with pytest.raises(ClaveError, match=r"k = 1 \+ z\n {10}\^$"):
        context.evaluate("k", k="1 + z")
    with pytest.raises(ClaveError, match="in terms of itself"):
        context.evaluate("a", a="b", b="a")


def test_a_long_line_is_quoted_in_part(context):
    with pytest.raises(ClaveError, match=r"\.\.\..{40,60}oops.{60,80}\.\.\.\n +\^{4}$"):
        context.evaluate("1 + " * 5000 + "oops" + " + 1" * 5000)


@pytest.mark.parametrize(
    "text",
    [
        "(" * 100_000 + "1",
        "-" * 100_000 + "1",
        "2^" * 100_000 + "1",
        "[1]" + "[None]" * 100_000,
        "x = [1];" + "x = [x];" * 100_000 + "x",
        "x = [1, 1];" + "x = [x, x, x, x, x, x, x, x, x, x, x, x];" * 7 + "x",
        "f0(x) = x + 1;" + "".join(f"f{i + 1}(x) = f{i}(f{i}(x));" for i in range(60)) + "f60(1)",
        "f0(x) = x;" + "".join(f"f{i + 1}(x) = f{i}(x);" for i in range(5000)) + "f5000(1)",
    ],
    ids=range(8),
)
def test_limits_are_named(context, text):
    with pytest.raises(ClaveError, match="past the limit of"):
        context.evaluate(text)
