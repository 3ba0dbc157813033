"""Timing, and the table."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

ROUNDS = 5
MAX_CALLS_PER_ROUND = 20
SECONDS_PER_ROUND = 0.1
SLOW_SECONDS, SLOW_ROUNDS = 0.25, 3
NOISE = 1.03


def seconds_of(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def median_seconds(
    calls: Mapping[str, Callable[[], object]], rest: float = 0.02
) -> dict[str, float]:
    """The calls take turns, so that all meet the same noise. Each turn begins with a warm-up,
    unless the call has proved too slow to gain from more than one."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for turn in range(ROUNDS):
        for name, call in calls.items():
            is_slow = min(times[name], default=0) > SLOW_SECONDS
            if is_slow and turn >= SLOW_ROUNDS:
                continue
            time.sleep(rest)  # lets the last one's worker threads stop spinning
            count = 1 if is_slow else 1 + int(SECONDS_PER_ROUND / seconds_of(call))
            times[name] += [seconds_of(call) for _ in range(min(MAX_CALLS_PER_ROUND, count))]
    return {name: statistics.median(values) for name, values in times.items()}


@dataclass(frozen=True)
class Row:
    name: str
    seconds: dict[str, float]  # Clave's, its other tunings' and the peers'
    reach: float | None = None
    limit_seconds: float | None = None
    against: str | None = None  # the peer that the ratio is to, if not the fastest
    notes: tuple[str, ...] = ()
    min_share: float = 0.5  # of the limit, where there is no reach

    @property
    def peers(self) -> list[tuple[float, str]]:
        return sorted((s, name) for name, s in self.seconds.items() if not name.startswith("Clave"))

    @property
    def ratio(self) -> float | None:
        rivals = [seconds for seconds, name in self.peers if self.against in (None, name)]
        return self.seconds["Clave"] / rivals[0] if rivals else None

    @property
    def share(self) -> float | None:
        return self.limit_seconds / self.seconds["Clave"] if self.limit_seconds else None

    @property
    def verdict(self) -> str:
        if self.reach is not None:
            return "" if self.ratio is None or self.ratio <= self.reach * NOISE else " MISSED"
        return " MISSED" if self.share is not None and self.share < self.min_share else ""


HEADING = (
    "| Work | Clave, ms | Ratio | Reach | Share of limit | Peers, ms |\n|---|---|---|---|---|---|"
)


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.4g}"


def ratio_text(ratio: float) -> str:
    return f"{ratio:.2f}" if ratio >= 0.095 else f"{ratio:.2g}"


def table_line(row: Row) -> str:
    tunings = [(s, name) for name, s in row.seconds.items() if name.startswith("Clave ")]
    times = ", ".join(f"{name} {milliseconds(s)}" for s, name in row.peers + tunings)
    minimum = f"{row.min_share:.0%}" if row.limit_seconds and row.min_share else ""
    reach = f"{row.reach:g}" if row.reach else minimum
    against = f" of {row.against}" if row.against else ""
    cells = [
        row.name,
        milliseconds(row.seconds["Clave"]),
        "" if row.ratio is None else f"{ratio_text(row.ratio)}{against}",
        reach + row.verdict,
        "" if row.share is None else f"{row.share:.0%}",
        "; ".join(filter(None, [times, *row.notes])),
    ]
    return f"| {' | '.join(cells)} |"
