"""How long a user waits, with no device named and nothing in any cache."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

import clave
from binding import BUILD, Context
from harness.report import Row, median_seconds, seconds_of
from peers.formulas import PEERS
from suites import formula_works, overheads

RUNS = 7
SPECIES = ["Adelie", "Chinstrap", "Gentoo"]
FIVE_OPERATIONS = "(a + b) * (a - b) / (a + 2)"
PANDAS = "import pandas as p; print(p.read_csv('t.csv').groupby('species')['body_mass_g'].mean())"
OPENCV = (
    "import cv2; a = cv2.GaussianBlur(cv2.imread('in.jpg'), (0, 0), 2); "
    "cv2.imwrite('peer.jpg', cv2.resize(a, (1000, 750), interpolation=cv2.INTER_AREA))"
)


def whole_commands(folder: Path, commands: Mapping[str, Sequence[Any]]) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in commands}
    for number in range(RUNS):
        caches = dict.fromkeys(["CLAVE_CACHE_DIR", "POCL_CACHE_DIR"], str(folder / f"{number}"))
        for name, command in commands.items():
            run = partial(subprocess.run, command, cwd=folder, env=os.environ | caches, check=True)
            times[name].append(seconds_of(partial(run, stdout=subprocess.DEVNULL)))
    return {name: statistics.median(values) for name, values in times.items()}


def grouped_mean(folder: Path) -> dict[str, float]:
    """A table of the size and kind of Palmer's penguins."""
    random = np.random.default_rng(0)
    lines = ["species,island,bill_length_mm,flipper_length_mm,body_mass_g,sex,year"]
    for row in range(344):
        mass = "NA" if row % 170 == 3 else random.integers(2700, 6300)
        sizes = f"{random.uniform(32, 60):.1f},{random.integers(170, 232)},{mass}"
        lines.append(f"{SPECIES[row % 3]},Dream,{sizes},male,{2007 + row % 3}")
    (folder / "t.csv").write_text("\n".join(lines))
    ours = [BUILD / "clave", "eval", "nanmean(body_mass_g, by=species)", "t.csv"]
    return whole_commands(folder, {"Clave": ours, "pandas": [sys.executable, "-c", PANDAS]})


def photograph(folder: Path) -> dict[str, float]:
    scene = "resize(random([300, 400, 3], seed=1), 4000, 3000) + 0.05 * random([3000, 4000, 3])"
    subprocess.run([BUILD / "clave", "eval", scene, "-o", folder / "in.jpg"], capture_output=True)
    ours = [BUILD / "clave", "eval", "resize(blur(a, 2), 1000, 750)", "a=in.jpg", "-o", "out.jpg"]
    return whole_commands(folder, {"Clave": ours, "OpenCV": [sys.executable, "-c", OPENCV]})


def compression(folder: Path) -> dict[str, float]:
    sources = sorted((BUILD.parent / "src").rglob("*.c")) or [Path(__file__)]
    text = b"".join(path.read_bytes() for path in sources)
    (folder / "in").write_bytes((text * (2**20 // len(text) + 1))[: 2**20])
    ours = [BUILD / "clave", "compress", "--force", "in", "-o", "ours.lz4"]
    return whole_commands(folder, {"Clave": ours, "lz4": ["lz4", "-q", "-f", "in", "peer.lz4"]})


COMMANDS: list[tuple[str, Callable[[Path], dict[str, float]], float]] = [
    ("a grouped mean of 344 rows", grouped_mean, 0.1),
    ("blur and resize a 12-megapixel JPEG", photograph, 1.0),
    ("compress 1 MiB", compression, 1.5),
]


def five_operations(size: int) -> dict[str, float]:
    """In batches, since one call can take less than the clock does."""
    a, b = np.random.default_rng(0).random((2, size), np.float32)
    calls = {
        "Clave": lambda: clave.evaluate(FIVE_OPERATIONS, a=a, b=b),
        "NumPy": lambda: (a + b) * (a - b) / (a + 2),
    }
    np.testing.assert_array_equal(calls["Clave"](), calls["NumPy"]())
    count = max(1, min(500, 2**20 // size))
    batches = {name: partial(timeit.timeit, call, number=count) for name, call in calls.items()}
    return {name: seconds / count for name, seconds in median_seconds(batches).items()}


def first_results(on_gpu: bool) -> Iterator[tuple[str, Callable[[], Row]]]:
    size = 2**28 if on_gpu else 2**24
    for work in formula_works.formulas(size, on_gpu):

        def row(work: Any = work) -> Row:
            inputs = [np.random.default_rng(0).random(size, np.float32) for _ in work.shapes]
            return overheads.first_result(Context(), work, inputs)

        yield f"first result: {work.name}", row


def with_no_driver(work: Any) -> dict[str, float]:
    inputs = [np.random.default_rng(0).random(shape, np.float32) for shape in work.shapes.values()]
    formula = clave.compile(work.formula, *work.shapes, context="host")
    peers = {
        name: PEERS[name](work, inputs)
        for name in {"NumPy", "numexpr"} & {*work.peers}
        if find_spec(name.lower())
    }
    return median_seconds({"Clave": partial(formula, *inputs)} | peers)


def rows(contexts: Mapping[str, Context], only: str) -> Iterator[Row]:
    def is_wanted(name: str) -> bool:
        return bool(re.search(only, f"waiting: {name}"))

    for name, measure, reach in COMMANDS:
        if is_wanted(name):
            with tempfile.TemporaryDirectory() as folder:
                yield Row(f"waiting: {name}", measure(Path(folder)), reach)
    for name, row in first_results(not contexts["Clave"].uses_own_maths):
        if is_wanted(name) and find_spec("jax"):
            yield row()
    for power in range(0, 25, 2):
        if is_wanted(name := f"five operations on 2^{power}"):
            yield Row(f"waiting: {name}", five_operations(2**power), 1.0)
    for work in formula_works.formulas(2**24, on_gpu=False):
        if is_wanted(name := f"no driver, {work.name}"):
            yield Row(f"waiting: {name}", with_no_driver(work), 0.8)
