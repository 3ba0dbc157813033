#!/usr/bin/env python3
"""Prints docs/reference/numpy-coverage.md. It needs the Python package on its path."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable

import clave.numpy
from clave.numpy._fallback import natives

TITLES = {
    "_creation": "Making arrays",
    "_views": "Views",
    "_joining": "Joining, repeating and matrices",
    "_indexing": "Indexing",
    "_ufuncs": "Ufuncs",
    "_elementwise": "Other functions of each element",
    "_reductions": "Reductions and scans",
    "_searching": "Sorting, searching, sets and counts",
    "_products": "Products",
    "_numerical": "Differences, series and polynomials",
    "_inspection": "Shapes and types",
    "linalg": "Linear algebra",
    "fft": "Fourier transforms",
}

OPENING = """\
# What `clave.numpy` runs itself

`scripts/numpy_page.py` generates this page. Any other function of NumPy's
[is handed to NumPy](../guide/numpy.md#what-clave-lacks), and so is a call that needs a parameter or
a type that Clave lacks. `help(np.pad)` shows the parameters that it takes.
"""
CLOSING = """\
## Also

- `ndarray`, `mgrid`, `ogrid`, `r_`, `c_`, `fromfunction`, `finfo` and `iinfo`, and all of
  [`random`](../guide/numpy.md#random-numbers).
- A ufunc has `out`, `where`, `dtype` and `outer`. `add`, `multiply`, `minimum` and `maximum` have
  `reduce` and `accumulate`; `fmin`, `fmax`, `logical_and` and `logical_or` have `reduce`; and `add`
  and `subtract` have `at`.
- An Array has the methods that match these functions, and `fill`, `flat`, `flatten`, `item`,
  `tolist` and `view`.
"""


def section(title: str, names: Iterable[str]) -> str:
    listed = ", ".join(f"`{name}`" for name in sorted(names))
    return f"## {title}\n\n{textwrap.fill(listed, 100)}\n"


def page() -> str:
    groups = defaultdict(list)
    for name, function in natives.items():
        is_ufunc = hasattr(function, "nin")
        source = type(function) if is_ufunc else getattr(function, "__wrapped__", function)
        groups[source.__module__.rpartition(".")[2]].append(name)
    sections = [section(title, groups.pop(module)) for module, title in TITLES.items()]
    assert not groups, f"these have no title: {list(groups)}"
    on_host = section("By NumPy, with no warning", clave.numpy.ON_HOST)
    return "\n".join([OPENING, *sections, on_host, CLOSING])


if __name__ == "__main__":
    print(page(), end="")
