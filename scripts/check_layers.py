"""Checks that each folder includes only from the layers below it, and from no circle of folders."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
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
    ["backend"],
    ["ops"],
    ["runtime"],
    ["runtime/multi"],
    ["user_kernel", "lz4", "draw"],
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
# As in cmake/embed.cmake.
MATHS_ALIAS = ("compiler/codegen/maths/", "compiler/codegen/maths/")
OPENCL = "src/backend/opencl/"
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.MULTILINE)


def folder_of(file: str) -> str:
    folder = PurePosixPath(posixpath.normpath(file.replace(*MATHS_ALIAS))).parent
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


def problems(root: Path) -> Iterator[str]:
    uses: dict[str, set[str]] = defaultdict(set)
    for file, text in sources(root):
        for opening, included in INCLUDE.findall(text):
            if reason := problem(root, file, opening, included):
                yield f"{file} includes {included}, but {reason}"
            elif file.startswith("src/") and opening == '"':
                uses[folder_of(file)].add(folder_of(f"src/{included}"))
    if folders := circle(uses):
        yield "these folders include each other in a circle: " + " -> ".join(folders)


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT)) or None)
