"""Ten times the input may cost at most twelve times the time."""

import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import count
from pathlib import Path

from binding import BUILD, Context
from harness.calls import run_and_wait
from harness.report import Row, median_seconds
from harness.work import Call

REACH = 12
SERIALS = count()


def on_elements(text: str, context: Context, _folder: Path, times: int) -> Call:
    length = times * (2**23 if context.uses_own_maths else 2**26)
    (a,) = context.compile("random(n, seed=1)", f32="true").set(n=length).run()
    return partial(run_and_wait, context.compile(text).set(a=a))


def on_pixels(context: Context, _folder: Path, times: int) -> Call:
    (image,) = context.compile("unorm8(random([n, 3840, 4]))").set(n=2160 * times).run()
    return partial(run_and_wait, context.compile("unorm8(blur(a, 3))").set(a=image))


def on_table(rows: int, columns: int, folder: Path) -> Call:
    path = folder / f"{rows}x{columns}.csv"
    path.write_text((",".join(["12.5"] * columns) + "\n") * rows)
    return partial(subprocess.check_output, [BUILD / "clave", "eval", "sum(column2)", path])


def on_terms(context: Context, _folder: Path, times: int) -> Call:
    """Up to the OpenCL C. A comment that is always new keeps the plan out of any cache."""
    text = "x = arange(9.0);" + "x = x * x + 1;" * (5000 * times) + "x"
    return lambda: context.compile(f"{text} # {next(SERIALS)}").explain()


WORKS: dict[str, Callable[[Context, Path, int], Call]] = {
    "elements of 2*a + 1": partial(on_elements, "2*a + 1"),
    "elements of a z-score": partial(on_elements, "(a - mean(a)) / std(a)"),
    "elements of cumsum": partial(on_elements, "cumsum(a)"),
    "elements of sort": partial(on_elements, "sort(a)"),
    "pixels of a blur": on_pixels,
    "rows of a table": lambda _, folder, times: on_table(2_000_000 * times, 4, folder),
    "columns of a table": lambda _, folder, times: on_table(20, 100_000 * times, folder),
    "terms of a formula": on_terms,
}


def rows(
    contexts: Mapping[str, Context], only: str, _has_peers: bool, _bytes_per_second: float
) -> Iterator[Row]:
    for name, make in WORKS.items():
        if re.search(only, f"growth: {name}"):
            with tempfile.TemporaryDirectory() as folder:
                call = partial(make, contexts["Clave"], Path(folder))
                seconds = median_seconds({"Clave": call(10), "a tenth of it": call(1)})
            yield Row(f"growth: {name}", seconds, REACH)
