#!/usr/bin/env python3
"""Times NPBench's NumPy programs with only the import changed, beside its ports to other libraries.

It prints a row of Markdown for each, with the ratio to the first peer. Clave's results are checked
against that peer's or, failing that, against NumPy's.
"""

import argparse
import json
import os
import re
import signal
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

PORTS = {"clave": ["numpy"], "numba": ["numba_npr", "numba_np", "numba_n"]}
MODULES = {"clave": "clave.numpy", "jax": "jax.numpy", "numba": "numpy"}
RUN_ONCE_SECONDS = 10
WARM_SECONDS, MOST_RUNS = 0.5, 8


@dataclass
class Timing:
    first: float
    warm: float
    results: list[Any]
    """Empty if it passed the limit, which its times then are."""


def function_in(path: Path, name: str, module: str = "numpy") -> Callable[..., Any]:
    source = path.read_text().replace("import numpy as np", f"import {module} as np")
    names: dict[str, Any] = {"__name__": path.stem}
    exec(compile(source, path, "exec"), names)
    function: Callable[..., Any] = names[name]
    return function


def wait(library: str, values: list[Any]) -> None:
    if library == "clave":
        import_module("clave").wait(*values)
    elif library == "cupy":
        import_module("cupy").cuda.Device().synchronize()
    elif library == "jax":
        import_module("jax").block_until_ready(values)


class Program:
    def __init__(self, root: Path, description: Path, preset: str) -> None:
        self.about = json.loads(description.read_text())["benchmark"]
        self.folder = root / "npbench/benchmarks" / self.about["relative_path"]
        self.values = dict(self.about["parameters"][preset])
        if start := self.about.get("init"):
            make = function_in(self.file(""), start["func_name"])
            made = make(*(self.values[name] for name in start["input_args"]))
            names = start["output_args"]
            self.values.update(zip(names, made if len(names) > 1 else [made], strict=False))

    def file(self, suffix: str) -> Path:
        return Path(self.folder, f"{self.about['module_name']}{suffix}.py")

    def time(self, library: str) -> Timing:
        module = MODULES.get(library, library)
        files = [self.file(f"_{port}") for port in PORTS.get(library, [library])]
        path = next(filter(Path.exists, files), files[0])
        function = function_in(
            path, self.about["func_name"], module if library == "clave" else "numpy"
        )
        upload, names = import_module(module).array, self.about["input_args"]
        times: list[float] = []
        while len(times) < MOST_RUNS and sum(times[1:]) < WARM_SECONDS:
            arrays = {n: upload(self.values[n]) for n in names if n in self.about["array_args"]}
            wait(library, list(arrays.values()))
            start = time.perf_counter()
            returned = function(*(arrays.get(name, self.values[name]) for name in names))
            several = returned if isinstance(returned, tuple | list) else [returned]
            results = [value for value in (*several, *arrays.values()) if value is not None]
            wait(library, results)
            times.append(time.perf_counter() - start)
            if times[0] > RUN_ONCE_SECONDS and library != "numba":
                break
        return Timing(times[0], statistics.median(times[1:] or times), results)


def time_within(limit: int, program: Program, library: str) -> Timing | None:
    """None if the port is missing, or fails."""
    signal.alarm(limit)
    try:
        return program.time(library)
    except TimeoutError:
        return Timing(limit, limit, [])
    except Exception:
        if library == "clave":
            raise
        return None
    finally:
        signal.alarm(0)


def agree(ours: list[Any], theirs: list[Any]) -> bool:
    """By NPBench's rule."""
    for own, other in zip(ours, theirs, strict=False):
        found, wanted = np.asarray(own), np.asarray(other.get() if hasattr(other, "get") else other)
        if found.shape != wanted.shape or not (
            np.allclose(found, wanted, equal_nan=True)
            or np.linalg.norm(found - wanted) < 1e-5 * np.linalg.norm(wanted)
        ):
            return False
    return len(ours) == len(theirs)


def cell(timing: Timing | None) -> str:
    if timing is None:
        return "none"
    milliseconds = float(f"{timing.warm * 1e3:.3g}")
    return f"{milliseconds:g}" if timing.results else f"over {milliseconds:g}"


def judged_by(reference: Timing | None, ours: Timing) -> str:
    if not (reference and reference.results):
        return "unchecked"
    return "as NumPy" if agree(ours.results, reference.results) else "WRONG"


def compare(name: str, program: Program, peers: list[str], limit: int) -> None:
    ours, *others = (time_within(limit, program, library) for library in ["clave", *peers])
    assert ours and ours.results, "Clave passed the limit"
    peer, ratios = others[0], ["", ""]
    if peer:
        bound = "" if peer.results else "under "
        ratios = [f"{bound}{ours.warm / peer.warm:.2g}", f"{bound}{ours.first / peer.first:.2g}"]
    is_right = peer and peer.results and agree(ours.results, peer.results)
    verdict = "right" if is_right else judged_by(time_within(limit, program, "numpy"), ours)
    cells = name, *map(cell, [ours, *others]), *ratios, verdict
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="a checkout of github.com/spcl/npbench")
    parser.add_argument("--only", default="", help="a pattern for the programs' names")
    parser.add_argument("--preset", default="M")
    parser.add_argument("--peers", nargs="+", default=["numpy", "numba"])
    parser.add_argument("--limit", type=int, default=30, help="seconds, for all of one's runs")
    options = parser.parse_args()

    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    warnings.simplefilter("ignore")
    print("| Program | Clave, ms |", *(f"{p} |" for p in options.peers), "Ratio | First | Check |")
    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(CLAVE_CACHE_DIR=cache, CUPY_CACHE_DIR=cache, CLAVE_STRICT="1")
        os.environ.update(JAX_ENABLE_X64="1", XLA_PYTHON_CLIENT_PREALLOCATE="false")
        for description in sorted((options.root / "bench_info").glob("*.json")):
            if re.search(options.only, description.stem):
                program = Program(options.root, description, options.preset)
                compare(description.stem, program, options.peers, options.limit)


if __name__ == "__main__":
    main()
