"""Sums over slices whose length a loop changes, against the same statements over NumPy."""

import numpy as np
import pytest

from binding import ClaveError

random = np.random.default_rng(30)
N = 600
INPUTS = {
    "a": random.random(N),
    "b": random.random(N + 50),
    "k": random.integers(-9, 9, N, np.int8),
    "z": random.random(N) + 1j * random.random(N),
    "m": random.random((N, N)),
    "holes": np.where(np.arange(N) == N - 1, np.nan, 1.0),
}
NAMES = {"dot": np.dot, "sum": np.sum}
PADDED = [
    "dot(m[i, :i], a[:i])",
    "m[i + 1:, i] @ a[i + 1:]",
    "sum((a[:i] - a[i]) ** 2 / (1 + b[7:i + 7]))",
    "sum(a[:-i] * 2) + sum(b[-i - 1:])",
    "sum(k[:i]) + dot(k[:i], k[:i])",
    "abs(dot(z[:i], a[:i]))",
    "sum(holes[:i]) + dot(holes[:i], a[:i])",
    "sum(m[i][5:i])",
]
EXACT = [
    "dot(a[:i], b[len(b) - i:])",
    "sum(a[i // 2:i])",
    "sum(a[:i:2])",
    "sum(m[:i, :i])",
    "sum(a[:i] * a[i:i + 1])",
    "sum(a[a > 0.5][:i])",
    "sum(2 ** abs(k[:i] // 4))",
]


def check(context, term, count):
    """Gives the number of plans made."""
    before = context.statistics.plans_made
    used = {name: array for name, array in INPUTS.items() if name in term}
    text = f"x = zeros({count}, dtype=f64); for i in range({count}) {{ x[i] = {term} }}; x"
    expected = [eval(term, NAMES | INPUTS | {"i": i}) for i in range(count)]
    np.testing.assert_allclose(context.evaluate(text, **used), expected, 1e-12)
    return context.statistics.plans_made - before


@pytest.mark.parametrize("term", PADDED)
def test_a_few_plans_serve_every_length(context, term):
    assert check(context, term, N) < 20


@pytest.mark.parametrize("term", EXACT)
def test_other_slices_keep_their_own_lengths(context, term):
    check(context, term, 9)


def test_with_a_gpus_kernels(gpu_shaped):
    check(gpu_shaped, PADDED[0], 300)


def test_lengths_that_come_to_differ_are_refused(context):
    with pytest.raises(ClaveError, match="600"):
        context.evaluate("s = 0.0; for i in range(650) { s += dot(a[:i], b[:i]) }; s", **INPUTS)
