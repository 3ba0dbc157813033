"""Arguments of users' kernels: what each kind of parameter takes, and what it refuses."""

import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest

from binding import BUILD, TYPE_NAMES, ClaveError
from command import REPOSITORY
from kernel_binding import Input, Local, Output, Program, Vector, blank

SOURCE = """
#define LENGTH 3
typedef float real;
typedef real length_t;
typedef uint2 pair;
typedef enum { SLOW, FAST } Pace;
typedef struct { char tag; float3 position; short counts[LENGTH], last; } Particle;
struct __attribute__((packed)) tight { char tag; int value; };
typedef struct { int first;
#ifdef ABSENT
    int second;
#endif
} Conditional;

kernel void add(global const float *a, global float *b, global float *c)
{
    size_t i = get_global_id(0);
    c[i] = a[i] + b[i];
}

kernel void values(global long *whole, global float *reals, uchar byte, int count, ulong large,
                   length_t scale, pair size, float3 point, Pace pace)
{
    whole[0] = byte, whole[1] = count, whole[2] = large, whole[3] = size.x, whole[4] = size.y;
    whole[5] = pace, reals[0] = scale;
    vstore3(point, 0, reals + 1);
}

kernel void move(global Particle *particles, Particle step, constant struct tight *bonus,
                 global const Conditional *unused)
{
    global Particle *own = particles + get_global_id(0);
    own->position += step.position;
    own->last = own->counts[2] + step.last + bonus[1].value;
}

kernel void vectors(global float4 *restrict fours, global const float3 *threes,
                    global const half *halves, global const void *bytes)
{
    size_t i = get_global_id(0);
    fours[i] += (float4)(threes[i], vload_half(i, halves) + ((global const uchar *)bytes)[i]);
}

kernel void reverse(global int *a, local int *tile)
{
    tile[get_local_id(0)] = a[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}
"""

IMAGES = """
kernel void shift(read_only image2d_t picture, write_only image2d_t out, sampler_t sampler,
                  float2 by)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(picture, sampler, convert_float2(at) + 0.5f + by));
}

kernel void flatten(read_only image3d_t volume, global int *out)
{
    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    int place = (at.z * get_image_height(volume) + at.y) * get_image_width(volume) + at.x;
    out[place] = read_imagei(volume, at).x;
}
"""

PARTICLE = np.dtype(
    {
        "names": ["tag", "position", "counts", "last"],
        "formats": ["i1", "3f4", "3i2", "i2"],
        "offsets": [0, 16, 32, 38],
        "itemsize": 48,
    }
)


@pytest.fixture(scope="module")
def program(context):
    return Program(context, SOURCE)


@pytest.fixture
def add(each_shape):
    return Program(each_shape, SOURCE).kernel("add")


@contextmanager
def refused(*parts):
    with pytest.raises(ClaveError) as caught:
        yield
    assert all(part in str(caught.value) for part in parts), str(caught.value)


def floats(*shape):
    return np.random.default_rng(shape).random(shape, np.float32)


def summary(info):
    return TYPE_NAMES[info.element] if info.element >= 0 else None, info.width, info.bytes


def test_signature_sees_through_typedefs(program):
    kernel = program.kernel("values")
    found = {name: summary(info.type) for name, info in kernel.parameters.items()}
    assert found["pace"] in [("u32", 1, 4), ("i32", 1, 4)]
    assert [found[name] for name in ["whole", "byte", "scale", "size", "point"]] == [
        ("i64", 1, 8),
        ("u8", 1, 1),
        ("f32", 1, 4),
        ("u32", 2, 8),
        ("f32", 3, 16),
    ]


def test_signature_lays_out_structs(program):
    kernel = program.kernel("move")

    def fields(name):
        info = kernel.parameters[name].type
        found = info.fields[: info.field_count]
        return info.bytes, [(f.name.decode(), f.offset, *summary(f.type)) for f in found]

    assert fields("particles") == (
        48,
        [
            ("tag", 0, "i8", 1, 1),
            ("position", 16, "f32", 3, 16),
            ("counts", 32, "i16", 3, 6),
            ("last", 38, "i16", 1, 2),
        ],
    )
    assert fields("bonus") == (5, [("tag", 0, "i8", 1, 1), ("value", 1, "i32", 1, 4)])
    assert fields("unused") == (4, [("first", 0, "i32", 1, 4)])
    assert [info.is_read_only for info in kernel.parameters.values()] == [0, 0, 1, 1]


def test_numbers_take_the_declared_types(program):
    whole, reals = np.zeros(6, np.int64), np.zeros(4, np.float32)
    kernel = program.kernel("values").set(whole, reals, 255, -7.0).over(1)
    kernel.set(large=Vector(np.uint64([2**64 - 2])), scale=0.1, size=Vector(np.int8([2, 3])))
    kernel.set(point=Vector(np.float16([0.5, -6e-8, 65504])), pace=1).run()
    assert whole.tolist() == [255, -7, -2, 2, 3, 1]
    assert reals.tolist() == [np.float32(0.1), 0.5, -(2.0**-24), 65504]


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("byte", 256, "uchar cannot hold 256"),
        ("byte", -1, "uchar cannot hold -1"),
        ("count", 2.5, "int cannot hold 2.5"),
        ("count", float("nan"), "int cannot hold nan"),
        ("large", 2.0**64, "ulong cannot hold"),
        ("scale", 2**24 + 1, "16777217 would become 16777216"),
        ("scale", 1e300, "too large for a float"),
        ("size", 3, "takes 2 numbers, not 1"),
        ("point", bytes(12), "takes 16 bytes"),
        ("count", np.zeros(1, np.int32), "takes a value, not an array"),
        ("count", "linear", "takes a value, not a sampler"),
        ("whole", 3, "global memory, so it takes an array, not a value"),
        ("whole", Local(64), "not a size of local memory"),
        ("whole", np.zeros(6, np.uint64), "array of i64, not of u64"),
    ],
)
def test_a_wrong_argument_is_refused_by_name(program, name, value, words):
    with refused(f"argument '{name}' of values", words):
        program.kernel("values").set(**{name: value})


def test_unknown_and_missing_arguments(program):
    with refused("no parameter 'scael'; did you mean 'scale'?"):
        program.kernel("values").set(scael=1)
    with refused("no parameter '3'", "(global const float *a, global float *b, global float *c)"):
        program.kernel("add").set(**{"3": 1})
    with refused("missing an argument for 'a' (global const float *a), 'c' (global float *c)"):
        program.kernel("add").set(b=floats(4)).launch()


def test_a_refused_argument_leaves_the_earlier_one(add):
    a, b, c = floats(5), floats(5), floats(5)
    add.set(a, b, c)
    with refused("not of f64"):
        add.set(a=np.zeros(5))
    add.run()
    assert np.array_equal(c, a + b)


def test_structs_by_pointer_and_by_value(program):
    particles, step = np.zeros(5, PARTICLE), np.zeros(1, PARTICLE)
    particles["position"], particles["counts"][:, 2] = floats(5, 3), range(5)
    step["position"], step["last"] = [1, 2, 3], 10
    bonus = np.array([(0, 0), (0, 100)], "i1, i4")
    expected = particles["position"] + step["position"]
    kernel = program.kernel("move")
    kernel.set(particles.view(np.uint8), step.tobytes(), bonus.view(np.uint8), floats(1)).run()
    assert np.array_equal(particles["position"], expected)
    assert particles["last"].tolist() == [110, 111, 112, 113, 114]
    with refused("items of 48 bytes", "array's 40 bytes"):
        kernel.set(particles=floats(10))
    with refused("give it as bytes"):
        kernel.set(step=1)


@pytest.mark.parametrize("skew", [0, 1], ids=["aligned", "misaligned"])
def test_pointers_to_vectors_halves_and_void(program, skew):
    memory = floats(48)
    start = -memory.ctypes.data // 4 % 4 + skew
    fours, threes = memory[start : start + 40].reshape(10, 4), floats(10, 4)
    halves, small = np.arange(10, dtype=np.float16), np.arange(10, dtype=np.uint8)
    expected = fours + np.c_[threes[:, :3], halves + small]
    kernel = program.kernel("vectors").set(fours, threes, halves, small)
    kernel.run()
    assert np.array_equal(fours, expected)
    with refused("room of 4", "not (4, 3)"):
        kernel.set(threes=floats(4, 3))


def test_local_memory(program):
    a = np.arange(128, dtype=np.int32)
    kernel = program.kernel("reverse").set(a, Local(128)).over(group=[32])
    kernel.run()
    assert np.array_equal(a, np.arange(128).reshape(4, 32)[:, ::-1].ravel())
    for wrong, words in [(Local(0), "not 0 bytes"), (Local(2**40), "local memory that")]:
        with refused("'tile'", words):
            kernel.set(tile=wrong)
    with refused("points to local memory", "not an array"):
        kernel.set(tile=a)


@pytest.mark.parametrize("forgotten", ["a", "b"], ids=["const", "not const"])
def test_a_forgotten_upload_is_reported(add, forgotten):
    arrays = {name: blank(add.context, np.float32, 1000) for name in "abc"}
    data = floats(1000)
    for _ in range(2):
        arrays["b" if forgotten == "a" else "a"].write(data)
    add.set(arrays["a"], arrays["b"], Output(arrays["c"]))
    with refused(f"argument '{forgotten}'", "never written"):
        add.launch()
    add.context.compile("x").set(x=data).run_into(arrays[forgotten])
    add.launch()
    add.set(a=arrays["c"], c=arrays["a"]).launch()
    assert np.array_equal(arrays["a"].read(), data + data + data)
    with refused("'a'", "no output"):
        add.set(a=Output(arrays["c"]))


def test_what_a_kernel_skips_is_never_stale(add):
    context, a = add.context, floats(1000)
    for _ in range(3):
        context.upload(np.full(1000, 7, np.float32))
    fresh, own = blank(context, np.float32, 1000), np.full(1000, 5, np.float32)
    add.over(10).set(a, a, Output(fresh)).run()
    add.set(c=Output(context.borrow(own))).run()
    assert np.array_equal(fresh.read(), np.r_[2 * a[:10], np.zeros(990)])
    assert np.array_equal(own, np.r_[2 * a[:10], np.full(990, 5)])


def test_the_same_memory_as_two_arguments(add):
    a, b = floats(100), floats(101)[1:]
    expected = a + b
    add.set(c=b, a=a, b=b).run()
    assert np.array_equal(b, expected)


@pytest.mark.parametrize("is_borrowed", [False, True])
@pytest.mark.parametrize(
    "part", [np.s_[:100], np.s_[1024:1124], np.s_[3:103], np.s_[1200:900:-3]], ids=str
)
def test_a_view_is_written_and_nothing_else(add, part, is_borrowed):
    memory, a = floats(2048), floats(100)
    expected = memory.copy()
    expected[part] += a
    whole = (add.context.borrow if is_borrowed else add.context.upload)(memory)
    view = whole.view([100], memory[part].strides, 4 * (part.start or 0))
    add.set(a, view, view).run()
    assert np.array_equal(whole.read(), expected)


def test_an_aligned_view_needs_no_copy(add):
    context = add.context
    view = context.upload(floats(2048)).view([100], [4], 4096)
    add.set(view, view, view)
    before = context.statistics.launches
    add.run()
    assert context.statistics.launches == before + 1


def test_a_broadcast_is_only_an_input(add):
    a, c = floats(6), floats(6)
    repeated = add.context.upload(np.float32([2])).view([6], [0])
    with refused("stride of 0"):
        add.set(b=repeated)
    add.set(a, Input(repeated), c).run()
    assert np.array_equal(c, a + 2)


def test_an_array_of_another_context(program, gpu_shaped):
    with refused("another context"):
        program.kernel("add").set(a=gpu_shaped.upload(floats(2)))


def test_images_and_samplers(each_shape):
    kernel = Program(each_shape, IMAGES).kernel("shift")
    picture = np.random.default_rng(0).integers(0, 256, (5, 7, 4), np.uint8)
    out = blank(each_shape, np.float32, 5, 7, 4)
    kernel.set(each_shape.upload(picture, "unorm8"), out, "", Vector(np.float32([2, 0]))).run()
    shifted = picture[:, np.minimum(np.arange(7) + 2, 6)] / 255
    np.testing.assert_allclose(out.read(), shifted, atol=1e-6)

    source, own = floats(5, 7, 4), floats(5, 7, 4)
    kernel.set(source, own, "linear | clamp", Vector(np.float32([0, 0.5]))).run()
    below = np.r_[source[1:], np.zeros((1, 7, 4))]
    np.testing.assert_allclose(own, (source + below) / 2, atol=1e-3)

    for name, wrong, words in [
        ("picture", floats(5, 7, 5), "1 to 4 channels"),
        ("picture", floats(5), "(height, width)"),
        ("picture", np.zeros((5, 7)), "cannot hold f64"),
        ("sampler", "bilinear", "'bilinear' is no word"),
        ("sampler", "repeat", "must also be normalized"),
    ]:
        with refused(f"'{name}'", words):
            kernel.set(**{name: wrong})


def test_a_volume_of_one_channel(context):
    volume, out = np.arange(24, dtype=np.int32).reshape(2, 3, 4), np.zeros(24, np.int32)
    Program(context, IMAGES).kernel("flatten").set(volume, out).run()
    assert out.tolist() == list(range(24))


HALVES = """
import numpy as np
from binding import Context
from kernel_binding import Program

source = '''#pragma OPENCL EXTENSION cl_khr_fp16 : enable
            kernel void keep(global half *out, half value) { *out = value; }'''
out = np.zeros(1, np.float16)
kernel = Program(Context(), source).kernel().set(out)
random = np.random.default_rng(0)
values = random.uniform(-1, 1, 500) * 2.0 ** random.integers(-26, 16, 500)
for value in [*values, -0.0, 2.0**-25, 2049.0, 2047.5, 65519.0, -np.inf]:
    kernel.set(value=float(value)).run()
    assert out.tobytes() == np.float16(value).tobytes(), value
"""


def test_a_half_is_rounded_as_numpy_does(oclgrind_environment):
    """Under Oclgrind, since PoCL 3 takes no half by value."""
    settings = {"ASAN_OPTIONS": "detect_leaks=0", "CLAVE_BUILD": str(BUILD.resolve())}
    finished = subprocess.run(
        [sys.executable, "-c", HALVES],
        cwd=REPOSITORY / "tests" / "bindings",
        env=oclgrind_environment | settings,
        check=False,
    )
    assert finished.returncode == 0
