"""Making, viewing and broadcasting, either side of every vector and tile width."""

import numpy as np
import pytest

from reference import assert_all_same, assert_same, sample

LENGTHS = sorted(
    {edge + nudge for edge in (1, 2, 4, 8, 16, 256, 1024, 8192, 16384) for nudge in (-1, 0, 1)}
)


def guarded(context, shape, dtype):
    """An output in the middle of a larger array, and a check that the rest is untouched."""
    size, itemsize = int(np.prod(shape)), np.dtype(dtype).itemsize
    whole = context.upload(np.full(size + 128, 77, dtype))
    output = whole.view(shape, np.empty(shape, dtype).strides, 64 * itemsize)

    def read():
        values = whole.read()
        assert (values[:64] == 77).all() and (values[64 + size :] == 77).all()
        return values[64 : 64 + size].reshape(shape)

    return output, read


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
def test_lengths(each_shape, dtype):
    generator, formula = np.random.default_rng(0), each_shape.compile("a + b[::-1]")
    for length in LENGTHS:
        a, b = sample(generator, (2, length), dtype, special=0)
        output, read = guarded(each_shape, [length], dtype)
        formula.set(a=a, b=b).run_into(output)
        assert_same(read(), a + b[::-1])


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_transposes(each_shape, dtype):
    generator, formula = np.random.default_rng(1), each_shape.compile("transpose(a)")
    for shape in [
        (64, 64),
        (63, 257),
        (65, 255),
        (256, 17),
        (257, 16),
        (1500, 3),
        (3, 1501),
        (9, 500),
    ]:
        a = sample(generator, shape, dtype)
        output, read = guarded(each_shape, shape[::-1], dtype)
        formula.set(a=a).run_into(output)
        assert_same(read(), a.T)


def test_transpose_among_other_work(each_shape):
    generator = np.random.default_rng(2)
    a, b = sample(generator, (5, 70, 33), np.int32), sample(generator, (33, 5, 70), np.int32)
    expected = a.transpose(2, 0, 1) * b + np.arange(33)[:, None, None]
    result = each_shape.evaluate(
        "transpose(a, [2, 0, 1]) * b + arange(33)[:, None, None]", a=a, b=b
    )
    assert_same(result, expected)


@pytest.mark.parametrize("channels", [2, 3, 4, 7, 8, 9])
def test_short_rows(each_shape, channels):
    generator = np.random.default_rng(3)
    a, row, column = (
        sample(generator, s, np.int16) for s in [(2051, channels), channels, (2051, 1)]
    )
    expected = {"a * row + column": a * row + column, "a[:, ::-1]": a[:, ::-1]}
    assert_all_same(each_shape, expected, a=a, row=row, column=column)


def test_outputs_that_bypass_the_cache(context):
    """Large enough to be streamed, at each alignment that borrowed memory may have."""
    n = 2**21 + 5
    memory, a = np.zeros(n + 8, np.float32), np.arange(n, dtype=np.float32)
    for start in range(5):
        context.evaluate_host("a + 1", memory[start : start + n], a=a)
        assert_same(memory[start : start + n], a + 1)
    m = a[: 2**21].reshape(1024, 2048)
    assert_same(context.evaluate("transpose(m)", m=m), m.T)


def test_eight_dimensions(each_shape):
    a = np.arange(2 * 3 * 2 * 3 * 2 * 3 * 2 * 5).reshape(2, 3, 2, 3, 2, 3, 2, 5)
    expected = {"transpose(a)": a.T, "sum(a, axis=(0, 2, 4, 6))": a.sum((0, 2, 4, 6))}
    assert_all_same(each_shape, expected, a=a)


def test_indexing(context):
    a, i = np.arange(120).reshape(4, 5, 6), np.array([[0, -1], [2, 1]])
    texts = [
        "a[i]",
        "a[:, i]",
        "a[i, :, i]",
        "a[:, i, 2]",
        "a[1, :, i]",
        "a[..., None, i]",
        "a[-1, -2, -3]",
        "a[i, ..., 0]",
        "a[5:]",
        "a[::-1, 10:1:-2, :-100]",
        "a[[1, 1, 3]]",
        "a[::10**18]",
        "a[(1, 2)]",
    ]
    assert_all_same(context, {text: eval(text, {"a": a, "i": i}) for text in texts}, a=a, i=i)


def test_indices_of_every_integer_type(context):
    a = np.arange(300.0)
    expected = {f"a[{name}([3, 127])]": a[[3, 127]] for name in ["i8", "u8", "i16", "u32", "u64"]}
    assert_all_same(context, expected | {"a[i8([-1])]": a[-1:], "a[u8([255])]": a[[255]]}, a=a)


def test_making(context):
    expected = {
        "arange(5)": np.arange(5),
        "arange(1e1)": np.arange(10.0),
        "arange(10, 0, -3)": np.arange(10, 0, -3),
        "arange(0.1, 2, 0.3)": np.arange(0.1, 2, 0.3),
        "arange(3, 3)": np.arange(3, 3),
        "arange(4, dtype=f32)": np.arange(4, dtype="f4"),
        "linspace(0.1, 7, 12)": np.linspace(0.1, 7, 12),
        "linspace(0, 1, 4, endpoint=false)": np.linspace(0, 1, 4, endpoint=False),
        "linspace(2, 3, 1)": np.linspace(2, 3, 1),
        "linspace([0, 1], 9, 4)": np.linspace([0, 1], 9, 4),
        "zeros((2, 0))": np.zeros((2, 0)),
        "ones(2, dtype='uint8')": np.ones(2, "u1"),
        "full([2, 2], [1, 2.5])": np.full([2, 2], [1, 2.5]),
        "[[1, 2], [3, 4]]": np.array([[1, 2], [3, 4]]),
        "[true, false]": np.array([True, False]),
        "[]": np.array([]),
    }
    assert_all_same(context, expected)


def test_shaping(context):
    a = np.arange(6).reshape(2, 3)
    expected = {
        "reshape(a, 3, 2)": a.reshape(3, 2),
        "zeros(shape(a)[::-1])": np.zeros((3, 2)),
        "size(a, axis=-1)": np.int64(3),
        "concat([a, a], axis=None)": np.concatenate([a, a], None),
        "concat(a[:0], a)": a,
        "[min(a), 2.5]": np.array([0, 2.5]),
        "stack(a, a * 2)": np.stack([a, a * 2]),
        "roll(a, [1, -1], axis=[0, 1])": np.roll(a, [1, -1], [0, 1]),
        "pad(a, [1, 2], constant_values=[7, 8])": np.pad(a, [1, 2], constant_values=[7, 8]),
        "pad(a[:0], 1)": np.pad(a[:0], 1),
    }
    assert_all_same(context, expected, a=a)


@pytest.mark.parametrize(
    ("mode", "channels", "shape_name"),
    [
        ("constant", 3, "context"),
        ("constant", 1, "gpu_shaped"),
        ("edge", 3, "gpu_shaped"),
        ("reflect", 1, "context"),
    ],
)
def test_shifts_are_right_in_the_interior_and_at_its_edges(request, mode, channels, shape_name):
    """Large enough for kernels to have an interior, which ends at several places in a vector."""
    generator = np.random.default_rng(0)
    near = "p[3:, : shape(a)[1]] - p[:-3, left + 3 :] + roll(a, [1, -left], axis=[0, 1])"
    formula = request.getfixturevalue(shape_name).compile(
        f'p = pad(a, [[2, 1], [left, 3], [0, 0]], "{mode}")\n'
        f"{near}, sum(concat(a[:1], p[2:-1, 1 : shape(a)[1] + 1]))"
    )
    for height, width, left in [(41, 133, 5), (43, 143, 17), (42, 161, 18)]:
        a = generator.integers(-99, 99, (height, width, channels), dtype=np.int32)
        p = np.pad(a, [[2, 1], [left, 3], [0, 0]], mode)
        stencil, total = formula.set(a=a, left=left).run()
        assert_same(
            stencil.read(), p[3:, :width] - p[:-3, left + 3 :] + np.roll(a, [1, -left], [0, 1])
        )
        assert_same(total.read(), a[:1].sum() + p[2:-1, 1 : width + 1].sum())
    assert ">= first" in formula.explain()
