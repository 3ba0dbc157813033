"""Relative links in the Markdown files lead somewhere, and the index lists every page."""

import re
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest

import npbench_plot
from command import REPOSITORY

DOCS = REPOSITORY / "docs"
INDEX = DOCS / "README.md"
# Not the whole tree, since a build folder holds other projects' pages.
FOLDERS = ["bench", "cli", "csharp", "docs", "examples", "python", "scripts", "src", "tests"]
PAGES = sorted(REPOSITORY.glob("*.md")) + sorted(
    page for folder in FOLDERS for page in (REPOSITORY / folder).rglob("*.md")
)


def without_blocks(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def links(page):
    """Each relative link or picture as it is written, with its file and its anchor."""
    prose = re.sub(r"`[^`]*`", "", without_blocks(page))
    for written in re.findall(r"\]\(([^)\s]+)[^)]*\)", prose):
        url = urlsplit(written)
        if not url.scheme:
            target = page.parent / unquote(url.path) if url.path else page
            yield written, target.resolve(), unquote(url.fragment)


def anchors(page):
    """As GitHub makes them from the headings, numbering those that repeat."""
    headings = re.findall(r"(?m)^#+ +(.*)", without_blocks(page))
    counts = Counter(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)
    return {f"{name}-{i}" if i else name for name, count in counts.items() for i in range(count)}


def resolves(target, anchor):
    return target.exists() and (not anchor or target.suffix != ".md" or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))
def test_the_links_of(page):
    assert [link for link, target, anchor in links(page) if not resolves(target, anchor)] == []


def test_the_index_lists_every_page():
    listed = {target for _, target, _ in links(INDEX)}
    assert set(DOCS.rglob("*.md")) - listed - {INDEX} == set()


def test_the_plot_shows_the_table():
    assert (npbench_plot.FOLDER / "npbench.svg").read_text() == npbench_plot.plot()
