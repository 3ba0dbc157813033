"""Every operator and cast on every type, over all pairs of awkward values."""

import itertools

import numpy as np
import pytest

from binding import ClaveError
from reference import (
    PLAIN_TYPES,
    SPECIAL_FLOATS,
    as_float,
    assert_all_same,
    assert_same,
    cast,
    common_type,
    sample,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def awkward(dtype):
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind == "f":
        edges = [sign * 2.0**bits for bits in (7, 8, 15, 16, 31, 32, 63, 64) for sign in (1, -1)]
        values = np.array([*SPECIAL_FLOATS, *edges, 0.1, 1.5, 2.5, -7, 360, -135], dtype)
        return np.concatenate([values, np.nextafter(values, dtype.type(0))])
    limits = np.iinfo(dtype)
    values = [
        limits.min,
        limits.min + 1,
        limits.max,
        limits.max - 1,
        *range(-3, 4),
        7,
        8,
        31,
        64,
        -7,
    ]
    return np.array([value for value in values if value >= limits.min], dtype)


@pytest.mark.parametrize("name", [name for name in PLAIN_TYPES if name != "bool"])
def test_operators(each_shape, name):
    values = awkward(PLAIN_TYPES[name])
    a, b = (grid.ravel() for grid in np.meshgrid(values, values))
    expected = {
        "a + b": a + b,
        "a - b": a - b,
        "a * b": a * b,
        "a / b": as_float(a) / as_float(b),
        "a // b": a // b,
        "a % b": a % b,
        "fmod(a, b)": np.fmod(a, b),
        "-a": -a,
        "abs(a)": abs(a),
        "sign(a)": np.sign(a),
        "sqrt(a)": np.sqrt(as_float(a)),
        "a * b + a": a * b + a,
        "a < b": a < b,
        "a >= b": a >= b,
        "a == b": a == b,
        "a != b": a != b,
        "a and b": np.logical_and(a, b),
        "a or not b": np.logical_or(a, b == 0),
        "min(a, b) + 0": np.minimum(a, b) + 0,
        "max(a, b) + 0": np.maximum(a, b) + 0,
        "isnan(a)": np.isnan(a),
        "isinf(a)": np.isinf(a),
        "isfinite(a)": np.isfinite(a),
        "round(a)": np.round(a),
        "ceil(a)": np.ceil(a),
        "trunc(a)": np.trunc(a),
        "a ** 2": a * a,
    }
    if a.dtype.kind != "f":
        expected |= {
            "a << b": a << b,
            "a >> b": a >> b,
            "a & b": a & b,
            "a | b": a | b,
            "~a": ~a,
            "xor(a, b)": a ^ b,
            "a ** (b & 63)": a ** (b & 63),
        }
    assert_all_same(each_shape, expected, a=a, b=b)


def test_bools(each_shape):
    a, b = np.array([False, False, True, True]), np.array([False, True, False, True])
    expected = {
        "a + b": a | b,
        "a * b": a & b,
        "a < b": a < b,
        "a <= b": a <= b,
        "a == b": a == b,
        "a != b": a != b,
        "~a": ~a,
        "a + 1": a + 1,
        "a * 2.5": a * 2.5,
        "max(a, b)": a | b,
        "a << b": a << b,
        "where(a, b, true)": np.where(a, b, True),
    }
    assert_all_same(each_shape, expected, a=a, b=b)


def test_any_byte_but_zero_is_true(context):
    odd = context.upload(np.array([0, 1, 2, 255], np.uint8), "bool")
    assert context.evaluate("a + 0", a=odd).tolist() == [0, 1, 1, 1]


@pytest.mark.parametrize("name", PLAIN_TYPES)
def test_casts(context, name):
    a = awkward(PLAIN_TYPES[name])
    expected = {f"{to}(a)": cast(a, dtype) for to, dtype in PLAIN_TYPES.items()}
    assert_all_same(context, expected | {"f16(a)": a.astype(np.float16)}, a=a)


def test_promotion(context):
    inputs = {f"x_{name}": np.ones(0, dtype) for name, dtype in PLAIN_TYPES.items()}
    for (left, a), (right, b) in itertools.product(inputs.items(), repeat=2):
        assert context.evaluate(f"{left} * {right}", **inputs).dtype == common_type(a, b)
    for name, a in inputs.items():
        assert context.evaluate(f"{name} * 2", **inputs).dtype == (a * 2).dtype
        assert context.evaluate(f"{name} * sqrt(2)", **inputs).dtype == (a * 2.0).dtype
        assert context.evaluate(f"sin({name})", **inputs).dtype == as_float(a).dtype


def test_integers_compare_by_value(context):
    signed, unsigned = (
        np.array([-1, 2**63 - 1, 2**53 + 1]),
        np.array([2**64 - 1, 2**63, 2**53], "u8"),
    )
    small = np.array([0, 200, 255], np.uint8)
    expected = {
        "s < u": signed < unsigned,
        "u == s": unsigned == signed,
        "u <= s": unsigned <= signed,
        "b < 300": small < 300,
        "b > -1": small > -1,
        "u > -1": unsigned > -1,
        "s < 2^63": signed < 2**63,
        "clip(b, -5, 300)": small,
    }
    assert_all_same(context, expected, s=signed, u=unsigned, b=small)


def test_every_half_survives(each_shape):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    floats = halves.astype(np.float32)
    between = floats[:-1] + (floats[1:] - floats[:-1]) / 2
    assert_all_same(each_shape, {"h": halves, "h * 1": floats, "h[::-1]": halves[::-1]}, h=halves)
    just_past = between.astype(np.float64) * (1 + 2.0**-40)
    expected = {"f16(x)": between.astype(np.float16), "f16(y)": just_past.astype(np.float16)}
    assert_all_same(each_shape, expected, x=between, y=just_past)


@pytest.mark.parametrize(("name", "dtype"), [("unorm8", np.uint8), ("unorm16", np.uint16)])
def test_unorm(context, name, dtype):
    top = np.iinfo(dtype).max
    levels = np.arange(top + 1).astype(dtype)
    values = levels.astype(np.float32) / top
    brighter = np.rint(np.clip(values * np.float32(1.2) - np.float32(0.1), 0, 1) * top).astype(
        dtype
    )
    expected = {
        "a + a": values + values,
        f"{name}(a * 1)": levels,
        f"{name}(a*1.2 - 0.1)": brighter,
        f"{name}(a * nan)": levels * 0,
    }
    assert_all_same(context, expected, a=context.upload(levels, name))


def test_powers(context):
    a, n = sample(np.random.default_rng(1), 200, np.float32, special=0), np.arange(1, 201)
    assert_all_same(
        context, {"a^0.5": a**0.5, "a^-1": 1 / a, "n^-1": 1 / n, "n^3": n**3, "n^0": n**0}, a=a, n=n
    )
    for power, result in zip(
        (3, 8, 9, -2), context.evaluate("a^3, a^8, a^9, a^-2", a=a), strict=True
    ):
        np.testing.assert_allclose(result, a.astype(float) ** power, rtol=16 * 2.0**-23)
    with pytest.raises(ClaveError, match="negative power -1"):
        context.evaluate("2 ** (n - 2)", n=n)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_powers_that_fit_are_exact(each_shape, dtype):
    a, n = np.array([[2, 4, 4, 10, 3, -2, 9, 0.5], [-2, -2, 11, 7, 12, -3, 0.5, -20]], dtype)
    expected = np.array([0.25, 0.0625, 4**11, 1e7, 3**12, -0.125, 3, 2**20], dtype)
    assert_same(each_shape.evaluate("a ** n", a=a, n=n), expected)


def test_round_to_decimals(context):
    a, n = np.random.default_rng(2).normal(0, 100, 500), np.arange(-250, 250)
    assert_all_same(
        context,
        {"round(a, 2)": a.round(2), "round(a, -1)": a.round(-1), "round(n, -1)": n.round(-1)},
        a=a,
        n=n,
    )


def test_numbers_alone_follow_python(context):
    numbers = ["0", "1", "-1", "7", "-7", "2.5", "-0.1", "(2**53 + 1)", "(-2**63)", str(2**64 - 1)]
    for a, symbol, b in itertools.product(
        numbers, ["+", "-", "*", "//", "%", "<", "=="], numbers[1:]
    ):
        expected = eval(text := f"({a}) {symbol} ({b})")
        if -(2**63) <= expected < 2**64 or isinstance(expected, float):
            assert repr(context.evaluate(text).item()) == repr(expected), text
    for text in [
        "2**62",
        "2**-1",
        "-7 >> 1",
        "1 << 63",
        "-5 & 12",
        "-5 | 2",
        "~5",
        "0x1f + 0b11 + 1_000",
    ]:
        assert repr(context.evaluate(text).item()) == repr(eval(text)), text
    assert_same(context.evaluate("2^100"), 2.0**100)
    assert context.evaluate("7 // 0, 7 % 0, 1 / 0") == (0, 0, np.inf)


def test_fast_math_is_close(each_shape):
    a = np.random.default_rng(3).uniform(0.1, 3, 1000).astype(np.float32)
    (result,) = each_shape.compile("sin(a) / exp(a) + log(a)", fast_math="true").set(a=a).run()
    np.testing.assert_allclose(result.read(), np.sin(a) / np.exp(a) + np.log(a), atol=1e-3)


@pytest.mark.parametrize("dtype", [np.int8, np.int32, np.int64])
def test_the_least_integer_stays_negative_after_abs(context, dtype):
    a = np.array([5, np.iinfo(dtype).min, -3] * 20, dtype)
    assert context.evaluate("abs(a) < 0", a=a).tolist() == [False, True, False] * 20
