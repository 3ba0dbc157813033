"""random and randn, against Philox written out in NumPy."""

import numpy as np
import pytest
import scipy.stats

from reference import assert_all_same, assert_same


def philox(counter, key):
    words, keys = [np.asarray(word, np.uint64) for word in counter], list(key)
    for _ in range(10):
        first, second = words[0] * 0xD2511F53, words[2] * 0xCD9E8D57
        low = 0xFFFFFFFF
        words = [
            second >> 32 ^ words[1] ^ keys[0],
            second & low,
            first >> 32 ^ words[3] ^ keys[1],
            first & low,
        ]
        keys = [(keys[0] + 0x9E3779B9) & low, (keys[1] + 0xBB67AE85) & low]
    return np.stack(words, axis=-1).ravel()


def bits(count, seed=0, stream=0, first_block=0):
    blocks = first_block + np.arange((count + 3) // 4)
    counter = [blocks % 2**32, blocks >> 32, blocks * 0 + stream, blocks * 0]
    return philox(counter, [seed % 2**32, seed >> 32])[:count]


def uniform(*arguments, **keywords):
    return ((bits(*arguments, **keywords) >> 8) * 2.0**-24).astype(np.float32)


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


def test_each_call_has_its_own_stream(context):
    first, second, third = context.evaluate("f() = random(9); a = random(9); a, f(), f()")
    for number, values in enumerate([first, second, third], 1):
        assert_same(values, uniform(9, stream=4 * number))


def round_key(number, outer=0):
    return (outer + number + 1) * 0x9E3779B97F4A7C15 % 2**64


@pytest.mark.parametrize("step", ["s", "s[::-1][::-1]"], ids=["one kernel", "stages"])
def test_each_round_has_its_own_stream(context, step):
    total, after = context.evaluate(
        f"s = random(9); repeat 3 {{ repeat 2 {{ s = {step} + random(9) + random(9, seed=5) }} }}\n"
        "s, random(9)"
    )
    expected = uniform(9, stream=4)
    for key in [round_key(inner, round_key(outer)) for outer in range(3) for inner in range(2)]:
        expected = expected + uniform(9, key, stream=8) + uniform(9, (key + 5) % 2**64)
    assert_same(total, expected)
    assert_same(after, uniform(9, stream=12))


def test_randn(context):
    n = 200_000
    level = (bits(n, seed=5, stream=1) >> 1).astype(np.float32) + np.float32(0.5)
    angle = uniform(n, seed=5, stream=2) * np.float32(2 * np.pi)
    expected = np.sqrt(-2 * np.log(level.astype(float) * 2.0**-31)) * np.cos(angle.astype(float))
    result = context.evaluate("randn(n, seed=5)", n=n)
    np.testing.assert_allclose(result, expected, rtol=2e-6)
    assert scipy.stats.kstest(result, "norm").pvalue > 0.01
