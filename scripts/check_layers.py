"""Checks that each folder includes only from the layers below it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYERS = ["core", "formula", "opencl", "array", "kernel", "ops", "engine"]
MAY_INCLUDE = {name: set(LAYERS[: index + 1]) for index, name in enumerate(LAYERS)}
# Separate libraries, which see the core as users do.
MAY_INCLUDE |= {name: {"core", name} for name in ["io", "gl", "mpi"]}
# The fuzzers call the parsers themselves, and the layer wraps the core's own list of calls.
INSIDERS = ("tests/fuzz/", "tests/support/drivers/calls.c")
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.MULTILINE)


def problem(path: Path, opening: str, included: str) -> str | None:
    layer = path.parts[1] if path.parts[0] == "src" else None
    if opening == "<":
        # The tests and the benchmark also play a program that has OpenCL code of its own.
        may_use_opencl = layer == "opencl" or path.parts[0] in ("tests", "bench")
        is_misplaced = included.startswith("CL/") and not may_use_opencl
        return "only src/opencl may use OpenCL" if is_misplaced else None
    if path.as_posix().startswith(INSIDERS):
        return None
    if path.parts[0] == "cli" and included.startswith("core/"):
        return None  # it links a private copy
    if layer is None:
        target = (ROOT / path.parent / included).resolve()
        is_own = target.exists() and target.is_relative_to(ROOT / path.parts[0])
        return None if is_own else "only the public headers are for use outside src/"
    return None if included.split("/")[0] in MAY_INCLUDE[layer] else f"it is not below src/{layer}"


def problems() -> Iterator[str]:
    for folder in ["src", "include", "cli", "bench", "tests", "examples", "python"]:
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix not in (".c", ".h", ".cl"):
                continue
            for opening, included in INCLUDE.findall(path.read_text()):
                if reason := problem(path.relative_to(ROOT), opening, included):
                    yield f"{path.relative_to(ROOT)} includes {included}, but {reason}"


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or None)
