"""The operators by name, and the functions of floats and of types, against NumPy."""

import itertools

import numpy as np
import pytest

from numpy_twin import assert_agree, assert_refused, strided
from reference import PLAIN_TYPES, SPECIAL_FLOATS, sample

UNARY = "negative positive square reciprocal logical_not"
ARITHMETIC = "add subtract multiply divide true_divide floor_divide remainder mod"
TRUTHS = "less less_equal greater greater_equal equal not_equal logical_and logical_or logical_xor"
BITS = "bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift"


def special_pairs(length):
    """Every pair of special values, then pairs that are close and ordinary ones."""
    generator = np.random.default_rng(0)
    x, y = np.array(list(itertools.product([*SPECIAL_FLOATS, -np.nan], repeat=2))).T
    more = generator.normal(0, 10, 101)
    near = more * (1 + generator.choice([0, 5e-6, 2e-5, 1], 101))
    return strided(np.append(x, more)[:length]), strided(np.append(y, near)[:length])


@pytest.mark.parametrize("length", [None, 0])
def test_operators(context, length):
    x, y = special_pairs(length)
    generator = np.random.default_rng(1)
    i, j = (strided(sample(generator, x.shape, np.int16)) for _ in "ij")
    cases = [f"{name}(x, y)" for name in f"{ARITHMETIC} {TRUTHS}".split()]
    cases += [f"{name}(x)" for name in UNARY.split()]
    cases += [f"{name}(i, j)" for name in f"{BITS} left_shift right_shift logical_xor".split()]
    cases += ["bitwise_invert(i)", "bitwise_not(x > y)", "add(i, 2)", "square(i)"]
    assert_agree(context, [*cases, ("reciprocal(i)", "1 / i")], x=x, y=y, i=i, j=j)


@pytest.mark.parametrize("length", [None, 0])
def test_floats(each_shape, length):
    x, y = special_pairs(length)
    a, b = x.astype(np.float32), y.astype(np.float32)
    cases = ["nextafter(x, y)", "nextafter(a, b)", "nextafter(a, 0)", "signbit(x)", "signbit(a)"]
    cases += ["nan_to_num(x)", "nan_to_num(a)", "nan_to_num(a, nan=-1, posinf=7, neginf=-8)"]
    cases += ["nan_to_num(astype(a, f16))", "isclose(x, y)", "isclose(a, b, equal_nan=true)"]
    cases += ["isclose(x, y, 0.5, 0)", "isclose(a, 1, atol=2)"]
    assert_agree(each_shape, cases, x=x, y=y, a=a, b=b)


@pytest.mark.parametrize("length", [None, 0])
def test_logaddexp_and_unsigned_differences(context, length):
    x, y = special_pairs(length)
    i, j = np.random.default_rng(2).integers(0, 9, (2, len(x)), np.uint32)
    text = "logaddexp(x, y), logaddexp(i, j), isclose(i, j, atol=2), signbit(i), nan_to_num(i)"
    floats, integers, close, signs, same = context.evaluate(text, x=x, y=y, i=i, j=j)
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(floats, np.logaddexp(x, y), 1e-15, 1e-15, strict=True)
    np.testing.assert_allclose(integers, np.logaddexp(i, j), 1e-15, strict=True)
    np.testing.assert_array_equal(close, np.isclose(i, j, atol=2), strict=True)
    np.testing.assert_array_equal(signs, np.signbit(i), strict=True)
    np.testing.assert_array_equal(same, i, strict=True)


@pytest.mark.parametrize("length", [None, 0])
def test_whole_arrays_compare(context, length):
    x, y = special_pairs(length)
    cases = ["allclose(x, x)", "allclose(x, x * (1 + 1e-6), equal_nan=true)", "allclose(x, y)"]
    cases += ["array_equal(x, x)", "array_equal(x, x, true)", "array_equal(x, y, true)"]
    assert_agree(context, [*cases, "array_equal(x, x[None], true)"], x=x, y=y)


@pytest.mark.parametrize("length", [None, 0])
def test_making_and_casting(context, length):
    x, _ = special_pairs(length)
    i = strided(np.arange(len(x), dtype=np.int16))
    cases = ["zeros_like(x)", "ones_like(i)", "ones_like(x > 0)", "zeros_like(x, dtype=u8)"]
    cases += ["full_like(i, 2.9)", "full_like(i, x, f32)", "ones_like(i, shape=[2, 0])"]
    cases += ["astype(x, f32)", "astype(i, u8)", "asarray(x)", "array(i, dtype=f64)"]
    cases += ["astype(i, result_type(i, u16, 1))", "astype(i, result_type(f32, 2.5, i))"]
    cases += [("empty_like(i)", "zeros_like(i)"), ("empty(size(x))", "zeros(size(x))")]
    assert_agree(context, cases, x=x, i=i)


def test_questions_about_types(context):
    types = [*PLAIN_TYPES, "f16"]
    kinds = ["bool", "signed integer", "unsigned integer", "integral", "real floating", "numeric"]
    casts = ", ".join(f"can_cast({a}, {b})" for a in types for b in types)
    tests = ", ".join(f"isdtype({a}, {kind!r})" for a in types for kind in kinds)
    several = "isdtype(u8, ('bool', u8)), isdtype(u8, (i8, 'complex floating'))"
    assert_agree(context, [f"[{casts}, {tests}, {several}]"])


def test_limits_of_types(context):
    floats = ["bits", "min", "max", "eps", "smallest_normal"]
    cases = [f"array(finfo({t}).{field}, f64)" for t in ("f16", "f32", "f64") for field in floats]
    integers = [t for t in PLAIN_TYPES if t[0] in "iu"]
    cases += [f"array(iinfo({t}).{field}, {t})" for t in integers for field in floats[:3]]
    assert_agree(context, cases)


def test_new_names_stay_free_for_columns_variables_and_own_functions(context):
    text = "square(v) = v + 1; trace = 2; repeat = 3; outer(a, b) = a - b\n"
    text += "outer(square(average), trace) * repeat + add(take, less)"
    assert context.evaluate(text, average=10, take=100, less=1000) == 1127
    assert context.evaluate("add(x, y) = x * y; where(isclose(add(2, 3), 6), 1, 0)") == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("add(1)", "'y' is missing"),
        ("1 + add([1, 2], [1, 2, 3])", "\n  1 + add([1, 2], [1, 2, 3])\n      " + "^" * 22),
        ("bitwise_and([1.5], 1)", "does not work on f64"),
        ("astype([1], 3)", "expected a type"),
        ("finfo(i8).max", "write iinfo"),
        ("iinfo(i8).eps", '"bits", "min" or "max"'),
        ("sin(1).eps", "an array's attributes are"),
        ("isdtype(f32, 'float')", '"real floating"'),
        ("full_like(u8([1]), 300)", "out of range for u8"),
    ],
)
def test_refusals(context, text, words):
    assert_refused(context, text, words)
