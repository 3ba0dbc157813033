"""The public tables, as they are and saved again in other ways, beside what pandas reads."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pytest

from command import evaluate, refusal

NAMES = ["airports", "gistemp", "penguins", "penguins_raw", "seattle-weather"]
MISSING = ["NA", "***"]


def saved(rows, delimiter=",", line_end="\n", quoting=csv.QUOTE_MINIMAL):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator=line_end, quoting=quoting).writerows(
        rows
    )
    return stream.getvalue()


def is_number(cell):
    return re.fullmatch(r"-?[\d.]+", cell) is not None


def with_cells(rows, change):
    return [rows[0], *([change(cell) for cell in row] for row in rows[1:])]


def with_marks(rows, thousands, decimal):
    def respell(cell):
        grouped = re.sub(r"^(\d+)(\d{3})$", rf"\1{thousands}\2.0", cell)
        return decimal.join(grouped.rsplit(".", 1))

    return with_cells(rows, lambda cell: respell(cell) if is_number(cell) else cell)


def with_missing(rows, mark):
    return with_cells(rows, lambda cell: mark if cell in MISSING else cell)


def with_units(rows):
    return [rows[0], ["(mm)" if is_number(cell) else "" for cell in rows[2]], *rows[1:]]


def with_unused(rows):
    litter = ["12%", "1,234", "", "true", '5" nail', "é\nà"]
    body = ([*row, litter[number % len(litter)], "7"] for number, row in enumerate(rows[1:]))
    return [[*rows[0], "x", "x"], *body]


VARIATIONS = {
    "semicolons": lambda rows: saved(rows, ";"),
    "tabs": lambda rows: saved(rows, "\t"),
    "spaces": lambda rows: saved(rows, " "),
    "decimal commas": lambda rows: saved(with_marks(rows, "", ","), ";"),
    "quoted decimal commas": lambda rows: saved(with_marks(rows, "", ",")),
    "thousands by commas": lambda rows: saved(with_marks(rows, ",", ".")),
    "thousands by points": lambda rows: saved(with_marks(rows, ".", ","), "\t"),
    "byte-order mark": lambda rows: saved(rows).encode("utf-8-sig"),
    "UTF-16": lambda rows: saved(rows, "\t", "\r\n").encode("utf-16"),
    "Windows-1252": lambda rows: saved(with_marks(rows, "\u00a0", ","), ";").encode("cp1252"),
    "CR": lambda rows: saved(rows, line_end="\r"),
    "all quoted": lambda rows: saved(rows, quoting=csv.QUOTE_ALL),
    "title": lambda rows: saved([["Survey, 2024"], ["Rows", len(rows)], [], *rows]),
    "comments": lambda rows: f"# a, b\n{saved(rows[:1])}# c\n{saved(rows[1:])}# end\n",
    "units": lambda rows: saved(with_units(rows)),
    "blank rows": lambda rows: saved([*rows[:5], [], [""] * len(rows[0]), *rows[5:], [], []]),
    "footer": lambda rows: saved([*rows, [], ["Source: a survey, 2024"], ["Printed on", "Monday"]]),
    "empty cells": lambda rows: saved(with_missing(rows, "")),
    "dashes": lambda rows: saved(with_missing(rows, "-")),
    "dots": lambda rows: saved(with_missing(rows, "."), " "),
    "header case": lambda rows: saved([[f" {name.upper()} " for name in rows[0]], *rows[1:]]),
    "unnamed index": lambda rows: saved([number or "", *row] for number, row in enumerate(rows)),
    "unused columns": lambda rows: saved(with_unused(rows)),
}


class Table:
    def __init__(self, path):
        titles = int(path.stem == "gistemp")
        self.path = path
        self.rows = list(csv.reader(path.read_text().splitlines()))[titles:]
        self.numbers = pd.read_csv(path, skiprows=titles, na_values=MISSING).select_dtypes(
            np.number
        )

    def check(self, path, names=None):
        formula = ", ".join(f"f64(`{name}`)" for name in names or self.numbers)
        found = np.loadtxt(io.StringIO(evaluate(formula, path)), delimiter=",", skiprows=1)
        np.testing.assert_allclose(found, self.numbers, rtol=1e-14, err_msg=path.name)


@pytest.fixture(params=NAMES)
def table(request, shared):
    return Table(shared / "data" / "tables" / f"{request.param}.csv")


def test_types_and_values(table):
    printed = evaluate(", ".join(f"`{name}`" for name in table.numbers), table.path)
    found = pd.read_csv(io.StringIO(printed))
    pd.testing.assert_frame_equal(found, table.numbers, rtol=1e-14, atol=0)


@pytest.mark.parametrize("variation", VARIATIONS)
def test_variations(table, variation, tmp_path):
    content = VARIATIONS[variation](table.rows)
    path = tmp_path / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    table.check(path)


def test_no_header(table, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(saved(table.rows[1:]))
    table.check(path, [f"column{table.rows[0].index(name) + 1}" for name in table.numbers])


@pytest.mark.parametrize("line", [2, 3, 100, -1])
def test_a_stray_word_is_reported_with_its_line(table, line, tmp_path):
    name, line = table.numbers.columns[-1], line % (len(table.rows) + 1)
    table.rows[line - 1][table.rows[0].index(name)] = "oops"
    path = tmp_path / "table.csv"
    path.write_text(saved(table.rows))
    message = refusal(f"nanmean(`{name}`)", path)
    assert "'oops'" in message and f"line {line})" in message
