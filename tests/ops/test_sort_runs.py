"""The CPU's sorts against NumPy's stable one, on either side of each choice that they make.

Each type takes a program for each of the three ways to sort, so the tests keep to a few types.
"""

import numpy as np
import pytest

from tuning import tuned_context

WIDTH, CAPACITY = 16, 2**16
SHAPES = {"short rows": (37, 29), "cached rows": (3, 5001), "long rows": (2, 150_001)}
CASES = [("sort", np.float32), ("argsort", np.int64)]


@pytest.fixture(scope="module")
def cpu():
    """With a fixed number of cores, since the choices depend on it."""
    return tuned_context("cpu compute_units=3", device="cpu")


def check(context, function, a):
    positions = np.argsort(a, kind="stable")
    expected = positions if function == "argsort" else np.take_along_axis(a, positions, -1)
    result = context.evaluate(f"{function}(a)", a=context.upload(a))
    assert result.dtype == expected.dtype
    bits = f"u{expected.itemsize}"
    np.testing.assert_array_equal(result.view(bits), expected.view(bits))


def any_bits(generator, shape, dtype):
    a = np.frombuffer(generator.bytes(np.prod(shape) * np.dtype(dtype).itemsize), dtype)
    return np.where(np.isnan(a), np.abs(a[~np.isnan(a)][0]), a).reshape(shape)


def mostly(generator, common, rare):
    return np.where(generator.random(rare.shape) < 0.9, common, rare).astype(rare.dtype)


def clusters(generator, a):
    """Runs that tie in their leading bits, within runs that do, and so on."""
    places = range(0, 8 * a.itemsize - 2, 10)
    bits = sum(generator.integers(0, 2, a.shape) << place for place in places)
    return bits.astype(f"i{a.itemsize}").view(a.dtype)


KINDS = {
    "any bits": lambda g, a: a,
    "sorted": lambda g, a: np.sort(a),
    "reversed": lambda g, a: np.sort(a)[..., ::-1],
    "all equal": lambda g, a: np.full_like(a, 7),
    "few values": lambda g, a: g.choice(a.ravel()[:5], a.shape),
    "small range": lambda g, a: g.integers(-300, 300, a.shape).astype(a.dtype),
    "one heavy value": lambda g, a: mostly(g, 3, a),
    "skewed": lambda g, a: (2 ** g.uniform(0, 62, a.shape)).astype(a.dtype),
    "clusters": clusters,
    "both zeros": lambda g, a: np.round(g.normal(size=a.shape)).astype(a.dtype),
    "extremes": lambda g, a: g.choice(
        np.array([np.nan, -np.inf, -1e-45, -0.0, 0, 1e-45], a.dtype)
        if a.dtype.kind == "f"
        else np.array([np.iinfo(a.dtype).min, 0, np.iinfo(a.dtype).max], a.dtype),
        a.shape,
    ),
}


@pytest.mark.parametrize("way", SHAPES)
@pytest.mark.parametrize(("function", "dtype"), CASES)
def test_kinds_of_input(cpu, function, dtype, way):
    generator = np.random.default_rng(0)
    for make in KINDS.values():
        check(cpu, function, make(generator, any_bits(generator, SHAPES[way], dtype)))


@pytest.mark.parametrize(("function", "dtype"), CASES)
def test_thresholds(cpu, function, dtype):
    generator = np.random.default_rng(1)
    limits = [(2, 3), (2, WIDTH), (2, 32), (WIDTH, 32), (WIDTH, 512), (2, 2**11), (2, 2**15)]
    limits += [(3, CAPACITY), (2, 2**17)]
    for rows, length in limits:
        for shape in [(rows, length + step) for step in (-1, 0, 1)] + [(rows + 1, length)]:
            check(cpu, function, any_bits(generator, shape, dtype))
    for rows in (WIDTH - 1, 11_000):
        check(cpu, function, any_bits(generator, (rows, 33), dtype))


def test_digits_and_ties_of_every_width(cpu):
    generator = np.random.default_rng(2)
    for bits in range(1, 63):
        check(cpu, "argsort", generator.integers(0, 2**bits, (2, 4000)) - 2 ** (bits - 1))
    for tied in (23, 24, 25):
        check(
            cpu,
            "argsort",
            generator.integers(0, 9, (2, 3 * tied)) + (np.arange(3 * tied) % 3 << 50),
        )


@pytest.mark.parametrize(("function", "dtype"), CASES)
def test_each_way_from_key_to_bucket(cpu, function, dtype):
    """More values take more limits, and wider ranges a coarser table."""
    generator = np.random.default_rng(7)
    shape = SHAPES["long rows"]
    for count in range(2, 16):
        values = any_bits(generator, (count,), dtype)
        check(
            cpu,
            function,
            mostly(generator, generator.choice(values, shape), any_bits(generator, shape, dtype)),
        )
    for span in range(380, 430, 7):
        check(
            cpu,
            function,
            generator.integers(0, span, shape, f"u{np.dtype(dtype).itemsize}").view(dtype),
        )


def sampled_places(length, buckets):
    """As take_sample in runs/buckets.cl picks them."""
    size = 32 * buckets
    hashes = (i * i * 0x9E3779B97F4A7C15 % 2**64 >> 32 for i in range(size))
    return [length * i // size + each % (length // size) for i, each in enumerate(hashes)]


@pytest.mark.parametrize(("function", "dtype"), CASES)
def test_buckets_that_outgrow_the_cache(cpu, function, dtype):
    """The sample sees only the least keys, so that all the others fall in one bucket."""
    generator = np.random.default_rng(3)
    length, buckets = 150_001, 24
    plan = cpu.compile(f"{function}(a)").set(a=cpu.upload(np.zeros((2, length), dtype))).explain()
    assert f"draws {2 * buckets} buckets" in plan
    unseen = np.setdiff1d(np.arange(length), sampled_places(length, buckets))
    for count in (CAPACITY - 1, CAPACITY, CAPACITY + 1, len(unseen)):
        for kind in ("any bits", "few values", "one heavy value", "clusters", "both zeros"):
            a = np.full((2, length), -np.inf if dtype == np.float32 else -(2**63), dtype)
            a[:, unseen[:count]] = KINDS[kind](generator, any_bits(generator, (2, count), dtype))
            check(cpu, function, a)


def test_buckets_that_are_sorted_in_the_outer_cache(cpu):
    """There are 1,024 at most, so about half of these pass CAPACITY. Most keys have ties."""
    a = np.random.default_rng(8).random(1024 * CAPACITY, np.float32)
    resident = cpu.upload(a)
    keys = np.sort(a)
    assert np.array_equal(cpu.evaluate("sort(a)", a=resident), keys)
    positions = cpu.evaluate("argsort(a)", a=resident)
    assert np.array_equal(a[positions], keys)
    assert np.all((keys[1:] > keys[:-1]) | (positions[1:] > positions[:-1]))


@pytest.mark.parametrize(("function", "dtype"), [("sort", np.uint8), ("argsort", np.int16)])
def test_narrow_keys(cpu, function, dtype):
    generator = np.random.default_rng(4)
    for shape in (17, 64), SHAPES["long rows"]:
        for kind in ("any bits", "few values", "extremes"):
            check(cpu, function, KINDS[kind](generator, any_bits(generator, shape, dtype)))


def test_plain_opencl_with_a_result_that_cannot_hold_the_items():
    plain = tuned_context("cpu clang_builtins=0", device="cpu")
    a = np.random.default_rng(5).normal(size=(70_001, 2)).astype(np.float32)
    result = plain.evaluate("f64(sort(-a, axis=0))", a=a)
    np.testing.assert_array_equal(result, np.sort(-a, axis=0))


@pytest.mark.parametrize(("function", "dtype"), CASES)
def test_memory_and_launches(function, dtype):
    context = tuned_context("cpu compute_units=3", device="cpu")
    generator = np.random.default_rng(6)
    check(context, function, any_bits(generator, (2, 1000), dtype))
    launches = context.statistics.launches
    check(context, function, any_bits(generator, (2, 1000), dtype))
    assert context.statistics.launches == launches + 1
    a = any_bits(generator, (2, 2**20), dtype)
    check(context, function, a)
    assert context.statistics.peak_bytes_held <= 3.1 * a.nbytes
