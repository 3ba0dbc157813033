"""Checks that includes go only down the layers, in no circle, and that OpenCL stays in place."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ["src", "include", "cli", "bench", "tests", "examples", "python"]
# From the lowest up. A folder belongs to the longest name that it starts with, and those in one
# row do not use each other.
LAYERS = [
    ["core"],
    ["compiler/ir"],
    ["compiler/syntax"],
    ["compiler/frontend"],
    ["compiler/fusion"],
    ["compiler/lower"],
    ["compiler/codegen"],
    ["compiler"],
    ["compiler/partition"],
    ["jit"],
    ["backend"],
    ["ops"],
    ["runtime"],
    ["runtime/multi"],
    ["user_kernel", "lz4", "draw", "tape", "conformance"],
    ["api"],
]
# Separate libraries, which see the rest as users do.
LIBRARIES = ["io", "gl", "mpi"]
MAY_INCLUDE = {
    name: {name}.union(*LAYERS[:height]) for height, row in enumerate(LAYERS) for name in row
} | {name: {"core", name} for name in LIBRARIES}
# The build takes one of these, as a part of the folder above.
SYSTEMS = ("posix", "windows")
# The fuzzers call the parsers themselves, and the layer wraps the core's own list of calls.
INSIDERS = ("tests/fuzz/", "tests/support/drivers/calls.c")
OPENCL = "src/backend/opencl/"
# The public calls that share OpenCL's handles, and their header.
SHARERS = ("src/api/native.c", "include/clave/native.h")
# These reach a back end only through its table.
PORTABLE = ("src/ops/", "src/runtime/", "src/draw/")
OPENCL_NAME = re.compile(r"\b(?:_?cl_[a-z]|CL_[A-Z]|cl[A-Z])\w*")
COMMENT_OR_STRING = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.DOTALL)
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.MULTILINE)


def folder_of(file: str) -> str:
    folder = PurePosixPath(posixpath.normpath(file)).parent
    return str(folder.parent if folder.name in SYSTEMS else folder)


def layer_of(folder: str) -> str | None:
    names = [name for name in MAY_INCLUDE if f"{folder}/".startswith(f"{name}/")]
    return max(names, key=len, default=None)


def problem_in_src(file: str, included: str) -> str | None:
    layer = layer_of(folder_of(file))
    if layer is None:
        return "its folder is in no layer"
    if layer_of(folder_of(included)) not in MAY_INCLUDE[layer]:
        return f"that is not below src/{layer}"
    if f"src/{file}".startswith(PORTABLE) and f"src/{included}".startswith(OPENCL):
        return "it may use only the table of a back end"
    return None


def problem(root: Path, file: str, opening: str, included: str) -> str | None:
    top, _, rest = file.partition("/")
    if opening == "<":
        # The tests and the benchmark also play a program that has OpenCL code of its own.
        may_use_opencl = file.startswith(OPENCL) or top in ("tests", "bench")
        is_misplaced = included.startswith("CL/") and not may_use_opencl
        return f"only {OPENCL} may use OpenCL" if is_misplaced else None
    if top == "src":
        return problem_in_src(rest, included)
    if top == "cli" and included.startswith("core/"):
        return None  # it links a private copy
    if file.startswith(INSIDERS):
        return None
    target = ((root / file).parent / included).resolve()
    is_own = target.exists() and target.is_relative_to(root / top)
    return None if is_own else "only the public headers are for use outside src/"


def sources(root: Path) -> Iterator[tuple[str, str]]:
    for folder in FOLDERS:
        for path in sorted((root / folder).rglob("*")):
            if path.suffix in (".c", ".h", ".cl"):
                yield path.relative_to(root).as_posix(), path.read_text()


def circle(uses: dict[str, set[str]]) -> list[str]:
    try:
        TopologicalSorter({user: sorted(used - {user}) for user, used in uses.items()}).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def leaks(texts: dict[str, str]) -> Iterator[str]:
    """Where OpenCL gets out of its back end: by name, or through a header that includes its own."""

    @cache
    def brings_opencl(header: str) -> bool:
        return any(
            included.startswith("CL/") or (opening == '"' and brings_opencl(f"src/{included}"))
            for opening, included in INCLUDE.findall(texts.get(header, ""))
        )

    for file, text in texts.items():
        is_library = file.startswith(("src/", "include/")) and not file.endswith(".cl")
        if not is_library or file.startswith((OPENCL, *SHARERS)):
            continue
        if name := OPENCL_NAME.search(COMMENT_OR_STRING.sub("", text)):
            yield f"{file} names {name[0]}, but only {OPENCL} may use OpenCL"
        for _, included in INCLUDE.findall(text):
            if f"src/{included}".startswith(OPENCL) and brings_opencl(f"src/{included}"):
                yield f"{file} includes {included}, but that has OpenCL's types"


def problems(root: Path) -> Iterator[str]:
    texts = dict(sources(root))
    yield from leaks(texts)
    uses: dict[str, set[str]] = defaultdict(set)
    for file, text in texts.items():
        for opening, included in INCLUDE.findall(text):
            if reason := problem(root, file, opening, included):
                yield f"{file} includes {included}, but {reason}"
            elif file.startswith("src/") and opening == '"':
                uses[folder_of(file)].add(folder_of(f"src/{included}"))
    if folders := circle(uses):
        yield "these folders include each other in a circle: " + " -> ".join(folders)


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT)) or None)
