"""random and randn, against Philox written out in NumPy."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.stats

from binding import ClaveError
from command import evaluate
from philox import bits, philox, uniform
from reference import assert_all_same, assert_same
from tuning import tuned_context
from viewing import looks_like, offscreen


def test_the_reference_has_the_published_answers():
    """From the known-answer file of Random123."""
    assert bits(4).tolist() == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]
    assert philox([2**32 - 1] * 4, [2**32 - 1] * 2).tolist() == [
        0x408F276D,
        0x41C83B0E,
        0xA20BC7C6,
        0x6D5451FD,
    ]


def test_bits_do_not_depend_on_how_they_are_read(each_shape):
    values = uniform(1003, seed=2**40 + 7)
    expected = {
        "r": values,
        "r[1:]": values[1:],
        "r[::-3]": values[::-3],
        "f64(r[:64])": values[:64].astype(float),
        "transpose(random([17, 59], seed=2^40 + 7))": values.reshape(17, 59).T,
        "random(2^35, seed=3)[-8:]": uniform(8, seed=3, first_block=2**33 - 2),
    }
    assert_all_same(each_shape, expected, r="random(1003, seed=2^40 + 7)")


def evaluation_key(number):
    return number * 0xD1342543DE82EF95 % 2**64


def keys_to_come(context):
    """Other tests in this process have drawn too, so one draw shows how many."""
    drawn = context.evaluate("random(9)")
    last = next(n for n in range(10_000) if (uniform(9, evaluation_key(n), 4) == drawn).all())
    return map(evaluation_key, itertools.count(last + 1))


def test_each_call_has_its_own_stream(context):
    key = next(keys_to_come(context))
    first, second, third = context.evaluate("f() = random(9); a = random(9); a, f(), f()")
    for number, values in enumerate([first, second, third], 1):
        assert_same(values, uniform(9, key, stream=4 * number))


def test_each_evaluation_has_its_own_key_and_needs_no_new_plan(context):
    keys, plans = keys_to_come(context), context.statistics.plans_made
    formula = context.compile("random(9)")
    for _ in range(20):
        assert_same(formula.run()[0].read(), uniform(9, next(keys), 4))
    assert context.statistics.plans_made == plans


def test_all_ways_to_evaluate_share_one_count(context, gpu_shaped):
    keys, output = keys_to_come(context), np.zeros(9, np.float32)
    assert_same(gpu_shaped.evaluate("random(9)"), uniform(9, next(keys), 4))
    assert_same(context.evaluate("a", a="random(9)"), uniform(9, next(keys), 4))
    context.evaluate_host("random(9)", output)
    assert_same(output, uniform(9, next(keys), 4))
    expected = output[::-1] + uniform(9, next(keys), 4)
    context.evaluate_host("a[::-1] + random(9)", output, a=output)
    assert_same(output, expected)
    with ThreadPoolExecutor(4) as threads:
        drawn = threads.map(lambda _: context.evaluate("random(9)").tobytes(), range(40))
    assert set(drawn) == {uniform(9, next(keys), 4).tobytes() for _ in range(40)}


def test_only_an_evaluation_that_draws_uses_up_a_key(context):
    keys = keys_to_come(context)
    staged = context.compile("r = random(9); r[r > 0.5], r")
    staged.explain()
    assert_same(context.evaluate("random(9, seed=5)"), uniform(9, 5))
    context.evaluate("1")
    with pytest.raises(ClaveError):
        context.evaluate("random(9) + unknown")
    for key in itertools.islice(keys, 2):
        chosen, values = (result.read() for result in staged.run())
        assert_same(values, uniform(9, key, 4))
        assert_same(chosen, values[values > 0.5])


def test_chunks_share_their_evaluations_key(context):
    keys = keys_to_come(context)
    small = tuned_context("workers=3", memory_limit="256K")
    for key in itertools.islice(keys, 2):
        assert_same(small.evaluate("random(200003)"), uniform(200003, key, 4))
    assert small.chunks[0] > 8


def test_a_command_is_a_first_evaluation():
    table = "i\n" + "".join(f"{i}\n" for i in range(9))
    printed = evaluate("i, a[:size(i)]", "-", "a=random(9)", "--where", "a > 0.5", stdin=table)
    rows, values = np.loadtxt(printed.splitlines()[1:], np.float32, delimiter=",", unpack=True)
    expected = uniform(9, 0, 4)
    assert rows.tolist() == np.flatnonzero(expected > 0.5).tolist()
    assert_same(values, expected[: len(rows)])


def round_key(number, outer=0):
    return (outer + number + 1) * 0x9E3779B97F4A7C15 % 2**64


@pytest.mark.parametrize("step", ["s", "s[::-1][::-1]"], ids=["one kernel", "stages"])
def test_each_round_has_its_own_stream(context, step):
    own = next(keys_to_come(context))
    total, after = context.evaluate(
        f"s = random(9); repeat 3 {{ repeat 2 {{ s = {step} + random(9) + random(9, seed=5) }} }}\n"
        "s, random(9)"
    )
    expected = uniform(9, own, stream=4)
    for key in [round_key(inner, round_key(outer)) for outer in range(3) for inner in range(2)]:
        expected = expected + uniform(9, (key + own) % 2**64, 8) + uniform(9, (key + 5) % 2**64)
    assert_same(total, expected)
    assert_same(after, uniform(9, own, stream=12))


def test_randn(context):
    n = 200_000
    level = (bits(n, seed=5, stream=1) >> 1).astype(np.float32) + np.float32(0.5)
    angle = uniform(n, seed=5, stream=2) * np.float32(2 * np.pi)
    expected = np.sqrt(-2 * np.log(level.astype(float) * 2.0**-31)) * np.cos(angle.astype(float))
    result = context.evaluate("randn(n, seed=5)", n=n)
    np.testing.assert_allclose(result, expected, rtol=2e-6)
    assert scipy.stats.kstest(result, "norm").pvalue > 0.01


def test_every_frame_of_a_view_has_the_same_texture(tmp_path):
    last, _ = offscreen(tmp_path, "random([40, 70]) + 0 * t", "--size", "70x40", "--frames", 3)
    assert looks_like(last, np.stack([uniform(2800, 0, 4).reshape(40, 70)] * 3, axis=2))
