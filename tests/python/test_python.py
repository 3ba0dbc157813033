"""The Python package's formulas and arrays, against NumPy and pandas."""

import ctypes
import doctest
import gc
import mmap
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from command import REPOSITORY

clave = pytest.importorskip("clave")


def twice(formula, **inputs):
    """A formula's first call prepares its values in Python, and later ones try a way in C."""
    first, second = (clave.evaluate(formula, **inputs) for _ in range(2))
    assert type(first) is type(second)
    assert_array_equal(first, second, strict=True)
    return second


def on_cpu():
    return pytest.mark.skipif(clave.default_context().device.kind != "cpu", reason="it needs a CPU")


@pytest.mark.parametrize("code", "?bhilqBHILQefd")
def test_every_type(code):
    a = np.array([0, 1, 1, 0, 1], code)
    assert_array_equal(twice("a[::-1]", a=a), a[::-1], strict=True)
    assert_array_equal(clave.Array(a).numpy(), a, strict=True)


def layouts():
    base = np.arange(120, dtype=np.float32).reshape(4, 5, 6)
    records = np.zeros(7, [("tag", "u1"), ("value", "f4")])
    records["value"] = np.arange(7)
    return {
        "transposed": base.T,
        "reversed with gaps": base[::-1, 1::2, ::-3],
        "broadcast": np.broadcast_to(base[0, 0], (3, 6)),
        "a single value": np.array(3, np.float32),
        "empty": base[:0],
        "big-endian": base.astype(">f4"),
        "a packed field": records["value"],
        "a matrix": np.ma.array(base[0]),
    }


@pytest.mark.parametrize("name", layouts())
def test_any_strided_array(place, name):
    a = layouts()[name]
    expected = 2 * np.asarray(a, np.float32) + 1
    assert_array_equal(twice("2*a + 1", a=a), expected)
    if a.flags.writeable and name != "a matrix":
        assert clave.evaluate("2*a + 1", out=a, a=a) is a
        assert_array_equal(a, expected)


def test_numbers_have_numpys_rules():
    a = np.arange(3, dtype=np.float32)
    for k in 2, 2.5, True, np.float64(2.5), np.int8(2), [1.5, 2, 3]:
        assert_array_equal(twice("a * k", a=a, k=k), a * k, strict=True)
    assert twice("k", k=2**64 - 1) == 2**64 - 1
    total = twice("sum(a)", a=a)
    assert type(total) is np.float32
    assert total == 3


def test_several_results_and_outputs(place):
    a, low, high = np.array([3.0, 1, 2]), np.zeros(()), np.zeros(3, np.float32)
    for _ in range(2):
        assert clave.evaluate("min(a), max(a)", a=a) == (1, 3)
        low[...] = high[...] = 0
        clave.evaluate("min(a), max(a)", out=(low, high), a=a)
        assert (low, *high) == (1, 3, 3, 3)


def test_an_output_may_overlap_an_input(place):
    a = np.arange(10_000.0)
    expected = np.concatenate([a[:1], a[:-1] + a[:0:-1]])
    clave.evaluate("x + y", out=a[1:], x=a[:-1], y=a[:0:-1])
    assert_array_equal(a, expected)


@on_cpu()
def test_a_cpu_copies_nothing():
    """Copies would not fit the limit, and would have to go in chunks."""
    context = clave.Context("cpu", memory_limit="1M")
    a, out = np.arange(2_000_000.0)[::2], np.empty(1_000_000)
    clave.compile("a + 1", context=context)(a, out=out)
    assert_array_equal(out, a + 1)
    assert chunks_done(context) == 0
    assert not clave.evaluate("a + 1", a=a).flags.owndata
    resident = clave.Array(a)
    assert np.shares_memory(np.asarray(resident), np.from_dlpack(resident))


def chunks_done(context):
    chunks = ctypes.c_uint64()
    member = ctypes.CDLL(clave._core.__file__).clave_context_member
    member(ctypes.c_void_p(context._handle.address), ctypes.c_size_t(0), ctypes.byref(chunks))
    return chunks.value


def test_results_larger_than_a_memory_limit():
    context = clave.Context(memory_limit=2**20)
    a = np.arange(1_000_000.0)
    results = [clave.compile("a + k", context=context)(a, k) for k in range(3)]
    assert_array_equal(results, [a, a + 1, a + 2])


def test_no_input_is_kept(place):
    for _ in range(2):
        values = np.arange(3.0), clave.Array([1.0, 2, 3])
        watchers = [weakref.ref(value) for value in values]
        result = clave.evaluate("first + other", first=values[0], other=values[1])
        del values
        gc.collect()
        assert [watcher() for watcher in watchers] == [None, None]
        assert_array_equal(result, [1, 3, 5])
    with pytest.raises(clave.FormulaError, match=r"unknown name 'other'; the inputs are first\n"):
        clave.evaluate("first + other", first=1.0)


TABLE = {
    "mass": [3.5, np.nan, 4.5, 5.0],
    "kind": ["b", "a", None, "b"],
    "count": [1, None, 3, 4],
    "day": ["2012-03-01", "2011-01-02", None, "2013-05-06"],
    "unused": [[1], {}, None, 1j],
}


@pytest.mark.parametrize("kind_type", [object, "string", "category"])
def test_pandas_columns(kind_type):
    table = pd.DataFrame(TABLE).astype({"kind": kind_type, "count": "Int64"})
    table["day"] = pd.to_datetime(table["day"])
    kinds, means = clave.evaluate("unique(kind), nanmean(mass * count, by=kind)", **table)
    assert kinds.tolist() == ["a", "b", ""]
    assert_array_equal(means, [np.nan, 11.75, 13.5])
    assert_array_equal(twice("mass[kind == wanted]", wanted="b", **table), [3.5, 5])
    assert_array_equal(twice('day > "2012"', **table), table["day"] > "2012")
    assert twice("max(day)", **table) == np.datetime64("2013-05-06")


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pd.Series([True, None, False], dtype="boolean"), [1, np.nan, 0]),
        (pd.Series([1, 2, 1], dtype="category"), [1, 2, 1]),
        (pd.Series([1, None, 2.5], dtype=object), [1, np.nan, 2.5]),
        (pd.Series([1.0, 2, 3])[::-2], [3, 1]),
        (pd.RangeIndex(3), [0, 1, 2]),
        (pd.DataFrame({"a": [1, 2], "b": [3, 4]}), [[1, 3], [2, 4]]),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), [1, np.nan, 3]),
        (np.array([["x", "é"], ["é", "x"]]), [["x", "é"], ["é", "x"]]),
        (memoryview(b"ab"), [97, 98]),
    ],
)
def test_other_holders(column, expected):
    assert_array_equal(twice("c", c=column), expected)


def test_dlpack_both_ways(place):
    class Foreign:
        def __dlpack__(self, **options):
            return np.arange(3.0).__dlpack__(**options)

        def __dlpack_device__(self):
            return 1, 0

    assert_array_equal(np.from_dlpack(clave.compile("a + 1").run(Foreign())), [1, 2, 3])


def test_complex_arrays_and_numbers(place):
    z = (np.arange(6) * (1 - 2j)).astype(np.complex64).reshape(2, 3)
    assert_array_equal(clave.evaluate("z * k", z=z.T, k=2j), z.T * 2j, strict=True)
    assert_array_equal(np.from_dlpack(clave.compile("z * 2").run(clave.Array(z))), z * 2)
    records = np.zeros(3, [("t", "f8"), ("z", "c16")])
    clave.evaluate("z.real + 1j", out=records["z"], z=z[1])
    assert_array_equal(clave.evaluate("conj(z)", z=records["z"]), z[1].real - 1j)


def test_a_kernel_takes_a_complex_number_as_its_parts():
    z = np.array([1 + 2j, 3j], np.complex64)
    source = "kernel void k(global float2 *z, float2 c) { z[get_global_id(0)] += c.yx; }"
    clave.Kernel(source)(z, 10 + 20j)
    assert z.tolist() == [21 + 12j, 20 + 13j]


def test_arrays_stay_on_the_device(place):
    a = clave.Array(np.arange(6).reshape(2, 3), np.float32)
    b = twice("a * 2 + c", a=a, c=np.ones(3, np.float32))
    assert (type(b), b.shape, b.dtype, b.nbytes, len(b)) == (clave.Array, (2, 3), "f4", 24, 2)
    assert b.context is place
    a.write([1, 2, 3])
    assert clave.evaluate("a + b", out=a, a=a, b=b) is a
    assert_array_equal(np.asarray(a.reshape(-1, 2)), [[2, 5], [8, 8], [11, 14]])
    assert float(clave.evaluate("sum(a)", a=a)) == 48
    assert_array_equal(clave.compile("arange(n)").run(3), [0, 1, 2])
    copy = np.array(a)
    a.write(0)
    assert copy[0, 0] == 2
    assert_array_equal(
        clave.Array.zeros((1, 2), "u8").numpy(), np.zeros((1, 2), np.uint8), strict=True
    )


def test_arrays_of_another_context(remote):
    near, far = clave.Array([1, 2]), clave.Array([10, 20], context=remote)
    assert twice("a + 1", a=far).context is remote
    for _ in range(2):
        with pytest.raises(clave.ArgumentError, match="'b' belongs to another context"):
            clave.evaluate("a + b", a=near, b=far)
    assert_array_equal(twice("a + b", a=clave.Array(near, context=remote), b=far), [11, 22])
    with pytest.raises(ValueError, match="without a copy"):
        np.asarray(far, copy=False)


def test_pixels(place):
    image = np.random.default_rng(0).integers(0, 256, (4, 5, 3), np.uint8)
    out = np.empty_like(image)
    clave.evaluate("invert(img)", out=clave.Pixels(out), img=clave.Pixels(image))
    assert_array_equal(out, 255 - image)
    for resident in clave.Array(clave.Pixels(image)), clave.Array(image / 255, "unorm8"):
        assert_array_equal(resident, image)
        assert_allclose(clave.Array(resident, "f32"), image / 255, atol=1e-6)


def test_positions_names_and_options():
    formula = clave.compile("d = b - a; d * pi, d")
    assert (formula.inputs, formula.results) == (("b", "a"), ("d * pi", "d"))
    assert formula(5, 3)[1] == formula(3, b=5)[1] == 2
    assert clave.compile("b - a", "a", "b")(5, 3) == -2
    assert clave.compile("arange(3) / 2", f32=True)().dtype == np.float32
    with pytest.raises(TypeError, match=r"3 arguments are too many for the inputs \(b, a\)"):
        formula(1, 2, 3)


READ_ONLY = np.broadcast_to(np.zeros(3), 3)


@pytest.mark.parametrize(
    ("formula", "inputs", "error", "message"),
    [
        ("a +", {}, "FormulaError", r"a \+\n +\^"),
        ("a + mas", {"a": 1, "mass": object()}, "FormulaError", "did you mean 'mass'"),
        ("a + b", {"a": np.ones(2), "b": np.ones(3)}, "FormulaError", r"\(2\D.*\(3\D"),
        ("a[i]", {"a": np.ones(2), "i": np.array([2])}, "DataError", "out of range"),
        ("a", {"a": np.ones(2, "V8")}, "ArgumentError", r"'a' is an array of \|V8; Clave takes"),
        ("a", {"a": np.ones(2, "m8[as]")}, "ArgumentError", "to nanoseconds"),
        ("a", {"a": [[1], [2, 3]]}, "ArgumentError", "'a' is not an array"),
        ("a", {"a": None}, "ArgumentError", "'a' is None"),
        ("a", {"a": object()}, "ArgumentError", "'a' holds"),
        ("a", {"a": np.ones([1] * 9)}, "ArgumentError", "limit of 8"),
        ("a * 2", {"a": np.array(["x"])}, "FormulaError", "'a' holds strings"),
        ("1\0 + 1", {}, "ArgumentError", "NUL"),
        (b"1", {}, "ArgumentError", "must be a str"),
        ("1", {"out": READ_ONLY}, "ArgumentError", "read-only"),
        ("1", {"out": [0]}, "ArgumentError", "not list"),
        ("1, 2", {"out": np.zeros(1)}, "ArgumentError", "2 results"),
        ("0.5", {"out": np.zeros(1, int)}, "FormulaError", "i64"),
        ("sort(random(2^50))", {}, "OutOfMemoryError", "memory|larger"),
    ],
)
def test_errors(formula, inputs, error, message):
    for _ in range(2):
        with pytest.raises(getattr(clave, error), match=message):
            clave.evaluate(formula, **inputs)
    assert clave.evaluate("a + 1", a=np.ones(1)) == 2


def test_devices_and_contexts(context):
    own = clave.default_context().device
    assert own in clave.devices()
    assert own.name == context.device_name
    assert own.memory_bytes > 2**20 > own.compute_units > 0
    assert clave.Context(own) is clave.Context(own.index)
    assert clave.default_context().failures == ()
    with pytest.raises(clave.DeviceError, match="no such thing"):
        clave.Context("no such thing")
    with pytest.raises(ValueError, match="512M"):
        clave.Context(memory_limit="plenty")


def test_idle_memory_is_given_back():
    def bytes_held():
        numbers = (ctypes.c_uint64 * 8)()
        statistics = ctypes.CDLL(clave._core.__file__).clave_context_statistics
        statistics(ctypes.c_void_p(context._handle.address), numbers)
        return numbers[4]

    context = clave.Context(memory_limit="33M")
    clave.Array(np.ones(2**20), context=context)
    assert bytes_held() >= 2**23
    context.free_idle_memory()
    assert bytes_held() == 0


@pytest.mark.not_sanitized  # which hold on to freed memory
def test_calls_leave_memory_flat():
    def resident_bytes_after(calls):
        for _ in range(calls):
            clave.evaluate("a + b + k", a=a, b=b, k=1.5).numpy()
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE

    a, b = np.ones(3), clave.Array(np.ones(3))
    before = resident_bytes_after(2000)
    assert resident_bytes_after(40_000) - before < 2**20


def test_threads_share_a_formula():
    formula = clave.compile("sum(a * k)")
    with ThreadPoolExecutor(8) as pool:
        totals = list(pool.map(lambda k: formula(np.ones(1000), k), range(400)))
    assert totals == [1000 * k for k in range(400)]


@on_cpu()
def test_other_threads_run_during_a_formula():
    """This thread sees the output part written, which it could not if the run held the lock."""
    out = np.zeros(2**22, np.float32)
    text = "x = a; repeat 200 { x = sin(x) + 2 }; x"
    worker = threading.Thread(target=clave.evaluate, args=(text, out), kwargs={"a": out + 1})
    worker.start()
    seen = set()
    while worker.is_alive():
        seen.add(np.count_nonzero(out[:: 2**16]))
    assert seen - {0, 64}
    assert out.all()


def test_the_manual():
    page = REPOSITORY / "docs/guide/python.md"
    outcome = doctest.testfile(str(page), module_relative=False)
    assert outcome.attempted > 10
    assert not outcome.failed
