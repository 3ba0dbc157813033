"""The commands in the manual and the examples give what their pages say that they do.

A `console` block is a transcript, in which "..." stands for anything. A `c` block that begins with
a file's name in a comment is that file.
"""

import re
import shutil

import pytest

from command import REPOSITORY, shell

pytestmark = pytest.mark.not_sanitized

PAGES = [
    str(page.relative_to(REPOSITORY))
    for page in [*sorted(REPOSITORY.glob("docs/*/*.md")), REPOSITORY / "examples/README.md"]
    if "```console" in page.read_text()
]


ON_PUBLIC_TABLES = "docs/guide/tables.md"
PAGES.remove(ON_PUBLIC_TABLES)


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_of(page, tmp_path):
    text = (REPOSITORY / page).read_text()
    for example in (REPOSITORY / page).parent.glob("*.cl*"):
        shutil.copy(example, tmp_path)
    for source, name in re.findall(r"```c\n(// (\S+)\n.*?)```", text, re.DOTALL):
        (tmp_path / name).write_text(source)
    transcript = "".join(re.findall(r"```console\n(.*?)```", text, re.DOTALL))
    steps = [step.split("\n", 1) for step in re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]]
    assert len(steps) >= 5
    for command, expected in steps:
        if "--check" in command and not shutil.which("oclgrind"):
            continue
        output = shell(command, tmp_path).stdout
        pattern = (
            re.escape(expected).replace(re.escape("...\n"), ".*").replace(re.escape("..."), ".*")
        )
        assert re.fullmatch(pattern, output, re.DOTALL) and "Sanitizer" not in output, output


def test_the_tutorial_needs_no_driver(tmp_path, no_driver):
    test_the_commands_of("docs/guide/formula-tutorial.md", tmp_path)


def test_the_questions_about_tables(tmp_path, shared):
    shutil.copytree(shared / "data/tables", tmp_path, dirs_exist_ok=True)
    test_the_commands_of(ON_PUBLIC_TABLES, tmp_path)
