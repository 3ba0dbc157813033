"""Images as the command's inputs and outputs."""

import os
import pty
import subprocess

import numpy as np
import pytest
from PIL import Image

import png_reference as png
from command import CLAVE, evaluate, refusal, run, succeed

PIXELS = np.random.default_rng(3).integers(0, 256, (40, 48, 4), np.uint8)
MATRIX = np.linspace(-0.5, 1.5, 40 * 48, dtype=np.float32).reshape(40, 48)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(PIXELS).save("a.png")
    np.save("m.npy", MATRIX)
    return tmp_path


def pixels_of(path):
    return np.asarray(Image.open(path))


def test_an_image_is_told_by_its_content(folder):
    file = (folder / "a.png").read_bytes()
    for name in ["a.jpg", "a.csv", "a.download", "a"]:
        (folder / name).write_bytes(file)
    inputs = ["a=a.jpg", "b=a.csv", "c=a.download", "d=./a", "e=-"]
    outputs = [word for name in "abcde" for word in ("-o", f"{name}={name}.png")]
    subprocess.run([CLAVE, "eval", "a", *inputs, *outputs], input=file, check=True, timeout=300)
    for name in "abcde":
        assert np.array_equal(pixels_of(f"{name}.png"), PIXELS)


def test_files_that_are_no_images(folder):
    Image.fromarray(PIXELS).save("b.png", "GIF")
    (folder / "page.jpg").write_text("<html>")
    (folder / "cut.png").write_bytes((folder / "a.png").read_bytes()[:500])
    Image.fromarray(PIXELS[..., :3]).save("whole.jpg")
    (folder / "cut.jpg").write_bytes((folder / "whole.jpg").read_bytes()[:900])
    assert "'b.png' is a GIF image" in refusal("a", "a=b.png")
    assert "'page.jpg' is not a PNG, JPEG" in refusal("a", "a=page.jpg")
    assert "'cut.png' is a damaged PNG: the file is cut" in refusal("a", "a=cut.png")
    assert "'cut.jpg' is a damaged JPEG: the file is cut" in refusal("a", "a=cut.jpg")
    assert "a=a.png" in refusal("a", "a.png", status=2)


def test_a_table_may_begin_as_an_image_does():
    assert evaluate("P6", "-", stdin="P6\n1\n2\n") == "1\n2\n"


def test_floats_are_rounded_and_clamped_in_the_last_kernel():
    arguments = ["m * 1.25", "m=m.npy", "-o", "out.png"]
    plan = succeed("explain", *arguments).stdout
    assert plan.startswith("1 kernel")
    assert "result 1, unorm8 (40, 48)" in plan
    assert not succeed("eval", *arguments).stderr
    assert np.array_equal(pixels_of("out.png"), np.round(np.clip(MATRIX * 1.25, 0, 1) * 255))


def test_one_result_in_several_formats():
    evaluate("m", "m=m.npy", "-o", "out.png", "-o", "out.npy", "-o", "out.jpeg", "--quality=100")
    levels = np.round(np.clip(MATRIX, 0, 1) * 255)
    assert np.array_equal(np.load("out.npy"), MATRIX)
    assert np.array_equal(pixels_of("out.png"), levels)
    assert np.abs(pixels_of("out.jpeg") - levels).max() <= 2


def test_sixteen_bits_and_masks_as_named_outputs(folder):
    deep = np.random.default_rng(4).integers(0, 65536, (40, 48, 2))
    (folder / "deep.png").write_bytes(png.write(deep, 16, png.GRAY_ALPHA))
    evaluate("mask = m > 0.5; d", "m=m.npy", "d=deep.png", "-o", "d.png", "-o", "mask=mask.png")
    assert np.array_equal(png.read((folder / "d.png").read_bytes()), deep)
    assert np.array_equal(pixels_of("mask.png"), (MATRIX > 0.5) * 255)


def test_a_jpeg_is_laid_over_white():
    evaluate("a", "a=a.png", "-o", "out.jpg", "--quality", "100")
    alpha = PIXELS[..., 3:] / 255
    assert np.abs(pixels_of("out.jpg") - (PIXELS[..., :3] * alpha + 255 * (1 - alpha))).max() < 5


@pytest.mark.parametrize(
    ("formula", "words"),
    [("i32(m)", "colormap(a)"), ("m[0]", "reshape"), ("m, m", "-o NAME=FILE"), ('["a"]', "text")],
)
def test_results_that_are_no_images(formula, words, folder):
    before = (folder / "a.png").read_bytes()
    assert words in refusal(formula, "m=m.npy", "-o", "a.png")
    assert (folder / "a.png").read_bytes() == before


@pytest.mark.parametrize("quality", ["0", "101", "0.9", "high"])
def test_bad_quality(quality):
    assert "1 to 100" in refusal("m", "m=m.npy", "-o", "a.jpg", "--quality", quality, status=2)


def test_floats_up_to_255_get_a_note_but_a_white_picture_does_not():
    np.save("levels.npy", np.float32(PIXELS[..., 0]))
    np.save("white.npy", np.ones((40, 48), np.float32))
    assert "divide them by 255" in succeed("eval", "m", "m=levels.npy", "-o", "o.png").stderr
    assert not succeed("eval", "m", "m=white.npy", "-o", "o.png").stderr


def test_an_image_with_no_output_does_not_flood_a_terminal():
    ends = pty.openpty()
    on_terminal = run("eval", "a", "a=a.png", stdout=ends[1])
    for end in ends:
        os.close(end)
    in_pipe = succeed("eval", "a", "a=a.png")
    assert on_terminal.returncode == 1
    assert "-o picture.png" in on_terminal.stderr
    assert in_pipe.stderr == on_terminal.stderr
    assert len(in_pipe.stdout.splitlines()) == 40 * 48


def test_a_users_kernel_takes_and_gives_images(folder):
    (folder / "half.cl").write_text(
        "kernel void halve(global const float4 *a, global uchar4 *b) {"
        " b[get_global_id(0)] = convert_uchar4_rte(a[get_global_id(0)] * 255) / (uchar)2; }"
    )
    succeed("run", "half.cl", "a=a.png", "-o", "b=b.png")
    assert np.array_equal(pixels_of("b.png"), PIXELS // 2)
