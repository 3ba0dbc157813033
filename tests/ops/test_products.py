"""Products against NumPy. Sums of small whole numbers are exact, in any order."""

import re

import numpy as np
import pytest

from binding import ClaveError
from plan_steps import steps
from reference import assert_same, sample
from tuning import gpu_shape, tuned_context


def whole(shape, dtype=np.float32, seed=0):
    return np.random.default_rng([seed, *shape]).integers(-4, 5, shape).astype(dtype)


def by_columns(a):
    return np.ascontiguousarray(a.swapaxes(-1, -2)).swapaxes(-1, -2)


@pytest.mark.parametrize("turn_a", [np.asarray, by_columns], ids=["a", "a_by_columns"])
@pytest.mark.parametrize("turn_b", [np.asarray, by_columns], ids=["b", "b_by_columns"])
def test_each_orientation_with_ragged_edges(each_shape, turn_a, turn_b):
    for m, n, k in [(131, 67, 35), (77, 291, 263), (128, 64, 32)]:
        a, b = turn_a(whole((m, k))), turn_b(whole((k, n), seed=1))
        assert_same(each_shape.evaluate("a @ b", a=a, b=b), a @ b)


@pytest.mark.parametrize(
    ("of_a", "of_b"),
    [
        ((9, 20_011), (20_011, 7)),
        ((3001, 10), (10, 10)),
        ((301, 5, 7), (301, 7, 6)),
        ((3, 1, 33, 20), (4, 20, 35)),
        ((50, 3, 40), (40, 21)),
        ((2000, 3, 3), (2000, 3, 3)),
        ((2, 30_011), (30_011, 3)),
        ((301, 203), (203,)),
        ((9001,), (9001, 37)),
        ((40,), (30, 40, 33)),
        ((5,), (5,)),
    ],
    ids=str,
)
def test_each_schedule(each_shape, of_a, of_b):
    a, b = whole(of_a, np.float64), whole(of_b, np.float64, seed=1)
    assert_same(each_shape.evaluate("a @ b + 0", a=a, b=b), a @ b + 0)


@pytest.mark.parametrize("dtype", [np.bool_, np.int8, np.uint16, np.int32, np.int64])
def test_integers_wrap_as_numpys_do(each_shape, dtype):
    generator = np.random.default_rng(0)
    a, b = sample(generator, (41, 33), dtype), sample(generator, (33, 37), dtype)
    a[::2] = 0
    assert_same(each_shape.evaluate("a @ b", a=a, b=b), a @ b)


@pytest.mark.parametrize("text", ["a @ a.T", "(a.T - 1).T @ (a.T - 1)", "a[None] @ a.T"])
def test_a_matrix_by_its_own_transpose(each_shape, text):
    a = whole((139, 1201))
    assert_same(each_shape.evaluate(text + " + 0", a=a), eval(text) + 0)


def test_halves_are_summed_as_singles(each_shape):
    a = np.full((40, 3001), 3, np.float16)
    assert_same(each_shape.evaluate("a @ a.T", a=a), np.full((40, 40), 9 * 3001, np.float32))


def test_any_strides(each_shape):
    a, b = whole((90, 130))[::-2, 1::3], np.broadcast_to(whole((70,)), (43, 70))[:, ::-1]
    assert_same(each_shape.evaluate("a @ b + 0", a=a, b=b), a @ b + 0)


def test_a_nan_reaches_only_its_own_sums(each_shape):
    a, b = whole((131, 35)), whole((35, 67), seed=1)
    a[130, 34], a[3, 0], b[34, 66], b[0, 1] = np.nan, np.inf, np.nan, -np.inf
    with np.errstate(invalid="ignore"):
        expected = (a[:, :, None] * b).sum(1)
    np.testing.assert_array_equal(each_shape.evaluate("a @ b", a=a, b=b), expected)


@pytest.mark.parametrize(("m", "n", "k"), [(0, 5, 3), (4, 0, 3), (200, 200, 0)])
def test_empty_ones(context, m, n, k):
    a, b = np.ones((m, k)), np.ones((k, n))
    assert_same(context.evaluate("a @ b", a=a, b=b), a @ b)


def test_rounding_errors_stay_small_and_the_same(each_shape):
    a = np.random.default_rng(0).random((8, 300_000), np.float32)
    results = [each_shape.evaluate("a @ a.T", a=a) for _ in range(3)]
    np.testing.assert_allclose(results[0], a.astype(float) @ a.T.astype(float), rtol=2e-6)
    assert results[0].tobytes() == results[1].tobytes() == results[2].tobytes()


def test_what_is_on_either_side_is_fused(each_shape):
    inputs = {"a": whole((100, 60)) / 9, "b": whole((60, 70)) / 9, "c": whole((70,))}
    text = "tanh((a - 1) @ b + c)"
    assert steps(each_shape, text, **inputs) == ["multiply"]
    expected = np.tanh((inputs["a"] - 1) @ inputs["b"] + inputs["c"])
    np.testing.assert_allclose(each_shape.evaluate(text, **inputs), expected, atol=1e-5)


def test_an_operand_that_is_read_many_times_is_computed_once(context):
    inputs = {"x": whole((200, 50)), "v": whole((50, 60)), "w": whole((60, 300))}
    plan = context.compile("tanh(x @ v) @ w").set(**inputs).explain()
    assert plan.startswith("2 kernels") and "a product reads it many times" in plan


def test_a_summed_broadcast_is_a_product(context):
    a, b = whole((131, 35)), whole((67, 35), seed=1)
    text = "sum(a[:, None] * b, axis=2)"
    assert steps(context, text, a=a, b=b) == ["multiply_by_transpose"]
    assert_same(context.evaluate(text + " + 0", a=a, b=b), a @ b.T + 0)
    assert steps(context, "sum(a[:, None] * b, axis=2, where=true)", a=a, b=b) == ["reduce"]
    assert_same(context.evaluate("sum(a[:, None] * b, axis=(0, 2))", a=a, b=b), (a @ b.T).sum(0))


def test_the_result_may_replace_an_operand(context):
    a, b = whole((128, 128)), whole((128, 128), seed=1)
    expected, array = a @ b, context.upload(a)
    context.compile("a @ b").set(a=array, b=b).run_into(array)
    assert_same(array.read(), expected)
    assert_same(context.evaluate("a @= b; a", a=a, b=b), expected)


SUBSCRIPTS = {
    "ii->i": [(5, 5)],
    "iji": [(4, 3, 4)],
    "Ba": [(2, 3)],
    "i,j": [(3,), (4,)],
    "ij,ij->": [(3, 4), (3, 4)],
    "ij,kl->ik": [(3, 4), (5, 2)],
    ",i->i": [(), (3,)],
    "ij,jk->ki": [(40, 30), (30, 50)],
    "...ij, ...jk": [(2, 1, 20, 30), (3, 30, 25)],
    "bqhd,bkhd->bhqk": [(2, 20, 3, 16), (2, 21, 3, 16)],
    "iajb,bkal->ljik": [(5, 6, 7, 4), (4, 8, 6, 9)],
    "ij,jk,kl,l->i": [(30, 40), (40, 50), (50, 20), (20,)],
    "ij,jk->ik": [(3, 1), (4, 5)],
}


@pytest.mark.parametrize("subscripts", SUBSCRIPTS)
def test_einsum(context, subscripts):
    shapes = SUBSCRIPTS[subscripts]
    inputs = {f"x{i}": whole(shape, np.float64, i) for i, shape in enumerate(shapes)}
    actual = context.evaluate(f'einsum("{subscripts}", {", ".join(inputs)}) + 0', **inputs)
    assert_same(actual, np.einsum(subscripts, *inputs.values()) + 0)


def test_einsum_finds_the_cheap_order(context):
    inputs = {"a": whole((900, 900)), "v": whole((900, 8))}
    for text in ['einsum("ij,jk,kl->il", a, a, v)', 'einsum("kl,ij,jk->il", v, a, a)']:
        plan = context.compile(text).set(**inputs).explain()
        sizes = re.findall(r"1 product of (\d+) x (\d+) by \d+ x (\d+)", plan)
        assert [sorted(map(int, each)) for each in sizes] == [[8, 900, 900]] * 2


@pytest.mark.parametrize(
    "text",
    [
        "dot(a, c)",
        "inner(a, a)",
        "tensordot(a, c, 0)[0, 0]",
        "tensordot(a, transpose(a), ([1, 2], [1, 0]))",
        "tensordot(a, c[0], 1)",
        "vecdot(a, a[0], axis=-2)",
    ],
)
def test_the_other_names(context, text):
    inputs = {"a": whole((6, 9, 20), np.int32), "c": whole((3, 20, 11), np.int32)}
    assert_same(context.evaluate(text, **inputs), eval(text, vars(np) | inputs))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a @ a", r"\(2, 3\) and \(2, 3\) do not match: the first needs as many columns"),
        ("a @ 2", r"write \*"),
        ("ones((2, 3, 3)) @ ones((4, 3, 3))", "stacks do not broadcast"),
        ("vecdot(a, [1])", "differ in length"),
        ("tensordot(a, a, 3)", "3 axes"),
        ("tensordot(a, a, ([0, 0], [0, 0]))", "twice"),
        ("tensordot(a, a, ([0], [0, 1]))", "as many axes"),
        ("einsum(a, a)", "subscripts in quotes"),
        ('einsum("ij,jk", a, a)', "j stands for a length of 3 and also of 2"),
        ('einsum("ii", a[:1])', "i stands for a length of 1 and also of 3"),
        ('einsum("ij,jk", a)', "a term for each operand"),
        ('einsum("i", a)', "a letter for each axis of operand 1"),
        ('einsum("i1j", a)', "only letters"),
        ('einsum("ij->k", a)', "no operand has"),
        ('einsum("ij->ii", a)', "twice"),
        ('einsum("...j->j", a)', "needs a ..."),
        (f'einsum("{",".join(["ij"] * 13)}", {", ".join("a" * 13)})', "1 to 12 operands"),
    ],
)
def test_errors_name_the_cause(context, text, words):
    with pytest.raises(ClaveError, match=words):
        context.evaluate(text, a=np.ones((2, 3)))


@pytest.mark.parametrize(
    ("dtype", "turn"),
    [(np.float64, np.asarray), (np.float16, by_columns), (np.float32, by_columns)],
)
@pytest.mark.not_sanitized
def test_tensor_cores_or_their_twins(context, dtype, turn):
    shape = gpu_shape() if context.uses_own_maths else ""
    tuned = tuned_context(f"{shape} tensor_cores=1 held_bytes=49152 compute_units=4")
    for m, n, k in [(136, 72, 40), (67, 131, 35)]:
        a, b = turn(whole((m, k), dtype)), turn(whole((k, n), dtype, 1))
        formula = tuned.compile("a @ b + 1", fast_math="true").set(a=a, b=b)
        assert "multiply_on_tensor_cores" in formula.explain()
        np.testing.assert_array_equal(formula.run()[0].read(), a.astype(float) @ b + 1)
    assert ("multiply_on_tensor_cores" in steps(tuned, "a @ b", a=a, b=b)) == (dtype != np.float32)


@pytest.mark.parametrize(("dtype", "units"), [(np.float16, 1), (np.float16, 8), (np.float64, 1)])
@pytest.mark.not_sanitized
def test_large_tiles_on_tensor_cores_or_their_twins(context, dtype, units):
    shape = gpu_shape() if context.uses_own_maths else ""
    tuned = tuned_context(f"{shape} tensor_cores=1 declared_bytes=225280 compute_units={units}")
    for turn in np.asarray, by_columns:
        a, b = turn(whole((136, 331), dtype)), turn(whole((331, 264), dtype, 1))
        np.testing.assert_array_equal(tuned.evaluate("a @ b", a=a, b=b), a.astype(float) @ b)


def test_tiles_of_three_quarters_gpu_shaped():
    tuned = tuned_context(f"{gpu_shape()} product_rows=16 compute_units=5")
    a, b = whole((470, 19)), whole((19, 250), seed=1)
    assert "#define TILE_ROWS 96" in tuned.compile("a @ b").set(a=a, b=b).explain()
    assert_same(tuned.evaluate("a @ b", a=a, b=b), a @ b)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_openblas_takes_large_ones(dtype):
    tuned = tuned_context("blas_length=128 compute_units=3")
    a, b = whole((600, 515), dtype), whole((2, 515, 441), dtype, 1)
    if steps(tuned, "a @ b", a=a, b=b) != ["OpenBLAS"]:
        pytest.skip("OpenBLAS is not installed")
    assert_same(tuned.evaluate("a @ b", a=by_columns(a), b=b) + 0, a @ b + 0)
    assert_same(tuned.evaluate("a[::-1] @ (b[0] + 1) + 2", a=a, b=b), a[::-1] @ (b[0] + 1) + 2)
    without = tuned_context("blas_length=128 compute_units=3 lapack=0")
    assert steps(without, "a @ b", a=a, b=b) == ["multiply"]


@pytest.mark.parametrize(
    ("of_a", "of_b"),
    [((5000, 100), (100, 90)), ((9, 70_001), (70_001, 10)), ((600, 700), (700, 650))],
    ids=str,
)
def test_one_that_does_not_fit_is_cut_into_chunks(of_a, of_b):
    small = tuned_context("share_memory=0", memory_limit="2M")
    a, b = whole(of_a), whole(of_b, seed=1)
    assert_same(small.evaluate("a @ b + 0", a=a, b=b), a @ b + 0)
    assert small.chunks[0] > 1
