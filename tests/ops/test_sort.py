"""sort, argsort and unique, against NumPy's stable sort."""

import numpy as np
import pytest

from binding import ClaveError, Context
from reference import PLAIN_TYPES, around, assert_all_same, assert_same, sample, tile_length


def stable_order(a, axis=-1, descending=False):
    if descending:
        a = -a if a.dtype.kind == "f" else ~a
    return np.argsort(a, axis=axis, kind="stable")


def stable_sort(a, axis=-1, descending=False):
    return np.take_along_axis(a, stable_order(a, axis, descending), axis)


def any_bits(generator, shape, dtype):
    """Half are any bit pattern, and half are few values with many ties."""
    usual = sample(generator, shape, dtype)
    if usual.dtype.kind == "b":
        return usual
    bits = np.frombuffer(generator.bytes(usual.nbytes), dtype).reshape(shape)
    return np.where(generator.random(shape) < 0.5, bits, usual)


def check_both(context, a):
    assert_all_same(context, {"sort(a)": stable_sort(a), "argsort(a)": stable_order(a)}, a=a)


def test_lengths_at_the_thresholds(each_twin):
    generator = np.random.default_rng(0)
    lengths = [0, 1, 2, 3, *around(8, 32, 512, 2048), 100_003]
    if "LONG_RUNS 0" in each_twin.compile("1").explain():
        for text in ("sort(a)", "argsort(a)"):
            tile = tile_length(each_twin, text, a=np.zeros(10_000, np.float32))
            lengths += around(2 * tile, 33 * tile)
    if not each_twin.uses_own_maths:
        lengths += around(2**21)
    for length in lengths:
        check_both(each_twin, any_bits(generator, length, np.float32))


@pytest.mark.parametrize("name", ["u8", "i16", "i64", "f64"])
def test_key_sizes(each_twin, name):
    generator = np.random.default_rng(1)
    for shape in [(3, 20_001), (301, 37)]:
        check_both(each_twin, any_bits(generator, shape, PLAIN_TYPES[name]))


@pytest.mark.parametrize("name", ["bool", "i8", "u16", "i32", "u32", "u64", "f32"])
def test_descending(context, name):
    a = any_bits(np.random.default_rng(2), 5000, PLAIN_TYPES[name])
    assert_same(context.evaluate("sort(a, descending=true)", a=a), stable_sort(a, descending=True))


def test_descending_is_stable_with_nan_last(context):
    a = np.array([1, np.nan, 3, 1, -0.0, 3, 0.0, -np.nan])
    order = context.evaluate("argsort(a, descending=true)", a=a)
    assert order.tolist() == [2, 5, 0, 3, 4, 6, 1, 7]


def test_storage_types_are_kept(context):
    a = any_bits(np.random.default_rng(3), 3000, np.float16)
    assert_same(context.evaluate("sort(a)", a=a), stable_sort(a))
    bits = np.random.default_rng(3).integers(0, 256, 3000, np.uint8)
    (result,) = context.compile("sort(a)").set(a=context.upload(bits, "unorm8")).run()
    assert result.type_name == "unorm8"
    assert_same(result.read(), np.sort(bits))


def test_kinds_of_input(each_twin):
    generator = np.random.default_rng(4)
    rising = np.arange(70_001, dtype=np.float32)
    zeros = generator.choice(np.array([0.0, -0.0], np.float32), 70_001)
    for a in [rising, rising[::-1].copy(), np.ones_like(rising), rising % 3, zeros, zeros[:999]]:
        check_both(each_twin, a)


def test_digits_that_every_key_shares(each_twin):
    generator = np.random.default_rng(12)
    for varying in [0, 0xFF, 0xFF00, 0xFF_0000_00FF, 0xFF00_0000_FF00_0000]:
        a = generator.integers(0, 2**64, (3, 20_001), np.uint64) & varying
        for rows in (a, a[0]):
            check_both(each_twin, rows.view(np.int64))


def test_rows_of_each_length(each_twin):
    generator = np.random.default_rng(5)
    for length in [2, 3, 7, 64, 65, 1000, 2048, 2049]:
        a = any_bits(generator, (30_011 // length + 2, length), np.float32)
        assert_same(each_twin.evaluate("sort(a)", a=a), stable_sort(a))


def test_axes(context):
    a = any_bits(np.random.default_rng(6), (41, 53, 37), np.int32)
    expected = {
        "sort(a, axis=0)": stable_sort(a, 0),
        'argsort(a[:5], axis=1, kind="stable")': stable_order(a[:5], 1),
        "sort(a, axis=None)": np.sort(a, None),
        "sort(a[:0], axis=1)": a[:0],
        "argsort(a[..., :1])": np.zeros((41, 53, 1), np.int64),
    }
    assert_all_same(context, expected, a=a)


def test_neighbours_are_fused(each_twin):
    generator = np.random.default_rng(7)
    k, v = generator.normal(size=(2, 9001)).astype(np.float32)
    for text, expected in [
        ("sort(abs(k[::-1]) * 2) + v", np.sort(abs(k) * 2) + v),
        ("v[argsort(k)]", v[stable_order(k)]),
    ]:
        formula = each_twin.compile(text).set(k=k, v=v)
        assert ". map" not in formula.explain()
        assert_same(formula.run()[0].read(), expected)


def test_counting_and_moving_see_the_same_keys_under_fast_math(gpu_shaped):
    a = np.random.default_rng(13).random(9001, np.float32)
    formula = gpu_shaped.compile("sort(a * a - a)", fast_math="true").set(a=a)
    assert_same(formula.run()[0].read(), np.sort(a * a - a))


def test_into_the_input_or_a_strided_output(each_twin):
    values = any_bits(np.random.default_rng(8), 9001, np.float32)
    a = each_twin.upload(values)
    spread = np.zeros(2 * values.size, np.float32)
    formula = each_twin.compile("sort(a)").set(a=a)
    formula.run_into(each_twin.borrow(spread[::2]))
    formula.run_into(a)
    assert_same(a.read(), stable_sort(values))
    assert_same(spread[::2], stable_sort(values))
    assert not spread[1::2].any()


@pytest.mark.parametrize(("text", "result_size"), [("sort(a)", 4), ("argsort(a)", 8)])
def test_memory_is_one_more_copy(text, result_size):
    context, length = Context(), 2**22
    a = context.upload(np.random.default_rng(9).random(length, np.float32))
    context.compile(text).set(a=a).run()
    assert context.statistics.peak_bytes_held <= length * (4 + result_size * 2.1)


def test_unique(each_twin):
    generator = np.random.default_rng(10)
    for length in [0, 1, 2, 50_001]:
        a = np.round(sample(generator, length, np.float32))
        np.testing.assert_array_equal(
            each_twin.evaluate("unique(a)", a=a), np.unique(a), strict=True
        )


@pytest.mark.parametrize(("shape", "axis"), [((60, 9), None), ((2, 200, 2), 1), ((0,), None)])
def test_unique_with_all_it_returns(context, shape, axis):
    a = np.random.default_rng(11).integers(-1, 2, shape, np.int32)
    flags = "return_index=true, return_inverse=true, return_counts=true"
    results = context.evaluate(f"v, i, j, n = unique(a, {flags}, axis={axis}); v, i, j, n", a=a)
    for result, expected in zip(results, np.unique(a, True, True, True, axis), strict=True):
        assert_same(result, expected)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sort([1, 2], axis=1)", "axis 1 is out of range"),
        ("sort([1, 2], 0)", "needs a keyword, such as axis="),
        ("unique(zeros([2, 2000]), axis=0)", "up to 1024 elements"),
        ("sort([1, 2, 3][[0, 5]])", "index 5 is out of range"),
    ],
)
def test_errors(context, text, words):
    with pytest.raises(ClaveError, match=words):
        context.evaluate(text)
