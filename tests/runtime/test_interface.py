"""Arrays, outputs and deferred errors, through the C calls."""

import subprocess
from ctypes import byref, c_int64, c_size_t, c_void_p

import numpy as np
import pytest

from binding import BUILD, ClaveError, Context, check, library
from reference import assert_same
from tuning import tuned_context

ERROR_ARGUMENT, ERROR_MEMORY, ERROR_DATA = 1, 4, 5


@pytest.mark.parametrize("scenario", ["core", "arguments", "threads", "million", "lazy"])
def test_from_c(scenario):
    finished = subprocess.run(
        [BUILD / "test_from_c", scenario], capture_output=True, text=True, check=False
    )
    assert (finished.returncode, finished.stdout) == (0, "ok\n"), finished.stderr


def test_example_lazy_heat():
    rod = np.zeros(1000, np.float32)
    rod[0] = 100
    for _ in range(1000):
        rod[1:-1] = (rod[:-2] + rod[2:]) * 0.5
    printed = subprocess.check_output([BUILD / "examples" / "lazy_heat"], text=True)
    assert printed == f"{(rod > 1).sum()} points are warm\n"


OVERLAPS = [
    "a * 2",
    "a[::-1]",
    "roll(a, 1) + a",
    "a - max(a)",
    "a[0] + a",
    "a[a % 7]",
    "a[::-1] + sum(a)",
]


@pytest.mark.parametrize("text", OVERLAPS)
def test_output_over_its_input(each_shape, text):
    values = np.arange(1, 100_001)
    expected = eval(text, {"a": values, "roll": np.roll, "max": np.max, "sum": np.sum}).copy()
    resident = each_shape.upload(values)
    each_shape.compile(text).set(a=resident).run_into(resident)
    assert_same(resident.read(), expected)
    each_shape.evaluate_host(text, values, a=values)
    assert_same(values, expected)


def test_other_overlaps(each_shape):
    n = 300
    values = np.arange(n * n, dtype=np.int32)
    a = each_shape.upload(values)
    head, tail = a.view([n * n - 1], [4]), a.view([n * n - 1], [4], 4)
    each_shape.compile("x").set(x=head).run_into(tail)
    values[1:] = values[:-1].copy()
    square = a.view([n, n], [4 * n, 4])
    each_shape.compile("transpose(m)").set(m=square).run_into(square)
    assert_same(square.read(), values.reshape(n, n).T)

    x, y = each_shape.upload(values), each_shape.upload(-values)
    each_shape.compile("y, x + 1").set(x=x, y=y).run_into(x, y)
    assert_same(np.array([x.read(), y.read()]), [-values, values + 1])

    wide = np.arange(10_000, dtype=np.int64)
    narrow = wide.view(np.int32)[:10_000]
    expected = narrow.astype(np.int64)
    each_shape.evaluate_host("i64(x)", wide, x=narrow)
    assert_same(wide, expected)


def test_in_place_needs_no_second_array():
    context = Context(memory_limit="5M")
    a = context.upload(np.ones(2**20, np.float32))
    context.compile("a * 2 - min(a)").set(a=a).run_into(a)
    assert (a.read() == 1).all()
    assert context.statistics.plans_made == 1, "so it did not run in chunks"
    with pytest.raises(ClaveError, match="--memory-limit") as error:
        context.upload(np.ones(2**20, np.float32))
    assert error.value.status == ERROR_MEMORY


def test_too_large_for_the_device(context):
    arguments = (context.handle, 0, c_size_t(1), byref(c_int64(2**45)), None, byref(c_void_p()))
    with pytest.raises(ClaveError, match="largest buffer"):
        check(library.clave_array_create(*arguments))


def test_strided_borrowed_output_leaves_its_neighbours(each_shape):
    memory = np.zeros((40, 50), np.float32)
    output = each_shape.borrow(memory[::-2, 3::5].T)
    each_shape.compile("arange(20) + 1").run_into(output)
    each_shape.wait()
    expected = np.zeros_like(memory)
    expected[::-2, 3::5] = np.arange(1, 21)[:, None]
    assert_same(memory, expected)


def test_borrowed_memory_is_read_at_each_use(each_shape):
    memory = np.arange(5.0)[1:]
    formula = each_shape.compile("sum(a)").set(a=memory)
    assert formula.run()[0].read() == 10
    memory[0] = 101
    assert formula.run()[0].read() == 110


def test_a_cpu_copies_nothing():
    context = Context("cpu")
    a, out = np.ones(2**20 + 1, np.float32)[1:], np.zeros(2**20, np.float32)
    context.evaluate_host("a + 1", out, a=a)
    assert (out == 2).all() and context.statistics.peak_bytes_held == 0


def test_downloads_through_slots_of_an_odd_size():
    context = tuned_context("share_memory=0 staging_threads=2 staging_bytes=70001")
    a = np.random.default_rng(0).integers(0, 256, 1_000_003, np.uint8)
    out = np.zeros(a.size + 6, np.uint8)
    context.compile("a").set(a=a).run_into(context.borrow(out[3:-3]))
    context.wait()
    np.testing.assert_array_equal(out, np.pad(a, 3))


def test_transfers_of_awkward_sizes(each_shape):
    generator = np.random.default_rng(0)
    for size in [0, 1, 4 * 4096 - 1, 4 * 4096, 100_001, 2**23 - 1, 2**23, 2**25 + 3]:
        data = generator.integers(0, 256, size, dtype=np.uint8)
        assert_same(each_shape.upload(data).read(), data)


def test_views_share_memory(each_shape):
    values = np.arange(12, dtype=np.int16).reshape(3, 4)
    whole = each_shape.upload(values)
    column = whole.view([3], [-8], 18)
    assert_same(column.read(), values[::-1, 1])
    column.write(np.array([-1, -2, -3], np.int16))
    values[::-1, 1] = [-1, -2, -3]
    assert_same(whole.read(), values)
    for shape, strides, offset in [
        ([13], [2], 0),
        ([3], [-8], 8),
        ([2], [3], 0),
        ([2], [2**62], 0),
    ]:
        with pytest.raises(ClaveError) as error:
            whole.view(shape, strides, offset)
        assert error.value.status == ERROR_ARGUMENT


def test_results_never_alias_inputs(context):
    a = context.upload(np.arange(3))
    (copy,) = context.compile("a").set(a=a).run()
    a.write(np.zeros(3, np.int64))
    assert copy.read().tolist() == [0, 1, 2]


def test_outputs_that_do_not_fit(context):
    whole = context.upload(np.zeros(3, np.int32))
    for text, output, words in [
        ("[0.5]", whole, r"cast with i32\(\)"),
        ("[1, 2]", whole, "does not broadcast"),
        ("1", whole.view([3], [0]), "stride of 0"),
        ("1", Context().upload(np.zeros(1)), "another context"),
    ]:
        with pytest.raises(ClaveError, match=words):
            context.compile(text).run_into(output)
    assert whole.read().tolist() == [0, 0, 0]


def test_a_fault_stays_with_what_it_spoiled():
    context = Context()
    gather = context.compile("a[i]").set(a=np.arange(10))
    good, bad = (gather.set(i=np.array([1, index])).run()[0] for index in (2, 10))
    (derived,) = context.compile("x + y").set(x=good, y=bad).run()
    for _ in range(200):  # more than fit in one ledger
        (good,) = gather.set(i=good).run()
    assert good.read().tolist() == [1, 2]
    with pytest.raises(ClaveError, match="index 10") as error:
        context.wait()
    assert error.value.status == ERROR_DATA
    context.wait()
    (later,) = gather.set(i=derived).run()
    for spoiled in (bad, derived, later, bad.view([1], [8])):
        with pytest.raises(ClaveError, match="index 10"):
            spoiled.read()
    context.compile("x").set(x=good).run_into(bad)
    assert bad.read().tolist() == [1, 2]


def test_lanes_past_the_end_raise_no_fault(each_shape):
    memory = each_shape.upload(np.array([0, 1, 2] + [999] * 61, np.int32))
    result = each_shape.evaluate("a[i], sum(a[i])", a=np.arange(3), i=memory.view([3], [4]))
    assert (result[0].tolist(), result[1]) == ([0, 1, 2], 3)


def test_stale_memory_past_the_end_is_never_an_address(each_shape):
    """The checked indices go to a temporary, which comes from a pool of large values."""
    a, i = each_shape.upload(np.arange(9.0)), each_shape.upload(np.array([8, 0, 3, 1, 2]))
    stale = [each_shape.upload(np.full(32, 2**31 - 9)) for _ in range(8)]
    del stale
    total, first = each_shape.evaluate("b = a[i]; max(b) + sum(b), b[:1]", a=a, i=i)
    assert (total, first.tolist()) == (22, [8])


@pytest.mark.parametrize("options", [{"f32": "maybe"}, {"memory_limit": "lots"}, {"colour": "red"}])
def test_bad_options(options):
    with pytest.raises(ClaveError, match=next(iter(options))[:3]):
        Context(**options)
