"""`for`, `while` and `if`, against the same statements in Python with NumPy."""

import numpy as np
import pytest

from binding import ClaveError
from in_python import check
from reference import programs

GENERATOR = np.random.default_rng(0)
INPUTS = {
    "a": GENERATOR.random(37, np.float32) + 1,
    "k": GENERATOR.integers(1, 9, 37),
    "m": GENERATOR.integers(-9, 9, (6, 7)),
}


@pytest.mark.parametrize(
    "text",
    [
        "s = 0; for i in range(10) { s += i * i }; s, i",
        "s = 0; for i in range(9, -4, -3) { s = 2 * s + i }; s, i",
        "s = 0; i = 7; for i in range(3, 3) { s += 1 }; s, i",
        "s = 1; for i in range(2, 9, 3) { s *= 2 }; s, i",
        "s = 0; for i in range(5) { for j in range(i, 4) { s += i * j } }; s, j",
        "x = 27; n = 0; while x != 1 { if x % 2 { x = 3 * x + 1 } else { x //= 2 }; n += 1 }; x, n",
        "x = 5; while x < 3 { x += 1 }; x, x",
        "for i in range(9) { if i % 4 == 1 { last = i } }; last, i",
        "s = 0; for i in range(4) { if i > 0 { s += old }; old = i * i }; s, old",
        "x = 3\nif x < 0 { y = 1 }\nelif x < 2 { y = 2 }\nelse if x { y = 3 } else { y = 4 }\nx, y",
    ],
    ids=range(10),
)
def test_numbers(context, text):
    check(context, text)


@pytest.mark.parametrize(
    "text",
    [
        "x = a; for i in range(1, n) { x = x / i + a[i % 5] }; x",
        "x = a; for i in range(n) { if i % 3 == 0 { x = x * 0.5 } else { x += i } }; x",
        "x = a; if a[0] > 1.5 { x *= n } else { x = -x }; x",
    ],
    ids=["counter", "if on the counter", "if on an element"],
)
def test_a_per_element_body_is_one_kernel(context, text):
    check(context, text, n=20, **INPUTS)
    before = context.statistics.launches, programs(context)
    check(context, text, n=500, **INPUTS)
    assert (context.statistics.launches, programs(context)) == (before[0] + 1, before[1])


@pytest.mark.parametrize(
    "text",
    [
        "w = k; if sum(w) > 0 { w = w / sum(w) } else { w = w * 0 }; w",
        "w = -k; if sum(w) > 0 { w = w / sum(w) } else { w = w * 0 }; w",
        "x = a[0]; i = sum(k); if i < 37 { x = a[i] }; x",
        "if k[0] > 0 { s = 0.5 } else { s = 2.5 }; a * s",
        "s = k * 0; for i in range(max(k)) { s[i:i + k[i]] += 1 }; s",
        "x = k[:6]; for i in range(5) { for j in range(5 - i) {"
        "if x[j] > x[j + 1] { x[j], x[j + 1] = x[j + 1], x[j] } } }; x",
        "x = m; while x.shape[0] > 1 { x = x[1:] - x[:-1] }; x.T, x.size, x.ndim",
    ],
    ids=range(7),
)
def test_decisions_from_the_data(context, text):
    check(context, text, **INPUTS)


def test_a_while_stops_at_the_right_round(each_shape):
    """Whichever round of a batch that is, and though the condition holds again afterwards."""
    text = """
        x = k; rounds = 0; time = 0.0
        while x[0] - k[0] != n { old = x; x = x + 1; rounds += 1; time += 0.5 }
        x, old, rounds, time
    """
    for n in [*range(1, 30), 100, 1001]:
        check(each_shape, text, n=n, **INPUTS)


def test_rounds_past_the_end_leave_no_fault(context):
    text = "i = k[0] * 0; s = i; j = 0; while i < n { s += k[i] + k[j]; i += 1; j += 1 }; s"
    for n in range(30, 38):
        check(context, text, n=n, **INPUTS)
        context.wait()
    with pytest.raises(ClaveError, match="index 37 is out of range"):
        context.evaluate(text, n=38, **INPUTS)
    with pytest.raises(ClaveError, match="index 37 is out of range"):
        context.evaluate("i = k[0] * 0; while k[i] > 0 { i += 1 }", **INPUTS)
    context.wait()


def test_a_while_runs_ahead_of_its_condition(on_driver):
    context = on_driver
    formula = context.compile("x = k; while x[0] - k[0] != n { x = x + 1 }")
    extra = []
    for n in range(200, 210):
        before = context.statistics.launches
        formula.set(n=n, **INPUTS).run()
        extra.append((context.statistics.launches - before) / n)
    # Only a loop that did not wait can have launched rounds that were not due.
    assert max(extra) > 1.05 * round(min(extra))
    assert max(extra) < 1.6 * round(min(extra))


def test_each_way_through_a_loop_is_planned_once(context):
    text = "x = k; for i in range(n) { if i % 2 { x = roll(x, 1) } else { x[i % 7] = i } }; x"
    check(context, text, n=10, **INPUTS)
    before = context.statistics.plans_made
    check(context, text, n=50, **INPUTS)
    assert context.statistics.plans_made == before


def test_later_loops_draw_other_random_numbers(context):
    text = """
        x = zeros(99); n = 0; while n < 1 + x[0] * 0 { x = random(99); n += 1 }
        y = x; repeat 1 { y = random(99) }
        x == y
    """
    assert not context.evaluate(text).any()


def test_the_words_are_still_names(context):
    text = """
        if = 1; else = 2; while, for = if + else, 4; in = 5; range = 6
        if for { in += 1 }
        else + while + in + range
    """
    assert context.evaluate(text) == 17


def test_the_result_is_what_was_assigned_last(context):
    assert context.evaluate("x = [1, 2]; x[0] = 5").tolist() == [5, 2]
    assert context.evaluate("x = 2; x *= 4") == 8
    assert context.evaluate("x = 2; if x > 5 { x = 0 }") == 2


def test_explain_gets_past_a_while(context):
    text = "x = a; while max(x) > 0.1 { x = x / 2 }; sqrt(x)"
    plan = context.compile(text).set(**INPUTS).explain()
    assert "until the condition fails" in plan
    assert "sqrt(" in plan


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("if a > 1 { a = 0 }", r"has shape \(37,\); write any\(...\) or all\(...\), or .* where\("),
        ("while a { a = 0 }", "a condition is one element"),
        ("if a[0] > 1: a = 0", r"expected '\{', as in if"),
        ("while (a[0] > 1): a = 0", r"expected '\{', as in while"),
        ("if a[0] = 1 { a = 0 }", "to compare, write =="),
        ("for x in a { s = x }", "a loop goes over a range"),
        ("for i, x in enumerate(a) { s = x }", "expected one name and 'in'"),
        ("for i in range() { a = a }", r"write range\(stop\)"),
        ("for i in range(0, 5, 0) { a = a }", "step of a range cannot be 0"),
        ("for i in range(2.5) { a = a }", "must be a whole number"),
        ("for i in range(3) { i = 1 }", "'i' counts this loop's rounds"),
        ("while true { break }", "there is no break"),
        ("repeat 2 { add_at(a, k, 1) }", r"write a = add_at\("),
        ("if k[0] > 99 { y = a }; y", "unknown name 'y'"),
        ("else { a = 0 }", "else comes after"),
        ("a if k else 0", r"write where\("),
        ("[x * 2 for x in a]", "works on whole arrays"),
        ("def f(x): return x", r"defined as f\(x, y\)"),
        ("import numpy", "imports nothing"),
        ("np.sqrt(a)", r"needs no 'np.'; write sqrt\("),
        ("np.random.rand(3)", r"write random\(n\)"),
        ("np.linalg.norm(a)", r"write norm\("),
        ("np.add.at(a, k, 1)", r"write a = add_at\("),
        ("zeros(3, np.float32)", "write f32"),
        ("maximum.accumulate(a)", r"cummax\(a\)"),
        ("a.reshape(1, -1)", r"write reshape\(a, ...\)"),
        ("std(a, correction=1)", "write ddof="),
        ("np.pi", "write pi"),
        ("a.astype(f32)", r"write f32\(a\)"),
        ("Sepal.Length", "unknown name 'Sepal.Length'; the inputs are a"),
        ("a[:, newaxis]", "write None"),
        ("float(a)", "write f64"),
        ("float32(a)", r"write f32\(a\)"),
        ("sum(range(5))", "arange"),
        ("sum(a, axis+=1)", "a statement of its own"),
    ],
)
def test_mistakes(context, text, message):
    with pytest.raises(ClaveError, match=message):
        context.evaluate(text, **INPUTS)
