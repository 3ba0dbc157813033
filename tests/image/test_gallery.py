"""Each picture of the gallery is what the command beneath it makes."""

import re

import numpy as np
import pytest
from PIL import Image

from command import REPOSITORY, shell
from viewing import need_opengl

DOCS = REPOSITORY / "docs" / "guide"
ENTRIES = re.findall(
    r"\]\(gallery/(\S+)\)\n\n```sh\n(.*?)```", (DOCS / "gallery.md").read_text(), re.DOTALL
)


def test_every_picture_has_its_command():
    assert {name for name, _ in ENTRIES} == {path.name for path in (DOCS / "gallery").iterdir()}


@pytest.mark.parametrize(("name", "command"), ENTRIES, ids=[name for name, _ in ENTRIES])
@pytest.mark.not_sanitized
def test_picture(tmp_path, name, command):
    if "clave view" in command:
        need_opengl()
    for folder in "docs", "examples":
        (tmp_path / folder).symlink_to(REPOSITORY / folder)
    finished = shell("set -e\n" + command, tmp_path)
    if "font=" in command and re.search("FreeType|no font", finished.stdout):
        pytest.skip(finished.stdout)
    assert finished.returncode == 0, finished.stdout
    assert "clave view" in command or not finished.stdout
    made, shown = (np.asarray(Image.open(at / name), int) for at in (tmp_path, DOCS / "gallery"))
    # Another device may round a level the other way, which moves its whole block of a JPEG.
    assert np.abs(made - shown).mean() < 0.5
    assert np.abs(made - shown).max() <= 32
