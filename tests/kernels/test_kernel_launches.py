"""Launches of users' kernels: their ranges, their order, and their events."""

import os
import random

import numpy as np
import pytest

from binding import ClaveError, Context
from command import run_script
from kernel_binding import Input, Output, Program, blank

SOURCE = """
#define WAIT barrier(CLK_GLOBAL_MEM_FENCE)
#define JOIN(a, b) a##b
#define COUNTER(name, step) kernel void name(global int *a) { a[get_global_id(0)] += step; }
size_t position(void) { return get_global_id(0); }
size_t group(void) { return get_group_id(0); }
size_t by_way_of(void) { return group(); }

// Counts its visits. A comment may say get_local_id, or barrier.
__attribute__((work_group_size_hint(64, 1, 1)))
kernel void visit(global int *a, int width, int height)
{
    atomic_inc(a + (get_global_id(2) * height + get_global_id(1)) * width + position());
}

COUNTER(from_macro, 1)
kernel void asks_size(global int *a) { a[position()] = get_global_size(0); }
kernel void asks_in_helper(global int *a) { a[position()] = by_way_of(); }
kernel void waits_in_macro(global int *a) { WAIT; }
kernel void pastes(global int *a) { a[position()] = JOIN(get_, local_id)(0); }
kernel void has_local(global int *a) { local int shared[2]; }
kernel __attribute__((reqd_work_group_size(8, 1, 1))) void requires(global int *a)
{
    a[position()] = 1;
}
kernel void takes_nothing(void) {}
"""

ORDER = """
// Slow when asked to be, so that work out of order would overtake it.
kernel void combine(global const uint *a, global const uint *b, global uint *out, int delay)
{
    size_t i = get_global_id(0);
    volatile uint idle = 0;
    while (idle < delay)
        idle++;
    out[i] = 3 * a[i] + b[i] + idle - delay;
}

kernel void meet(volatile global int *flags, int own, global int *has_met, long patience)
{
    atomic_inc(flags + own);
    while (!atomic_or(flags + 1 - own, 0) && patience)
        patience--;
    *has_met = patience > 0;
}
"""

PRIME = 100_003


@pytest.fixture(scope="module")
def program(context):
    return Program(context, SOURCE)


def visits(context, sizes, room=None, **settings):
    """How often each cell of a box with a margin is visited, and what the launch was."""
    width, height, depth = (*(room or sizes), 1, 1)[:3]
    counts = np.zeros((depth + 1, height + 1, width + 1), np.int32)
    kernel = Program(context, SOURCE).kernel("visit").set(counts, width + 1, height + 1)
    kernel.over(*sizes, **settings).run()
    expected = np.zeros_like(counts)
    expected[:depth, :height, :width] = 1
    assert np.array_equal(counts, expected)
    return kernel.describe()


def test_a_prime_range_is_a_main_launch_and_a_tail(each_shape):
    launch = visits(each_shape, [PRIME])
    assert launch.launches == 2
    assert launch.group[0] >= 64


@pytest.mark.parametrize(
    ("sizes", "group", "launches"),
    [
        ([0], [], 0),
        ([1], [], 1),
        ([2**17], [], 1),
        ([4099, 3], [], 2),
        ([1000], [128], 2),
        ([5], [128], 1),
        ([9, 5, 3], [4, 2, 2], 8),
    ],
)
def test_a_range_is_run_exactly(context, sizes, group, launches):
    assert visits(context, sizes, group=group).launches == launches


def test_rounding_up_is_the_callers_choice(context):
    launch = visits(context, [1000], room=[1024], group=[128], round_up=True)
    assert (launch.asked[0], launch.range[0], launch.launches) == (1000, 1024, 1)
    visits(context, [PRIME], round_up=True)  # no group was set, so there is nothing to round to


def test_the_range_follows_the_first_array(program):
    kernel = program.kernel("from_macro")
    for length in [PRIME, 7]:
        memory = np.zeros(length + 1, np.int32)
        kernel.set(memory[:-1]).run()
        assert memory.tolist() == [1] * length + [0]
        assert kernel.describe().launches == (2 if length == PRIME else 1)


@pytest.mark.parametrize(
    "name", ["asks_size", "asks_in_helper", "waits_in_macro", "pastes", "has_local"]
)
def test_a_kernel_that_could_tell_is_never_split(program, name):
    kernel = program.kernel(name).set(np.zeros(PRIME, np.int32))
    assert kernel.describe().launches == 1
    with pytest.raises(ClaveError, match="range 100003 is no multiple of the work-group 64"):
        kernel.over(group=[64]).launch()


def test_a_required_group(program):
    a = np.zeros(24, np.int32)
    kernel = program.kernel("requires").set(a)
    with pytest.raises(ClaveError, match="requires work-groups of 8, not 4"):
        kernel.over(group=[4])
    with pytest.raises(ClaveError, match="no multiple of the work-group 8"):
        kernel.over(9).launch()
    kernel.over(9, round_up=True).run()
    assert a.tolist() == [1] * 16 + [0] * 8


@pytest.mark.parametrize(
    ("sizes", "group", "words"),
    [
        ([], [], "takes no array"),
        ([-1], [], "range cannot have a size of -1"),
        ([1, 1, 1, 1], [], "0 to 3 sizes"),
        ([2**40, 2**40], [], "past the limit"),
        ([8], [0], "work-group cannot have a size of 0"),
        ([8], [2**20], "too large"),
        ([8], [2, 2], "more dimensions than the range"),
    ],
)
def test_bad_ranges_and_groups(program, sizes, group, words):
    with pytest.raises(ClaveError, match=words):
        program.kernel("takes_nothing").over(*sizes, group=group).launch()


def test_events_and_times(each_shape):
    a = np.arange(64, dtype=np.uint32)
    out = np.zeros_like(a)
    kernel = Program(each_shape, ORDER).kernel("combine").set(a, a, out, 100_000)
    event = kernel.launch_with_event()
    event.wait()
    assert event.is_done
    assert np.array_equal(out, 4 * a)
    out[:] = 0
    assert 0 < kernel.time() < 300
    assert np.array_equal(out, 4 * a)
    polled = kernel.over(0).launch_with_event()
    while not polled.is_done:
        os.sched_yield()


@pytest.mark.parametrize("seed", range(4))
def test_any_mix_of_work_takes_effect_in_order(each_shape, seed):
    """Launches, formulas, transfers and the pool, against the same steps in NumPy."""
    context, choose = each_shape, random.Random(seed)
    kernel, formula = Program(context, ORDER).kernel("combine"), context.compile("a + b")
    model = list(np.random.default_rng(seed).integers(0, 2**32, (12, 64), np.uint32))
    arrays = [context.upload(values) for values in model[:-2]]
    arrays += [context.borrow(values.copy()) for values in model[-2:]]
    for _ in range(300):
        a, b, out = choose.choices(range(len(model) - 2 * (seed % 2)), k=3)
        step = choose.choices(["launch", "formula", "write", "read", "renew"], [20, 1, 2, 2, 1])[0]
        if step == "launch":
            kernel.set(arrays[a], arrays[b], arrays[out], choose.choice([0, 0, 20_000])).launch()
            model[out] = 3 * model[a] + model[b]
        elif step == "formula":
            formula.set(a=arrays[a], b=arrays[b]).run_into(arrays[out])
            model[out] = model[a] + model[b]
        elif step == "write":
            arrays[out].write(model[a])
            model[out] = model[a]
        elif step == "read":
            assert np.array_equal(arrays[a].read(), model[a])
        elif out < len(model) - 2:
            arrays[out] = None
            arrays[out] = context.upload(model[a])
            model[out] = model[a]
    assert np.array_equal([array.read() for array in arrays], model)


def test_independent_launches_overlap(context):
    """Each waits for the other, through flags that Clave is told they only read."""
    if not context.uses_own_maths or len(os.sched_getaffinity(0)) < 2:
        pytest.skip("only a CPU with two cores is sure to run two kernels at once")
    context = Context()
    kernel = Program(context, ORDER).kernel("meet").over(1)
    flags = context.upload(np.zeros(2, np.int32))
    results = [blank(context, np.int32, 1) for _ in range(2)]
    for own, result in enumerate(results):
        kernel.set(Input(flags), own, Output(result), 2**28).launch()
    assert [result.read()[0] for result in results] == [1, 1]


@pytest.mark.parametrize("contexts", ["1", "2"])
def test_a_kernel_may_be_launched_while_it_runs_over_another_range(contexts):
    run_script("overlapping_launches.py", contexts, env=os.environ)


def test_a_deferred_error_passes_through_a_kernel(context):
    a = np.arange(64, dtype=np.uint32)
    (spoilt,) = context.compile("a[i]").set(a=a, i=np.full(64, 99)).run()
    out = blank(context, np.uint32, 64)
    Program(context, ORDER).kernel("combine").set(spoilt, a, Output(out), 0).launch()
    with pytest.raises(ClaveError, match="99"):
        out.read()
    context.wait()
