"""Users' sources: settings, includes, the caches and build errors; and the C examples."""

import subprocess

import numpy as np
import pytest

from binding import BUILD, ClaveError, Context
from command import REPOSITORY
from kernel_binding import Program

EXAMPLES = REPOSITORY / "examples"


def answer(program, name=None):
    out = np.zeros(1, np.int32)
    program.kernel(name).set(out).run()
    return out[0]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def failure(program):
    with pytest.raises(ClaveError) as caught:
        program.kernel()
    return str(caught.value)


def test_definitions_and_placeholders(context):
    source = "kernel void k(global int *out) { *out = TWICE(SEVEN) [MODE] FLAG [MODE] EXTRA; }"
    program = Program(context, source).define("TWICE(x)", "(2 * (x))").define("FLAG")
    program.define("SEVEN", "0").define("SEVEN", "3 + 4").flags("-D EXTRA=5")
    first = program.substitute("MODE", "+").kernel()
    assert answer(program.substitute("MODE", "-")) == 8
    out = np.zeros(1, np.int32)
    first.set(out).run()
    assert out[0] == 20
    assert "has no placeholder [MOOD]" in failure(program.substitute("MOOD", "+"))
    for name, text in [("2x", "1"), ("A=1", "1"), ("A", "two\nlines")]:
        with pytest.raises(ClaveError, match="macro"):
            program.define(name, text)


def test_the_habits_of_other_peoples_files(context, tmp_path):
    main = """/* #include "absent.h" */
        #ifndef __OPENCL_VERSION__
        #include <host_only.h>
        it's not compiled
        #endif
        #include "inner/a.h" // one
        #  include <far.h> /* two
        lines */
        #include "inner\\b.h"
        // a comment that goes on \\
        #include "stop.h"
        __constant int table[] = {A, B, FAR};
        #define MAKE(name, i) \\
            __kernel __attribute__((vec_type_hint(int))) void name##_of(__global int *out) \\
            { *out = table[i] + once() + __LINE__; }
        MAKE(first, 0) MAKE(last, 2)
        // caf\xe9, with no end of line"""
    write(
        tmp_path,
        {
            "main.cl": b"\xef\xbb\xbf" + main.replace("\n", "\r\n").encode("latin-1") + b"\0",
            "inner/a.h": '#ifndef A\n#define A 100\n#include "b.h"\n#endif',
            "inner/b.h": '#pragma once\n#include "a.h"\n#define B 2\nint once(void) { return 0; }',
            "with space/far.h": "#define FAR 300\r",
            "stop.h": "#error",
        },
    )
    program = Program(context, tmp_path / "main.cl").include(tmp_path / "with space")
    assert sorted(program.names) == ["first_of", "last_of"]
    assert [answer(program, name) for name in ["first_of", "last_of"]] == [116, 316]
    assert "has 2 kernels, so name one of" in failure(program)
    with pytest.raises(ClaveError, match="no kernel 'frist_of'; did you mean 'first_of'"):
        program.kernel("frist_of")


@pytest.mark.parametrize(
    "include",
    [
        '#include "value.h"',
        '#define HEADER "value.h"\n#include HEADER',
        '#if __has_include("value.h")\n#include "value.h"\n#endif',
    ],
    ids=["plain", "computed", "optional"],
)
def test_an_edited_include_is_never_stale(context, tmp_path, include):
    main = include + "\nkernel void k(global int *out) { *out = VALUE; }"
    for value in [1, 2]:
        write(tmp_path, {"main.cl": main, "value.h": f"#define VALUE {value}"})
        assert answer(Program(context, tmp_path / "main.cl")) == value


def test_the_signature_is_cached_with_the_binary(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAVE_CACHE_DIR", str(tmp_path))
    source = "typedef int whole; kernel void k(global whole *out) { *out = 5; }"

    def builds_and_loads():
        context = Context()
        for _ in range(2):
            program = Program(context, source)
            assert answer(program) == 5
            with pytest.raises(ClaveError, match="it takes an array of i32"):
                program.kernel().set(out=np.zeros(1, np.float32))
        return context.statistics.programs_built > 0, context.statistics.programs_from_disk

    assert [builds_and_loads(), builds_and_loads()] == [(True, 0), (False, 1)]
    for entry in tmp_path.iterdir():
        if b"note 2" in entry.read_bytes():
            entry.write_bytes(entry.read_bytes()[:-2])
    assert builds_and_loads() == (True, 0)


def test_names_that_opencl_also_has(context):
    if not context.uses_own_maths:
        pytest.skip("only PoCL renames these, and other compilers may refuse them")
    program = Program(context, "kernel void dot(global int *min) { *min = 3; }")
    kernel = program.kernel("dot")
    assert (program.names, list(kernel.parameters), answer(program)) == (["dot"], ["min"], 3)


def test_a_type_with_no_size_spoils_no_other(context):
    source = "struct hidden; typedef short s; kernel void k(global struct hidden *a, s b) {}"
    kernel = Program(context, source).kernel()
    assert [info.type.bytes for info in kernel.parameters.values()] == [0, 2]


BROKEN = {
    "main.cl": '#if 0\n#include "good.h"\n#endif\n#include "bad.h"\n'
    "kernel void k(global int *out)\n{\n\t*out = no_value;\n}\n",
    "good.h": "\n\n\n\n",
    "bad.h": "\nint f(void) { return no_result; }\n",
}
EXPLAINED = """
{0}/bad.h:2:22: error: use of undeclared identifier 'no_result'
int f(void) {{ return no_result; }}
                     ^
{0}/main.cl:7:9: error: use of undeclared identifier 'no_value'
\t*out = no_value;
\t       ^"""


def test_a_build_error_shows_its_place(context, tmp_path):
    write(tmp_path, BROKEN)
    message = failure(Program(context, tmp_path / "main.cl"))
    assert message.startswith(f"{tmp_path}/main.cl does not build for {context.device_name}:")
    assert EXPLAINED.format(tmp_path) in message


def test_a_build_error_looks_the_same_under_oclgrind(tmp_path, oclgrind_environment):
    write(tmp_path, BROKEN)
    finished = start("examples/range_3d", tmp_path / "main.cl", env=oclgrind_environment)
    assert finished.returncode == 1
    assert finished.stderr.endswith(EXPLAINED.format(tmp_path) + "\n")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("kernel void k() {\n  int x = ;\n}", "<string>:2:11: error: expected expression\n  int x"),
        ('#include "absent.h"', "'absent.h' file not found"),
        ("void helper(void) {}", "has no kernel"),
    ],
)
def test_sources_that_fail(context, source, words):
    assert words in failure(Program(context, source))


def test_files_that_fail(context, tmp_path):
    write(tmp_path, {"wide.cl": "kernel".encode("utf-16"), "loop.cl": '#include "loop.cl"'})
    for name, words in [("absent.cl", "no such file"), ("wide.cl", "UTF-16")]:
        with pytest.raises(ClaveError, match=words):
            Program(context, tmp_path / name)
    assert "includes itself" in failure(Program(context, tmp_path / "loop.cl"))


def test_an_unknown_flag_names_the_status(context):
    message = failure(Program(context, "kernel void k() {}").flags("-cl-no-such-flag"))
    assert "CL_INVALID_BUILD_OPTIONS" in message or "no-such-flag" in message


def start(program, *arguments, **options):
    return subprocess.run(
        [BUILD / program, *arguments], capture_output=True, text=True, check=False, **options
    )


def printed(program, *arguments):
    finished = start(program, *arguments)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


@pytest.mark.parametrize("scenario", ["lifetimes", "arguments", "threads", "adopt", "expose"])
def test_from_c(scenario):
    assert printed("test_kernels_from_c", scenario) == "ok\n"


def test_printf_reaches_the_output():
    assert printed("test_kernels_from_c", "print") == "item 7\nok\n"


def test_example_sum_in_place():
    assert printed("examples/sum_in_place").split() == [f"{3 * i}.0" for i in range(100)]


def test_example_add_large(context, tmp_path):
    listing = printed("examples/add_large", EXAMPLES / "add_large.cl", tmp_path / "sums.txt")
    assert context.device_name in listing
    assert (tmp_path / "sums.txt").read_text() == "2.6\n" * 993_448


def test_example_operator_template():
    assert printed("examples/operator_template", EXAMPLES / "operator_template.cl") == (
        "a + b = 9 8 8 10\na - b = 7 4 0 -6\na * b = 8 12 16 16\na / b = 8 3 1 0.25\n"
    )


def test_example_range_3d():
    cells = printed("examples/range_3d", EXAMPLES / "range_3d.cl").split()
    assert cells == [f"{z}{y}{x}" for z in range(2) for y in range(3) for x in range(4)]


def test_a_kernel_with_no_parameters_beside_others(context):
    source = """typedef short Small;
        kernel void nothing(void) {}
        kernel void fill(global Small *cells, Small value) { cells[get_global_id(0)] = value; }"""
    cells = np.zeros(3, np.int16)
    Program(context, source).kernel("fill").set(cells=cells, value=7).run()
    assert cells.tolist() == [7, 7, 7]


def test_no_break_spaces_count_as_spaces_outside_strings(context):
    source = 'kernel void measure(global int *size) { *size = sizeof "\\" " + 1; }'
    size = np.zeros(1, np.int32)
    Program(context, source.replace(" ", "\xa0")).kernel("measure").set(size=size).run()
    assert size.tolist() == [len('"\xa0\0'.encode()) + 1]
