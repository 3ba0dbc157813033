"""An input that is a pattern runs the formula for each file."""

import os

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from command import refusal, run, succeed
from pictures import noise

NAMES = ["a", "b c", "d=e[1]*", "f:{ext}", *(f"n{i}" for i in range(8))]
PICTURES = {name: noise(9 + i, 20, 3) for i, name in enumerate(NAMES)}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.makedirs("photos/folder.png")
    for name, pixels in PICTURES.items():
        Image.fromarray(pixels).save(f"photos/{name}.png")
    return tmp_path


def assert_holds(pattern, change=lambda pixels: pixels):
    for name, pixels in PICTURES.items():
        assert_array_equal(Image.open(pattern % name), change(pixels))


def test_each_file_gets_its_outputs():
    succeed(
        "eval",
        "b = a[::-1]; invert(a)",
        "a=photos/*.png",
        "-o",
        "out/deep/{name}.bmp",
        "-o",
        "b={name}_b.{ext}",
    )
    assert_holds("out/deep/%s.bmp", np.invert)
    assert_holds("%s_b.png", np.flipud)
    succeed("eval", "a + b", "a=out/deep/*", "b=photos/{name}.png", "-o", "sums/{name}.png")
    assert_holds("sums/%s.png", lambda pixels: pixels | 255)


def test_results_are_printed_in_order():
    printed = run("eval", "len(a)", "a=photos/n[0-2].png").stdout
    assert printed == "".join(f"photos/n{i}.png\t{13 + i}\n" for i in range(3))


def test_a_bad_file_is_reported_and_the_rest_are_done(folder):
    (folder / "photos/bad.png").write_text("<html>")
    Image.fromarray(noise(2, 2, 3)).save("photos/small.png")
    finished = run("eval", "b = a[8]; a", "a=photos/*.png", "-o", "out/{name}.png")
    assert finished.returncode == 1
    assert "'photos/bad.png' is not a PNG" in finished.stderr
    assert "clave: photos/small.png: " in finished.stderr
    assert finished.stderr.endswith("2 of 14 files failed\n")
    assert_holds("out/%s.png")
    assert len(os.listdir("out")) == len(PICTURES)


def test_a_mistake_in_the_formula_is_told_once():
    mistakes = {"a +": "clave: ", "blurr(a, 2)": "unknown function", "a + b": "unknown name"}
    mistakes['circle(a, 1, 1, 1, "rde")'] = "unknown colour"
    for formula, message in mistakes.items():
        finished = run("eval", formula, "a=photos/*.png", "-o", "out/{name}.png")
        assert finished.returncode == 1
        assert finished.stderr.count(message) == 1
    assert not os.path.exists("out")


def test_what_fails_for_one_picture_stops_nothing_whatever_its_message():
    formula = "if len(a) > 99 { a = nothing }; `unknown row` = a[9]; a"
    finished = run("eval", formula, "a=photos/*.png", "-o", "out/{name}.png")
    assert "unknown row" in finished.stderr
    assert finished.stderr.endswith("1 of 12 files failed\n")


def test_no_input_is_replaced_unasked():
    os.symlink("photos", "link")
    for output in ("photos/{name}.png", "link/../photos/{name}.png", "link/{name}.{ext}"):
        assert "give --replace" in refusal("invert(a)", "a=photos/*.png", "-o", output, status=2)
    Image.fromarray(PICTURES["a"]).save("photos/aa.png")
    assert "would replace an input" in refusal(
        "a", "a=photos/a*.png", "-o", "photos/{name}a.png", "--replace", status=2
    )
    assert "would replace an input" in refusal(
        "a", "a=photos/a?.png", "b=photos/n0.png", "-o", "photos/n0.png", "--replace", status=2
    )
    assert_holds("photos/%s.png")
    succeed("eval", "invert(a)", "a=photos/*.png", "-o", "photos/{name}.png", "--replace")
    assert_holds("photos/%s.png", np.invert)


def test_no_output_replaces_another():
    Image.fromarray(PICTURES["n0"]).save("photos/a.bmp")
    assert "would both be written to 'one.png'" in refusal(
        "a", "a=photos/*.png", "-o", "one.png", status=2
    )
    assert "'photos/a.bmp' and 'photos/a.png'" in refusal(
        "a", "a=photos/*", "-o", "{name}.png", status=2
    )
    assert sorted(os.listdir()) == ["photos"]
    os.mkdir("n0")
    os.symlink("n0", "n1")
    finished = run("eval", "a", "a=photos/n[01].png", "-o", "{name}/picture.png")
    assert "has just been written under another name" in finished.stderr
    assert finished.returncode == 1


def test_a_pattern_needs_no_folder_or_extension():
    for pattern in ("n0*", "n0.*", "*0.png"):
        assert run("eval", "a.ndim", f"a={pattern}", cwd="photos").stdout.endswith("3\n")


def test_mistakes():
    assert "'photos/*.jpg': no file fits the pattern" in refusal("a", "a=photos/*.jpg")
    assert "only one input" in refusal("a", "a=photos/*.png", "b=photos/*.png", status=2)
    assert run("eval", "a", "a=2*3", "b=[1.5]").stdout == "6\n"
    assert run("eval", "len(a)", "a=photos/d=e[1]*.png").stdout == "11\n"
