"""An analyst's questions, from a DataFrame to a DataFrame. pandas and Polars each start from one of
their own."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

import clave
from binding import Context
from harness.report import Row, median_seconds

ROWS, KEYS, SHOPS, KINDS = 10**7, 10**6, 50, 12
Tables = dict[str, Any]


@dataclass(frozen=True)
class Question:
    title: str
    formula: str  # of the tables a and b, whose last statement names the columns
    make: Callable[[np.random.Generator], Tables]
    in_pandas: Callable[..., Any]
    in_polars: Callable[..., Any]
    has_reach: bool = True


def sales(random: np.random.Generator, kind_type: str = "int64") -> Tables:
    start, end = np.array(["2015", "2025"], "M8[ns]").view(np.int64)
    kinds = pd.Series(random.integers(KINDS, size=ROWS))
    if kind_type != "int64":
        kinds = pd.Series([f"kind {i}" for i in range(KINDS)], dtype=kind_type).take(kinds)
    columns = {
        "t": random.integers(start, end, ROWS).view("M8[ns]"),
        "shop": random.integers(SHOPS, size=ROWS),
        "kind": kinds.array,
        "v": random.random(ROWS),
    }
    return {"a": pd.DataFrame(columns)}


def orders(random: np.random.Generator, step: int, as_text: bool = False) -> Tables:
    """A tenth of the rows on the left have no match."""
    ids = random.permutation(KEYS * 10 // 9) * step
    keys = pd.Series(ids).astype(str) if as_text else pd.Series(ids)
    left = {"k": keys.take(random.integers(len(ids), size=ROWS)).array, "v": random.random(ROWS)}
    right = {"k": keys[:KEYS], "w": random.random(KEYS)}
    return {"a": pd.DataFrame(left), "b": pd.DataFrame(right)}


def monthly_in_pandas(a: Any) -> Any:
    keys = [a.t.dt.to_period("M").rename("m"), "shop", "kind"]
    means = a.groupby(keys, observed=True).v.mean().reset_index()
    return means.assign(m=means.m.dt.start_time)


def monthly_in_polars(pl: Any, a: Any) -> Any:
    keys = pl.col("t").dt.truncate("1mo").alias("m"), "shop", "kind"
    return a.lazy().group_by(keys).agg(pl.col("v").mean()).sort("m", "shop", "kind").collect()


def monthly(kind_type: str) -> Question:
    return Question(
        f"monthly means by two keys, one {kind_type}",
        "m = floor_date(a.t, 'month'); v = mean(a.v, by=[m, a.shop, a.kind])\n"
        "m, shop, kind = unique(m, a.shop, a.kind); m, shop, kind, v",
        partial(sales, kind_type=kind_type),
        monthly_in_pandas,
        monthly_in_polars,
    )


def joined(title: str, step: int, as_text: bool = False) -> Question:
    return Question(
        f"join on a million {title}",
        "i, j = join(a.k, b.k); v = a.v[i]; w = b.w[j]; v, w",
        partial(orders, step=step, as_text=as_text),
        lambda a, b: a.merge(b, on="k")[["v", "w"]],
        lambda _, a, b: a.lazy().join(b.lazy(), "k", maintain_order="left").drop("k").collect(),
    )


def within(
    title: str, formula: str, in_pandas: Callable[..., Any], in_polars: Callable[..., Any]
) -> Question:
    return Question(
        f"{title} by a key",
        f"v = {formula}",
        sales,
        lambda a: in_pandas(a.groupby("shop").v).to_frame(),
        lambda pl, a: a.select(in_polars(pl.col("v")).over("shop")),
        has_reach=False,
    )


QUESTIONS = [
    *map(monthly, ("int64", "category", "str")),
    joined("close integers", 1),
    joined("scattered integers", 1_000_003),
    joined("strings", 7, as_text=True),
    Question(
        "dates there and back",
        "t = a.t + days(30)",
        sales,
        lambda a: (a.t + pd.Timedelta(days=30)).to_frame(),
        lambda pl, a: a.select(pl.col("t") + pl.duration(days=30, time_unit="ns")),
    ),
    within("cumsum", "cumsum(a.v, by=a.shop)", lambda v: v.cumsum(), lambda v: v.cum_sum()),
    within("shift", "shift(a.v, by=a.shop)", lambda v: v.shift(), lambda v: v.shift()),
    within("rank", "rank(a.v, by=a.shop)", lambda v: v.rank(), lambda v: v.rank()),
    within(
        "moving mean",
        "moving_mean(a.v, 7, by=a.shop)",
        lambda v: v.transform(lambda own: own.rolling(7).mean()),
        lambda v: v.rolling_mean(7),
    ),
]


def in_clave(formula: clave.Formula, tables: Tables) -> Any:
    found = formula(**tables)
    columns = found if isinstance(found, tuple) else [found]
    return pd.DataFrame(dict(zip(formula.results, columns, strict=True)), copy=False)


def check(found: Any, expected: Any) -> None:
    """Categories may be in an order of their own."""
    if "kind" in found:
        found, expected = (
            frame.astype({"kind": str}).sort_values(["m", "shop", "kind"])
            for frame in (found, expected)
        )
    for name in found:
        ours, theirs = np.asarray(found[name]), np.asarray(expected[name])
        if ours.dtype.kind == "f":
            np.testing.assert_allclose(ours, theirs, rtol=1e-9)
        else:
            np.testing.assert_array_equal(ours, theirs)


def rows(contexts: Mapping[str, Context], only: str, has_peers: bool) -> Iterator[Row]:
    reach = 1.0 if contexts["Clave"].uses_own_maths else 0.5
    for question in QUESTIONS:
        title = f"frame: {question.title}"
        if not re.search(only, title):
            continue
        tables = question.make(np.random.default_rng(1))
        calls = {"Clave": partial(in_clave, clave.compile(question.formula), tables)}
        peers = {"pandas": partial(question.in_pandas, **tables)}
        check(calls["Clave"](), peers["pandas"]())
        if find_spec("polars"):
            pl = import_module("polars")
            own = {name: pl.from_pandas(table) for name, table in tables.items()}
            peers["Polars"] = partial(question.in_polars, pl, **own)
            check(calls["Clave"](), peers["Polars"]().to_pandas())
        seconds = median_seconds({**calls, **peers} if has_peers else calls)
        yield Row(title, seconds, reach if question.has_reach else None)
