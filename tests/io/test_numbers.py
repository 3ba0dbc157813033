"""Reading and printing numbers, against Python's float() and repr() and NumPy's shortest f32.

Set CLAVE_NUMBER_CASES for a longer run.
"""

import math
import os
import random
from decimal import Decimal, localcontext

import numpy as np

from command import evaluate

CASES = int(os.environ.get("CLAVE_NUMBER_CASES", "40000"))


def around(values):
    values = values[np.isfinite(values)]
    with np.errstate(over="ignore"):
        above = np.nextafter(values, values.dtype.type(np.inf))
    return np.concatenate([values, above, np.nextafter(values, values.dtype.type(0))])


def hard_floats(dtype):
    """Random bits, everyday values, and both sides of every power of two and of ten."""
    generator = np.random.default_rng(1)
    limits = np.finfo(dtype)
    twos = np.ldexp(dtype(1), np.arange(limits.minexp - limits.nmant, limits.maxexp))
    with np.errstate(over="ignore"):
        tens = np.array([float(f"1e{power}") for power in range(-324, 309)]).astype(dtype)
    return np.concatenate(
        [
            np.frombuffer(generator.bytes(CASES * limits.bits // 8), dtype),
            generator.normal(size=CASES).astype(dtype),
            generator.normal(0, 1e4, size=CASES).round(2).astype(dtype),
            np.arange(200, dtype=dtype) * limits.smallest_subnormal,
            around(twos),
            around(tens),
            np.array([0.0, -0.0, np.inf, -np.inf, np.nan, limits.max], dtype),
        ]
    )


def halfway_texts(value):
    """The point halfway to the next double, and texts a hair to either side of it."""
    with localcontext(prec=1200):
        halfway = Decimal(value) + Decimal(math.ulp(value)) / 2
        hair = Decimal(10) ** (halfway.adjusted() - 900)
        nearby = [f"{halfway:.{digits}e}" for digits in (16, 17, 18, 19, 20, 25)]
        return [f"{halfway:e}", f"{halfway + hair:e}", f"{halfway - hair:e}", *nearby]


def hard_texts():
    chance = random.Random(2)
    finite = [value for value in hard_floats(np.float64).tolist() if math.isfinite(value)]
    texts = [repr(value) for value in finite]
    for _ in range(CASES):
        digits = "".join(chance.choices("0123456789", k=chance.randint(1, 30)))
        point = chance.randint(0, len(digits))
        exponent = chance.choice(["", f"e{chance.randint(-350, 330)}", f"E+{point}"])
        texts.append(f"{chance.choice(['', '-', '+'])}{digits[:point]}.{digits[point:]}{exponent}")
    for value in [
        0.0,
        5e-324,
        2.0**53,
        1.7976931348623157e308,
        *chance.sample(finite, CASES // 40),
    ]:
        texts += halfway_texts(abs(value))
    return [*texts, "1e99999999999999999999", "1e-99999999999999999999", f"0.{'0' * 500}1e501"]


def python_layout(value):
    """Nine digits or fewer pass through a double unchanged, which gives them repr's layout."""
    return repr(float(np.format_float_scientific(value, unique=True)))


def printed(values, folder):
    np.save(folder / "a.npy", values)
    return evaluate("a", f"a={folder / 'a.npy'}").split()


def test_f64_prints_as_python_does(tmp_path):
    values = hard_floats(np.float64)
    assert printed(values, tmp_path) == [repr(value) for value in values.tolist()]


def test_f32_prints_its_own_shortest_digits(tmp_path):
    values = hard_floats(np.float32)
    assert printed(values, tmp_path) == [python_layout(value) for value in values]


def test_every_f16_prints_its_f32_value(tmp_path):
    values = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    with np.errstate(invalid="ignore"):
        expected = [python_layout(value) for value in values.astype(np.float32)]
    assert printed(values, tmp_path) == expected


def test_integers_print_and_read_back_exactly(tmp_path):
    edges = [10**digits + step for digits in range(19) for step in (-1, 0)]
    values = [*edges, *(-edge for edge in edges), 2**63 - 1, -(2**63)]
    texts = [str(value) for value in values]
    assert printed(np.array(values), tmp_path) == texts
    assert evaluate("a", "-", stdin="\n".join(["a", *texts])).split() == texts
    assert printed(np.array([2**64 - 1], np.uint64), tmp_path) == [str(2**64 - 1)]


def test_text_reads_as_python_does(tmp_path):
    texts = hard_texts()
    (tmp_path / "a.csv").write_text("\n".join(["a", *texts]))
    evaluate("a", tmp_path / "a.csv", "-o", tmp_path / "a.npy")
    expected = np.array([float(text) for text in texts])
    wrong = np.load(tmp_path / "a.npy").view(np.uint64) != expected.view(np.uint64)
    assert [texts[index] for index in np.flatnonzero(wrong)] == []
