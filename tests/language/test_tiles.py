"""Chained stencils, and the rounds of stencil loops, in tiles. They give NumPy's very bits."""

import numpy as np
import pytest

from peers.translated import Eager
from reference import programs
from tuning import gpu_shape, tuned_context

NUMPY = Eager("numpy", "scipy.special")
NEAR = "p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:]"
HEAT = f"p = pad(u, 1, 'edge'); u = u + 0.125 * ({NEAR} - 4 * u);"
LIFE = """
    rows = u + roll(u, 1, axis=0) + roll(u, -1, axis=0)
    n = rows + roll(rows, 1, axis=1) + roll(rows, -1, axis=1)
    u = where((n == 3) | (n - u == 3), u | 1, u & 0);
"""
FIELDS = """
    ey[1:] = ey[1:] - 0.5 * (hz[1:] - hz[:-1])
    ex[:, 1:] = ex[:, 1:] - 0.5 * (hz[:, 1:] - hz[:, :-1])
    hz[:-1, :-1] = hz[:-1, :-1] - 0.5 * (ex[:-1, 1:] - ex[:-1, :-1] + ey[1:, :-1] - ey[:-1, :-1]);
"""
PLATE = (131, 203)
STEPS = {
    "pad": (HEAT, {"u": PLATE}, np.float32),
    "reflect": (
        "p = pad(u, 2, 'reflect'); u = 0.5 * (p[:-4, 1:-3] + p[3:-1, 4:]) * g + f;",
        {"u": PLATE, "f": PLATE, "g": PLATE[1:]},
        np.float32,
    ),
    "roll": (LIFE, {"u": PLATE}, np.uint8),
    "fields": (FIELDS, dict.fromkeys(["hz", "ex", "ey"], PLATE), np.float32),
    "far": (
        "p = pad(u, 5, 'wrap'); u = 0.5 * (p[4:-6, 5:-5] + p[5:-5, 10:]);",
        {"u": (303, 317)},
        np.float32,
    ),
    "line": (
        "u, old = 2 * u - old + 0.25 * (roll(u, 1) + roll(u, -2) - 2 * u), u;",
        {"u": (20_011,), "old": (20_011,)},
        np.float64,
    ),
}


def grids(shapes, dtype):
    generator = np.random.default_rng(0)
    return {name: (2 * generator.random(shape)).astype(dtype) for name, shape in shapes.items()}


def by_numpy(step, inputs, steps):
    return NUMPY.ready(f"{step} ({', '.join(inputs)},)", inputs, steps)()


@pytest.mark.parametrize("name", STEPS)
def test_a_loop_takes_several_steps_in_a_tile(each_shape, name):
    step, shapes, dtype = STEPS[name]
    inputs = grids(shapes, dtype)
    formula = each_shape.compile(f"repeat 53 {{ {step} }}; {next(iter(inputs))}").set(**inputs)
    before = each_shape.statistics.launches
    np.testing.assert_array_equal(formula.run()[0].read(), by_numpy(step, inputs, 53))
    assert each_shape.statistics.launches - before < 53 / 2


def test_three_dimensions(each_shape):
    near = "u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + roll(u, 1, axis=2)[1:-1, :-2]"
    step = f"u[1:-1, 1:-1] = 0.25 * ({near});"
    inputs = grids({"u": (37, 41, 50)}, np.float32)
    result = each_shape.evaluate(f"repeat 11 {{ {step} }}; u", **inputs)
    np.testing.assert_array_equal(result, by_numpy(step, inputs, 11))


def test_a_chain_reads_once_and_writes_once(each_shape):
    text, inputs = 3 * f"p = 0.25 * ({NEAR});" + "p", grids({"p": (1024, 1024)}, np.float32)
    formula = each_shape.compile(text).set(**inputs)
    assert formula.explain().startswith("1 kernel, moving 83")
    np.testing.assert_array_equal(formula.run()[0].read(), NUMPY.ready(text, inputs)())


def test_a_chain_may_replace_its_input(each_shape):
    inputs = grids({"u": (400, 700)}, np.float32)
    u = each_shape.upload(inputs["u"])
    each_shape.compile(3 * HEAT + "u").set(u=u).run_into(u)
    np.testing.assert_array_equal(u.read(), by_numpy(HEAT, inputs, 3))


def test_any_count_of_rounds_and_what_follows_them(context):
    inputs = grids({"u": PLATE}, np.float32)
    formula = context.compile(f"t = 0; for i in range(n) {{ {HEAT} t += 2 }}; u, t, i, p").set(
        **inputs
    )
    for n in [2, 3, 48, 49, 50, 97]:
        u, t, i, p = (result.read() for result in formula.set(n=n).run())
        np.testing.assert_array_equal(u, by_numpy(HEAT, inputs, n))
        np.testing.assert_array_equal(p, np.pad(by_numpy(HEAT, inputs, n - 1), 1, "edge"))
        assert (t, i) == (2 * n, n - 1)


@pytest.mark.parametrize("on_gpu", [False, True])
def test_a_new_count_builds_nothing(on_gpu):
    context = tuned_context(f"{gpu_shape()} compute_units=132" if on_gpu else "")
    formula = context.compile(f"repeat n {{ {HEAT} }}; u").set(**grids({"u": PLATE}, np.float32))
    counts = set()
    for n in [100, 7, 61]:
        formula.set(n=n).run()
        counts.add(programs(context))
    assert len(counts) == 1


def test_rounds_that_differ_go_one_by_one(context):
    u = grids({"u": PLATE}, np.float32)["u"]
    result = context.evaluate(f"for i in range(9) {{ {HEAT} if i == 5 {{ u = -u }} }}; u", u=u)
    np.testing.assert_array_equal(result, by_numpy(HEAT, {"u": -by_numpy(HEAT, {"u": u}, 6)}, 3))


def test_a_loop_that_does_not_fit(context):
    inputs = grids({"u": PLATE}, np.float32)
    small = tuned_context(f"{gpu_shape()} whole_bytes=100000 piece_bytes=100000")
    result = small.evaluate(f"repeat 9 {{ {HEAT} }}; u", **inputs)
    np.testing.assert_array_equal(result, by_numpy(HEAT, inputs, 9))
    assert sum(small.chunks) > 9
