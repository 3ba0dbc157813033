"""Assignment to parts of arrays, against NumPy."""

import os

import numpy as np
import pytest

from binding import ClaveError, Context
from command import succeed
from in_python import check, in_python
from program_maker import ProgramMaker, make_inputs
from reference import assert_same, programs
from tuning import tuned_context

GENERATOR = np.random.default_rng(0)
INPUTS = {
    "a": GENERATOR.random(37, np.float32),
    "n": GENERATOR.integers(-50, 50, 37, np.int32),
    "m": GENERATOR.random((9, 11), np.float32),
    "k": np.array([3, -1, 3, 8, 0, 3]),
    "grid": GENERATOR.random((70, 131), np.float32),
}
INPUTS["a"][5] = np.nan

SLICES = [
    "x = a; x[3] = 7",
    "x = a; x[-1] += 2",
    "x = a; x[1:] = x[:-1]",
    "x = a; x[:-1] -= x[1:]",
    "x = a; x[::-1] = x",
    "x = a; x[30:2:-3] = a[:10]",
    "x = a; x[5:5] = 1",
    "x = a; x[...] = 2",
    "x = a; x[0], x[1] = x[1], x[0]",
    "x = a; x[:2] = m[:1, :2]",
    "x = n; x[2:4] = a[:2] * 9",
    "x = n; x[::2] //= 3; x[1] %= 7; x[4:9] <<= 2; x[3:] &= 13; x[:4] **= 2",
    "x = m; x[2] = m[3]; x[:, 4] = 0",
    "x = m; x[1:3, None, ::4] = m[:2, None, :1]",
    "x = m; x[:9, :9] = x[:, :9].T",
    "x = m; x[3][2:4] = 5",
    "x = m; x[k[0], :k[3]] *= 2",
    "x = a; x *= f64(a)",
    "x = a > 0.5; x[:3] = [0, 2, 1]",
    "x = grid; x[1:-1, 1:-1] = (x[2:, 1:-1] + x[:-2, 1:-1] + x[1:-1, 2:]) / 3",
]
MASKS = [
    "x = a; x[x < 0.5] = 0",
    "x = a; x[isnan(x)] = n[0]; x[n > 0] /= 3",
    "x = m; x[m[:, 0] > 0.5] = m[1]",
    "x = a; x[n > 0] = -a[n > 0]",
    "x = m; x[:, m[0] > 0.5] += 1",
    "x = a; x[n > 99] = a[:0]",
]
INDICES = [
    "x = a; x[k] = a[10:16]",
    "x = a; x[k] += 1",
    "x = m; x[k] = m[:6]",
    "x = m; x[k, k[::-1]] = [1, 2, 3, 4, 5, 6]",
    "x = m; x[1:4, k] = a[:6]",
    "x = a; x[k[:0]] = 1",
]
ADDITIONS = [
    "x = add_at(n, k, n[:6])",
    "x = add_at(floor(m * 9), k, 2)",
    "x = add_at(floor(m * 9), (k, k), floor(a[:12:2] * 9))",
    "x = add_at(-0 * a, k, a[:6] * 0)",
    "x = add_at(a, k[:0], 1)",
]


@pytest.mark.parametrize(
    "cases", [SLICES, MASKS, INDICES, ADDITIONS], ids=["slices", "masks", "indices", "add_at"]
)
def test_assignments(each_shape, cases):
    """The inputs come last, to show that they stay as they were."""
    statements = [f"{case}; result{number} = x" for number, case in enumerate(cases)]
    results = [f"result{number}" for number in range(len(cases))]
    check(each_shape, "\n".join([*statements, ", ".join([*results, "a, m"])]), **INPUTS)


@pytest.mark.parametrize("seed", range(int(os.environ.get("CLAVE_TEST_PROGRAMS", "4"))))
def test_random_programs(each_shape, context, seed):
    seed = 2 * seed + (each_shape is context)
    check(each_shape, ProgramMaker(seed).program(), **make_inputs(seed))


def test_the_last_of_repeated_indices_wins(each_shape):
    size = 100_000
    text = "repeat 3 { a[few] = few * 0 + arange(size(few)) + a[0] }; a[many] = many[::-1]; a"
    few, many = GENERATOR.integers(0, 50, 999), GENERATOR.integers(50, 999, size)
    check(each_shape, text, a=np.arange(size), few=few, many=many)


@pytest.mark.parametrize("tuning", ["", "has_double=0"])
def test_add_at_keeps_the_digits_of_f32(tuning):
    """NumPy's running total would be out by a thousandth."""
    indices, values = GENERATOR.integers(0, 3, 900_001), np.full(900_001, 0.1, np.float32)
    found = tuned_context(tuning).evaluate("add_at(-zeros(4, f32), k, v)", k=indices, v=values)
    np.testing.assert_allclose(found, np.bincount(indices, values, 4), 1e-6)
    assert np.signbit(found[3])


def test_an_input_never_changes(context):
    values = np.arange(5000, dtype=np.int32)
    array = context.upload(values)
    text = (
        "b = a; for i in range(5) { a[i] = -1 }; c = a; for i in range(3) { a[9 + i] = i }; a, b, c"
    )
    check(context, text, a=values)
    context.compile(text).set(a=array).run()
    assert_same(array.read(), values)


WRITES = {
    "rows": "for i in range(n) { m[i] = m[i - 1] + 1 }; m",
    "columns": "for i in range(n) { m[i:i + 5, 3] *= 2; m[0, i] = i }; m",
    "indices": "for i in range(n) { m[[1, 2, 1], i] = m[:3, 0] + i }; m",
    "nested": "for i in range(n) { for j in range(2) { m[i, j] += m[j, i] } }; m",
}


@pytest.mark.parametrize("text", WRITES.values(), ids=WRITES)
def test_writing_a_part_costs_that_part(context, text):
    m = GENERATOR.integers(0, 99, (500, 400), np.int32)
    check(context, text, m=m, n=6)
    plan = context.compile(text).set(m=m, n=6).explain()
    moved = [int(line.split()[-2]) for line in plan.splitlines() if ", moving " in line]
    # Only the first round copies the input.
    assert sum(size >= m.nbytes for size in moved) == 1
    assert "in place" in plan


def test_updates_work_in_little_memory():
    context = Context(memory_limit="200K")
    text = "for i in range(3) { a[i:i + 9] += a[-9:]; a[k] = i; a[1:-1] -= a[2:] }\n"
    text += "a[k * 9999] = k; a, add_at(a, k * 777, k)"
    check(context, text, a=np.arange(100_000, dtype=np.int32), k=INPUTS["k"])


@pytest.mark.not_sanitized
def test_no_race_or_stray_access_in_place(tmp_path, oclgrind_environment):
    m = GENERATOR.integers(0, 99, (65, 67), np.int32)
    np.save(tmp_path / "m.npy", m)
    body = "m[i, 1:] += m[i, :-1]; m[::-2, i] = m[i, :33]; m[[1, 2, 1], i + 5] = m[:3, 0] + i"
    text = f"for i in range(4) {{ {body} }}; m"
    tuning = {"OCLGRIND_DATA_RACES": "1", "CLAVE_TUNING": "gpu group_size=32"}
    arguments = ("eval", text, "m=m.npy", "-o", "out.npy")
    assert succeed(*arguments, cwd=tmp_path, env=oclgrind_environment | tuning).stderr == ""
    assert_same(np.load(tmp_path / "out.npy"), in_python(text, m=m)[0])


def test_a_triangular_loop_does_not_build_for_each_round(context):
    text = "x = b * 0; for i in range(len(b)) { x[i] = b[i] - sum(m[i, :i] * x[:i]) }; x"
    m, b = GENERATOR.integers(-1, 2, (300, 300), np.int64), GENERATOR.integers(-9, 9, 300)
    before = programs(context)
    check(context, text, m=m, b=b)
    assert programs(context) - before <= 8


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a[37] = 1", "index 37 is out of range"),
        ("a[k * 9] = 1", "index 72 is out of range"),
        ("x = a[:1]; x[max(k)] = 1", "index 8 is out of range"),
        ("x = m[:1]; x[k[:1], 2] = 1", "index 3 is out of range"),
        ("for i in range(99) { a[i] = 1 }", "index 37 is out of range"),
        ("a[:3] = [1, 2]", r"shape \(2,\) do not fit the part, whose shape is \(3,\)"),
        ("a[n > 0] = a", "do not fit the part"),
        ("a[m > 0] = 1", "too many indices"),
        ("n[0] /= 2", "this gives f64, but the array holds i32"),
        ("n[0] = 2^40", "out of range for i32"),
        ("x[0] = 1", "unknown name 'x'"),
        ("a.T[0] = 1", "only a name"),
        ("a, n += 1", r"only a name or a\[...\] can come before \+="),
        ("a[:a[0]]", "must be an integer, not f32"),
        ("a[:k]", "must be a single number"),
        ("add_at(n, k, 0.5)", "an array of i32 cannot hold these sums"),
        ("add_at(a, k + 30, 1)", "index 38 is out of range"),
    ],
)
def test_mistakes(context, text, message):
    with pytest.raises(ClaveError, match=message):
        context.evaluate(text, **INPUTS)
