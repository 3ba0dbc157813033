"""Philox4x32-10, written out in NumPy."""

import numpy as np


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
