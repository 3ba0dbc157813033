"""cumsum, diff, masks and nonzero."""

from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest

from binding import ClaveError, Context
from reference import PLAIN_TYPES, around, assert_all_same, assert_same, sample, tile_length
from tuning import gpu_shape, tuned_context


def lengths_for(context, text, dtype):
    tile = tile_length(context, text, a=np.zeros(100_000, dtype))
    return [0, 1, 2, *around(4, 16, 256, tile, 2 * tile, 33 * tile), 1_200_007]


@pytest.mark.parametrize("name", ["i32", "f32"])
def test_sums_at_the_thresholds(each_twin, name):
    """Small whole numbers, whose sums are exact in any order."""
    generator = np.random.default_rng(0)
    for length in lengths_for(each_twin, "cumsum(a)", PLAIN_TYPES[name]):
        a = generator.integers(-9, 10, length).astype(PLAIN_TYPES[name])
        assert_same(each_twin.evaluate("cumsum(a)", a=a), np.cumsum(a), f"length {length}")


def test_integers_widen_and_wrap(context):
    generator = np.random.default_rng(1)
    inputs = {name: sample(generator, 40_001, PLAIN_TYPES[name]) for name in ("bool", "u8", "i64")}
    a, b, c = inputs.values()
    expected = {
        "cumsum(a)": np.cumsum(a),
        "cumsum(b)": np.cumsum(b),
        "cumsum(c)": np.cumsum(c),
        "cumsum(b, dtype=i8)": np.cumsum(b, dtype=np.int8),
        "cumsum(c, dtype=u32)": np.cumsum(c, dtype=np.uint32),
    }
    assert_all_same(context, expected, a=a, b=b, c=c)


def test_float_sums_keep_their_error_bound(each_twin):
    a = np.full(2**22 + 5, 0.1, np.float32)
    exact = np.cumsum(a, dtype=np.float64)
    error = abs(each_twin.evaluate("cumsum(a)", a=a) - exact)
    assert (error <= (23 + 16) * np.finfo(np.float32).eps * exact).all()


def test_f64_sums_keep_their_error_bound(each_twin):
    a = np.full(70_001, 0.1)
    sums = each_twin.evaluate("cumsum(a)", a=a)[::97]
    bound = (17 + 16) * Fraction(np.finfo(np.float64).eps)
    for found, exact in zip(sums, list(accumulate(map(Fraction, a)))[::97], strict=True):
        assert abs(Fraction(found) - exact) <= bound * exact


def test_infinities_and_zeros_carry(each_twin):
    a = np.full(90_000, -0.0, np.float32)
    a[[30_000, 40_000, 70_000]] = 1, np.inf, -np.inf
    with np.errstate(invalid="ignore"):
        assert_same(each_twin.evaluate("cumsum(a)", a=a), np.cumsum(a))


@pytest.mark.parametrize("lengths", [(3, 16, 17), (129, 1001, 40_001)])
def test_sums_along_rows(each_twin, lengths):
    for length in lengths:
        a = np.random.default_rng(2).integers(-9, 10, (50_000 // length + 2, length), np.int32)
        assert_same(each_twin.evaluate("cumsum(a, axis=1)", a=a), np.cumsum(a, 1))


def test_sums_along_other_axes(context):
    a = np.random.default_rng(3).integers(-9, 10, (41, 53, 37))
    expected = {
        "cumsum(a, axis=0)": a.cumsum(0),
        "cumsum(a[:3], axis=-2)": a[:3].cumsum(-2),
        "cumsum(transpose(a))": a.T.cumsum(),
        "cumsum(5)": np.cumsum(5),
    }
    assert_all_same(context, expected, a=a)


def test_sums_are_fused(each_twin):
    a, b = np.random.default_rng(4).integers(0, 4, (2, 50_001)).astype(np.float32)
    formula = each_twin.compile("s = cumsum(a * b); s - a, s > 99").set(a=a, b=b)
    assert ". map" not in formula.explain()
    less, is_past = formula.run()
    assert_same(less.read(), np.cumsum(a * b) - a)
    assert_same(is_past.read(), np.cumsum(a * b) > 99)


def test_a_reshaped_result_reaches_a_strided_output(context):
    a = np.arange(12.0).reshape(2, 6)
    for text, expected in [("cumsum(a[0])", a[0].cumsum()), ("sum(a, axis=0)", a.sum(0))]:
        out = np.zeros((3, 2)).T
        context.compile(f"reshape({text}, 2, 3)").set(a=a).run_into(context.borrow(out))
        context.wait()
        assert_same(out, expected.reshape(2, 3))


def test_diff(context):
    a = sample(np.random.default_rng(5), (7, 30), np.int16)
    expected = {
        "diff(a)": np.diff(a),
        "diff(a, 3, axis=0)": np.diff(a, 3, 0),
        "diff(a, 0)": a,
        "diff(a, 9, axis=0)": np.diff(a, 9, 0),
        "diff(a > 0)": np.diff(a > 0),
        "diff(a, prepend=0, append=a[:, :2])": np.diff(a, prepend=np.int16(0), append=a[:, :2]),
    }
    assert_all_same(context, expected, a=a)


def test_selection_at_the_thresholds(each_twin):
    generator = np.random.default_rng(6)
    for length in lengths_for(each_twin, "a[a > 0]", np.float32):
        for share in (0, 0.01, 0.5, 1):
            a = (generator.random(length) + share - 1).astype(np.float32)
            assert_same(each_twin.evaluate("a[a > 0]", a=a), a[a > 0], f"{length} {share}")


@pytest.mark.parametrize("dtype", [np.bool, np.float16, np.int64])
def test_selection_keeps_the_type(each_twin, dtype):
    generator = np.random.default_rng(7)
    a, mask = sample(generator, (301, 211), dtype), generator.random((301, 211)) < 0.3
    assert_same(each_twin.evaluate("a[mask]", a=a, mask=mask), a[mask])


def test_nonzero(each_twin):
    a = sample(np.random.default_rng(8), (301, 211), np.float32, special=0.9)
    assert_same(each_twin.evaluate("nonzero(a)", a=a), np.flatnonzero(a))


def test_masks_among_other_indices(context):
    generator = np.random.default_rng(9)
    a = generator.integers(0, 99, (6, 7, 8))
    masks = {"p": generator.random(6) < 0.5, "q": generator.random((7, 8)) < 0.5}
    texts = ["a[p]", "a[:, q]", "a[..., q]", "a[2, q]", "a[p, 1:, -1]", "a[a[..., 0] > 50]"]
    assert_all_same(context, {text: eval(text, {"a": a} | masks) for text in texts}, a=a, **masks)


def test_formulas_go_on_after_a_selection(context):
    formula = context.compile("b = a[a > k]; c = b[b % 2 == 0]; c, c, size(b), sum(c) + a[:2]")
    a = np.random.default_rng(10).integers(0, 1000, 5000)
    for k in (100, 900, 2000, 100):
        b = a[a > k]
        c = b[b % 2 == 0]
        first, second, size, total = formula.set(a=a, k=k).run()
        first.write(np.zeros_like(c))
        assert_same(second.read(), c)
        assert (size.read(), total.read().tolist()) == (b.size, (c.sum() + a[:2]).tolist())


def test_a_selection_is_the_result_in_any_shape(context):
    a = np.arange(9.0)
    formula = context.compile("reshape(a[a > 2], 2, -1)").set(a=a)
    assert "\n0 kernels" in formula.explain()
    assert_same(formula.run()[0].read(), a[3:].reshape(2, 3))


def test_random_streams_hold_across_a_selection(context):
    chosen, values = context.evaluate("r = random(999); r[r > 0.5], r")
    assert_same(chosen, values[values > 0.5])


def test_selection_into_an_output(context):
    a = context.upload(np.array([5.0, -1.0, 7.0, 8.0]))
    context.compile("a[a > 0]").set(a=a).run_into(a.view([3], [8], 8))
    assert a.read().tolist() == [5, 5, 7, 8]
    with pytest.raises(ClaveError, match="does not broadcast"):
        context.compile("a[a > 6]").set(a=a).run_into(a)


def test_a_small_selection_gives_its_room_back():
    context = Context()
    a = context.upload(np.arange(2**21, dtype=np.float32) - 2**21 + 3)
    kept = [context.compile("a[a > 0]").set(a=a).run()[0] for _ in range(8)]
    assert kept[-1].read().tolist() == [1, 2]
    assert context.statistics.peak_bytes_held < 3 * 4 * 2**21


def test_explain_shows_every_stage(context):
    plan = context.compile("sum(a[a > 0])").set(a=np.arange(9.0)).explain()
    first, second = plan.split("The rest depends on a size")
    assert ". choose" in first
    assert "is kept from an earlier stage, f64 (8" in second


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "[1, 2, 3][[true, false]]",
            r"the mask has shape \(2,?\), but what it chooses from has \(3",
        ),
        ("[1, 2][[[true], [false]]]", "too many indices"),
        ("[1, 2][true]", "a condition for each element"),
        ("extract([true], [1, 2])", "as many elements"),
        ("a = [1, 2]; a[a[[0, 7]] > 0]", "index 7 is out of range"),
        ("a = [1, 2, 3]; a[a > 1] + a", "do not match"),
        ("diff(3)", "at least one axis"),
        ("diff([1], -1)", "n must be from 0"),
    ],
)
def test_errors(context, text, words):
    with pytest.raises(ClaveError, match=words):
        context.evaluate(text)
    context.wait()


def uneven_steps(generator, shape, dtype):
    """Zeros, and values that span more digits than the sum can hold."""
    sizes = 0.7 * 10.0 ** generator.choice([0, 0, -4, -8, -16], shape)
    return (sizes * (generator.random(shape) < 0.5)).astype(dtype)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_float_sums_move_only_as_the_values_do(each_twin, dtype):
    generator = np.random.default_rng(31)
    for shape in [(1, 2000), (1, 1_500_007), (3, 70_001), (50, 13)]:
        steps = uneven_steps(generator, shape, dtype)
        steps[:, shape[1] // 3 : shape[1] // 2] = 0
        for values in steps, -steps, steps * generator.choice(dtype([-1, 1]), shape):
            moves = np.diff(each_twin.evaluate("cumsum(a, axis=1)", a=values))
            assert np.all((moves == 0) | (np.sign(moves) == np.sign(values[:, 1:])))


def test_float_sums_repeat_bit_for_bit(each_twin):
    values = np.random.default_rng(32).standard_normal((1, 1_500_007), np.float32)
    first, *others = (each_twin.evaluate("cumsum(a, axis=1)", a=values) for _ in range(4))
    for other in others:
        assert_same(other, first)


@pytest.mark.parametrize("tuning", ["", "gpu"])
def test_float_sums_in_chunks_never_turn_back(tuning):
    small = tuned_context(tuning and gpu_shape(), memory_limit="256K")
    steps = uneven_steps(np.random.default_rng(33), 200_003, np.float32)
    for sign in 1, -1:
        sums = small.evaluate("cumsum(a)[3:]", a=small.borrow(sign * steps))
        assert np.all(sign * np.diff(sums) >= 0)
        np.testing.assert_allclose(sums, np.cumsum(sign * steps, dtype=np.float64)[3:], 2e-6)
