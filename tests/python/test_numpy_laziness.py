"""What is recorded, when it runs, what is stored, and what survives threads and failures."""

import ctypes
import gc
import signal
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

clave = pytest.importorskip("clave")

N = 1 << 18
ANYWHERE = pytest.mark.parametrize("xp", ["default", "moving"], indirect=True)


class Statistics(ctypes.Structure):
    _fields_ = [
        *((name, ctypes.c_uint64) for name in ("plans", "built", "loaded", "launches")),
        *((name, ctypes.c_uint64) for name in ("held", "peak", "seconds", "host_launches")),
    ]


def statistics(context=None):
    found, address = Statistics(), (context or clave.default_context())._handle.address
    ctypes.CDLL(clave._core.__file__).clave_context_statistics(
        ctypes.c_void_p(address), ctypes.byref(found)
    )
    return found


@pytest.fixture
def fresh(xp, request):
    """A context of its own, so that its counts are of this test alone."""
    clave.set_default_context(clave.Context(memory_limit=(8 << 30) + request.node.location[1]))
    return xp


def test_a_chain_is_one_kernel_that_stores_what_is_held(fresh):
    data = np.linspace(0, 1, N)
    x = fresh.asarray(data)
    kept = fresh.sin(x) * 2
    y = fresh.exp(-(kept**2)) / (1 + x * x) + fresh.where(x > 0.5, kept, 0)
    assert statistics().launches == 0
    plan = clave.explain(y)
    assert "sin(" in plan
    assert statistics().launches == 0
    clave.wait(y)
    assert statistics().launches == 1
    assert statistics().peak < 3.2 * data.nbytes
    assert clave.explain(kept, y) == "Nothing is pending.\n"
    assert_allclose(kept, np.sin(data) * 2)


def test_a_stencil_is_recorded(fresh):
    data = np.linspace(0, 1, N)
    x = fresh.asarray(data)
    x[1:-1] += 0.5 * fresh.sin(x[2:])
    assert statistics().launches == 0
    data[1:-1] += 0.5 * np.sin(data[2:])
    assert_allclose(x, data)
    assert statistics().launches == 1


def test_what_is_dropped_is_never_computed(fresh):
    fresh.ones((10**6, 10**6)) + 1
    clave.default_context().wait()
    assert statistics().launches == 0


def test_a_loop_finds_its_plan_whatever_its_numbers_and_offsets(fresh):
    def sweep(np, a, rows):
        for i in rows:
            a[i, 3:] = np.tanh(a[i - 1, :-3] * (0.5 + i / 300)) + a[i - 1, i]
        return a

    data = np.random.default_rng(0).random((200, 5000))
    a = sweep(fresh, fresh.array(data), range(1, 5))
    plans = statistics().plans
    sweep(fresh, a, range(5, 200))
    assert statistics().plans == plans
    assert_allclose(a, sweep(np, data, range(1, 200)))


def test_a_long_tape_is_cut_at_the_same_place_in_its_loop(fresh):
    def run(np, steps):
        x, v = np.linspace(0, 1, 5000), np.zeros(5000)
        for step in range(steps):
            v = v - 0.01 * np.sin(x) + 1e-6 * step
            x = x + 0.01 * v * np.cos(v)
        return x

    assert_allclose(run(fresh, 2000), run(np, 2000))
    assert statistics().plans <= 6


@pytest.mark.not_sanitized
def test_a_million_steps_take_bounded_memory(fresh):
    def resident():
        with open("/proc/self/statm") as file:
            return int(file.read().split()[1]) * 4096

    x = fresh.zeros(300)
    for step in range(10**6):
        x += 1
        if step == 10**4:
            before = resident()
    assert resident() - before < 8 << 20
    assert_array_equal(x, 10**6)


def test_inputs_that_are_dropped_do_not_pile_up(fresh):
    total, data = fresh.zeros(4 * N), np.ones(4 * N)
    for _ in range(60):
        total += data
    assert_array_equal(total, 60)
    assert statistics().peak < (64 << 20) + 2 * data.nbytes


def test_calls_leak_nothing(xp):
    def work():
        x = xp.arange(500.0)
        x[x > 3] = x[x > 3] * np.float64(2) + x[xp.array([1, 2])].sum()
        x[[1, 2]] = x[1]
        for mistake in (lambda: x[999], lambda: x + x[1:], lambda: x[x.astype(int)]):
            with pytest.raises((IndexError, ValueError)):
                mistake()

    def held_after(rounds):
        for _ in range(rounds):
            work()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    before, after = held_after(100), held_after(500)
    tracemalloc.stop()
    assert after - before < 16 * 500


# ---- Other holders of the memory ----


@ANYWHERE
def test_an_input_may_change_afterwards(xp):
    data, index = np.ones(N), np.zeros(N, int)
    x = xp.asarray(data)
    results = x + data, data * x, xp.add(data, data), x[index] * 2, np.multiply(x, 2)
    data[:] = index[:] = 7
    for result in results:
        assert_array_equal(result, 1 if result is results[1] else 2)
    with pytest.raises(ValueError, match="without a copy"):
        xp.asarray(data, copy=False)


@ANYWHERE
def test_formulas_and_kernels_see_what_is_pending_and_leave_it_alone(xp):
    x = xp.ones(N) + 1
    copy, doubled = x.copy(), x * 2
    clave.evaluate("a + 5", a=x[::2], out=x[1::2])
    assert_array_equal(x[:4], [2, 7, 2, 7])
    assert_array_equal(copy, 2)
    assert_array_equal(doubled, 4)
    x.write(3)
    assert clave.evaluate("sum(a)", a=x * 2) == 6 * N


def test_a_kernel_keeps_its_arrays(xp, on_driver):
    bump = clave.Kernel("kernel void bump(global float *v) { v[get_global_id(0)] += 1; }")
    x = xp.zeros(1000, "f")
    bump(x)
    before = x * 10
    x += 100
    bump(x)
    assert (before[0], x[0]) == (10, 102)


def test_numpys_alias_of_the_memory(xp):
    x = xp.zeros(1000)
    earlier = x + 1
    alias = np.asarray(x[::-2])
    later = x + 1
    alias[:] = 5
    x += 1
    assert (earlier.max(), later.max(), alias[0], x[1], x[0]) == (1, 1, 6, 6, 1)
    del alias
    assert "Nothing" not in clave.explain(x + 1)


def test_arrays_of_text_and_pixels(xp):
    words, pixels = clave.Array(["b", "a", "b"]), clave.Array([0, 255], "unorm8")
    assert (words[0], list(words[1:]), repr(words)) == ("b", ["a", "b"], repr(words.numpy()))
    with pytest.raises(xp.FallbackError, match="text"):
        words == "b"  # noqa: B015
    assert_array_equal(pixels // 2, np.uint8([0, 127]), strict=True)
    assert clave.evaluate("sum(a)", a=pixels[::-1]) == 1
    assert pixels.copy().type_name == "unorm8"


def test_two_contexts(xp):
    here, there = xp.ones(3), xp.ones(3, device=clave.Context(f32=True))
    assert (there * 2 + np.ones(3)).context is there.context
    assert there.to_device(here.device).context is here.context
    with pytest.raises(xp.FallbackError, match="different contexts"):
        here + there


# ---- Failures ----


@pytest.mark.parametrize("xp", ["default", "device"], indirect=True)
def test_a_fault_names_its_line(xp):
    x = xp.arange(N) * 2.0
    with pytest.raises(IndexError, match=r"out of bounds.*test_numpy_laziness.py, line") as caught:
        x[x.astype(int)]
    assert f"line {caught.tb.tb_lineno})" in str(caught.value)
    with pytest.raises(IndexError):
        x[x.astype(int)] = -1
    assert x.min() == 0
    clave.default_context().wait()


@ANYWHERE
def test_a_number_is_written_to_a_few_rows(xp):
    found, expected = xp.asarray(np.ones((400, 300))) * 2, np.full((400, 300), 2.0)
    found[xp.asarray([7, 3])] = expected[[7, 3]] = 5.0
    assert_array_equal(found, expected)


@pytest.mark.parametrize(("dtype", "most"), [("f8", 8), ("c16", 7)])
def test_the_limit_on_axes(xp, dtype, most):
    full = xp.ones([2] * most, dtype)
    assert (full + full)[..., ::-1].sum() == 2 ** (most + 1)
    for grow in [
        lambda: full[None],
        lambda: full[xp.zeros((2, 2), int)],
        lambda: xp.ones([1] * (most + 1), dtype),
    ]:
        with pytest.raises(clave.Error, match=f"limit of {most}"):
            grow()


@pytest.mark.parametrize("last", [0, 2, 999])
def test_eight_axes_cannot_become_complex(xp, last):
    with pytest.raises(clave.Error, match="limit of 7"):
        xp.asarray(np.ones([1] * 7 + [last])) * 1j


def test_what_is_selected_from_eight_axes_can(xp):
    data = np.arange(1024.0).reshape([2] * 7 + [8])
    full = xp.asarray(data)
    assert_array_equal(full[full > 9] * 1j, data[data > 9] * 1j)
    assert_array_equal(full == 5 + 0j, data == 5)


def test_running_out_of_memory(xp):
    context = clave.Context("host", memory_limit="8M")
    small = xp.arange(1000, device=context) + 1
    huge = small[:, None, None, None, None] * small[:, None, None, None] * small[:, None, None]
    huge = huge * small[:, None] * small
    with pytest.raises(MemoryError):
        clave.wait(huge, small)
    for _ in range(500):
        small += 1
    assert (small[0], huge.shape) == (501, (1000,) * 5)
    with pytest.raises(MemoryError):
        huge[0, 0, 0, 0, 0] = 1


def test_a_long_tape_is_cut_unless_it_cannot_be_computed(xp):
    context = clave.Context("host", memory_limit="9M")
    small = xp.arange(1000, device=context)
    for _ in range(20_000):
        small = small + 1
    assert small[0] == 20_000
    huge = small[:, None, None, None, None] * small[:, None, None, None] * small[:, None, None]
    huge = huge * small[:, None] * small
    with pytest.raises(MemoryError, match="limit of 4096"):
        for _ in range(5000):
            huge = huge + 1
    del huge
    assert (small + 1)[0] == 20_001


@ANYWHERE
def test_threads(xp):
    common, counts = xp.arange(2000.0), xp.zeros(8, int)
    rows = xp.zeros((8, 2000))

    def work(number):
        own = common * number
        for _ in range(150):
            own = own + common[::-1]
            rows[number] += common
            counts[number] += 1
        return float(own.sum())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [1999000 * (150 + n) for n in range(8)]
    assert_array_equal(counts, 150)
    assert_array_equal(rows, np.tile(150 * np.arange(2000.0), (8, 1)))


def test_an_interrupt_leaves_every_array_valid(xp):
    x, pair = xp.zeros(N), xp.zeros((2, N))
    for delay in 0.01, 0.03, 0.05:
        timer = threading.Timer(delay, signal.raise_signal, [signal.SIGINT])
        previous = signal.signal(signal.SIGINT, signal.default_int_handler)
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            while True:
                x = x + 1
                pair[1] = x
                time.sleep(0)
        signal.signal(signal.SIGINT, previous)
        assert x.min() == x.max()
        assert pair[1].min() == pair[1].max() >= x[0] - 1
