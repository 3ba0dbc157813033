"""Times Clave beside its peers in one run, and prints a table. Use bench/run to start it."""

import argparse
import re
import traceback
from collections.abc import Iterator
from functools import cache, partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from binding import Context
from harness.calls import fastest_device, run_and_wait, tuned_context
from harness.report import HEADING, Row, median_seconds, table_line
from harness.work import Call, Inputs, Work
from peers.formulas import PEERS, check_result
from suites import (
    display,
    drawing,
    features,
    formula_works,
    fourier,
    fusion,
    game,
    groups,
    growth,
    images,
    jobs,
    overheads,
    products,
    recurrences,
    series,
    spreading,
    streaming,
    tables,
    updates,
)
from suites.order import OrderBench

MODULES = (
    jobs,
    updates,
    fusion,
    products,
    fourier,
    groups,
    series,
    recurrences,
    images,
    features,
    drawing,
    game,
    display,
    streaming,
    spreading,
    tables,
    growth,
)


@cache
def random_values(size: int, dtype: str, seed: str) -> NDArray[Any]:
    generator = np.random.default_rng(ord(seed))
    if dtype == "uint8":
        return np.frombuffer(bytearray(generator.bytes(size)), np.uint8)
    return generator.random(size, np.float64 if dtype == "float64" else np.float32)


class Bench:
    def __init__(self, tunings: list[str], devices: list[str], has_peers: bool) -> None:
        self.contexts = {"Clave": fastest_device()}
        self.contexts |= {f"Clave {tuning}": tuned_context(tuning) for tuning in tunings}
        self.contexts |= {f"Clave on {device}": Context(device) for device in devices}
        self.context = self.contexts["Clave"]
        self.on_gpu = not self.context.uses_own_maths
        self.size = 2**28 if self.on_gpu else 2**24
        self.has_peers = has_peers
        self.bytes_per_second = self.measure_memory()

    def inputs_of(self, work: Work) -> Inputs:
        pool = 4 * self.size if work.dtype == "uint8" else self.size + self.size // 64
        return [
            random_values(pool, work.dtype, name)[: np.prod(shape)].reshape(shape)
            for name, shape in work.shapes.items()
        ]

    def clave_call(self, context: Context, work: Work, inputs: Inputs) -> Call:
        arrays = zip(work.shapes, map(context.upload, inputs), strict=True)
        return partial(run_and_wait, context.compile(work.formula).set(**dict(arrays)))

    def measure_memory(self) -> float:
        """The best rate, counting reads and writes, at which anything here adds two arrays."""
        work = formula_works.formulas(self.size, self.on_gpu)[0]
        inputs = self.inputs_of(work)
        calls = {"Clave": self.clave_call(self.context, work, inputs)}
        if self.has_peers:
            calls["peer"] = PEERS["PyTorch" if self.on_gpu else "Numba"](work, inputs)
        return 3 * inputs[0].nbytes / min(median_seconds(calls).values())

    def resident(self, work: Work) -> Row:
        inputs = self.inputs_of(work)
        calls = {name: self.clave_call(each, work, inputs) for name, each in self.contexts.items()}
        result = calls["Clave"]().read()
        check_result(work, inputs, result, self.on_gpu)
        if self.has_peers:
            calls |= {peer: PEERS[peer](work, inputs) for peer in work.peers}
        moved = work.reads * sum(array.nbytes for array in inputs) + result.nbytes
        return Row(work.name, median_seconds(calls), work.reach, moved / self.bytes_per_second)

    def formula_rows(self, only: str) -> Iterator[Row]:
        formulas = formula_works.formulas(self.size, self.on_gpu)
        others = formula_works.shapes_and_types(self.size, self.on_gpu)
        for work in (
            formulas + ([] if self.on_gpu else formula_works.maths_mixes(self.size)) + others
        ):
            if re.search(only, work.name):
                yield self.resident(work)

    def overhead_rows(self, only: str) -> Iterator[Row]:
        if re.search(only, "own kernel"):
            yield from overheads.own_kernels()
        if not self.on_gpu:
            return
        formulas = formula_works.formulas(self.size, self.on_gpu)
        if re.search(only, "queueing"):
            yield overheads.small_calls()
        if re.search(only, "host to host"):
            yield overheads.host_to_host(self.contexts, formulas[1], self.inputs_of(formulas[1]))

    def groups_of_rows(self, only: str) -> Iterator[Iterator[Row]]:
        yield self.formula_rows(only)
        yield self.overhead_rows(only)
        yield OrderBench(self.contexts, self.size, self.has_peers, self.bytes_per_second).rows(only)
        for module in MODULES:
            yield module.rows(self.contexts, only, self.has_peers, self.bytes_per_second)
        if find_spec("clave"):
            from suites import frames, from_python, waiting

            yield from_python.rows(self.contexts, only)
            yield frames.rows(self.contexts, only, self.has_peers)
            yield waiting.rows(self.contexts, only)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression for rows, or 'order'")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--tuning", nargs="*", default=[], help="CLAVE_TUNING values to time too")
    parser.add_argument("--device", nargs="*", default=[], help="other devices to time too")
    arguments = parser.parse_args()
    try:
        re.compile(arguments.only)
    except re.error as error:
        parser.error(f"--only is not a regular expression: {error}")
    bench = Bench(arguments.tuning, arguments.device, not arguments.no_peers)
    print(
        f"{bench.context.device_name}: 2^{bench.size.bit_length() - 1} elements, "
        f"memory limit {bench.bytes_per_second / 1e9:.1f} GB/s\n\n{HEADING}"
    )
    failures = row_count = 0
    for rows in bench.groups_of_rows(arguments.only):
        try:
            for row in rows:
                print(table_line(row), flush=True)
                row_count += 1
        except (Exception, SystemExit):  # one broken peer should not cost the other groups
            traceback.print_exc()
            failures += 1
    if failures:
        raise SystemExit(f"Groups of rows that failed: {failures}")
    if not row_count:
        raise SystemExit(f"No row that this machine can run matches '{arguments.only}'")


if __name__ == "__main__":
    main()
