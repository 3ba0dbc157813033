"""Complex numbers against NumPy, and their special values against C's Annex G as cmath has it."""

import itertools
import re

import numpy as np
import pytest
import scipy.linalg

from binding import ClaveError
from tuning import tuned_context

NAMES = vars(np) | vars(np.linalg) | {"complex": lambda a, b: a + 1j * b, "c64": np.complex64}
NAMES |= {"solve_triangular": scipy.linalg.solve_triangular, "true": True, "false": False}
NAMES |= {name: getattr(np, name) for name in ("trace", "diagonal", "outer", "cross", "tensordot")}
ELEMENTARY = "sqrt exp log sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh"


def noise(shape, seed=0, dtype=np.complex128):
    return (
        np.random.default_rng(seed).standard_normal((*shape, 2)).view(complex)[..., 0].astype(dtype)
    )


def agree(context, texts, tolerance=1e-12, **inputs):
    """In one formula, since each takes a while to build."""
    for text, found in zip(
        texts, context.compile(", ".join(texts)).set(**inputs).run(), strict=True
    ):
        expected = np.asarray(eval(text, NAMES | inputs))
        assert (found.read().dtype, found.read().shape) == (expected.dtype, expected.shape), text
        np.testing.assert_allclose(found.read(), expected, tolerance, tolerance, err_msg=text)


def grid(dtype):
    """Each special part beside each, and ordinary ones of all sizes, on both sides of the cuts."""
    info = np.finfo(dtype)
    sizes = [0, info.smallest_normal, 1e-20, 1e-4, 0.3, 0.999, 1, 1.001, 2.5, 30, 1e10, np.inf]
    parts = [np.nan, *sizes, info.max / 2, *np.negative(sizes), -info.max]
    return np.array(list(itertools.product(parts, parts)), info.dtype).view(dtype)[:, 0]


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
@pytest.mark.parametrize("name", ELEMENTARY.split())
@pytest.mark.not_sanitized
def test_branch_cuts_and_special_values(context, name, dtype):
    z = grid(dtype)
    found = context.evaluate(f"{name}(z)", z=z)
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(z.astype(np.clongdouble)).astype(dtype)
        slack = 8 * np.finfo(dtype).eps * np.nan_to_num(abs(expected / 2), posinf=0) * 2
        for part in np.real, np.imag:
            ours, theirs = part(found), part(expected)
            # Annex G leaves open the sign of one part where the other is not a number.
            is_open = ~np.isfinite(z) & (np.isnan(z) | np.isnan(expected) | (expected == 0))
            ours, theirs = (
                np.where(is_open, abs(ours), ours),
                np.where(is_open, abs(theirs), theirs),
            )
            bound = np.maximum(slack, 8 * np.spacing(abs(theirs))) + np.finfo(dtype).smallest_normal
            is_near = (ours == theirs) | (abs(ours - theirs) <= bound)
            is_same_zero = (theirs != 0) | (ours != 0) | (np.signbit(ours) == np.signbit(theirs))
            wrong = ~np.where(np.isnan(theirs), np.isnan(ours), is_near & is_same_zero)
            assert not wrong.any(), np.c_[z, found, expected][wrong][:8]


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
def test_division_and_abs_do_not_overflow_early(context, dtype):
    info = np.finfo(dtype)
    z = np.array([0.6 + 0.7j, 0.7 - 0.1j], dtype) * np.array([[info.max], [info.tiny]], info.dtype)
    np.testing.assert_allclose(
        context.evaluate("z / conj(z)", z=z), (z / abs(z)) ** 2, 8 * info.eps
    )
    np.testing.assert_allclose(context.evaluate("abs(z)", z=z), abs(z), 8 * info.eps)


GROUPS = {
    "arithmetic": "a + b; 1 - a; a * b; a / b; 2 / a; a / x; -a; a**3; a**-2; a**b; 2**a; x * 1j",
    "more arithmetic": "a**0; a**0.5; a**x; square(a); reciprocal(a); sign(a); round(a, 2); "
    "conj(a)",
    "parts": "a.real; imag(a); angle(a); abs(a); complex(x, a.real); x.imag; isfinite(a)",
    "logarithms": "log2(a); log10(a); log1p(a); expm1(a); exp2(a)",
    "order": "a == b; a != a; a < b; a >= x; maximum(a, b); where(x > 0, a, 2); "
    "isclose(a, a + 1e-9)",
    "views": "a.T; a[::-1, 1]; a[[3, 0]]; reshape(a, -1); roll(a, 2); concatenate([a, x]); tril(a)",
    "making": "zeros_like(a); full(3, 2j); eye(3, dtype=a.dtype); linspace(0, 1j, 5); pad(a, 1)",
    "sums": "sum(a); mean(a, axis=0); var(a, axis=1); std(a); prod(a, axis=1); trace(a); any(a)",
    "extremes": "max(a); min(round(a), axis=0); argmax(a); argmin(a, axis=1); "
    "sort(round(a)); unique(round(a))",
    "scans": "cumsum(a, axis=1); cumprod(a, axis=0); diff(a); gradient(a)[1]; a[x > 0]; "
    "convolve(a[0], b[1])",
    "products": "a @ b.T; x.T @ a; vdot(a, b); vecdot(a, b); einsum('ij,ij->i', a, b); "
    "outer(a[0], b[0])",
    "statistics": "cov(a); corrcoef(a); norm(a); norm(a, 1); norm(a, 3, axis=1); "
    "average(a, weights=x)",
}


@pytest.mark.parametrize("group", GROUPS)
def test_as_in_numpy(context, group):
    a, b = noise((5, 11)), noise((11, 5), 1).T
    agree(context, GROUPS[group].split("; "), a=a, b=b, x=noise((5, 11), 2).real.copy())


@pytest.mark.parametrize("group", ["arithmetic", "sums"])
def test_singles_stay_single(each_shape, group):
    a, b = noise((70, 11), 0, np.complex64), noise((11,), 1, np.complex64)
    agree(each_shape, GROUPS[group].split("; "), 1e-5, a=a, b=b, x=a.real.copy())


def test_a_large_product(each_shape):
    agree(each_shape, ["a @ b"], a=noise((70, 50)), b=noise((50, 90), 1))


@pytest.mark.parametrize("shape", [(3, 2, 2), (30, 30)], ids=str)
def test_systems(context, shape):
    a, b = noise(shape), noise((shape[-1], 2), 1)
    hermitian = a @ a.conj().swapaxes(-1, -2)
    agree(
        context,
        ["solve(a, b)", "det(a)", "slogdet(a)[0]", "cholesky(h)"],
        1e-9,
        a=a,
        b=b,
        h=hermitian,
    )


def test_triangles_and_least_squares(context):
    a, b = noise((6, 6)) + 3j * np.eye(6), noise((6, 2), 1)
    texts = ["solve_triangular(a, b)", "solve_triangular(a, b, trans='C')", "pinv(a[:4])"]
    agree(context, [*texts, "lstsq(a[:, :4], b)[0]", "lstsq(a[:, :4], b)[1]"], 1e-10, a=a, b=b)


@pytest.mark.parametrize("shape", [(2, 7, 4), (4, 7), (0, 3)], ids=str)
@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
def test_factorizations(context, shape, dtype):
    a = noise(shape, 0, dtype)
    h = a @ a.conj().swapaxes(-1, -2)
    text = "q, r = qr(a); u, s, vh = svd(a, false); w, v = eigh(h, 'U'); q, r, u, s, vh, w, v"
    q, r, u, s, vh, w, v = (x.read() for x in context.compile(text).set(a=a, h=np.triu(h)).run())
    pairs = [
        (q @ r, a),
        (r, np.triu(r)),
        (u * s[..., None, :] @ vh, a),
        (h @ v, v * w[..., None, :]),
    ]
    for found, expected in [*pairs, (s, np.linalg.svdvals(a)), (w, np.linalg.eigvalsh(h))]:
        np.testing.assert_allclose(found, expected, atol=300 * np.finfo(dtype).eps)


@pytest.mark.parametrize(
    ("tuning", "options"), [("", {"memory_limit": "100K"}), ("has_double=0", {"f32": "true"})]
)
def test_in_chunks_and_without_doubles(tuning, options):
    a = noise((200, 100))
    found = tuned_context(tuning, **options).evaluate("a * 1j - mean(a, axis=0)", a=a)
    np.testing.assert_allclose(found, a * 1j - a.mean(axis=0), atol=1e-5)


@pytest.mark.parametrize(
    "texts",
    [
        "nanmax(h); nanmin(h, axis=0); nanargmax(h, axis=1); nanargmin(h)",
        "median(z); median(z, axis=1, keepdims=True); median(h, axis=0); ptp(z)",
        "searchsorted(sort(ravel(z)), z + 1j, 'right'); isin(h, h[0]); isin(z, [1, 2])",
    ],
    ids=["extremes", "median", "search"],
)
@pytest.mark.filterwarnings("ignore")
def test_what_follows_from_their_order(context, texts):
    z = np.round(noise((4, 5), 0, np.complex64))
    holed = z.copy()
    holed[0, 1], holed[:, 3] = complex(9, np.nan), np.nan
    inputs = {"z": z, "h": holed}
    results = context.evaluate(texts.replace(";", ","), **inputs)
    for text, result in zip(texts.split(";"), results, strict=True):
        np.testing.assert_array_equal(result, eval(text, vars(np) | inputs), text, strict=True)


def test_assignment(context):
    a = noise((4, 5), 0, np.complex64)
    expected = a.copy()
    expected[1] = 2j
    expected[:, ::2] *= 1 - 1j
    expected[[0, 3], [1, 1]] = [5, 6j]
    expected[expected.real > 1] = 0
    text = "a[1] = 2j; a[:, ::2] *= 1 - 1j; a[[0, 3], [1, 1]] = [5, 6j]; a[a.real > 1] = 0; a"
    np.testing.assert_allclose(context.evaluate(text, a=a), expected, 1e-6, strict=True)


@pytest.mark.parametrize(
    ("loop", "step"),
    [
        ("repeat 9 { w = z * z; z = w + c }", lambda z, c: z * z + c),
        ("repeat 9 { z = roll(z + c, 1) * 1j }", lambda z, c: np.roll(z + c, 1) * 1j),
        ("n = 0; while n < 9 { z = z * c + 1; n += 1 }", lambda z, c: z * c + 1),
        ("repeat 9 { if max(c.real) > 0 { z = z * 1j + c } }", lambda z, c: z * 1j + c),
    ],
)
def test_loops(context, loop, step):
    c, z = noise((40,), 0, np.complex64) / 8, 0j
    for _ in range(9):
        z = step(z, c)
    np.testing.assert_allclose(context.evaluate(f"z = 0j; {loop}; z", c=c), z, 1e-5, strict=True)


@pytest.mark.parametrize(
    "text",
    [
        "floor(z)",
        "z % 2",
        "z & 1",
        "f64(z)",
        "quantile(z, 0.5)",
        "erf(z)",
        "hypot(z, 1)",
        "zeros(2j)",
        "x = zeros(2); x[0] = 1j; x",
        "histogram(z)",
        "histogram(z[:0])",
        "complex(z, 1)",
        "blur(z[None], 1)",
    ],
)
def test_what_needs_real_numbers_says_so(context, text):
    with pytest.raises(ClaveError, match=re.compile("complex|c128")):
        context.evaluate(text, z=noise((4,)))
