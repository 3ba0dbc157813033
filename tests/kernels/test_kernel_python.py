"""Users' kernels from Python: guard zones, checking, records, and the words of errors."""

import ctypes
import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from test_run import needs_oclgrind

clave = pytest.importorskip("clave")


SOURCE = """
typedef struct { float x, y; } Point;
typedef struct { uchar kind; float3 speed; Point corners[2]; int id; } Body;

kernel void add(global float *a, global const float *b, int shift)
{
    int i = get_global_id(0) + shift;
    a[i] += b[get_global_id(0)];
}

kernel void plain(global float *a, global const float *b)
{
    size_t i = get_global_id(0);
    a[i] += b[i];
}

kernel void move(global Body *bodies, Point by, global const int *check)
{
    global Body *own = bodies + get_global_id(0);
    own->corners[1].y += by.y * own->speed.z + own->kind;
    own->id = check ? *check : -1;
}

kernel void total(global const float *a, global float *sum)
{
    *sum += a[get_global_id(0)];
}

kernel void in_groups(global float *a) { a[get_local_id(0)] = 0; }
kernel void in_rows(global float *a, int n) { a[get_global_id(1) * n + get_global_id(0)] = n; }
"""

# Each looks like `a[get_global_id(0)]`, and strays.
STRAYING = [
    "int i = get_global_id(0); i++; a[i] = 1;",
    "int i = get_global_id(0); ++(i); a[i] = 1;",
    "int i = get_global_id(0), *p = &i; *p += 1; a[i] = 1;",
    "int i = get_global_id(0); (&a[i])[1] = 1;",
    "int i = get_global_id(0); a++; a[i] = 1;",
    "int i = get_global_id(0); a[-i] = 1;",
    "int i = get_global_id(0); a[i ? i + 1 : i] = 1;",
    "char i = get_global_id(0); a[i] = 1;",
    "a[(char)get_global_id(0)] = 1;",
    "int i = 200; { int i = get_global_id(0); } a[i] = 1;",
    "a[get_global_id(0)] = 1;\n#ifdef __clang__\na[200] = 1;\n#endif",
]
SOURCE += "".join(
    f"kernel void stray{number}(global float *a) {{ {body}\n}}\n"
    for number, body in enumerate(STRAYING)
)

POINT = np.dtype([("x", "f4"), ("y", "f4")])
FIELDS = [("kind", "u1"), ("speed", "f4", 3), ("corners", POINT, 2), ("id", "i4")]


def kernel(name, **settings):
    return clave.Kernel(SOURCE, name, **settings)


def ones(length):
    return np.ones(length, np.float32)


# ---- Guard zones


@pytest.mark.usefixtures("place")
def test_a_stray_write_is_named_and_damages_nothing():
    add, memory = kernel("add"), ones(30)
    for a in memory[10:20], memory[:20:2], clave.Array(ones(10)):
        for shift, words in [(3, r"past its end, as far as a\[12\]"), (-2, r"start.*a\[-2\]")]:
            with pytest.raises(clave.DataError, match=f"'a' has 10 elements.*{words}"):
                add(a, ones(10), shift)
        assert_array_equal(a, 1)
    assert_array_equal(memory, 1)
    add(a, a, 0)
    assert_array_equal(a, 2)


@pytest.mark.usefixtures("place")
def test_guards_come_and_go_with_the_range():
    plain, a = kernel("plain"), clave.Array(ones(10))
    for _ in range(2):
        plain(a, a)
        with pytest.raises(clave.DataError, match=r"a\[15\]"):
            plain(a, ones(16), local_size=8, round_up=True)
        with pytest.raises(clave.DataError, match=r"a\[10\]"):
            plain(a, a, global_size=2, global_offset=9)
    plain(a, ones(9))
    assert_array_equal(a, [5] * 9 + [np.nan])


@pytest.mark.parametrize("number", range(len(STRAYING)))
def test_only_a_pointer_that_cannot_stray_goes_unguarded(number):
    with pytest.raises(clave.DataError, match="wrote outside"):
        kernel(f"stray{number}")(np.zeros(2000, np.float32)[1000:1200])


def test_guards_can_be_left_out():
    if clave.default_context().device.kind != "cpu":
        pytest.skip("only a CPU works on NumPy's own memory")
    memory = ones(3)
    kernel("add", guard=False)(memory[:2], ones(2), 1)
    kernel("add")(memory[:2], ones(2), 1, guard=False)
    assert_array_equal(memory, [1, 3, 3])


@needs_oclgrind
def test_the_check_finds_a_race_and_passes_a_correct_kernel():
    total = np.zeros(1, np.float32)
    with pytest.raises(clave.DataError, match=r"data race.*\n.*\*sum \+= a\[get_global_id"):
        kernel("total")(ones(8), total, check=True)
    assert total == 0
    a = clave.Array(ones(8))
    kernel("add", check=True)(a, a, 0)
    assert_array_equal(a, 2)


# ---- Records


def bodies_of(dtype):
    bodies = np.zeros((2, 3), dtype)
    kind, speed = ("f0", "f1") if "f0" in bodies.dtype.names else ("kind", "speed")
    bodies[kind], bodies[speed][..., 2] = 1, np.arange(6).reshape(2, 3)
    return bodies


@pytest.mark.parametrize(
    "dtype",
    [
        FIELDS,
        FIELDS[::-1],
        np.dtype(FIELDS).newbyteorder(">"),
        [("", *field[1:]) for field in FIELDS],
        [FIELDS[0], ("gap", "u1", 15), ("speed", "f4", 4), *FIELDS[2:], ("end", "i4", 3)],
    ],
    ids=["packed", "reversed", "swapped", "nameless", "padded"],
)
def test_records_go_by_field(dtype):
    bodies, move = bodies_of(dtype), kernel("move")
    corners, identity = ("f2", "f3") if "f0" in bodies.dtype.names else ("corners", "id")
    move(bodies, np.array((0, 10), POINT), check=np.int32([7]))
    assert_array_equal(bodies[corners]["y"][..., 1].ravel(), 10 * np.arange(6) + 1)
    assert_array_equal(bodies[identity], 7)

    class Point(ctypes.Structure):
        _fields_ = (("y", ctypes.c_float), ("x", ctypes.c_float))

    move(bodies[:, 2], Point(y=1), None)
    assert bodies[corners]["y"][:, 2, 1].tolist() == [24, 57]
    assert_array_equal(bodies[identity], [[7, 7, -1]] * 2)


@pytest.mark.parametrize(
    ("bodies", "by", "words"),
    [
        ([*FIELDS[:3], ("id", "f4")], POINT, "'bodies'.*field 'id' is float32, not int32"),
        (FIELDS[:3], POINT, "'bodies'.*no field 'id'"),
        ([*FIELDS, ("mass", "f4")], POINT, "a field 'mass', which the struct lacks"),
        ("f8", POINT, "'bodies'.*has no float64 in it"),
        (FIELDS, "i4,i4", "'by'.*field 'f0' is int32, not float32"),
        (FIELDS, [("x", "f8")], "'by'.*field 'x' is float64"),
    ],
)
def test_a_record_that_does_not_match_is_refused(bodies, by, words):
    with pytest.raises(clave.ArgumentError, match=words):
        kernel("move")(np.zeros(64, bodies), np.zeros((), by), None)


# ---- Sources and errors


def test_a_string_may_name_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "saxpy.cl", "copy (1)":
        (tmp_path / name).write_text(SOURCE)
        assert clave.Kernel(name, "total").parameters == ("a", "sum")
    with pytest.raises(clave.FileError, match=r"absent\.cl"):
        clave.Kernel("kernels/absent.cl")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: kernel("in_groups")(ones(9), local_size=4), "round_up=True"),
        (lambda: kernel("in_groups")(ones(9)), "one size of work-group.*local_size="),
        (lambda: kernel("in_rows")(ones(9), 3), "2 dimensions.*global_size="),
        (lambda: kernel("plain")(np.ndarray(3, "f4", ones(1), strides=[0]), ones(3)), "const"),
        (lambda: clave.evaluate("1, 2", out=ones(1)), "arrays in out= is 1"),
        (lambda: clave.evaluate("qqqqq(1)"), "functions.md"),
        (lambda: clave.Context(memory_limit="lots"), "memory_limit is"),
        (lambda: clave.compile("1", fast_math="yes"), "fast_math is True or False"),
        (lambda: clave.Array.zeros(9999, context=clave.Context(memory_limit="8K")), "memory_limit"),
    ],
)
def test_errors_speak_of_python(call, words):
    with pytest.raises(clave.Error, match=words) as caught:
        call()
    assert not re.search(r"clave_|--|`clave", str(caught.value))
