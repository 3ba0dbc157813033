"""What is fused, what is rebuilt, what memory it takes, and formulas too large for one kernel."""

import re

import numpy as np
import pytest

from binding import ClaveError, Context
from reference import assert_same, programs
from tuning import gpu_shape, tuned_context

N = 2**20


def passes_and_traffic(context, text):
    """The kernels that are not merges of partial results, and the arrays' worth of bytes moved."""
    a = np.zeros(N, np.float32)
    plan = context.compile(text).set(a=a, b=a, m=a.reshape(1024, 1024)).explain()
    moved = int(re.search(r"moving (\d+) bytes", plan)[1])
    return len(re.findall(r"^\d+\. (map|reduce)", plan, re.MULTILINE)), round(moved / a.nbytes)


@pytest.mark.parametrize(
    ("text", "passes", "traffic"),
    [
        ("sin(a)*sin(a) + cos(b)*exp(-a*b)", 1, 3),
        ("a + b, a * b", 1, 4),
        ("a[1:] - roll(a, 5)[:-1] * random(size(a) - 1)", 1, 2),
        ("transpose(m) + linspace(0, 1, 1024, dtype=f32)", 1, 2),
        ("sqrt(mean((a-b)^2))", 1, 2),
        ("min(a), nanstd(a), argmax(b), dot(a, b)", 1, 2),
        ("c = a * b; c, sum(c)", 1, 3),
        ("(a - mean(a)) / std(a)", 2, 3),
        ("m / sqrt(sum(m * m, axis=1, keepdims=true))", 1, 2),
        ("mean(random(2^30)^2 + random(2^30)^2 < 1)", 1, 0),
    ],
)
def test_fusion(each_shape, text, passes, traffic):
    assert passes_and_traffic(each_shape, text) == (passes, traffic)


def test_new_sizes_and_numbers_rebuild_nothing(each_shape):
    formula = each_shape.compile("(a[start:] - mean(a)) * sqrt(k + 1) + arange(size(a) - start)")
    counts = []
    for length, start, k in [(100, 4, 3.0), (101, 8, 8.0), (70_001, 12, 0.0), (2**21, 4, 15.0)]:
        a = np.arange(length, dtype=np.float64)
        (result,) = formula.set(a=each_shape.upload(a), start=start, k=k).run()
        assert_same(
            result.read(), (a[start:] - a.mean()) * (k + 1) ** 0.5 + np.arange(length - start)
        )
        counts.append(programs(each_shape))
    assert len(set(counts)) == 1


def test_a_new_number_needs_no_new_plan(context):
    a = np.arange(3.0)
    formula = context.compile("a * (2 * k) + [k, 1, -k]").set(a=a, k=0.25)
    formula.run()
    plans = context.statistics.plans_made
    for k in [1.5, -7.0, np.inf]:
        with np.errstate(invalid="ignore"):
            assert_same(formula.set(k=k).run()[0].read(), a * (2 * k) + [k, 1, -k])
    assert context.statistics.plans_made == plans


def test_a_number_that_shapes_the_plan_replaces_it(context):
    a = np.array([1, 2, 3], np.uint8)
    formula = context.compile("a ** k, arange(k), a < 100 * k").set(a=a)
    for k in [2, 3, -1, 0, 2]:
        power, numbers, below = (result.read() for result in formula.set(k=k).run())
        assert_same(power, a**k if k >= 0 else 1 / a)
        assert_same(numbers, np.arange(k))
        assert_same(below, a < 100 * k)
    formula = context.compile("a + k").set(a=a, k=200)
    assert formula.run()[0].read().tolist() == [201, 202, 203]
    with pytest.raises(ClaveError, match="300 is out of range"):
        formula.set(k=300).run()


def test_200_inputs(each_shape):
    values = np.random.default_rng(0).integers(-99, 99, (200, 37, 2), dtype=np.int32)
    inputs = {f"x{i}": values[i] for i in range(200)}
    assert_same(each_shape.evaluate(" + ".join(inputs), **inputs), values.sum(0, dtype=np.int32))


def test_200_parts_and_200_results(context):
    values = np.random.default_rng(0).integers(-99, 99, (200, 5), dtype=np.int32)
    inputs = {f"x{i}": values[i] for i in range(200)}
    assert_same(context.evaluate(f"stack([{', '.join(inputs)}])", **inputs), values)
    assert_same(np.array(context.evaluate(", ".join(f"-{x}" for x in inputs), **inputs)), -values)


def test_10000_terms(context):
    a = np.random.default_rng(1).random(100, np.float32)
    expected = a * 0
    for i in range(1, 10_000):
        expected = expected + a * i
    assert_same(context.evaluate(" + ".join(f"a * {i}" for i in range(10_000)), a=a), expected)


def test_reuse_does_not_blow_up(context):
    """Each statement reads the last twice, so inlining them all would take 2^40 terms."""
    expected = u = np.arange(100, dtype=np.uint32)
    for _ in range(40):
        expected = np.roll(expected, 1) * 3 + expected[::-1]
    assert_same(context.evaluate("u = roll(u, 1) * 3 + u[::-1];" * 40 + "u", u=u), expected)


def test_memory_is_the_inputs_and_outputs_and_little_more():
    context = Context()
    a = context.upload(np.ones((2**12, 2**13), np.float32))
    for text in [
        "z = (a - mean(a)) / std(a); z * z",
        "std(a, axis=0), sum(sin(a), axis=1)",
        "a[1:] * 2",
    ]:
        context.compile(text).set(a=a).run()
    assert context.statistics.peak_bytes_held <= 2 * 2**27 + 64 * 2**20


def test_a_poor_device():
    poor = tuned_context(
        f"{gpu_shape()} has_double=0 group_size=64 local_bytes=2048 parameter_bytes=256"
    )
    a = np.arange(5000, dtype=np.float32)
    mean, deviation, scaled = poor.evaluate("mean(a), std(a), a[:2] * sqrt(2) * f32([0.1, 2])", a=a)
    np.testing.assert_allclose([mean, deviation, *scaled], [a.mean(), a.std(), 0, 2 * 2**0.5], 1e-6)
    assert_same(poor.evaluate("i32(a) / 3", a=a), a.astype(np.int32) / 3)
    (halves,) = poor.compile("i32(a) / 2 + [0.5]", f32="true").set(a=a).run()
    assert_same(halves.read(), a / 2 + 0.5)
