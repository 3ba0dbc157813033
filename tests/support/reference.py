"""NumPy, with the few differences that the manual states."""

import re

import numpy as np

from binding import DTYPES, TYPE_NAMES

PLAIN_TYPES = {
    name: dtype
    for name, dtype in zip(TYPE_NAMES, DTYPES, strict=True)
    if name not in ("f16", "unorm8", "unorm16", "c64", "c128")
}
SPECIAL_FLOATS = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -2.5,
    np.inf,
    -np.inf,
    np.nan,
    1e30,
    -1e-30,
    3e38,
    1e-42,
]


def sample(generator, shape, dtype, special=0.15):
    """Small values of both signs, with a share of the extreme ones."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.asarray(generator.random(shape) < 0.5)
    if dtype.kind == "f":
        usual = generator.normal(0, 10, shape)
        rare = generator.choice(SPECIAL_FLOATS, shape)
    else:
        limits = np.iinfo(dtype)
        usual = generator.integers(max(limits.min, -20), 21, shape, dtype=dtype)
        rare = generator.choice(np.array([limits.min, limits.max, limits.max - 1, 0], dtype), shape)
    with np.errstate(over="ignore"):
        return np.where(generator.random(shape) < special, rare, usual).astype(dtype)


def around(*thresholds):
    return sorted({length + step for length in thresholds for step in (-1, 0, 1)})


def tile_length(context, text, **inputs):
    """Of the tiles or runs that the formula's last such kernel takes, as `explain` reports it."""
    plan = context.compile(text).set(**inputs).explain()
    return int(re.findall(r"in (?:tiles|runs) of (\d+)$", plan, re.MULTILINE)[-1])


def programs(context):
    return context.statistics.programs_built + context.statistics.programs_from_disk


def common_type(*operands):
    """A float array beside any integer keeps its type."""
    floats = [x for x in operands if isinstance(x, np.ndarray) and x.dtype.kind == "f"]
    return np.result_type(*(floats or operands))


def promoted(*operands):
    dtype = common_type(*operands)
    return [np.asarray(operand).astype(dtype) for operand in operands]


def as_float(array):
    return array if array.dtype.kind == "f" else array.astype(np.float64)


def cast(array, dtype):
    """Floats saturate on their way to integers, and NaN gives 0."""
    if array.dtype.kind != "f" or np.dtype(dtype).kind not in "iu":
        with np.errstate(over="ignore"):
            return array.astype(dtype)
    limits = np.iinfo(dtype)
    values = [
        0 if x != x else int(max(limits.min, min(limits.max, x))) for x in array.ravel().tolist()
    ]
    return np.array(values, dtype).reshape(array.shape)


def assert_same(actual, expected, note=""):
    """The same type, shape and bits, except that one NaN is as good as another."""
    expected = np.asarray(expected)
    np.testing.assert_array_equal(actual, expected, err_msg=note, strict=True)
    if expected.dtype.kind == "f":
        numbers = ~np.isnan(expected)
        np.testing.assert_array_equal(
            np.signbit(actual)[numbers], np.signbit(expected)[numbers], f"signs of zero: {note}"
        )


def assert_all_same(context, expected, /, **inputs):
    """Evaluates the keys of `expected` as the results of one formula, which is one build."""
    results = context.compile(", ".join(expected)).set(**inputs).run()
    for result, (text, values) in zip(results, expected.items(), strict=True):
        assert_same(result.read(), values, text)
