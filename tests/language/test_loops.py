"""`repeat`, against the same statements in a Python loop over NumPy."""

import os
import random

import numpy as np
import pytest

from binding import ClaveError, Context
from in_python import check, in_python
from reference import assert_same, programs
from tuning import gpu_shape, tuned_context


def launches(context, text, **inputs):
    before = context.statistics.launches
    context.evaluate(text, **inputs)
    return context.statistics.launches - before


GENERATOR = np.random.default_rng(0)
INPUTS = {
    "a": GENERATOR.random(37, np.float32) + 1,
    "column": GENERATOR.random((5, 1), np.float32) - 0.5,
    "order": GENERATOR.permutation(37),
    "grid": GENERATOR.random((67, 131), np.float32),
}
MANDELBROT = """
    x, y, count = 0, 0, 0
    repeat n {
        x, y = x*x - y*y + (a - 2), 2*x*y + column
        count = count + (x*x + y*y <= 4)
    }
    count, x
"""

IN_ONE_KERNEL = {
    "newton": "x = a; repeat n { step = (x - a/x) / 2; x = x - step }; x, step",
    "mandelbrot": MANDELBROT,
    "a cycle": "x, y, z = a, -a, a * 3; repeat n { x, y, z = y, z, x }; x - 2*y",
    "a swap": "x, y = a, -a; repeat n { x, y = y, x }; x",
    "a clock": "t, x = 0, a; repeat n { t = t + 0.1; x = x * 0.5 + a * (t * t) }; x + t",
    "indices": "i = order; repeat n { i = order[i] }; i",
    "a counter": "i, y = 0, a; repeat n { y = y * 0.5 + a[i % 37]; i = i + 1 }; y",
    "powers": "k, s = 0, 0; repeat n { s = s + order ** (k % 9); k = k + 1 }; s",
    "nested": "x = a; repeat n { y = x; repeat 3 { y = y * 0.5 + x }; x = y / 3 + a }; x",
    "in a row": "x = a; repeat n { x = x * 0.5 + 1 }; repeat n { x = x - a }; x",
}


@pytest.mark.parametrize("text", IN_ONE_KERNEL.values(), ids=IN_ONE_KERNEL)
def test_a_per_element_body_is_one_kernel(each_shape, text):
    counts = []
    for n in [3, 7, 8, 9, 17, 100]:
        check(each_shape, text, n=n, **INPUTS)
        counts.append(programs(each_shape))
    assert len(set(counts)) == 1
    assert launches(each_shape, text, n=100, **INPUTS) == 1


# These reach too far for a tile; test_tiles.py has the rest.
IN_STAGES = {
    "roll": "repeat n { grid = (roll(grid, 9, axis=0) + roll(grid, -1, axis=1)) / 2 }; grid",
    "pad": "repeat n { p = pad(grid, 9); grid = (p[18:, 9:-9] + p[9:-9, :-18]) / 2 }; grid",
    "a reduction": "repeat n { top = max(a); a = a / top + 0.25 }; a, top",
    "two arrays": "old = a * 0; repeat n { old, a = a, roll(a, 1) - old }; a, old",
    "a clock": "t = 0; repeat n { t = t + 0.1; a = a[::-1] * t }; a",
    "a sort": "repeat n { a = sort(a * a % 1) + 1 }; a",
    "both kinds": "repeat n { a = roll(a, 1); repeat 5 { a = a * 0.5 + 1 } }; a",
    "nested": "repeat n { repeat 3 { a = roll(a, 1) }; a = a - a[0] }; a",
}


@pytest.mark.parametrize("text", IN_STAGES.values(), ids=IN_STAGES)
def test_any_other_body_is_planned_once(each_shape, text):
    counts = []
    for n in [4, 5, 30]:
        check(each_shape, text, n=n, **INPUTS)
        counts.append((programs(each_shape), each_shape.statistics.plans_made))
    assert len(set(counts)) == 1


@pytest.mark.parametrize(
    "text",
    [
        MANDELBROT,
        "repeat n { a = a[1:] - a[:-1] }; a",
        "repeat n { a = a[a > min(a)] }; a",
        "s = 1; repeat n { s = sum(s) + order }; s",
        "x = order; repeat n { x = x // 2 + 0.5 }; x",
        "k = 1; repeat n { a = a + a[:k][-1]; k = k + 1 }; a, k",
        "k, x = 0, a; repeat n { k = k + 1; repeat k { x = x * 0.5 + a } }; x",
        "x, y = 0, 1; repeat n { x, y = y, x + y }; x",
        "y = a; repeat n { y = 7; a = a + y }; a, y",
    ],
    ids=range(9),
)
def test_rounds_may_differ_as_if_written_out(context, text):
    for n in [0, 1, 2, 4]:
        check(context, text, n=n, **INPUTS)


def random_loop(seed):
    choices = random.Random(seed)
    names = ["x", "y", "z"]
    terms = [*names, *names, "row", "column", "3", "k % 5"]
    if seed % 3 == 0:
        terms += ["roll(x, 2)", "max(y)", "row[::-1]"]

    def statements(depth):
        for _ in range(choices.randint(2, 3)):
            if depth < 2 and choices.random() < 0.3:
                yield f"repeat {choices.randint(0, 9)} {{ {'; '.join(statements(depth + 1))} }}"
            else:
                first, second = choices.choice(names), choices.choice(terms)
                step = choices.choice(["+", "* 3 -", "// 2 +"])
                yield f"{choices.choice(names)} = {first} {step} {second}"
        if choices.random() < 0.5:
            yield "k = k + 1"

    body = "; ".join(statements(0))
    return f"x, y, z, k = row, column, row[0], 0; repeat n {{ {body} }}; x, y + z, k"


@pytest.mark.parametrize("seed", range(int(os.environ.get("CLAVE_TEST_FORMULAS", "120")) // 10))
def test_random_loops(context, gpu_shaped, seed):
    inputs = {"row": np.arange(19, dtype=np.uint32), "column": np.uint32([[5], [2**31], [7]])}
    check(gpu_shaped if seed % 2 else context, random_loop(seed), n=11, **inputs)


def test_a_loop_fuses_with_its_neighbours_but_never_runs_twice(context):
    def loops(rest):
        text = f"x = grid * 2; repeat 9 {{ x = x * 0.5 + grid }}; {rest}"
        check(context, text, **INPUTS)
        plan = context.compile(text).set(**INPUTS).explain()
        return plan.count("for (long left"), "temporary, f32 (67, 131)" in plan

    assert loops("x[1:] * 3") == (1, False)
    assert loops("x / max(x)") == (1, True)
    assert loops("x[1:] - x[:-1]") == (1, True)
    assert loops("sort(x)") == (1, True)


def test_a_reduction_over_a_loop_stores_nothing():
    context = Context()
    mean = context.evaluate("s = 0; repeat 4 { s = s + random(2^25) }; mean(s)")
    assert mean == pytest.approx(2, abs=1e-3)
    assert context.statistics.peak_bytes_held < 2**20


def test_a_loop_that_has_settled_stops(each_shape):
    """All these rounds would take months."""
    x, y = each_shape.evaluate("x, y = a, 1 * a; repeat 1e15 + 1 { x, y = x / 2, -y }", **INPUTS)
    assert_same(x, INPUTS["a"] * 0)
    assert_same(y, -INPUTS["a"])


def test_stages_alternate_between_two_buffers():
    context = Context()
    values = np.arange(2**20, dtype=np.int32)
    result = context.evaluate("repeat 200 { a = roll(a, 10) }", a=context.upload(values))
    assert_same(result, np.roll(values, 2000))
    assert context.statistics.launches == 200
    assert context.statistics.peak_bytes_held < 3.1 * values.nbytes


def test_what_no_round_changes_is_computed_once(context):
    text = "w = sort(a) - max(a); x = a; repeat n { x = roll(x, 1) * 0.5 + w }; x + w"
    check(context, text, n=5, **INPUTS)
    assert launches(context, text, n=15, **INPUTS) - launches(context, text, n=5, **INPUTS) == 10


def test_f32_loops_need_no_double():
    poor = tuned_context(f"{gpu_shape()} has_double=0")
    check(poor, IN_ONE_KERNEL["a clock"], n=9, **INPUTS)
    check(poor, IN_STAGES["a clock"], n=9, **INPUTS)


def test_an_output_may_be_the_input(each_shape):
    values = INPUTS["grid"].copy()
    (expected,) = in_python(IN_STAGES["roll"], n=3, grid=values)
    array = each_shape.borrow(values)
    each_shape.compile(IN_STAGES["roll"]).set(n=3, grid=array).run_into(array)
    assert_same(array.read(), expected)


def test_results_are_arrays_of_their_own(context):
    a = context.upload(INPUTS["a"])
    text = "x, y, z = a, a, a; repeat 3 { x, y = roll(y, 1), x; z = z; w = y }; y, w, z"
    y, w, z = context.compile(text).set(a=a).run()
    y.write(np.zeros(37, np.float32))
    z.write(np.zeros(37, np.float32))
    assert_same(w.read(), np.roll(INPUTS["a"], 1))
    assert_same(a.read(), INPUTS["a"])


@pytest.mark.parametrize("step", ["i", "roll(i, 1)"], ids=["one kernel", "stages"])
def test_a_bad_index_in_any_round_is_an_error(context, step):
    formula = context.compile(f"i = [0, 1]; repeat n {{ i = t[{step}] % 150 + 1 }}; i[0]")
    assert formula.set(t=np.arange(200), n=300).run()[0].read() in (150, 1)
    with pytest.raises(ClaveError, match="index 100 is out of range"):
        formula.set(t=np.arange(100), n=100).run()[0].read()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x = 1\nrepeat 3\n{\n  # doubles\n  x = x * 2\n\n}\nx", 8),
        ("x = 1; repeat 1e1 { x = x + 1; } x", 11),
        ("x = 1; repeat (1 + 2) * 2 {x = x + 1}", 7),
        ("x = 1; f(v) = v + x; repeat 3 { y = f(1); x = y }", 4),
        ("x = 1; repeat 3 { f(v) = 2 * v; x = f(x) }; f(x)", 16),
        ("x = 5; repeat 3 { }; x", 5),
        ("repeat = 4; repeat - 1", 3),
        ("repeat = 4; x = 0; repeat repeat { x = x + repeat }", 16),
        ("x = 1; k = 1; repeat 30 { x = x * k; k = k + 1 }; x > 2e32", True),
        ("repeat 2 { e = floor(e) + 1 }", 4.0),
    ],
)
def test_ways_to_write_one(context, text, expected):
    assert context.evaluate(text).item() == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("repeat -1 { a = a }", "a whole number from 0 to 2.53, not -1"),
        ("repeat 2.5 { a = a }", "a whole number from 0 to 2.53, not 2.5"),
        ("repeat nan { a = a }", "a whole number"),
        ("repeat max(a) { a = a }", "rounds must be a number that is known beforehand"),
        ("repeat { a = a }", "expected the number of rounds"),
        ("repeat 3 a = a", r"expected '\{'"),
        ("repeat 3 { a = a", r"this \{ is never closed"),
        ("a }", "braces are for loops"),
        ("repeat 3 { a * 2 }", "this value would be lost"),
        ("repeat 3 { }", "needs a value"),
        ("repeat 3 { x = x + a }", "unknown name 'x'"),
        ("repeat 0 { x = a }", "unknown name 'x'"),
        ("repeat 3 { a = sine(a) }", "did you mean 'sin.?'"),
        ("repeat 40 { a = a[1:] + a[0] }", "index 0 is out of range"),
        ("s = 'x'; repeat 3 { s = s }; 1", "'s' passes from round to round"),
        ("x = 0;" + "repeat 1 {" * 300 + "x = 1" + "}" * 300, "limit of 200 levels"),
    ],
    ids=range(16),
)
def test_mistakes(context, text, message):
    with pytest.raises(ClaveError, match=message):
        context.evaluate(text, a=INPUTS["a"])


def test_explain_shows_each_plan_once(context):
    plan = context.compile(IN_STAGES["roll"]).set(n=50, **INPUTS).explain()
    assert plan.count("void map_1(") == 1
    assert plan.count("A round of a loop follows") == 2
