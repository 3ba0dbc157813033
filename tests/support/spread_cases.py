"""What must spread, with NumPy's and SciPy's answers, for any length."""

import numpy as np
from scipy import ndimage


def inputs_of(length):
    random = np.random.default_rng(length)
    a = random.standard_normal(length).astype(np.float32)
    b = random.random(length, np.float32)
    k = random.integers(-50, 50, length, np.int32)
    # Most keys are equal, and the rest crowd into the first ranks.
    skewed = np.where(b < 0.9, np.float32(-0.0) * np.sign(a), np.sort(a)[::-1]).astype(np.float32)
    return {
        "a": a,
        "b": b,
        "k": k,
        "skewed": skewed,
        "equal": np.ones(length, np.float32),
        "early": np.arange(length) < length // 5,
        "m": random.standard_normal((max(1, length // 70), 70)).astype(np.float32),
        "image": random.random((max(1, length // 100), 40, 3), np.float32),
    }


def z_score(a):
    return ((a - a.mean(dtype=np.float64)) / a.std(dtype=np.float64)).astype(np.float32)


def heat(b):
    for _ in range(3):
        b = np.roll(b, 1) + b
    return b


# Each formula, the function of its inputs that answers it, and the error allowed.
CASES = {
    "a * b + k": (lambda a, b, k: a * b + k.astype(np.float32), 0),
    "a[2:] - a[:-2] + b[::-1][2:]": (lambda a, b: a[2:] - a[:-2] + b[::-1][2:], 0),
    "(a - mean(a)) / std(a)": (z_score, 1e-5),
    "sum(k) + argmax(a)": (lambda k, a: k.sum() + a.argmax(), 0),
    "transpose(m - max(m, axis=0))": (lambda m: (m - m.max(0)).T, 0),
    "cumsum(k)": (lambda k: np.cumsum(k), 0),
    "a[b > 0.5]": (lambda a, b: a[b > 0.5], 0),
    "a[early][::-1]": (lambda a, early: a[early][::-1], 0),
    "histogram(k, 7)": (lambda k: np.histogram(k, 7)[0], 0),
    "a[i32(b * 0.999 * size(a))]": (lambda a, b: a[(b * 0.999 * a.size).astype(int)], 0),
    "lookup(k, arange(-50, 50), arange(100) * 3)": (lambda k: (k + np.int64(50)) * 3, 0),
    "cumsum(k, by=k % 7)": (lambda k: sum(np.cumsum(k * g) * g for g in k % 7 == np.c_[:7]), 0),
    "sort(a)": (lambda a: np.sort(a), 0),
    "sort(equal)": (lambda equal: equal, 0),
    "argsort(skewed)": (lambda skewed: np.argsort(skewed, stable=True), 0),
    "blur(image, 2)": (
        lambda image: ndimage.gaussian_filter(image, (2, 2, 0), mode="nearest"),
        1e-4,
    ),
    "x = b; repeat 3 { x = roll(x, 1) + x }; x": (heat, 0),
}


def case(text, inputs):
    """The inputs that the formula reads, and a function that checks its result or a part of it."""
    answer, tolerance = CASES[text]
    code = answer.__code__
    used = {name: inputs[name] for name in code.co_varnames[: code.co_argcount]}
    expected = np.asarray(answer(**used))

    def check(found, part=lambda whole: whole):
        np.testing.assert_allclose(found, part(expected), 0, tolerance, err_msg=text, strict=True)

    return used, check
