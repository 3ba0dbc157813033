"""The layer check passes the source, and refuses each kind of fault in a tree made for that."""

from pathlib import Path

import pytest

import check_layers


def problems_of(root: Path, files: dict[str, str]) -> list[str]:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text + "\n")
    return list(check_layers.problems(root))


def test_the_source_keeps_to_its_layers() -> None:
    assert list(check_layers.problems(check_layers.ROOT)) == []


@pytest.mark.parametrize(
    ("file", "text", "reason"),
    [
        ("src/compiler/ir/a.c", '#include "compiler/syntax/b.h"', "not below src/compiler/ir"),
        ("src/compiler/lower/a.c", '#include "compiler/codegen/b.h"', "not below"),
        ("src/compiler/a.c", '#include "compiler/partition/b.h"', "not below src/compiler"),
        ("src/ops/image/a.cl", '#include "draw/b.cl"', "not below src/ops"),
        ("src/runtime/posix/a.c", '#include "runtime/multi/b.h"', "not below src/runtime"),
        ("src/lz4/a.c", '#include "draw/b.h"', "not below src/lz4"),
        ("src/io/a.c", '#include "runtime/b.h"', "not below src/io"),
        ("src/novel/a.c", '#include "core/b.h"', "in no layer"),
        ("src/runtime/a.c", "#include <CL/cl.h>", "may use OpenCL"),
        ("src/runtime/a.c", '#include "backend/opencl/b.h"', "only the table"),
        ("src/lz4/a.h", "cl_kernel kernel;", "names cl_kernel"),
        ("src/backend/a.c", "int a = driver->clFinish(0);", "names clFinish"),
        ("cli/a.c", '#include "runtime/b.h"', "only the public headers"),
        ("examples/a.c", '#include "core/b.h"', "only the public headers"),
    ],
)
def test_a_fault_is_named(tmp_path: Path, file: str, text: str, reason: str) -> None:
    (problem,) = problems_of(tmp_path, {file: text})
    assert problem.startswith(file)
    assert reason in problem


def test_a_circle_within_a_layer_is_refused(tmp_path: Path) -> None:
    chain = {
        "src/ops/a/a.c": '#include "ops/b/b.h"',
        "src/ops/b/b.c": '#include "ops/b/inner/c.h"',
    }
    assert problems_of(tmp_path, chain) == []
    (problem,) = problems_of(tmp_path, {"src/ops/b/inner/c.cl": '#include "ops/a/a.cl"'})
    assert "circle" in problem
    assert "src/ops/b -> src/ops/b/inner" in problem


def test_a_systems_folder_is_part_of_the_one_above(tmp_path: Path) -> None:
    files = {
        "src/core/a.c": '#include "core/posix/b.h"',
        "src/core/posix/b.c": '#include "core/a.h"',
    }
    assert problems_of(tmp_path, files) == []


def test_opencl_gets_out_through_no_header(tmp_path: Path) -> None:
    files = {
        "src/backend/opencl/types.h": "#include <CL/cl.h>",
        "src/backend/opencl/state.h": '#include "backend/opencl/types.h"',
        "src/backend/opencl/plain.h": "void plain(void);",
        "src/api/native.c": '#include "backend/opencl/state.h"\ncl_mem memory;',
        "src/lz4/a.c": '#include "backend/opencl/plain.h"\n/* cl_mem */ char *a = "cl_khr_fp64";',
    }
    assert problems_of(tmp_path, files) == []
    (problem,) = problems_of(tmp_path, {"src/lz4/b.c": '#include "backend/opencl/state.h"'})
    assert "has OpenCL's types" in problem
