"""Images for users' kernels: the formats that they get, from C and the command, and `--check`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from command import REPOSITORY, run, succeed
from kernel_binding import Program
from test_kernel_arguments import refused
from test_run import folder, line_of, needs_oclgrind  # noqa: F401

IMAGES = REPOSITORY / "tests/kernels/sources/images.cl"
RGBA = np.random.default_rng(0).integers(0, 256, (5, 7, 4), np.uint8)
RGB, GREY = RGBA[..., :3].copy(), RGBA[..., 0].copy()
DEEP = GREY.astype(np.uint16) * 255


@pytest.fixture(scope="module")
def program(context):
    return Program(context, IMAGES)


def through(program, name, given, dtype, channels=4):
    out = np.zeros((5, 7, channels), dtype)
    program.kernel(name).set(given, out).run()
    return out


def test_a_picture_is_read_as_the_kernel_asks(program):
    picture = program.context.upload(RGBA, "unorm8")
    doubled = np.dstack([2 * RGB.astype(int) - 50, RGBA[..., 3]])
    for given in picture, RGBA:
        assert_array_equal(through(program, "copy_ui", given, "u4"), RGBA)
        assert_array_equal(through(program, "double_i", given, "i4"), doubled)
        assert_allclose(through(program, "copy_f", given, "f4"), RGBA / 255, atol=1e-6)
    signed = RGBA.astype(np.int16) - 100
    assert_array_equal(through(program, "copy_f", signed, "f4"), signed)


def test_a_picture_is_written_as_the_kernel_asks(program):
    assert_array_equal(through(program, "copy_f", RGBA, "u1"), RGBA)
    clamped = np.clip(2 * RGB.astype(int) - 50, 0, 255)
    assert_array_equal(through(program, "double_i", RGBA, "u1", channels=3), clamped)
    out = program.context.upload(np.zeros_like(RGBA), "unorm8")
    program.kernel("copy_ui").set(RGBA, out).run()
    assert_array_equal(out.read(), RGBA)


def test_missing_channels_are_filled_in(each_shape):
    program = Program(each_shape, IMAGES)
    opaque = np.full((5, 7), 255)
    for given, expected in [
        (RGB, [RGB, opaque]),
        (each_shape.upload(GREY, "unorm8"), [GREY, GREY, GREY, opaque]),
        (each_shape.upload(RGBA[..., ::3].copy(), "unorm8"), [GREY, GREY, GREY, RGBA[..., 3]]),
    ]:
        assert_array_equal(through(program, "copy_ui", given, "u1"), np.dstack(expected))
    pairs = RGBA[..., :2].astype("f4")
    assert_array_equal(through(program, "copy_f", pairs, "f4", channels=2), pairs)
    floats = RGB.astype("f4") - 0.5
    assert_array_equal(through(program, "copy_f", floats, "f4"), np.dstack([floats, opaque / 255]))


@pytest.mark.parametrize(
    ("name", "parameter", "dtype", "words"),
    [
        ("copy_ui", "in", "f4", "read_imageui on it, and such an image cannot hold f32"),
        ("copy_ui", "in", "i1", "convert the array to u32"),
        ("double_i", "in", "u4", "convert the array to i32"),
        ("copy_f", "in", "i4", "convert the array to f32"),
        ("copy_ui", "out", "f4", "write_imageui on it, so it takes an array of u32"),
        ("copy_f", "out", "i2", "write_imagef on it"),
        ("read_both_ways", "in", "u1", "more than one of the suffixes"),
    ],
)
def test_a_type_that_would_be_garbage_is_refused(program, name, parameter, dtype, words):
    with refused(f"'{parameter}'", words):
        program.kernel(name).set(**{parameter: RGBA.astype(dtype)})


def test_the_range_follows_the_image_that_is_written(program):
    out = np.zeros((10, 21, 4), np.uint8)
    program.kernel("enlarge").set(RGBA, out).run()
    assert_array_equal(out, RGBA.repeat(2, 0).repeat(3, 1))


# ---- From the command


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("copy_ui", RGBA, RGBA),
        ("copy_ui", DEEP, DEEP),
        ("invert", RGBA, 255 - RGBA),
        ("invert", RGB, 255 - RGB),
        ("double_i", RGB, np.clip(2 * RGB.astype(int) - 50, 0, 255)),
        ("copy_f", GREY, GREY),
        ("first_channel", GREY, GREY),
        ("turn", RGB, RGB.transpose(1, 0, 2)),
        ("swap_red_and_blue", RGB, RGB[..., ::-1]),
    ],
)
def test_pictures_in_and_out(name, given, expected):
    Image.fromarray(given).save("in.png")
    succeed("run", IMAGES, name, "in=in.png", "-o", "out=out.png")
    assert_array_equal(Image.open("out.png"), expected)


def test_numbers_for_an_image_go_by_their_values():
    np.save("in.npy", RGBA * 1000.0)
    succeed("run", IMAGES, "copy_ui", "in=in.npy", "-o", "out=out.npy")
    assert_array_equal(np.load("out.npy"), RGBA.astype("u4") * 1000, strict=True)
    assert (
        "no picture can hold"
        in run("run", IMAGES, "copy_ui", "in=in.npy", "-o", "out=o.png").stderr
    )
    np.save("in.npy", RGBA / 255)
    refusal = run("run", IMAGES, "copy_ui", "in=in.npy", "-o", "out")
    assert refusal.returncode == 1 and "as integers" in refusal.stderr


@needs_oclgrind
@pytest.mark.parametrize(
    "line",
    [
        *(f"{name} -o out" for name in ["copy_f", "invert", "double_i", "turn", "edges"]),
        "enlarge out=zeros([6,8,4]) -o out",
        "count_levels counts=[0,0,0,0] -o counts",
    ],
)
def test_a_correct_kernel_passes_the_check(line):
    Image.fromarray(RGB).save("in.png")
    name, *rest = line.split()
    checked = succeed("run", IMAGES, name, "in=in.png", *rest, "--check")
    assert checked.stderr.count("\n") == 1 and "or uninitialised read" in checked.stderr
    plain = succeed("run", IMAGES, name, "in=in.png", *rest)
    assert_allclose(*(np.loadtxt(r.stdout.split(), delimiter=",") for r in (checked, plain)), 1e-6)


@needs_oclgrind
@pytest.mark.parametrize("version", ["1.1", "2.0"])
def test_the_check_suits_other_versions_of_the_language(folder, version):  # noqa: F811
    (folder / "k.cl").write_text("""
        kernel void k(read_only image2d_t in, sampler_t s, global float *out)
        { *out = read_imagef(in, s, get_image_dim(in) - 1).x; }""")
    np.save("in.npy", np.float32([[1, 2], [3, 4]]))
    line = f"run k.cl in=in.npy s=clamp out=0 --global 1 -o out --check -cl-std=CL{version}"
    checked = succeed(*line.split())
    assert checked.stdout == "4.0\n" and checked.stderr.count("\n") == 1


@needs_oclgrind
def test_the_check_finds_faults_with_images():
    Image.fromarray(RGBA).save("in.png")
    result = run(
        "run", IMAGES, "go_wrong", "in=in.png", "totals=0", "-o", "out", "-o", "other", "--check"
    )
    assert result.returncode == 1
    for source, words in [
        ("sum + READ", "invalid write outside an image, by work-item (6,0,0); 5 times"),
        ("sum + READ", "controlflow depends on uninitialized value"),
        ("PLACE / 2", "data race"),
        ("+ 100]", "invalid write of size 4"),
        ("PLACE - 1", "invalid read outside an image"),
    ]:
        assert f"{line_of(source, IMAGES)}: {words}" in result.stderr
    assert "5 problems" in result.stderr
