"""Values at the extremes of a type, and statistics of them in exact arithmetic."""

import math
from fractions import Fraction

import numpy as np

FLOATS = [np.float32, np.float64]
INTEGERS = [np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32, np.uint64]


def extreme_floats(generator, dtype, length):
    """A matrix, with a row for each way of being near the ends of the range."""
    limits = np.finfo(dtype)
    top, bottom = limits.maxexp, limits.minexp - limits.nmant

    def between(low, high, signed=True):
        exponents = generator.integers(low, high + 1, length)
        signs = generator.choice([-1, 1], length) if signed else 1
        return signs * np.ldexp(generator.uniform(0.5, 0.999, length), exponents)

    places = np.arange(length)
    rows = [
        between(top - 1, top),
        between(top - 1, top, signed=False),
        between(top // 2 - 2, top // 2 + 2),
        between(bottom, bottom + 12),
        between(limits.minexp - 3, limits.minexp + 3),
        between(limits.minexp // 2 - 12, limits.minexp // 2),
        between(bottom, top),
        np.sort(between(bottom, top, signed=False)),
        between(-3, 3),
        np.where(places % 5 == 3, between(limits.minexp // 2 - 30, limits.minexp // 2 - 20), 0),
        np.where(places == length // 2, limits.max, between(bottom + 9, bottom + 20)),
        np.ldexp(1 + generator.integers(0, 4, length) * float(limits.eps), top - 1),
        np.ldexp(1 + generator.integers(0, 4, length) * float(limits.eps), limits.minexp + 30),
        np.where(places < length // 2, limits.max, -limits.max),
        np.full(length, limits.max),
        np.full(length, -limits.smallest_subnormal),
        np.zeros(length),
    ]
    return np.array(rows, dtype)


def extreme_integers(generator, dtype, length):
    limits = np.iinfo(dtype)
    ranges = [(limits.min, limits.min + 99), (limits.max - 99, limits.max), (0, 99)]
    ranges += [(limits.max // 4, limits.max // 4 + 9), (limits.min, limits.max)]
    return np.array([generator.integers(*ends, length, dtype, endpoint=True) for ends in ranges])


def fractions(values):
    return [Fraction(value) for value in np.asarray(values).tolist()]


def root(value):
    """To 200 bits or more."""
    size = value.numerator * value.denominator
    return Fraction(math.isqrt(size << 400), value.denominator << 200)


def mean(values):
    return sum(values) / len(values)


def covariance(first, second):
    return mean([a * b for a, b in zip(first, second, strict=True)]) - mean(first) * mean(second)


def variance(values):
    return covariance(values, values)


def assert_near(found, expected, scale=None, epsilons=32, note=""):
    """Within so many epsilons of `scale`, or two subnormals. Infinite only past the range."""
    limits = np.finfo(found.dtype)
    scale = abs(expected) if scale is None else scale
    margin = Fraction(float(limits.eps)) * epsilons * scale
    margin += 2 * Fraction(float(limits.smallest_subnormal))
    greatest = Fraction(float(limits.max))
    shown = f"{note}: {found} for {float(max(-greatest, min(greatest, expected)))}"
    if np.isinf(found):
        assert expected * int(np.sign(found)) + margin > greatest, shown
    else:
        assert not np.isnan(found), shown
        assert abs(Fraction(float(found)) - expected) <= margin, shown


def assert_statistics(values, sums, means, variances, deviations, note=""):
    """The four results are of the same values, which are Fractions."""
    magnitude = sum(map(abs, values))
    assert_near(sums, sum(values), magnitude, note=f"sum {note}")
    assert np.isfinite(means), f"mean {note}"
    assert_near(means, mean(values), magnitude / len(values), note=f"mean {note}")
    # A pivot that is an outlier costs a block of 16 values a few bits.
    assert_near(variances, variance(values), epsilons=96, note=f"var {note}")
    assert np.isfinite(deviations), f"std {note}"
    assert_near(deviations, root(variance(values)), epsilons=48, note=f"std {note}")
