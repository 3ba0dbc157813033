"""The functions that rearrange, join and repeat arrays, and those of matrices, against NumPy."""

import numpy as np
import pytest

from command import evaluate
from numpy_twin import assert_agree, assert_refused, strided
from reference import sample
from tuning import tuned_context


@pytest.fixture(params=[5, 0], ids=["full", "empty"])
def arrays(request):
    generator, n = np.random.default_rng(3), request.param
    shapes = {"a": (3, n, 4), "m": (n, 7), "v": (n,)}
    floats = {name: sample(generator, shape, float, 0.4) for name, shape in shapes.items()}
    integers = {
        "i": generator.integers(-3, 3, (1, n, 2)),
        "counts": generator.integers(0, 4, n, np.uint8),
    }
    return {name: strided(values) for name, values in (floats | integers).items()}


AXES = [
    "ravel(a)",
    "expand_dims(m, (0, -2))",
    "squeeze(a[:1, None, :, :1], (0, 3))",
    "squeeze(m[None, :, None])",
    "flip(a)",
    "flip(a, (0, -1))",
    "permute_dims(a, (1, 2, 0))",
    "moveaxis(a, (0, 2), (1, 0))",
    "moveaxis(a, 0, -1)",
    "swapaxes(a, 0, -2)",
    "matrix_transpose(a)",
    "unstack(a, axis=-1)",
    "broadcast_to(v[:, None], shape(a))",
    "broadcast_arrays(a, v[:, None], 2)",
    "zeros(broadcast_shapes(shape(m[:, :1]), 4, (3, 1, 1)))",
    "meshgrid(v, [1, 2, 3], arange(4))",
    "meshgrid([1, 2, 3], v, [1, 2, 3, 4], indexing='ij')",
    "meshgrid(v, v, sparse=true)",
]
JOINS = [
    "vstack([m, ones(7), m])",
    "vstack([v, v])",
    "hstack([v, 1, counts])",
    "hstack([m, m])",
    "column_stack([v, m, m[:, :6]])",
    "append(m, v)",
    "append(m, m, axis=1)",
]
TAKES = [
    "take(a, i[0, :, 0], 2)",
    "take(m, i)",
    "take(a, -1, axis=0)",
    "take(m, [true, false], 1)",
    "take_along_axis(a, i, -1)",
    "take_along_axis(a[:, :, :1], i, axis=0)",
    "take_along_axis(m, ravel(i), axis=None)",
    "tile(m, 2)",
    "tile(v, (2, 1, 3))",
    "tile(a, (0, 2))",
    "repeat(m, 2)",
    "repeat(m, 2, axis=1)",
    "repeat(m, 0, axis=1)",
    "repeat(2.5, 3)",
]
MATRICES = [
    "eye(size(v))",
    "eye(size(v), 7, 2, dtype=i8)",
    "eye(size(v), 7, k=-9)",
    "identity(size(v), bool)",
    "tril(m)",
    "triu(m > 0, 2)",
    "tril(a, -1)",
    "triu(v)",
    "diagonal(m, -1)",
    "diagonal(m, 8)",
    "diagonal(a, 1, 2, 1)",
    "diag(m, 2)",
    "diag(v)",
    "diag(v, 2)",
    "diag(counts, -2)",
    "outer(v, m[:, 0])",
    "outer(counts, ones([1, 7]))",
    "trace(i, 0, 1, 2)",
    "cross(m[:, :3], m[:, 4:])",
    "cross(a[..., 0], a[:, :1, 1], axis=0)",
]


@pytest.mark.parametrize("cases", [AXES, JOINS, TAKES, MATRICES], ids=lambda cases: cases[0])
def test_views(context, arrays, cases):
    assert_agree(context, cases, **arrays)


def test_new_kinds_of_view_on_a_gpu(gpu_shaped, arrays):
    cases = ["diagonal(a, 1, 2, 1)", "take_along_axis(a, i, -1)", "repeat(m, 2, 1)", "tile(m, 2)"]
    assert_agree(gpu_shaped, cases, **arrays)


def test_repeat_by_counts(context, arrays):
    assert_agree(context, ["repeat(m, counts, axis=0)"], **arrays)
    assert_agree(context, ["repeat(m, counts * 0, axis=0)"], **arrays)


def test_views_are_not_copied(context):
    text = (
        "tile(repeat(flip(moveaxis(triu(a), 0, 1)), 2), 3)[:6] + diagonal(a)[0] + diag(a[0])[1, 1]"
    )
    formula = context.compile(text).set(a=np.ones((9, 9)))
    assert formula.explain().startswith("1 kernel,")


def test_views_in_chunks():
    m = np.random.default_rng(4).random((400, 400))
    small = tuned_context("workers=1", memory_limit="256K")
    assert_agree(small, ["triu(flip(m, 0)) + diagonal(m) + repeat(m[:200], 2, axis=0)"], m=m)
    assert small.chunks[0] > 4


def test_text_keeps_its_words():
    text = "x, y = meshgrid(s, t); flip(x)[0], y[1], tile(s[:1], 3), unstack(vstack([s, t]))[1]"
    text += ", append(s, t)[2:5], take(s, lexsort([t, s])), isin(s, ['b', 'z']), equal(s, 'a')"
    assert evaluate(text, "-", stdin="s,t\nb,z\na,y\nb,x\n").splitlines()[1:] == [
        "b,y,b,z,b,a,true,false",
        "a,y,b,y,z,b,false,true",
        "b,y,b,x,y,b,true,false",
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("expand_dims(v, 2)", "axis 2 is out of range"),
        ("expand_dims(v, [0, 0])", "named twice"),
        ("squeeze(m, 0)", "axis 0 has length 2"),
        ("moveaxis(m, [0, 1], 0)", "one destination for each"),
        ("moveaxis(m, [0, 1], [1, 1])", "named twice"),
        ("matrix_transpose(v)", "out of range for 1 dimension"),
        ("unstack(1)", "at least one axis"),
        ("unstack(zeros(1e9))", "up to 4096 arrays"),
        ("broadcast_to(v, [3, 2])", "does not broadcast"),
        ("broadcast_shapes(2, 3)", "do not broadcast"),
        ("meshgrid(v, v, indexing='yx')", '"xy" or "ij"'),
        ("vstack(v)", "as in vstack([a, b])"),
        ("hstack([m, v])", "cannot be joined"),
        ("take(v, 3)", "index 3 is out of range"),
        ("take_along_axis(m, [[0], [3]], 1)", "index 3 is out of range for axis 1"),
        ("take_along_axis(m, [0], 1)", "as many axes"),
        ("take_along_axis(m, [[0], [0], [0]], 1)", "must broadcast"),
        ("tile(v, -1)", "cannot be negative"),
        ("tile(v, 2^59)", "limit of 2^59"),
        ("repeat(v, [1, 2])", "each of the 3 places"),
        ("repeat(v, [1, -2, 3])", "negative, as -2 is"),
        ("repeat(v, [2^63 - 1, 2^63 - 1, 3])", "limit of 2^59"),
        ("repeat(v, v)", "must be integers"),
        ("eye(-1)", "cannot be negative"),
        ("tril(1)", "needs a matrix"),
        ("trace(v)", "needs a matrix"),
        ("diagonal(m, 0, 1, -1)", "must differ"),
        ("diag(m[None])", "a vector or a matrix"),
        ("cross(v, [1, 2])", "vectors of 3 elements"),
    ],
)
def test_refusals(context, text, words):
    assert_refused(context, text, words, m=np.ones((2, 3)), v=np.ones(3))
