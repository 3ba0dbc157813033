"""Each of clave.numpy's functions gives NumPy's values, shapes and types, and NumPy's errors."""

import itertools
import re
import warnings
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

clave = pytest.importorskip("clave")


SECTIONS = Path(__file__).with_name("numpy_calls.txt").read_text().split("\n# ")[1:]
CALLS = dict(section.split("\n", 1) for section in SECTIONS)
MISTAKES = CALLS.pop("mistakes")


def inputs():
    generator = np.random.default_rng(1)
    square = generator.normal(size=(4, 4))
    return {
        "v": generator.normal(size=7),
        "w": generator.uniform(0.5, 2, 7).astype("f"),
        "m": generator.normal(size=(3, 4)),
        "t": generator.normal(size=(2, 3, 4)).astype("f"),
        "s": square @ square.T + np.eye(4),
        "i": np.array([3, 0, 2, 2, 6, 1, 3]),
        "k": generator.integers(-9, 9, (3, 4)).astype("i2"),
        "b": generator.random((3, 4)) < 0.5,
        "z": generator.normal(size=(3, 4)) + 1j * generator.normal(size=(3, 4)),
        "n": np.array([[1, np.nan, 3], [np.inf, 5, -np.inf], [np.nan, 2, 0]]),
        "h": np.array([1, 2.5, -3], "e"),
        "e": np.zeros((0, 3)),
    }


def evaluate(code, namespace):
    names = {name: namespace.array(value) for name, value in inputs().items()} | {"np": namespace}
    *statements, last = code.split("; ")
    with warnings.catch_warnings(action="ignore"):
        exec("\n".join(statements), names)
        return eval(last, names)


def assert_same(ours, theirs, message):
    if isinstance(theirs, tuple | list):
        assert isinstance(ours, tuple if isinstance(theirs, tuple) else list), message
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair, message)
    elif isinstance(theirs, np.ndarray | np.generic):
        assert isinstance(ours, clave.Array) or isinstance(theirs, np.generic), message
        ours, theirs = np.asarray(ours), np.asarray(theirs)
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), message
        if theirs.dtype.kind in "fc":
            tolerance = np.finfo(theirs.dtype).eps * (4 if theirs.dtype == "e" else 200)
            assert_allclose(ours, theirs, tolerance, tolerance, err_msg=message)
        else:
            assert (ours == theirs).all(), f"{message}\n{ours}\n{theirs}"
    else:
        assert ours == theirs, message


@pytest.mark.parametrize("xp", ["default", "host kernels"], indirect=True)
@pytest.mark.parametrize("group", CALLS)
def test_calls(xp, group):
    failures = []
    for code in CALLS[group].strip().splitlines():
        try:
            assert_same(evaluate(code, xp), evaluate(code, np), "")
        except Exception as error:
            failures.append(f"{code}: {type(error).__name__}: {str(error)[:400]}")
    assert not failures, "\n".join(failures)


def test_every_function_is_called(xp):
    words = set(re.findall(r"\w+", "".join(CALLS.values())))
    functions = xp._fallback.natives.items()
    untested = [n for n, f in functions if n.split(".")[-1] not in words and not hasattr(f, "nin")]
    assert not untested


@pytest.mark.parametrize("xp", ["default", "host kernels"], indirect=True)
def test_mistakes_raise_what_numpy_does(xp):
    for code in MISTAKES.strip().splitlines():
        with pytest.raises(Exception) as theirs:
            evaluate(code, np)
        with pytest.raises(Exception) as ours:
            evaluate(code, xp)
        assert isinstance(ours.value, theirs.type), code


def samples(dtype):
    if dtype.kind == "f":
        return np.array([0, 1, -1, 0.5, 2, -2.5, 3, 7.25, np.inf, np.nan], dtype)
    if dtype.kind == "c":
        return np.array(
            [1, 1j, -1 + 2j, 0.5 - 0.25j, 2, -2.5 - 1j, 3j, 0.1, 1 + 1j, -3 + 1j], dtype
        )
    extremes = [0, 1] if dtype.kind == "b" else [np.iinfo(dtype).min, np.iinfo(dtype).max]
    return np.concat(
        [np.array([0, 1, -1, 2, 3, -7, 9, 70]).astype(dtype), np.array(extremes, dtype)]
    )


def compare_ufunc(xp, name, operands):
    described = f"{name} of {[getattr(value, 'dtype', value) for value in operands]}"
    ours = [xp.array(value) if isinstance(value, np.ndarray) else value for value in operands]
    try:
        with np.errstate(all="ignore"):
            expected = getattr(np, name)(*operands)
    except (TypeError, ValueError, OverflowError) as error:
        with pytest.raises(type(error)):
            getattr(xp, name)(*ours)
        return
    if name == "reciprocal" and expected.dtype.kind in "iu":
        expected, ours = expected[1:3], [ours[0][1:3]]  # that of 0 is undefined
    assert_same(getattr(xp, name)(*ours), expected, described)


def ufuncs(xp, arity):
    own = xp._fallback.natives.values()
    return sorted({f.__name__ for f in own if getattr(f, "nin", 0) == arity and not f.signature})


@pytest.mark.parametrize("xp", ["default", "host kernels"], indirect=True)
@pytest.mark.parametrize("code", "?bHlLefdD")
def test_ufuncs_of_one_operand(xp, code):
    for name in ufuncs(xp, 1):
        values = samples(np.dtype(code))
        is_periodic = name in ("sin", "cos", "tan") and code in "H"
        compare_ufunc(xp, name, [values[:8] if is_periodic else values])


# Complex numbers have no order here.
ORDERING = "fmax fmin greater greater_equal less less_equal maximum minimum"


@pytest.mark.parametrize("xp", ["default", "host kernels"], indirect=True)
@pytest.mark.parametrize(
    "codes", ["??", "bb", "Bh", "ll", "LL", "lL", "fl", "ff", "dd", "Fd", "DD"]
)
def test_ufuncs_of_two_operands(xp, codes):
    x, y = (samples(np.dtype(code)) for code in codes)
    for name in ufuncs(xp, 2):
        if x.dtype.kind != "c" or name not in ORDERING.split():
            is_steep = "power" in name and np.result_type(x, y).kind in "fc"
            compare_ufunc(xp, name, [x[:7, None], y[:2]] if is_steep else [x[:, None], y])


@pytest.mark.parametrize("xp", ["default", "host kernels"], indirect=True)
@pytest.mark.filterwarnings("ignore:overflow")
def test_numbers_adapt_as_in_numpy(xp):
    numbers = [True, 3, -1, 300, 2**63, 2**70, 0.1, 2j, np.int8(3), np.float32(2), np.float16(2)]
    # NumPy takes these as Python's objects, or refuses even to compare them.
    past_numpy = [("?", repr(2**63)), *((code, repr(2**70)) for code in "?BlL")]
    for code, number in itertools.product("?BlLefF", numbers):
        for name in "add", "equal":
            if (code, repr(number)) not in past_numpy:
                compare_ufunc(xp, name, [samples(np.dtype(code)), number])


def test_promotion_is_numpys(xp):
    for first, second in itertools.product("?bhilBHILefdFD", repeat=2):
        result = xp.ones(1000, first) * xp.ones(1000, second)
        assert result.dtype == np.promote_types(first, second)


@pytest.mark.parametrize("xp", ["default", "host kernels", "device"], indirect=True)
def test_complex_products_round_once_less(xp):
    """An iteration such as Mandelbrot's strays from NumPy's with any other rounding."""
    a, b, c, d = np.random.default_rng(0).normal(size=(4, 100))
    for ours, parts in (
        (xp.array(a + 1j * b) * (c + 1j * d), (c, d)),
        (xp.array(a + 1j * b) ** 2, (a, b)),
    ):
        for k, (x, y) in enumerate(zip(*parts, strict=True)):
            real = Fraction(a[k]) * Fraction(x) - Fraction(b[k] * y)
            imaginary = Fraction(a[k]) * Fraction(y) + Fraction(b[k] * x)
            assert complex(ours[k]) == complex(real, imaginary)


@pytest.mark.parametrize(
    "codes", ["??", "bb", "Bh", "lL", "LL", "fl", "ff", "dd", "ee", "Fd", "DD"]
)
def test_scalars_give_what_arrays_do(xp, codes):
    x, y = (xp.array(samples(np.dtype(code))[1:7]) for code in codes)
    for name in ufuncs(xp, 1) + ufuncs(xp, 2):
        function = getattr(xp, name)
        if "power" in name and x.dtype.kind == "c":
            continue  # a whole exponent is multiplied out, if it is one number
        for operands in ((x, y), (x, 3), (0.1, y)) if function.nin == 2 else [(x,)]:
            try:
                whole = function(*operands)
            except (TypeError, ValueError, xp.FallbackError):
                continue
            for k in range(len(x)):
                one = function(*(v[k] if isinstance(v, clave.Array) else v for v in operands))
                for ours, theirs in (
                    zip(one, whole, strict=True) if function.nout == 2 else [(one, whole)]
                ):
                    assert repr(ours) == repr(theirs[k]), name
