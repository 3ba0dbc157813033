"""The maths functions against references of higher precision, over their whole range."""

import functools
import math

import mpmath
import numpy as np
import pytest
import scipy.special

SAMPLES = 20_000  # of each kind that `inputs` draws

# name: (reference, OpenCL's bound in ULPs, the bound of Clave's own CPU maths)
FUNCTIONS = {
    "sqrt": (np.sqrt, 3, 0),
    "floor": (np.floor, 0, 0),
    "ceil": (np.ceil, 0, 0),
    "trunc": (np.trunc, 0, 0),
    "round": (np.rint, 0, 0),
    "abs": (np.abs, 0, 0),
    "copysign": (np.copysign, 0, 0),
    "fmod": (np.fmod, 0, 0),
    "sin": (np.sin, 4, 1),
    "cos": (np.cos, 4, 1),
    "tan": (np.tan, 5, 1.5),
    "asin": (np.arcsin, 4, 1),
    "acos": (np.arccos, 4, 1),
    "atan": (np.arctan, 5, 1.5),
    "atan2": (np.arctan2, 6, 2),
    "exp": (np.exp, 3, 1),
    "exp2": (np.exp2, 3, 1.5),
    "expm1": (np.expm1, 3, 2),
    "log": (np.log, 3, 1),
    "log2": (np.log2, 3, 1.5),
    "log10": (np.log10, 3, 1.5),
    "log1p": (np.log1p, 2, 1.5),
    "pow": (np.power, 16, 1.5),
    "cbrt": (np.cbrt, 2, 1),
    "hypot": (np.hypot, 4, 1),
    "sinh": (np.sinh, 4, 2),
    "cosh": (np.cosh, 4, 2),
    "tanh": (np.tanh, 5, 3),
    "asinh": (np.arcsinh, 4, 2),
    "acosh": (np.arccosh, 4, 2.5),
    "atanh": (np.arctanh, 5, 2),
    "erf": (scipy.special.erf, 16, 1.5),
    "erfc": (scipy.special.erfc, 16, 4),
}
BINARY = {"copysign", "fmod", "atan2", "pow", "hypot"}

# The functions of a group share a formula, and so a build.
GROUPS = [
    ["sqrt", "floor", "ceil", "trunc", "round", "abs"],
    ["sin", "cos", "tan"],
    ["asin", "acos", "atan", "cbrt"],
    ["exp", "exp2", "expm1", "erf", "erfc"],
    ["log", "log2", "log10", "log1p"],
    ["sinh", "cosh", "tanh", "asinh", "acosh", "atanh"],
    ["copysign", "fmod", "atan2", "hypot"],
    ["pow"],
]

both_types = pytest.mark.parametrize("dtype", [np.float32, np.float64])


@pytest.fixture
def own_maths(context):
    if not context.uses_own_maths:
        pytest.skip("the driver's builtins promise no more than OpenCL's bounds")
    return context


def call(name):
    if name == "pow":
        return "a ** b"
    return f"{name}(a, b)" if name in BINARY else f"{name}(a)"


def evaluate(context, name, *arguments):
    group = next(group for group in GROUPS if name in group)
    formula = ", ".join(map(call, group))
    results = context.evaluate(formula, **dict(zip("ab", arguments, strict=False)))
    return results[group.index(name)] if len(group) > 1 else results


def special_values(dtype):
    """Both signs of the values at which some function changes behaviour, and their neighbours."""
    info = np.finfo(dtype)
    edges = [0, 0.5, 1, 1.5, 2, 2.5, 3, math.pi / 2, math.pi, math.inf, math.nan]
    edges += [info.smallest_normal, info.max, 0.5 / info.eps, 1 / info.eps, 2 / info.eps]
    edges += [math.log(info.max), math.log(info.max) + math.log(2), info.maxexp]
    edges += [math.log(info.smallest_subnormal), math.log2(info.smallest_subnormal)]
    # The floats of each type that lie nearest to a multiple of pi/2.
    edges += [16367173 * 2.0**72 if dtype is np.float32 else 6381956970095103 * 2.0**797]
    values = np.array(edges, dtype)
    with np.errstate(all="ignore"):
        values = np.concatenate([values, np.nextafter(values, 0), np.nextafter(values, np.inf)])
    return np.concatenate([values, -values])


def draw(random, dtype, count):
    """`count` values of each of several kinds, shuffled so that every vector mixes magnitudes."""
    info = np.finfo(dtype)
    digits = info.nmant + 4

    def between_powers(low, high):
        return np.exp2(random.uniform(low, high, count)) * random.choice([-1, 1], count)

    kinds = [
        between_powers(info.minexp - info.nmant, info.maxexp - 1e-6),
        between_powers(info.minexp - info.nmant, info.minexp + 4),
        between_powers(-digits, digits),
        between_powers(-digits, 0) + random.choice([-1, 1], count),
        np.rint(between_powers(0, digits)) * (math.pi / 2),
        np.rint(between_powers(0, 8)) / 2,
        *(random.uniform(-limit, limit, count) for limit in (1, 4, 30, 1.1 * info.maxexp)),
    ]
    return random.permutation(np.concatenate(kinds).astype(dtype))


@functools.cache
def inputs(name, dtype, count=SAMPLES, seed=1):
    random = np.random.default_rng(seed)
    special = special_values(dtype)
    a = draw(random, dtype, count)
    if name not in BINARY:
        return (np.concatenate([special, a]),)

    # Independent values seldom give a finite power or a ratio near one, so add some that do.
    with np.errstate(all="ignore"):
        spread = random.uniform(-1.1, 1.1, a.size)
        related = spread * np.finfo(dtype).maxexp / np.log2(abs(a)) if name == "pow" else spread * a
        b = np.concatenate([draw(random, dtype, count), related.astype(dtype)])
    first, second = np.meshgrid(special, special)
    return np.concatenate([first.ravel(), a, a]), np.concatenate([second.ravel(), b])


def precise_erf(name, x):
    """SciPy has no long double version, so mpmath does the range where f64 has not saturated."""
    results = FUNCTIONS[name][0](x).astype(np.longdouble)
    with mpmath.workprec(80):
        for i in np.flatnonzero((abs(x) < 28) & (x != 0)):
            results[i] = np.longdouble(str(getattr(mpmath, name)(float(x[i]))))
    return results


def reference(name, arguments):
    function, _, own_bound = FUNCTIONS[name]
    with np.errstate(all="ignore"):
        if own_bound == 0:
            return function(*arguments)
        if arguments[0].dtype == np.float32:
            return function(*(x.astype(np.float64) for x in arguments))
        if np.finfo(np.longdouble).nmant < 63:
            pytest.skip("long double is no wider than f64 here")
        if name in ("erf", "erfc"):
            return precise_erf(name, *arguments)
        return function(*(x.astype(np.longdouble) for x in arguments))


def ulp_errors(actual, expected):
    """Infinite where a NaN, an infinity or the sign of a zero is wrong."""
    info = np.finfo(actual.dtype)
    with np.errstate(all="ignore"):
        rounded = expected.astype(actual.dtype)
        _, exponent = np.frexp(np.clip(abs(expected), info.smallest_normal, info.max))
        errors = np.ldexp(abs(actual - expected), info.nmant + 1 - exponent).astype(np.float64)
    errors[np.isnan(errors)] = np.inf
    errors[np.isinf(rounded) & (actual == rounded)] = 0
    errors[(expected == 0) & (np.signbit(actual) != np.signbit(expected))] = np.inf
    errors[np.isnan(actual) & np.isnan(expected)] = 0
    return errors


@both_types
@pytest.mark.parametrize("name", FUNCTIONS)
def test_error_is_within_bounds(context, name, dtype):
    slow_reference = name in ("erf", "erfc") and dtype is np.float64
    arguments = inputs(name, dtype, SAMPLES // 20 if slow_reference else SAMPLES)
    actual = evaluate(context, name, *arguments)
    assert actual.dtype == dtype

    expected = reference(name, arguments)
    errors = ulp_errors(actual, expected)
    worst = errors.argmax()
    _, opencl_bound, own_bound = FUNCTIONS[name]
    assert errors[worst] <= (own_bound if context.uses_own_maths else opencl_bound), (
        f"{name}{tuple(x[worst] for x in arguments)} = {actual[worst]}, not {expected[worst]}"
    )


@both_types
@pytest.mark.parametrize("name", ["sin", "cos", "tan", "fmod"])
def test_slow_paths_leave_other_lanes_alone(context, name, dtype):
    arguments = inputs(name, dtype)
    with np.errstate(all="ignore"):
        order = np.argsort(abs(functools.reduce(np.divide, arguments)))
    mixed = evaluate(context, name, *arguments)
    among_equals = evaluate(context, name, *(x[order] for x in arguments))
    np.testing.assert_array_equal(mixed[order], among_equals)


def assert_exact(context, dtype, name, *arguments, gives):
    arrays = np.broadcast_arrays(*(np.atleast_1d(np.asarray(x, dtype)) for x in arguments))
    actual = evaluate(context, name, *(x.copy() for x in arrays))
    np.testing.assert_array_equal(actual, np.asarray(gives, dtype), err_msg=name)


@both_types
@pytest.mark.parametrize(
    ("name", "argument", "result"),
    [
        *((name, 0, 1) for name in ("cos", "exp", "exp2", "cosh", "erfc")),
        *((name, 1, 0) for name in ("log", "log2", "log10", "acos", "acosh")),
        ("sin", math.pi / 2, 1),
        ("cos", math.pi, -1),
        ("asin", 1, math.pi / 2),
        ("acos", 0, math.pi / 2),
        ("acos", -1, math.pi),
        ("atan", 1, math.pi / 4),
        ("atan", math.inf, math.pi / 2),
        ("exp", 1, math.e),
        ("log", math.e, 1),
        ("log", 2, math.log(2)),
        ("tanh", 30, 1),
        ("expm1", -50, -1),
        ("erf", 10, 1),
        ("erfc", -10, 2),
    ],
)
def test_familiar_values_are_exact(own_maths, dtype, name, argument, result):
    assert_exact(own_maths, dtype, name, argument, gives=result)


@both_types
def test_powers_of_the_base_are_exact(own_maths, dtype):
    info = np.finfo(dtype)
    k = np.arange(info.minexp - info.nmant, info.maxexp)
    assert_exact(own_maths, dtype, "exp2", k, gives=np.ldexp(1.0, k))
    assert_exact(own_maths, dtype, "pow", 2, k, gives=np.ldexp(1.0, k))
    assert_exact(own_maths, dtype, "log2", np.ldexp(1.0, k), gives=k)
    k = np.arange(math.ceil(math.log10(info.smallest_normal)), math.ceil(math.log10(info.max)))
    assert_exact(own_maths, dtype, "log10", [float(f"1e{i}") for i in k], gives=k)


@both_types
def test_representable_powers_are_exact(own_maths, dtype):
    limit = 2 ** (np.finfo(dtype).nmant + 1)
    cases = [(x, y, x**y) for x in range(-999, 1000) for y in range(54) if abs(x**y) <= limit]
    cases += [(x * x, y / 2, x**y) for x, y, _ in cases if x > 0]
    bases, exponents, powers = zip(*cases, strict=True)
    assert_exact(own_maths, dtype, "pow", bases, exponents, gives=powers)
    x = inputs("abs", dtype)[0]
    assert_exact(own_maths, dtype, "pow", x, 1, gives=x)


@both_types
def test_representable_roots_are_exact(own_maths, dtype):
    digits = np.finfo(dtype).nmant + 1
    roots = np.arange(-(2 ** (digits // 3)), 2 ** (digits // 3))
    assert_exact(own_maths, dtype, "cbrt", roots**3, gives=roots)
    m, n = np.random.default_rng(2).integers(1, 2 ** (digits // 2 - 1), (2, SAMPLES))
    assert_exact(own_maths, dtype, "hypot", m * m - n * n, 2 * m * n, gives=m * m + n * n)
    assert_exact(own_maths, dtype, "hypot", 3, 4, gives=5)


@both_types
def test_the_power_of_one_and_a_half(context, dtype):
    info = np.finfo(dtype)
    spread = np.exp2(np.random.default_rng(0).uniform(info.minexp, info.maxexp, 5000))
    x = np.concatenate([special_values(dtype), spread.astype(dtype)])
    with np.errstate(all="ignore"):
        expected = np.power(x.astype(np.longdouble), 1.5).astype(dtype)
    result = context.evaluate("x ** 1.5", x=x)
    np.testing.assert_allclose(result, expected, info.eps, info.smallest_subnormal)
    assert not np.signbit(result[~np.isnan(result)]).any()
    assert context.evaluate("x ** 1.5", x=dtype([4, 9, 0.25])).tolist() == [8, 27, 0.125]
