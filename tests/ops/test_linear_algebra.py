"""Linear algebra, by the ratios of LAPACK's own tests and against NumPy.

Each ratio is a residual over what rounding could explain, and LAPACK passes those under 30.
"""

import numpy as np
import pytest
import scipy.linalg

from binding import ClaveError
from command import succeed
from tuning import gpu_shape, tuned_context

LIMIT = 30
# One side for the registers, one for a single panel, and one for recursion with ragged ends.
SIDES = [3, 13, 83]
floats = pytest.mark.parametrize("dtype", [np.float32, np.float64])


def turned(a):
    return a.swapaxes(-1, -2)


def size(a):
    return np.abs(a.astype(np.longdouble)).sum(-2).max(-1, initial=0)


def assert_small(residual, scale, dtype, side):
    limits = np.finfo(dtype)
    allowed = LIMIT * max(side, 1) * limits.eps * np.maximum(scale, limits.tiny)
    assert np.all(size(residual) <= allowed), size(residual) / allowed * LIMIT


def assert_orthonormal(q):
    wide = q.astype(float)
    assert_small(turned(wide) @ wide - np.eye(q.shape[-1]), 1, q.dtype, q.shape[-2])


def with_values(rows, columns, values, is_symmetric=False):
    generator = np.random.default_rng([rows, columns])
    left = np.linalg.qr(generator.normal(size=(rows, len(values)))).Q
    right = left if is_symmetric else np.linalg.qr(generator.normal(size=(columns, len(values)))).Q
    return (left * values) @ right.T


def regular(rows, columns, dtype, is_symmetric=False):
    """A stack: well and badly conditioned, and near both ends of the range."""
    limits, count = np.finfo(dtype), min(rows, columns)
    plain, poor = (
        with_values(rows, columns, np.geomspace(1, least, count), is_symmetric)
        for least in (0.5, 100 * limits.eps)
    )
    far = float(limits.max) ** 0.75
    return np.array([plain, poor, plain * far, plain / far], dtype)


def any_kind(rows, columns, dtype, is_symmetric=False):
    """Also of low rank, and with values that repeat."""
    count = min(rows, columns)
    low = with_values(rows, columns, np.arange(count) % 3 - 1.0, is_symmetric)
    others = [low, np.ones((rows, columns)), np.zeros((rows, columns)), np.eye(rows, columns)]
    return np.concatenate([regular(rows, columns, dtype, is_symmetric), np.array(others, dtype)])


def noise(shape, dtype=np.float64):
    return np.random.default_rng(shape).normal(size=shape).astype(dtype)


def assert_solves(a, x, b):
    assert x.dtype == a.dtype and x.shape[-2:] == b.shape[-2:]
    assert_small(a.astype(float) @ x - b, size(a) * size(x), a.dtype, 1)


# ---- Systems ----


@floats
@pytest.mark.parametrize("side", SIDES)
def test_solve_inv_and_det(each_shape, side, dtype):
    a, b = regular(side, side, dtype), noise((side, 11), dtype)
    x, inverse, sign, logarithm = each_shape.evaluate(
        "s, l = slogdet(a); solve(a, b), inv(a), s, l", a=a, b=b
    )
    assert_solves(a, x, b)
    assert_solves(a, inverse, np.eye(side))
    expected = np.linalg.slogdet(a.astype(float))
    np.testing.assert_array_equal(sign, expected.sign)
    np.testing.assert_allclose(logarithm, expected.logabsdet, rtol=2e-3)


def test_a_large_system_that_needs_its_pivots(each_shape):
    a, b = noise((301, 301)), noise((301,))
    np.fill_diagonal(a, 0)
    results = [each_shape.evaluate("solve(a, b)", a=a, b=b) for _ in range(2)]
    assert_solves(a, results[0][:, None], b[:, None])
    assert results[0].tobytes() == results[1].tobytes()


def test_many_tiny_matrices(each_shape):
    a = np.random.default_rng(0).integers(-3, 4, (1003, 4, 4))
    np.testing.assert_allclose(each_shape.evaluate("det(a)", a=a), np.linalg.det(a), atol=1e-12)


@pytest.mark.parametrize("side", [3, 83])
@pytest.mark.parametrize(
    "options", ["lower=True", "trans='T', lower=True, unit_diagonal=True", "lower=False"]
)
def test_solve_triangular_reads_one_triangle(each_shape, side, options):
    a, b = noise((side, side)) / side + np.diag(np.arange(1, side + 1)), noise((side, 2))
    a[(np.triu_indices(side, 1) if "lower=True" in options else np.tril_indices(side, -1))] = np.nan
    text = f"solve_triangular(a, b, {options})"
    expected = eval(text[:-1] + ", check_finite=False)", vars(scipy.linalg) | {"a": a, "b": b})
    np.testing.assert_allclose(each_shape.evaluate(text, a=a, b=b), expected, atol=1e-13)


@floats
@pytest.mark.parametrize("side", [3, 13, 171])
def test_cholesky(each_shape, side, dtype):
    a = regular(side, side, dtype, is_symmetric=True)
    lower = each_shape.evaluate("cholesky(a)", a=np.where(np.tri(side, dtype=bool), a, np.nan))
    assert lower.dtype == dtype and np.all(np.triu(lower, 1) == 0)
    assert_small(lower.astype(float) @ turned(lower) - a, size(a), dtype, side)


@pytest.mark.parametrize("group", [16, 64])
def test_small_groups_gpu_shaped(group):
    """Their leaves are smaller, and they cannot hold a panel."""
    small = tuned_context(f"{gpu_shape()} group_size={group} largest_group={group}")
    a, b = regular(83, 83, np.float64, is_symmetric=True), noise((83, 3))
    lower, x = small.evaluate("cholesky(a), solve(a, b)", a=a, b=b)
    assert_small(lower @ turned(lower) - a, size(a), a.dtype, 83)
    assert_solves(a, x, b)


@floats
def test_panels_that_groups_share(context, dtype):
    if context.uses_own_maths:
        pytest.skip("only a GPU's groups wait for each other")
    a, b = noise((2, 1100, 1100), dtype), noise((1100, 3), dtype)
    a[1] = np.sign(a[1])  # whose pivots tie
    x, q, r = context.evaluate("q, r = qr(a); solve(a, b), q, r", a=a, b=b)
    assert_small(a.astype(float) @ x - b, size(a) * size(x), dtype, 1)
    assert_is_qr(a, q, r)
    signs = context.evaluate("slogdet(a)[0]", a=a)
    np.testing.assert_array_equal(signs, np.linalg.slogdet(a.astype(float)).sign)


# ---- Orthogonal factors ----


def assert_is_qr(a, q, r):
    assert q.dtype == r.dtype == a.dtype and np.all(np.tril(r, -1) == 0)
    assert_orthonormal(q)
    assert_small(q.astype(float) @ r - a, size(a), a.dtype, a.shape[-2])


@floats
@pytest.mark.parametrize("shape", [(5, 3), (13, 37), (141, 139)], ids=str)
def test_qr(each_shape, shape, dtype):
    a = any_kind(*shape, dtype)
    q, r = each_shape.evaluate("q, r = qr(a); q, r", a=a)
    assert_is_qr(a, q, r)
    np.testing.assert_allclose(r[0], np.linalg.qr(a[0]).R, atol=1e-4)


def test_qr_in_each_mode_and_in_slices(context):
    a = noise((37, 21))
    q, r, alone = context.evaluate('q, r = qr(a, "complete"); q, r, qr(a, mode="r")', a=a)
    assert (q.shape, r.shape) == ((37, 37), (37, 21))
    assert_is_qr(a, q, r)
    np.testing.assert_array_equal(alone, r[:21])
    tall = any_kind(4099, 5, np.float64)
    assert_is_qr(tall, *context.evaluate("qr(a).Q, qr(a).R", a=tall))


def assert_is_eigh(a, values, vectors):
    assert values.dtype == a.dtype and np.all(np.diff(values) >= 0)
    assert_orthonormal(vectors)
    made = (vectors * values[..., None, :].astype(float)) @ turned(vectors)
    assert_small(made - a, size(a), a.dtype, a.shape[-1])


def assert_is_svd(a, u, values, vh):
    assert values.dtype == a.dtype and np.all(np.diff(values) <= 0) and np.all(values >= 0)
    assert_orthonormal(u)
    assert_orthonormal(turned(vh))
    count = values.shape[-1]
    made = (u[..., :count] * values[..., None, :].astype(float)) @ vh[..., :count, :]
    assert_small(made - a, size(a), a.dtype, max(a.shape[-2:]))


@floats
@pytest.mark.parametrize("side", SIDES)
def test_eigh_and_svd(each_shape, side, dtype):
    a = any_kind(side, side, dtype, is_symmetric=True)
    lower = np.where(np.tri(side, dtype=bool), a, np.nan)
    assert_is_eigh(a, *each_shape.evaluate("w, v = eigh(a); w, v", a=lower))
    a = any_kind(side, side, dtype)
    assert_is_svd(a, *each_shape.evaluate("u, s, vh = svd(a); u, s, vh", a=a))


@pytest.mark.parametrize("shape", [(21, 4), (4, 21)], ids=str)
@pytest.mark.parametrize("is_full", [False, True])
def test_svd_of_other_shapes(context, shape, is_full):
    a = any_kind(*shape, np.float64)
    results = context.evaluate(f"u, s, vh = svd(a, {is_full}); u, s, vh", a=a)
    assert [x.shape for x in results] == [x.shape for x in np.linalg.svd(a, is_full)]
    assert_is_svd(a, *results)


def test_results_may_replace_their_operand(context):
    a = any_kind(3, 3, np.float64, is_symmetric=True)
    array, values, twice = context.upload(a), context.upload(a[:, 0]), context.upload(a)
    context.compile("w, v = eigh(a); w, v, a + a * w[0, 0] * 0").set(a=array).run_into(
        values, array, twice
    )
    assert_is_eigh(a, values.read(), array.read())
    np.testing.assert_array_equal(twice.read(), a)


def test_without_lapack():
    alone = tuned_context("lapack=0")
    a = any_kind(40, 40, np.float64, is_symmetric=True)
    assert_is_eigh(a, *alone.evaluate("w, v = eigh(a); w, v", a=a))
    with pytest.raises(ClaveError, match="needs LAPACK; install OpenBLAS"):
        alone.evaluate("eigvalsh(a)", a=np.eye(257))


def test_updates_by_openblas():
    tuned = tuned_context("blas_length=128")
    a, b = noise((1100, 1100)), noise((1100, 1))
    assert_solves(a, tuned.evaluate("solve(a, b)", a=a, b=b), b)


# ---- Least squares ----


@pytest.mark.parametrize(
    ("shape", "rank"), [((37, 21), 21), ((37, 21), 9), ((4, 21), 4), ((4099, 5), 4)], ids=str
)
def test_lstsq_and_pinv(context, shape, rank):
    a, b = with_values(*shape, np.geomspace(1, 1e-3, rank)), noise((shape[0], 2))
    text = "x, errors, rank, s = lstsq(a, b); x, errors, rank, s, pinv(a), matrix_rank(a)"
    x, errors, found, values, inverse, counted = context.evaluate(text, a=a, b=b)
    expected, _, _, expected_values = np.linalg.lstsq(a, b)
    np.testing.assert_allclose(x, expected, atol=1e-8)
    np.testing.assert_allclose(inverse @ b, expected, atol=1e-8)
    np.testing.assert_allclose(values, expected_values, atol=1e-14)
    squares = ((a @ expected - b) ** 2).sum(0)
    np.testing.assert_allclose(errors, squares if shape[0] > shape[1] else [])
    assert found == counted == rank


def test_lstsq_keeps_its_digits_where_columns_nearly_agree(each_shape):
    """As in Longley's problem: years, and large series that all grow with them."""
    generator = np.random.default_rng(0)
    year = np.arange(1947, 1963)
    series = [
        scale * (year - 1900) + generator.integers(0, scale, 16) for scale in (7, 900, 20_000)
    ]
    a = np.column_stack([np.ones(16), year, *series])
    exact = np.array([-3_482_258, 1829, 15, -2, 1.0])
    x = each_shape.evaluate("lstsq(a, b)[0]", a=a, b=a @ exact)
    assert np.linalg.cond(a) > 1e9
    theirs = np.linalg.lstsq(a, a @ exact)[0]
    assert np.abs(x / exact - 1).max() <= max(1e-10, 2 * np.abs(theirs / exact - 1).max())


def test_lstsq_of_many_singles_drops_nothing(context):
    a = noise((40_000, 3), np.float32) * np.float32([1, 1e-2, 1e-4])
    x = context.evaluate("lstsq(a, b).x", a=a, b=a @ np.float32([1, 2, 3]))
    assert x.dtype == np.float32
    np.testing.assert_allclose(x, [1, 2, 3], rtol=1e-4)


# ---- Against NumPy ----


@pytest.mark.parametrize(
    "texts",
    [
        "norm(a); norm(a, axis=1, keepdims=True); norm(v, 1); norm(v, inf); norm(v, -inf)",
        "norm(v, 0); norm(v, 3); norm(a, -1.5, 0); norm(a, 2, axis=-1); norm(m, 'fro')",
        "norm(m, 1); norm(m, -inf); norm(m, 2); norm(m, 'nuc'); norm(a, inf, (2, 0), True)",
        "matrix_power(m, 5); matrix_power(m, -2); matrix_power(m, 0); eigvalsh(m, 'U')",
        "cholesky(m @ m.T, upper=True); solve(a[:, :3], v[:3]); pinv(m, 0.5); matrix_rank(m, 1)",
        "det(z); inv(z); cholesky(z); solve(z, z); qr(z)[0]; eigh(z)[1]; svdvals(z); norm(z)",
        "inv(e); det(e); qr(t, 'complete')[0]; svd(t)[0]; pinv(t); lstsq(t, v[:3])[0]",
        "lstsq(t.T, z)[0]; lstsq(t.T, v[:0])[0]; norm(v[:0], 1); matrix_rank(v); det(m[:1, :1])",
    ],
    ids=range(8),
)
def test_as_numpy_does(context, texts):
    inputs = {"a": noise((2, 4, 3)), "m": noise((3, 3)), "v": noise((5,))}
    inputs |= {"z": np.ones((0, 0)), "e": np.ones((0, 3, 3)), "t": np.ones((3, 0))}
    results = context.evaluate(texts.replace(";", ","), **inputs)
    for text, result in zip(texts.split(";"), results, strict=True):
        expected = eval(text, vars(np.linalg) | inputs | {"inf": np.inf})
        np.testing.assert_allclose(result, expected, atol=1e-12, err_msg=text, strict=True)


@floats
def test_a_norm_stays_in_range(each_shape, dtype):
    limits = np.finfo(dtype)
    scales = np.array([1, limits.max / 1e3, limits.tiny, 0, limits.max**0.5, np.inf, np.nan])
    row = np.abs(noise((3001,))) + 0.5
    a = (scales[:, None] * row).astype(dtype)
    a[:, :1500:7] = 0
    expected = scales * np.linalg.norm(np.where(a[0] == 0, 0, row))
    np.testing.assert_allclose(each_shape.evaluate("norm(a, axis=1)", a=a), expected, rtol=1e-5)
    mixed = a[[2, 0, 1, 3]].ravel()
    np.testing.assert_allclose(each_shape.evaluate("norm(a)", a=mixed), expected[1], rtol=1e-5)


def test_a_stack_that_does_not_fit_is_cut_into_chunks():
    small = tuned_context("share_memory=0", memory_limit="1M")
    a = noise((30_000, 3, 3))
    a += turned(a)
    assert_is_eigh(a, *small.evaluate("w, v = eigh(a); w, v", a=a))
    tall = noise((60_000, 5))
    x = small.evaluate("lstsq(a, sum(a, axis=1))[0]", a=tall)
    np.testing.assert_allclose(x, np.ones(5))
    assert small.chunks[0] > 2


@pytest.mark.not_sanitized
def test_no_race_or_stray_access(tmp_path, oclgrind_environment):
    a = noise((37, 37), np.float32)
    np.save(tmp_path / "a.npy", a)
    texts = ["inv(a)", "cholesky(a @ a.T + eye(37))", "qr(a).R"]
    tuning = {"OCLGRIND_DATA_RACES": "1", "CLAVE_TUNING": "gpu group_size=64"}
    arguments = ("eval", f"stack({', '.join(texts)})", "a=a.npy", "--f32", "-o", "out.npy")
    assert succeed(*arguments, cwd=tmp_path, env=oclgrind_environment | tuning).stderr == ""
    expected = [eval(text, vars(np.linalg) | {"a": a, "eye": np.eye}) for text in texts]
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), expected, atol=1e-3)


# ---- Failures ----


@pytest.mark.parametrize("side", SIDES)
def test_a_singular_or_indefinite_matrix_is_an_error(each_shape, side):
    a, b = regular(side, side, np.float64, is_symmetric=True), noise((side, 11))
    a[2, :, -2] = a[2, -2] = 0
    for text, words in [
        ("solve(a, b)", "singular"),
        ("inv(a)", "singular"),
        ("cholesky(a)", "not positive definite"),
    ]:
        with pytest.raises(ClaveError, match=words):
            each_shape.evaluate(text, a=a, b=b)
    sign, logarithm = each_shape.evaluate("s, l = slogdet(a); s, l", a=a)
    assert (sign[2], logarithm[2]) == (0, -np.inf)


@pytest.mark.parametrize("side", SIDES)
def test_a_nan_gives_nans_and_only_in_its_own_matrix(each_shape, side):
    a, b = regular(side, side, np.float64, is_symmetric=True), noise((side, 11))
    a[1, -1, 0] = np.nan
    for text in ["solve(a, b)", "cholesky(a)", "slogdet(a)[1]", "eigh(a)[0]", "eigh(a)[1]"]:
        result = each_shape.evaluate(text, a=a, b=b)
        assert [np.isnan(each).any() for each in result] == [False, True, False, False], text
    a[1, -1, 0] = np.inf
    with pytest.raises(ClaveError, match="a NaN or an infinity"):
        each_shape.evaluate("u, s, vh = svd(a); u, s, vh", a=a)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("inv(a)", r"inv needs a square matrix, but the shape is \(2, 3\)"),
        ("qr(a[0])", "qr needs a matrix or a stack"),
        ("solve(eye(3), a)", "a vector of 3 values or a matrix of so many rows"),
        ("solve(ones((2, 3, 3)), a)", r"b\[..., None\]"),
        ("solve(ones((2, 3, 3)), ones((4, 3, 1)))", "stacks do not broadcast"),
        ("solve_triangular([[1, 2], [3, 0]], [1, 1])", "singular"),
        ("lstsq(a.T * nan, [1, 2, 3])[0]", "a NaN or an infinity"),
        ("lstsq(a.T, [1, 2, 3])", "4 results.*x, residuals, rank, s = "),
        ("qr(eye(2))", "2 results.*Q, R = "),
        ('qr(a, "raw")', "reduced"),
        ("norm(a, 3)", "a matrix's ord"),
        ('norm(a[0], "fro")', "needs a matrix"),
        ("eig(a)", "write eigh"),
        ("eigvalsh(eye(23001))", "limit of 23000"),
    ],
)
def test_errors_name_the_cause(context, text, words):
    with pytest.raises(ClaveError, match=words):
        context.evaluate(text, a=np.ones((2, 3)))
