"""Arrays past 2^32 elements, where the device has room for them."""

import numpy as np
import pytest

from binding import ClaveError, Context

N = 2**32 + 2**20 + 3


@pytest.fixture(scope="module")
def large():
    """Element i is i % 251."""
    context = Context()
    if context.uses_own_maths:
        pytest.skip("takes minutes without a GPU")
    try:
        context.compile(f"zeros({2 * N}, dtype=u8), zeros({2 * N}, dtype=u8)").run()
    except ClaveError as error:
        pytest.skip(str(error))
    return context, context.compile(f"u8(arange({N}) % 251)").run()[0]


def test_positions_past_32_bits_without_memory(context):
    result = context.evaluate("arange(2^33)[::-1][[0, 2^32]], pad(arange(2^33), 1)[-2:]")
    assert np.array(result).tolist() == [[2**33 - 1, 2**32 - 1], [2**33 - 1, 0]]


def test_reductions(large):
    context, a = large
    rounds, rest = divmod(N, 251)
    total = rounds * sum(range(251)) + sum(range(rest))
    text = "sum(a), count_nonzero(a), argmax(a + u8(arange(size(a)) == 2^32 + 127) * 5)"
    assert context.evaluate(text, a=a) == (total, N - rounds - 1, 2**32 + 127)
    np.testing.assert_allclose(context.evaluate("mean(f32(a))", a=a), total / N, rtol=6e-6)


def test_views_and_gathers(large):
    context, a = large
    places = np.array([0, 2**31 - 1, 2**31, 2**32 - 1, 2**32, N - 1])
    (b,) = context.compile("a[::-1] + 1").set(a=a).run()
    assert context.evaluate("b[i]", b=b, i=places).tolist() == ((N - 1 - places) % 251 + 1).tolist()
    context.compile("b[::-1] - 1").set(b=b).run_into(b)
    assert context.evaluate("all(a == b)", a=a, b=b)
    assert a.view([3], [1], N - 3).read().tolist() == [(N - k) % 251 for k in (3, 2, 1)]


def test_matrices(large):
    context, a = large
    rows = N // 251
    m = a.view([rows, 251], [251, 1])
    assert context.evaluate("sum(m, axis=0)", m=m).tolist() == [rows * k for k in range(251)]
    (t,) = context.compile("transpose(m)").set(m=m).run()
    assert context.evaluate("min(t, axis=1), max(t, axis=1)", t=t)[0].tolist() == list(range(251))
    assert context.evaluate("sum(t[-1])", t=t) == 250 * rows


def test_transfers(large):
    context, a = large
    host = a.read()
    assert host[2**32 - 2 : 2**32 + 2].tolist() == [(2**32 + k) % 251 for k in range(-2, 2)]
    assert context.evaluate("all(a == b)", a=a, b=host)


def test_running_sums(large):
    context, a = large
    expected = (
        "i = arange(size(a)); r = i % 251; u64(i // 251 * (250 * 251 // 2) + r * (r + 1) // 2)"
    )
    (agrees,) = context.compile("cumsum(a) == expected").set(a=a, expected=expected).run()
    assert context.evaluate("all(agrees)", agrees=agrees)


def test_selection(large):
    context, a = large
    assert context.evaluate("nonzero(a == 250)", a=a)[-2:].tolist() == list(range(250, N, 251)[-2:])
    text = "b = a[a > 0]; size(b), all(b == arange(size(b)) % 250 + 1)"
    assert context.evaluate(text, a=a) == (N - len(range(0, N, 251)), True)


def test_sorting_counting_and_searching(large):
    context, a = large
    counts = np.array([len(range(value, N, 251)) for value in range(251)])
    assert context.evaluate("bincount(a)", a=a).tolist() == counts.tolist()
    assert context.evaluate("sum(bincount(a > 250)), median(a)", a=a) == (N, 125)
    (ordered,) = context.compile("sort(u16(a) * 257)").set(a=a).run()
    assert context.evaluate("all(s[1:] >= s[:-1])", s=ordered)
    ends = context.evaluate('searchsorted(s, u16(arange(251)) * 257, "right")', s=ordered)
    assert ends.tolist() == counts.cumsum().tolist()


def test_positions_past_31_bits(large):
    context, a = large
    length = 2**31 + 2**20
    (order,) = context.compile("argsort(a[:n])").set(a=a, n=length).run()
    assert context.evaluate("order[-3:]", order=order).tolist() == list(
        range(250, length, 251)[-3:]
    )
