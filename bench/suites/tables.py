"""Whole commands that sum one column of a large CSV file, which is in the page cache."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from binding import BUILD, Context
from harness.report import Row, median_seconds

NAME = "table: sum of a column of 1 GB"
BYTES = 10**9
BLOCK_ROWS = 100_003
CITIES = ["Oslo", "Lima", "New Delhi", "Nairobi", '"Washington, D.C."', "Kyoto"]
# Each reads only the column that it needs.
PEERS = {
    "pandas": "import pandas as p; print(p.read_csv('t.csv', usecols=['price'])['price'].sum())",
    "Polars": "import polars as p; "
    "print(p.scan_csv('t.csv').select(p.col('price').sum()).collect().item())",
}


def write_table(path: Path) -> float:
    """Repeats a block of random rows, and returns the sum of the prices."""
    random = np.random.default_rng(1)
    cents = random.integers(1, 10**6, BLOCK_ROWS)
    block = "".join(
        f"{random.integers(10**9)},2024-{random.integers(1, 13):02}-{random.integers(1, 29):02},"
        f"{random.choice(CITIES)},{price / 100:.2f},{random.integers(1000)},{random.normal():.6f}\n"
        for price in cents
    ).encode()
    count = -(-BYTES // len(block))
    with path.open("wb") as file:
        file.write(b"id,day,city,price,count,score\n")
        file.writelines([block] * count)
    return count * int(cents.sum()) / 100


def rows(
    _contexts: Mapping[str, Context], only: str, has_peers: bool, _bytes_per_second: float
) -> Iterator[Row]:
    if not re.search(only, NAME):
        return
    commands = {"Clave": [str(BUILD / "clave"), "eval", "sum(price)", "t.csv"]}
    for name, code in PEERS.items():
        if has_peers and find_spec(name.lower()):
            commands[name] = [sys.executable, "-c", code]
    with tempfile.TemporaryDirectory() as folder:
        expected = write_table(Path(folder) / "t.csv")
        run = partial(subprocess.check_output, cwd=folder)
        for command in commands.values():
            np.testing.assert_allclose(float(run(command)), expected, rtol=1e-9)
        seconds = median_seconds({name: partial(run, each) for name, each in commands.items()})
    yield Row(NAME, seconds, reach=0.33, against="pandas")
