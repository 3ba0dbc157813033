#!/usr/bin/env python3
"""Draws docs/reference/npbench.svg from the table of NumPy programs in performance.md."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "reference"
# The column of each panel's ratios, and its title.
PANELS = {4: "GPU: times as fast as CuPy", 9: "Two CPU cores: times as fast as NumPy"}
WIDTH, LEFT, PANEL_HEIGHT, DECADE, LONGEST = 860, 44, 230, 62, 2


def speedups(page: str, column: int) -> list[tuple[float, str]]:
    table = page[page.index("| Program | H100 |") :].split("\n\n")[0].splitlines()[2:]
    rows = [line.split("|")[1:] for line in table]
    ratios = [(re.search(r"[\d.]+", row[column]), row[0].strip()) for row in rows]
    return sorted(((1 / float(ratio[0]), name) for ratio, name in ratios if ratio), reverse=True)


def panel(title: str, bars: list[tuple[float, str]], top: int) -> Iterator[str]:
    level, step = top + 16 + LONGEST * DECADE, (WIDTH - LEFT - 8) / len(bars)
    yield f'<text x="{WIDTH - 8}" y="{top + 34}" text-anchor="end" font-size="15">{title}</text>'
    for power in range(LONGEST + 1):
        y = level - power * DECADE
        yield f'<path d="M{LEFT} {y}H{WIDTH - 8}" stroke="#ddd"/>'
        yield f'<text x="{LEFT - 6}" y="{y + 4}" text-anchor="end">{10**power}</text>'
    for place, (speedup, name) in enumerate(bars):
        x, height = LEFT + (place + 0.5) * step, min(math.log10(speedup), LONGEST) * DECADE
        color = "#1b7f79" if speedup >= 1 else "#c8553d"
        yield f'<path d="M{x:.0f} {level}v{-height:.1f}" stroke="{color}" stroke-width="16"/>'
        turn = f"translate({x + 4:.0f} {level + 26}) rotate(-45)"
        yield f'<text transform="{turn}" text-anchor="end">{name}</text>'


def plot() -> str:
    page = (FOLDER / "performance.md").read_text()
    size = f'viewBox="0 0 {WIDTH} {PANEL_HEIGHT * len(PANELS)}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="10">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for place, (column, title) in enumerate(PANELS.items()):
        lines += panel(title, speedups(page, column), place * PANEL_HEIGHT)
    return "\n".join([*lines, "</svg>", ""])


if __name__ == "__main__":
    (FOLDER / "npbench.svg").write_text(plot())
