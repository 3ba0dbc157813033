"""Fusion by cost: what is stored, rows that are held, all pairs, and generated programs."""

import os
import re

import numpy as np
import pytest

from binding import ClaveError
from harness.generator import Generator
from peers.translated import Eager
from tuning import gpu_shape, tuned_context

NUMPY = Eager("numpy", "scipy.special")
PROGRAMS = int(os.environ.get("CLAVE_TEST_PROGRAMS", "6"))
ROW = "axis=-1, keepdims=true"
SOFTMAX = f"e = exp(x - max(x, {ROW})); e / sum(e, {ROW})"
LAYER_NORM = f"(x - mean(x, {ROW})) / sqrt(var(x, {ROW}) + 1e-5) * g"
SQUARES = "sum((x[:, None] - y[None])**2, axis=2)"


def arrays(dtype=np.float32, **shapes):
    generator = np.random.default_rng(0)
    return {name: generator.random(shape).astype(dtype) for name, shape in shapes.items()}


def assert_right(context, text, inputs, tolerance=2e-5):
    expected = NUMPY.ready(text, {name: a.astype(np.float64) for name, a in inputs.items()})()
    allowed = tolerance * np.abs(expected[np.isfinite(expected)]).max()
    np.testing.assert_allclose(context.evaluate(text, **inputs), expected, 0, allowed, err_msg=text)


def explained(context, text, inputs):
    return context.compile(text).set(**inputs).explain()


def kernels_and_bytes(context, text, inputs):
    counts = re.match(r"(\d+) kernels?, moving (\d+) bytes", explained(context, text, inputs))
    return int(counts[1]), int(counts[2])


@pytest.fixture(scope="module")
def unfused(context):
    return tuned_context("fuse=0 optimize=0" if context.uses_own_maths else "fuse=0")


# ---- Rows


@pytest.mark.parametrize("shape", [(1500, 3), (411, 13), (70, 333), (5, 4096)])
@pytest.mark.parametrize("text", [SOFTMAX, LAYER_NORM])
def test_a_row_is_read_once_and_written_once(each_shape, text, shape):
    inputs = arrays(x=shape, g=shape[-1])
    kernels, moved = kernels_and_bytes(each_shape, text, inputs)
    assert kernels == 1 and moved <= 2 * inputs["x"].nbytes + inputs["g"].nbytes
    assert_right(each_shape, text, inputs)


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.float64])
def test_short_rows_of_any_type(context, dtype):
    x = (arrays(x=(2, 211, 27))["x"] * 99).astype(dtype)[:, :, 1:-1]
    less, is_top = context.evaluate(f"x - min(x, {ROW}), x == max(x, {ROW})", x=x)
    np.testing.assert_array_equal(less, x - x.min(-1, keepdims=True))
    np.testing.assert_array_equal(is_top, x == x.max(-1, keepdims=True))


def test_rows_too_long_to_hold(each_shape):
    assert_right(each_shape, SOFTMAX, arrays(np.float64, x=(4, 70_001)), 1e-13)


def test_a_few_long_rows_are_shared_out(each_shape):
    inputs = arrays(x=(2, 2**20))
    assert "phases" not in explained(each_shape, SOFTMAX, inputs)


def test_phases_keep_extreme_values(each_shape):
    x = arrays(x=(70, 333))["x"]
    x[1] *= 3e38
    x[2] *= 1e-30
    x[3, 7] = np.nan
    assert_right(each_shape, f"(x - mean(x, {ROW})) / std(x, {ROW})", {"x": x})


def test_more_phases_than_a_kernel_takes(each_shape):
    text = 5 * f"x = x - 0.5 * max(x, {ROW}); " + "x"
    inputs = arrays(x=(70, 64))
    assert kernels_and_bytes(each_shape, text, inputs)[0] == 2
    assert_right(each_shape, text, inputs)


def test_phases_check_indices_and_store_every_result(each_shape):
    x, picks = arrays(x=(70, 64))["x"], np.arange(64)[::-1].copy()
    text = f"a = x[:, picks]; top = max(a, {ROW}); a, top, a - top, argmin(a - top, axis=1)"
    a, top, less, least = each_shape.evaluate(text, x=x, picks=picks)
    np.testing.assert_array_equal(a, x[:, picks])
    np.testing.assert_array_equal(top, a.max(1, keepdims=True))
    np.testing.assert_array_equal(less, a - top)
    np.testing.assert_array_equal(least, (a - top).argmin(1))
    with pytest.raises(ClaveError, match="64 is out of"):
        each_shape.evaluate(text, x=x, picks=picks + 1)


def test_a_result_may_replace_its_row(each_shape):
    x = arrays(x=(70, 64))["x"]
    on_device = each_shape.upload(x)
    each_shape.compile(f"x - max(x, {ROW})").set(x=on_device).run_into(on_device)
    np.testing.assert_array_equal(on_device.read(), x - x.max(1, keepdims=True))


# ---- All pairs

FORCES = """
    d = y[None] - x[:, None]
    sum(d / (sum(d * d, axis=2, keepdims=true) + 0.1)**1.5, axis=1)
"""


@pytest.mark.parametrize(
    ("text", "coordinates"),
    [
        (FORCES, 3),
        (f"argmin({SQUARES}, axis=1)", 20),
        ("max(mean(x[:, None] * y[None] - 0.2, axis=2), axis=0)", 5),
        ("sum(all(x[:, None] < y[None], axis=2), axis=1)", 2),
    ],
)
def test_all_pairs_have_no_temporary(each_shape, text, coordinates):
    inputs = arrays(x=(1003, coordinates), y=(1701, coordinates))
    assert kernels_and_bytes(each_shape, text, inputs)[1] < 1003 * 1701 * 4
    assert_right(each_shape, text, inputs)


def test_an_unrolled_sum_does_not_overflow_on_the_way(context):
    x, y = np.float32([[3e38, 3e38, -3e38, -2e38]] * 128), np.ones((128, 4), np.float32)
    np.testing.assert_allclose(
        context.evaluate("sum(x[:, None] * y, axis=2)", x=x, y=y), 1e38, 1e-6
    )


# ---- Axes


@pytest.mark.parametrize(("shape", "axis"), [((3001, 260), 0), ((9, 50, 33), 1), ((700, 37), 1)])
def test_running_sums_need_no_transpose(each_shape, shape, axis):
    x = arrays(x=shape)["x"] ** 9 * (np.arange(np.prod(shape)).reshape(shape) % 7 < 4)
    text = f"cumsum(x, axis={axis}), cumsum(i32(x > 0), axis={axis})"
    assert "map_" not in explained(each_shape, text, {"x": x})
    sums, counts = each_shape.evaluate(text, x=x)
    np.testing.assert_allclose(sums, x.cumsum(axis, np.float64), 3e-7, 1e-40)
    np.testing.assert_array_equal(counts, (x > 0).cumsum(axis))
    steps = np.diff(sums, axis=axis, prepend=0)
    assert (steps >= 0).all() and not steps[x == 0].any()


@pytest.mark.parametrize("order", [(2, 0, 1), (0, 2, 1), (2, 1, 0)])
def test_permutations_with_odd_sides(each_shape, order):
    inputs = arrays(x=(19, 45, 67), y=np.take((19, 45, 67), order))
    assert_right(each_shape, f"transpose(x, {order}) - y * y[0]", inputs)


@pytest.mark.parametrize(
    ("shape", "order"), [((487, 483, 9), (1, 0, 2)), ((43, 37, 35, 40), (2, 0, 1, 3))]
)
def test_short_rows_that_change_places_past_the_cache(context, shape, order):
    inputs = arrays(x=shape, y=np.take(shape, order))
    assert_right(context, f"transpose(x, {order}) - y[..., :1] * y[0]", inputs)
    assert_right(context, f"pad(transpose(x, {order}), 1, 'edge')", inputs)


@pytest.mark.parametrize(("shape", "axis"), [((1201, 301), 0), ((700, 19, 23), (0, 2))])
def test_reductions_that_cross_many_rows(each_shape, shape, axis):
    assert_right(each_shape, f"var(x, axis={axis}) + max(x, axis={axis})", arrays(x=shape))


def test_the_rows_and_the_columns_of_a_square_are_two_traversals(each_shape):
    inputs = arrays(a=(600, 600), x=600)
    assert_right(each_shape, "a @ x + x @ a", inputs, 1e-3)
    for text, traversals in (
        ("max(a, axis=1), sum(a.T, axis=1)", 2),
        ("max(a.T, axis=1), sum(a.T, axis=1)", 1),
    ):
        assert kernels_and_bytes(each_shape, text, inputs)[1] // inputs["a"].nbytes == traversals


def test_stacked_arrays_are_each_read_once(each_shape):
    text = f"stack([{', '.join(f'roll(x[{i}], {i - 2}, axis=1) * y' for i in range(6))}])"
    assert_right(each_shape, text, arrays(x=(6, 110, 131), y=(110, 131)))


# ---- What is stored


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("t = a * b; t[1:] - t[:-1]", None),
        ("t = a * b; t - mean(t)", "a reduction"),
        ("t = erf(a) * sin(b) + exp(a); t[::-1] + t.T + t", "because it would be computed 3"),
        ("t = a + b + c + d; t - mean(t)", "because reading it is less"),
        ("a * exp(sin(b[0]))", "because it would be computed 512"),
    ],
)
def test_explain_says_why_an_array_is_stored(context, text, reason):
    plan = explained(context, text, arrays(**dict.fromkeys("abcd", (512, 512))))
    temporaries = re.findall(r"is temporary, (.*)\n( +stored .*)?", plan)
    assert {kind for kind, _ in temporaries} == {kind for kind, why in temporaries if why}
    assert reason in plan if reason else not temporaries


@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_generated_programs(each_shape, seed):
    generator = Generator(seed, 20_000)
    assert_right(each_shape, generator.program(), arrays(**generator.inputs))


@pytest.mark.parametrize("seed", range(PROGRAMS // 2))
def test_generated_programs_with_fusion_off(unfused, seed):
    generator = Generator(seed, 20_000)
    assert_right(unfused, generator.program(), arrays(**generator.inputs))


@pytest.mark.parametrize("shape", ["", gpu_shape])
def test_fusion_never_moves_more_bytes(shape):
    """Planning builds nothing, so this takes many more programs."""
    shape = shape and shape()
    fused, unfused = tuned_context(shape), tuned_context(f"{shape} fuse=0")
    for seed in range(20 * PROGRAMS):
        generator = Generator(seed, [20_000, 300_000][seed % 2])
        text = generator.program()
        inputs = {name: np.empty(shape, np.float32) for name, shape in generator.inputs.items()}
        moved = [kernels_and_bytes(each, text, inputs)[1] for each in (fused, unfused)]
        assert moved[0] <= moved[1], text
