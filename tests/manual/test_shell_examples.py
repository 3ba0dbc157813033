"""Every command in an `sh` block of the manual runs, on small files of the names that it uses."""

import re
import shlex

import numpy as np
import pytest
from PIL import Image

from command import HAS_MPI, REPOSITORY, evaluate, shell
from viewing import need_opengl

pytestmark = pytest.mark.not_sanitized

# Commands that take long or install things, and where they are run instead.
ELSEWHERE = {
    "clave bench": "test_bench.py",
    "cmake ": "test_packages.py",
    "cc ": "test_packages.py",
    "pip install": "test_packages.py",
    "scripts/test": ".ci/run",
    "bench/run": "test_bench_run.py",
}
PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*/*.md"))]
COMMANDS = [
    command
    for page in PAGES
    if page.name != "gallery.md"  # which test_gallery.py compares with its pictures
    for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    for command in re.sub(r" +# .*|\\\n", "", block).splitlines()
    if not command.startswith(tuple(ELSEWHERE))
]


@pytest.fixture
def folder(tmp_path):
    random = np.random.default_rng(1)
    for name in ["a", "b", "big", "huge"]:
        np.save(tmp_path / f"{name}.npy", random.standard_cauchy(100))
    for name in ["plate", "terrain"]:
        np.save(tmp_path / f"{name}.npy", random.random((20, 30)))
    picture = Image.fromarray(random.integers(0, 256, (90, 120, 3), np.uint8))
    for name in ["a.jpg", "b.png", "photo.jpg", "photo.png"]:
        picture.save(tmp_path / name)
    (tmp_path / "penguins.csv").write_text(
        "species,island,flipper_length_mm,body_mass_g\nAdelie,Dream,181,3750\nGentoo,Biscoe,NA,NA\n"
    )
    (tmp_path / "penguins_raw.csv").write_text("Sex,Body Mass (g)\nMALE,3750\nNA,NA\n")
    (tmp_path / "airports.csv").write_text("latitude,longitude\n31.9,-89.2\n")
    (tmp_path / "shops.csv").write_text("id,town\n1,Oslo\n2,Lima\n")
    evaluate("id, day, price = [2, 1], date(2024, [1, 2]), [5, 6]", "-o", tmp_path / "sales.npz")
    (tmp_path / "examples").symlink_to(REPOSITORY / "examples")
    return tmp_path


def adapted(command):
    """With what it needs to end, and to run on a small machine that has no screen."""
    if command.startswith("clave view"):
        need_opengl()
        ending = "" if "--offscreen" in command else " --offscreen --frames 2 -o last.png"
        return re.sub(r"--frames \d+", "--frames 2", command) + ending
    if command.startswith("mpirun"):
        if not HAS_MPI:
            pytest.skip("Open MPI is not installed")
        # Open MPI leaks.
        launcher = "ASAN_OPTIONS=detect_leaks=0 mpirun --allow-run-as-root --oversubscribe"
        return command.replace("mpirun", launcher)
    return command.replace("scripts/run", "clave")  # which would build while other tests run


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[:40])
def test_command(command, folder):
    command = adapted(command)
    result = shell(command, folder)
    if re.search("built without|FreeType|no font", result.stdout):
        pytest.skip(result.stdout)
    assert result.returncode == 0, result.stdout
    words = shlex.split(command)
    outputs = [words[i + 1].split("=")[-1] for i, word in enumerate(words) if word == "-o"]
    files = [name for name in outputs if "." in name]
    assert files or result.stdout
    for name in files:
        assert (folder / name.format(name="photo")).stat().st_size > 0


@pytest.mark.parametrize(
    "command",
    [each for each in COMMANDS if re.match(r"\S+ eval ", each) and "--device" not in each],
    ids=lambda command: command[:40],
)
def test_formula_with_no_driver(command, folder, no_driver):
    test_command(command, folder)


def test_the_formula_that_shows_the_syntax():
    text = re.search(
        r"```\n(.*?)```", (REPOSITORY / "docs/reference/formulas.md").read_text(), re.DOTALL
    )[1]
    table = "weight,height in cm\n80,200\n30,100\n"
    assert evaluate(text, "-", stdin=table).splitlines()[1:] == ["18.0,200.0"] * 2
