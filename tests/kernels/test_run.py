"""`clave run`: arguments, outputs, and kernels that go wrong."""

import contextlib
import os
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from command import CLAVE, REPOSITORY, run, succeed

KERNELS = REPOSITORY / "tests/kernels/sources/kernels.cl"
PARTICLE = np.dtype(
    {"names": ["kind", "position", "id"], "formats": ["u1", "2f4", "i8"], "offsets": [0, 8, 16]}
)
needs_oclgrind = pytest.mark.skipif(
    not shutil.which("oclgrind"), reason="Oclgrind is not installed"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def launch(line):
    """What a kernel of kernels.cl prints."""
    return succeed("run", KERNELS, *line.split()).stdout


def failure(line, status=1, **options):
    result = run("run", KERNELS, *line.split(), **options)
    assert (result.returncode, result.stdout) == (status, ""), result.stderr
    return result.stderr


# ---- Arguments and outputs


@pytest.mark.parametrize(
    "values",
    [
        "k=2 x=[1,2,3.5] y=[10,20,30]",
        "0=2 1=[1,2,3.5] 2=[10,20,30]",
        "k=2 t.csv",
        "k=2 x=x.npy y=t.csv:y",
        "k=size(x)-1 x=x.npy y=step*arange(1,4) step=10",
    ],
)
def test_ways_to_give_values(folder, values):
    (folder / "t.csv").write_text("x,y\n1,10\n2,20\n3.5,30\n")
    np.save("x.npy", [1, 2, 3.5])
    assert launch(f"axpy {values} -o out") == "12.0\n24.0\n37.0\n"


def test_outputs_keep_their_shapes_and_types():
    x = np.random.default_rng(0).random((7, 13))
    np.save("x.npy", x)
    np.save("y.npy", np.zeros(91))
    assert launch("axpy k=4 x=x.npy y=y.npy -o out=out.npy -o y=y.npy") == ""
    np.testing.assert_array_equal(np.load("out.npy"), 4 * x.astype("f4"), strict=True)
    np.testing.assert_array_equal(np.load("y.npy"), np.zeros(91, "i4"), strict=True)


def test_several_printed_outputs():
    assert launch("axpy k=1 x=[1,2] y=[3,4] -o y -o out") == "y,out\n3,4.0\n4,6.0\n"
    assert launch("axpy k=1 x=[1,2] y=[3,4] --global 1 -o y -o out") == "3\n4\n4.0\n"


def test_every_width_arrives_exactly():
    printed = launch(
        f"widths c=-128 u={2**64 - 1} h=0.1 pair=[2,3.0] -o whole -o fraction --global 1"
    )
    assert printed == f"whole,fraction\n{2**64 - 1 - 128 + 6},{np.float32(np.float16(0.1))!s}\n"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("axpy k=1 x=1 y=[1,2.5] -o out", ["'y'", "element 1", "2.5"]),
        ("axpy k=16777217 x=1 y=1 -o out", ["'k'", "16777217"]),
        ("axpy k=1 x=big.npy y=1 -o out", ["'x'", "element 2", "16777217"]),
        ("axpy k=1 x=1 y=2147483648 -o out", ["'y'", "2147483648"]),
        ("axpy k=[1,2] x=1 y=1 -o out", ["'k'", "takes 1 number"]),
        ("axpy k=1 x=1 y=1", ["missing", "'out'", "-o out"]),
        ("axpy k=1 x=1 -o out", ["missing", "'y'"]),
        ("axpy k=1 y=1 -o x -o out", ["missing", "'x'"]),
        ("axpy k=1 x=1 y=1 ot=1", ["'ot'", "*out"]),
        ("axpy k=1 x=1 y=1 -o k", ["'k'", "output"]),
        ("axpy k=1 x=absent.npy y=1 -o out", ["absent.npy"]),
        ("axpy k=1 x=local:64 y=1 -o out", ["'x'", "address space"]),
        ("group_sums values=1 tile=64 -o sums", ["'tile'", "tile=local:"]),
        ("widths c=1 u=-1 h=1 pair=[1,2] -o whole -o fraction", ["'u'", "-1"]),
        (
            "vectors points=[1,2,3] shift=[1,2,3,4] quads=[1,2,3,4] -o moved",
            ["'shift'", "3 numbers"],
        ),
        ("vectors points=[1,2,3] shift=[1,2,3] quads=[1,2] -o moved", ["'quads'", "4 numbers"]),
        (
            "particles cloud=[1,2,3,4] change=1 words=big.npy -o bits",
            ["'change'", "position[1], id"],
        ),
        ("particles cloud=[1,2,3,4] change=[1,2,3,4] words=1 -o bits", ["'words'", "u8"]),
        ("store_in_header -o cells", ["'cells'", "--global"]),
        ("multiply a=[1,2] b=[1,2] inner=1 columns=2 -o c", ["2 dimensions", "with --global"]),
        ("axpy k=null x=1 y=1 -o out", ["'k'", "not a null pointer"]),
        ("group_sums values=1 tile=local:2.5 -o sums", ["'tile'", "whole number"]),
        ("particles cloud=ones([4,3]) change=[1,2,3,4] words=f32(1) -o bits", ["4 numbers"]),
        ("reverse_fours values=[1,2,3,4,5,6,7,8]", ["one size of work-group", "with --local"]),
        ("apxy", ["'apxy'", "axpy"]),
        ("k=1", ["axpy", "group_sums"]),
    ],
)
def test_bad_arguments_are_named(line, words):
    np.save("big.npy", [1, 2**24, 2**24 + 1])
    message = failure(line)
    assert all(word in message for word in words), message


def test_bad_usage():
    assert "-o NAME=out.npy" in failure("axpy k=1 x=1 y=1 -o out.npy", status=2)
    assert "twice" in failure("axpy k=1 0=1", status=2)
    assert "KEY=TEXT" in failure("axpy --set MODE", status=2)
    for size in "0", "4x", "1x2x3x4", "1.5":
        assert "whole numbers" in failure(f"mark bias=null -o ids --global {size}", status=2)


def test_a_closed_standard_output_is_a_failure():
    message = failure("axpy k=1 x=1 y=1 -o out", preexec_fn=lambda: [os.close(0), os.close(1)])
    assert "cannot write 'standard output'" in message


def test_vectors():
    points, quads = np.arange(15).reshape(5, 3), np.arange(20)
    np.save("points.npy", points)
    np.save("q.npy", quads)
    launch("vectors points=points.npy shift=[1,2,3] quads=q.npy -o moved=moved.npy -o quads=q.npy")
    np.testing.assert_array_equal(np.load("moved.npy"), points + np.array([1, 2, 3]))
    np.testing.assert_array_equal(np.load("q.npy"), quads.reshape(5, 4)[:, ::-1].ravel())


def test_structs_by_field_and_as_bytes():
    np.save("words.npy", np.float32([1, -2]))
    rest = f"change=[1,0.5,0.25,{2**60 + 1}] words=words.npy"
    assert launch(f"particles cloud=[1,2,3,4,5,6,7,8] {rest} -o cloud -o bits") == (
        "kind,position[0],position[1],id,bits\n"
        f"2,2.5,3.25,{2**60 + 5},{0x3F800000}\n6,6.5,7.25,{2**60 + 9},{0xC0000000}\n"
    )
    np.save("all.npy", np.array([(1, (2, 3), 4), (5, (6, 7), 8)], PARTICLE).view("u1"))
    assert len(launch(f"particles cloud=all.npy {rest} -o cloud=all.npy -o bits").split()) == 2
    after = np.load("all.npy").view(PARTICLE)
    assert after["id"].tolist() == [2**60 + 5, 2**60 + 9]
    assert after["position"].tolist() == [[2.5, 3.25], [6.5, 7.25]]


@pytest.mark.parametrize("order", "<>")
def test_structured_files_go_by_field(order):
    particle = [("id", "i4"), ("position", "f8", 2), ("kind", "u1")]
    springs = np.zeros(
        (2, 3), np.dtype([("ends", particle, 2), ("level", "i8")]).newbyteorder(order)
    )
    springs["level"] = np.arange(6).reshape(2, 3)
    springs["ends"]["position"], springs["ends"]["kind"] = [[1, 2], [3, 4]], [5, 6]
    np.save("in.npy", np.asfortranarray(springs) if order == ">" else springs)
    launch("stretch springs=in.npy count=size(springs) -o out=out.npy -o springs=same.npy")
    out, same = np.load("out.npy"), np.load("same.npy")
    assert out.dtype["ends"].base == same.dtype["ends"].base == PARTICLE
    assert same["level"].tolist() == springs["level"].tolist()
    assert out["ends"]["kind"].tolist() == [[[5, 6]] * 3] * 2
    assert out["ends"]["id"].tolist() == [[[0, 6]] * 3] * 2
    expected = [3, 4] + springs["level"][..., None] * np.array([1, 2])
    np.testing.assert_array_equal(out["ends"]["position"][:, :, 1], expected)
    printed = launch("stretch springs=out.npy count=0 -o out")
    assert printed.startswith("level,ends[0].kind,ends[0].position[0],")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ([("kind", "u1"), ("position", "f4", 2)], "no field 'id'; they have kind, position[0]"),
        ([("kind", "u1"), ("position", "f4", 3), ("id", "i8")], "'position[2]', which the struct"),
        ([("kind", "f4"), ("position", "f4", 2), ("id", "i8")], "in 'kind' of record 0"),
        ([("kind", "U3")], "field of the type '<U3'"),
    ],
)
def test_records_that_do_not_match_are_refused(fields, words):
    np.save("in.npy", np.full(2, 0.5, fields))
    np.save("words.npy", np.float32([1, 2]))
    assert words in failure("particles cloud=in.npy change=[1,2,3,4] words=words.npy -o bits")


@pytest.mark.parametrize("sizes", ["", "--global 2x5", "--global shape(a)[0],columns"])
def test_a_product_takes_its_range_and_shape_from_the_arrays(sizes):
    a, b = np.arange(6).reshape(2, 3), np.arange(15).reshape(3, 5)
    np.save("a.npy", a)
    np.save("b.npy", b)
    launch(f"multiply a=a.npy b=b.npy inner=3 columns=5 -o c=c.npy {sizes}")
    np.testing.assert_array_equal(np.load("c.npy"), a @ b)


def test_a_kernel_for_one_size_of_group():
    printed = launch("reverse_fours values=[1,2,3,4,5,6,7,8] --local 4 -o values")
    assert printed.split() == list("43218765")


def test_offsets_and_null_pointers():
    assert launch("mark bias=null --global 2 --offset 3 -o ids").split() == list("00034")
    assert launch("mark ids=[9,9,9,9] bias=5 --offset 2 -o ids").split() == list("9978")


@pytest.mark.parametrize("sizes", ["wxh", "w x h", "1+1xh*w/2", "(w)x(h)", "w,h", "[w, h]"])
def test_ways_to_give_a_range(sizes):
    line = ["run", KERNELS, "mark", "bias=NULL", "ids=[0,0]", "w=2", "h=3", "--time"]
    assert "2x3 work-items" in succeed(*line, "--global", sizes).stderr


def test_compiler_flags(folder):
    (folder / "k.cl").write_text("kernel void k(global int *a) { *a = __FAST_RELAXED_MATH__ + B; }")
    flags = ["-cl-fast-relaxed-math", "--flags", "-cl-mad-enable -DB=2"]
    assert succeed("run", *flags, "k.cl", "a=0", "-o", "a").stdout == "3\n"


def test_local_memory():
    values = np.random.default_rng(0).integers(0, 1000, (4, 64))
    np.save("values.npy", values)
    sizes = "g=size(values)/4 tile=local:4*g --local g"
    printed = launch(f"group_sums values=values.npy {sizes} sums=[0,0,0,0] -o sums")
    assert list(map(int, printed.split())) == values.sum(1).tolist()


@pytest.mark.parametrize(
    ("sampler", "padding"), [("clamp_to_edge", "edge"), ("nearest,clamp", "constant")]
)
def test_images_and_samplers(sampler, padding):
    image = np.random.default_rng(0).random((3, 5, 4))
    np.save("in.npy", image)
    launch(f"shift_image in=in.npy sampler={sampler} -o out=out.npy")
    expected = np.pad(image.astype("f4"), [(0, 0), (0, 1), (0, 0)], padding)[:, 1:]
    np.testing.assert_array_equal(np.load("out.npy"), expected)


def test_macros_templates_and_include_folders(folder):
    (folder / "k.cl").write_text(
        '#include "shapes.h"\nkernel void k(global real *a) { *a = (FIRST + SECOND) [OP] 4; }\n'
    )
    options = ["-D", "FIRST", "-DSECOND=2.5f", "--set", "OP=*", f"-I{KERNELS.parent / 'headers'}"]
    assert succeed("run", "k.cl", *options, "a=0", "-o", "a").stdout == "14.0\n"


def test_time_and_bandwidth_agree():
    np.save("a.npy", np.ones(1 << 22, "f4"))
    report = succeed("run", KERNELS, "add_in_place", "a=a.npy", "b=a.npy", "offset=0", "--time")
    _, kernel, bandwidth = (line.split() for line in report.stderr.splitlines())
    assert int(bandwidth[3]) == 8 << 22
    assert float(kernel[1]) * float(bandwidth[1]) == pytest.approx((8 << 22) / 1e6, rel=0.1)


# ---- Kernels that go wrong


def test_a_build_error_shows_its_line(folder):
    (folder / "k.cl").write_text("kernel void k(global int *a)\n{\n    *a = oops;\n}\n")
    result = run("run", "k.cl", "a=0")
    assert result.returncode == 1
    assert "k.cl:3" in result.stderr and "*a = oops;" in result.stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("offset=0 --local 128", "past its end, as far as a[993535]\nThe range was rounded up"),
        ("offset=1", "past its end, as far as a[993448]\n"),
        ("offset=-3", "before its start, as far as a[-3]\n"),
    ],
)
def test_an_overrun_is_named_and_nothing_is_written(folder, options, words):
    np.save("a.npy", np.full(993_448, 1.3))
    before = (folder / "a.npy").read_bytes()
    message = failure(f"add_in_place a=a.npy b=a.npy {options} -o a=a.npy -o b")
    assert f"'a' has 993448 elements, and was overrun {words}" in message and "'b'" not in message
    assert os.listdir() == ["a.npy"] and (folder / "a.npy").read_bytes() == before


def test_a_stray_read_gives_no_plausible_number():
    assert launch("add_in_place a=[1,2,3] b=[10,20] offset=0 -o a") == "11.0\n22.0\nnan\n"


def test_adding_nothing_past_the_end_is_an_overrun():
    assert "a[2]" in failure("add_in_place a=[1,2] b=[0,0,0] offset=0 --global 3")


def test_a_crash_is_survived():
    message = failure(f"poke cells=0 index={2**44} --device cpu --timeout 200 -o cells=out.npy")
    assert "the kernel crashed (Segmentation fault)" in message and not os.listdir()


def processes_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cwd").readlink() == folder and (process / "exe").readlink() == CLAVE:
                found.append(int(process.name))
    return found


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_an_endless_kernel_is_stopped(folder):
    message = failure("spin flag=[0,0] --global 1 --device cpu --timeout 1.5 -o flag=out.npy")
    assert "timed out" in message and "1.5 s" in message and "crash" not in message
    assert not os.listdir() and not processes_in(folder)


def test_a_killed_command_leaves_no_worker(folder):
    line = "spin flag=[0,0] --global 1 --local 2 --device cpu -o flag=out.npy"
    with subprocess.Popen([CLAVE, "run", KERNELS, *line.split()], stderr=subprocess.PIPE) as parent:
        assert b"rounded up" in parent.stderr.readline()
        assert len(processes_in(folder)) == 2
        parent.kill()
        wait_until(lambda: not processes_in(folder))
    assert not os.listdir()


# ---- --check


def line_of(text, path=KERNELS):
    (number,) = [n for n, line in enumerate(path.read_text().splitlines(), 1) if text in line]
    return f"{path.name}:{number}"


@needs_oclgrind
@pytest.mark.parametrize(
    "line",
    [
        "axpy k=2 x=arange(1001)/3 y=arange(1001) -o out",
        "vectors points=ones((5,3)) shift=[1,2,3] quads=arange(20) -o moved",
        "particles cloud=[1,2,3,4] change=[1,2,3,4] words=f32(1) -o cloud -o bits",
        "group_sums values=arange(256) tile=local:256 sums=zeros(4) --local 64 -o sums",
        "weigh values=arange(-9,9) -o out",
        "shift_image in=ones((3,5,4)) sampler=clamp -o out",
    ],
)
def test_a_clean_kernel_passes_the_check(line):
    result = succeed("run", KERNELS, *line.split(), "--check")
    assert "found no race" in result.stderr and len(result.stderr.splitlines()) == 1
    assert result.stdout == launch(line)


@needs_oclgrind
@pytest.mark.parametrize(
    ("line", "source", "words"),
    [
        ("axpy k=1 x=[1,2,3] y=[1,2] -o out", "k * x[i]", "invalid read of size 4"),
        ("poke cells=[1,2,3] index=3 --global 1", "cells[index] = 1", "invalid write of size 4"),
        ("poke cells=[1,2,3] index=-1 --global 1", "cells[index] = 1", "invalid write of size 4"),
        ("add_in_place b=[1,2] offset=0 -o a", "a[i] += b[i]", "uninitialized value"),
        (
            "forget_barrier values=arange(64) tile=local:64 --local 16",
            "tile[own] = 2 *",
            "data race at local memory",
        ),
    ],
)
def test_the_check_gives_the_line(line, source, words):
    message = failure(f"{line} --check")
    assert f"{line_of(source)}: {words}" in message and source in message
    assert len(message.splitlines()) < 10


@needs_oclgrind
def test_the_check_goes_on_where_values_cannot_be_followed():
    assert launch("whole_parts values=[1.5,2.5] offset=0 -o values --check") == "1.0\n2.0\n"
    message = failure("whole_parts values=1.5 offset=1 --check")
    assert f"{line_of('= whole;')}: invalid write" in message


@needs_oclgrind
def test_the_check_finds_files_beside_the_current_folder(tmp_path):
    source, elsewhere = tmp_path / "k.cl", tmp_path / "elsewhere"
    elsewhere.mkdir()
    (elsewhere / "k.cl").write_text("another file of the same name\n" * 2)
    (tmp_path / "put.h").write_text("void put(global int *a) { a[2] = 7; }\n")
    source.write_text('#include "put.h"\nkernel void k(global int *a) { a[1] = 5; put(a); }\n')
    message = run("run", source, "a=[0]", "--check", cwd=elsewhere).stderr
    assert f"{source}:2: invalid write" in message and "a[1] = 5" in message
    assert f"{tmp_path}/put.h:1: invalid write" in message and "a[2] = 7" in message


@needs_oclgrind
def test_the_check_follows_includes():
    message = failure("store_in_header cells=[0,0] --check")
    place = line_of("cells[index]", KERNELS.parent / "headers/shapes.h")
    assert f"{place}: invalid write" in message and "cells[index] = index;" in message


def test_the_check_names_its_package(folder):
    message = failure("poke --check", env=os.environ | {"PATH": str(folder)})
    assert "apt install oclgrind" in message
