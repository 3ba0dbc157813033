"""Prints what the public headers declare, one thing to a line, as include/exports.txt holds it."""

import re
from collections.abc import Iterator
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent.parent / "include"
HEADING = """\
# All that Clave's headers declare. A line never changes or goes, except under an unstable header.
# After adding to a header: python3 scripts/exports.py > include/exports.txt
"""


def declarations(header: Path) -> Iterator[str]:
    text = re.sub(r"/\*.*?\*/", " ", header.read_text(), flags=re.DOTALL)
    text = re.sub(r"#ifdef __cplusplus.*?#endif|#[^\n]*", " ", text, flags=re.DOTALL)
    for statement in re.findall(r"(?:[^;{]|\{[^}]*\})+;", text):
        line = " ".join(statement.split()).replace("( ", "(")
        if constants := re.fullmatch(r"enum \{(.*)\};", line):
            yield from (constant.strip() for constant in constants[1].split(","))
        else:
            yield line.removeprefix("CLAVE_API ")


def listing() -> Iterator[str]:
    yield from HEADING.splitlines()
    for header in sorted(INCLUDE.rglob("*.h"), key=lambda path: (len(path.parts), path)):
        yield f"\n[{header.relative_to(INCLUDE).as_posix()}]"
        yield from declarations(header)


if __name__ == "__main__":
    print(*listing(), sep="\n")
