"""What is timed in the order group: sorting, searching, scanning and selecting."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

Code = Callable[..., Any]  # of the inputs

# Inputs are formulas of their length, since a GPU makes them far sooner than NumPy does.
UNIFORM = "random(n, seed=1)"
U32 = "u32(random(n, seed=1) * 2^16) << 16 | u32(random(n, seed=2) * 2^16)"
I64 = (
    "i64(random(n, seed=1) * 2^24) << 40 | i64(random(n, seed=2) * 2^24) << 16"
    " | i64(random(n, seed=3) * 2^16)"
)


@dataclass(frozen=True)
class OrderWork:
    name: str
    formula: str
    inputs: dict[str, str]
    size: int
    code: Code  # of NumPy or PyTorch, and the inputs
    reference: Code | None = None  # where `code` is inexact, or differs between the two
    tolerance: float = 0  # relative
    algorithm: str | None = None  # its name for the compiled peers
    reach: float | None = None
    against: str | None = None
    numpy_size: int = 2**22  # the most that NumPy is given beside a GPU
    is_portable: bool = False


def is_torch(xp: Any) -> bool:
    return bool(xp.__name__ == "torch")


def sort(xp: Any, a: Any) -> Any:
    return xp.sort(a).values if is_torch(xp) else xp.sort(a)


def argsort(xp: Any, a: Any) -> Any:
    return xp.argsort(a, stable=True)


def median(xp: Any, a: Any) -> Any:
    """Of an even length. PyTorch's own is the lower of the middle two."""
    return sort(xp, a)[len(a) // 2 - 1 : len(a) // 2 + 1].mean()


def top_hundred(xp: Any, a: Any) -> Any:
    return xp.topk(a, 100).values if is_torch(xp) else xp.sort(xp.partition(a, -100)[-100:])[::-1]


def histogram(xp: Any, a: Any) -> Any:
    return xp.histc(a, 256) if is_torch(xp) else xp.histogram(a, 256)[0]


def basics(size: int) -> list[OrderWork]:
    """The works that the compiled peers can do too."""
    a = {"a": UNIFORM}
    return [
        OrderWork(
            "cumsum",
            "cumsum(a)",
            a,
            size,
            lambda xp, a: xp.cumsum(a, 0),
            reference=lambda xp, a: xp.cumsum(a, 0, dtype=xp.float64),
            tolerance=(size.bit_length() + 15) * 2**-23,
            algorithm="cumsum",
        ),
        OrderWork("select", "a[a > 0.5]", a, size, lambda _, a: a[a > 0.5], algorithm="select"),
        OrderWork("sort", "sort(a)", a, size, sort, algorithm="sort"),
    ]


def with_reaches(size: int, on_gpu: bool) -> list[OrderWork]:
    cumsum, select, plain_sort = (replace(work, numpy_size=size) for work in basics(size))
    positions = OrderWork("argsort", "argsort(a)", {"a": UNIFORM}, size, argsort)
    search = OrderWork(
        "searchsorted",
        "searchsorted(a, b)",
        {"a": f"sort({UNIFORM})", "b": "random(n, seed=2)"},
        size // 4,
        lambda xp, a, b: xp.searchsorted(a, b),
    )
    if on_gpu:
        return [
            replace(cumsum, reach=1.1),
            replace(select, reach=0.4, against="PyTorch"),
            replace(plain_sort, reach=1.1),
            replace(positions, reach=1.0, against="PyTorch"),
            replace(search, reach=0.5, against="PyTorch"),
        ]
    return [
        replace(cumsum, reach=0.3),
        replace(select, reach=0.2),
        replace(plain_sort, reach=1.0),
        replace(positions, size=size // 4, reach=0.25),
        replace(search, reach=0.25),
    ]


def other_sorts(size: int, on_gpu: bool) -> list[OrderWork]:
    inputs = {"u32": U32, "i64": I64, "sorted": f"sort({UNIFORM})", "equal": "ones(n, dtype=f32)"}
    works = [
        OrderWork(f"sort {name}", "sort(a)", {"a": values}, size, sort, algorithm="sort")
        for name, values in inputs.items()
    ]
    positions = size if on_gpu else size // 4
    works.append(OrderWork("argsort i64", "argsort(a)", {"a": I64}, positions, argsort))
    for length in (8, 256):
        rows = {"m": f"reshape({UNIFORM}, [-1, {length}])"}
        works.append(OrderWork(f"sort rows of {length}", "sort(m, axis=1)", rows, size, sort))
    return works


def statistics(size: int, on_gpu: bool) -> list[OrderWork]:
    a = {"a": UNIFORM}
    few, many = ({"i": f"i32({UNIFORM} * {count})"} for count in (1000, 1_000_000))
    edges = 1e-3 if on_gpu else 0  # PyTorch rounds the bins' edges in its own way
    return [
        OrderWork("median", "median(a)", a, size, lambda xp, a: xp.median(a), median, 2**-23),
        OrderWork("topk", "topk(a, 100)", a, size, top_hundred),
        OrderWork("histogram", "histogram(a, 256)", a, size, histogram, tolerance=edges),
        OrderWork("bincount", "bincount(i)", few, size, lambda xp, i: xp.bincount(i)),
        OrderWork("unique", "unique(i)", many, size, lambda xp, i: xp.unique(i)),
    ]


def across_sizes(size: int) -> list[OrderWork]:
    powers = range(10, size.bit_length() - 1, 3)
    works = [replace(w, name=f"{w.name} 2^{p}") for p in powers for w in basics(2**p)]
    return sorted(works, key=lambda work: work.formula)


def portable_twins(size: int) -> list[OrderWork]:
    return [replace(w, name=f"portable {w.name}", is_portable=True) for w in basics(size)]


def order_works(size: int, on_gpu: bool) -> list[OrderWork]:
    return [
        *with_reaches(size, on_gpu),
        *other_sorts(size, on_gpu),
        *statistics(size, on_gpu),
        *across_sizes(size),
        *portable_twins(size if on_gpu else size // 4),
    ]
