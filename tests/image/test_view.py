"""`clave view` with no display."""

import os

import numpy as np
import pytest
from PIL import Image

from command import REPOSITORY, run, succeed
from mock_machine import build_driver
from viewing import PATTERN, looks_like, need_opengl, offscreen, pattern, pixels_of

EXAMPLES = REPOSITORY / "examples"
SIZE = "--size", "70x40"
NAMES = [
    "x=f32(arange(width)) + zeros([height, width], dtype=f32)",
    "y=f32(arange(height))[:, None] + zeros([height, width], dtype=f32)",
    "width=70.0",
    "height=40.0",
]


def grey(matrix):
    return np.stack([matrix] * 3, axis=2)


def test_time_counts_sixtieths_from_zero(tmp_path):
    first, report = offscreen(tmp_path, PATTERN, *SIZE)
    assert looks_like(first, pattern(70, 40, 0))
    assert report["clave:"] == "1 frame at 70x40"
    last, report = offscreen(tmp_path, PATTERN, *SIZE, "--frames", 31)
    assert looks_like(last, pattern(70, 40, 0.5))
    assert report["clave:"].startswith("31 frames, ")
    assert report["renderer"] and report["device"]


def test_nothing_is_built_or_allocated_for_a_frame(tmp_path):
    few, many = (offscreen(tmp_path, PATTERN, *SIZE, "--time", "--frames", n)[1] for n in (5, 50))
    assert (many["plans"], many["programs"], many["launches"]) == ("1", "1", "50")
    assert few["memory"] == many["memory"]


@pytest.mark.not_sanitized
def test_a_gpu_makes_the_first_frame_too(tmp_path):
    driver = build_driver("careless.c", tmp_path / "libcareless.so")
    settings = {"CLAVE_DRIVER": str(driver), "CLAVE_DEVICE": "", "CARELESS_GPU": "1"}
    _, report = offscreen(
        tmp_path, PATTERN, *SIZE, "--time", "--frames", 5, env=os.environ | settings
    )
    assert (report["device"], report["plans"], report["programs"]) == ("Careless GPU", "1", "1")


def test_a_picture_that_was_made_in_chunks(tmp_path):
    tuning = os.environ | {"CLAVE_TUNING": "whole_bytes=0 share_memory=0"}
    last, _ = offscreen(tmp_path, PATTERN, *SIZE, "--frames", 31, env=tuning)
    assert looks_like(last, pattern(70, 40, 0.5))


def test_indices_take_no_memory(tmp_path):
    report = offscreen(tmp_path, PATTERN, "--size", "1024x512", "--time")[1]
    pictures = 2 if report["path"] == "copied" else 1
    assert int(report["memory"].split()[0]) < (pictures + 0.1) * 4 * 1024 * 512


def test_the_tunnel_is_what_eval_gives(tmp_path):
    tunnel = "-f", EXAMPLES / "tunnel.clave"
    shown, report = offscreen(tmp_path, *tunnel, *SIZE, "--frames", 16, "--time")
    succeed("eval", *tunnel, *NAMES, "t=0.25", "--f32", "-o", tmp_path / "eval.png")
    assert np.abs(shown - pixels_of(tmp_path / "eval.png").astype(int)).max() <= 1
    assert shown.std() > 40
    # One for the wall, and one that samples it and writes the pixels.
    assert (report["plans"], report["launches"]) == ("1", "32")


def test_life_follows_its_rules(tmp_path):
    life = "-f", EXAMPLES / "life.clave"
    alive, later = (offscreen(tmp_path, *life, "--frames", n)[0][..., 1] == 255 for n in (1, 6))
    assert alive.shape == (180, 320) and 0.15 < alive.mean() < 0.25
    for _ in range(5):
        block = sum(np.roll(alive, (i, j), (0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1))
        alive = (block == 3) | (alive & (block == 4))
    assert np.array_equal(later, alive)


def test_the_drawn_scene_needs_no_new_kernel_as_time_passes():
    scene = "explain", "-f", EXAMPLES / "orbits.clave", "--f32", *NAMES
    early, late = (succeed(*scene, f"t={t}").stdout for t in (0.5, 7.25))
    assert "result 1, f32 (40, 70, 3)" in early and early == late


def test_prev_is_not_rounded(tmp_path):
    last, report = offscreen(tmp_path, "prev + x / 70000", *SIZE, "--frames", 400, "--time")
    assert looks_like(last, grey(np.indices((40, 70))[1] * 400 / 70000))
    few = offscreen(tmp_path, "prev + x / 70000", *SIZE, "--frames", 5, "--time")[1]
    assert (few["plans"], few["memory"]) == (report["plans"], report["memory"])


@pytest.mark.parametrize("formula", ["prev + oops", "prev * [1, 0, 0] + x[..., None] + oops"])
def test_a_mistake_is_not_blamed_on_the_shape_of_prev(formula):
    need_opengl()
    result = run("view", formula, "--offscreen")
    assert result.returncode == 1 and "unknown name 'oops'" in result.stderr


def test_a_colour_fills_the_window_over_white(tmp_path):
    last, _ = offscreen(tmp_path, "[1, 0, frame / 10, 0.6]", *SIZE, "--frames", 6)
    assert looks_like(last, np.broadcast_to([1, 0.4, 0.7], (40, 70, 3)))


def test_an_input_hides_a_name_of_the_windows(tmp_path):
    assert looks_like(offscreen(tmp_path, PATTERN, "t=0.25", *SIZE)[0], pattern(70, 40, 0.25))


def test_a_file_is_shown_whole_or_fitted(tmp_path):
    photo = np.random.default_rng(1).integers(0, 256, (16, 32, 3), np.uint8)
    path = tmp_path / "a photo.png"
    Image.fromarray(photo).save(path)
    assert np.array_equal(offscreen(tmp_path, path)[0], photo)
    doubled = photo.repeat(2, axis=0).repeat(2, axis=1)
    for size, bars in [("64x40", [(4, 4), (0, 0)]), ("70x32", [(0, 0), (3, 3)])]:
        shown, _ = offscreen(tmp_path, path, "--size", size)
        assert np.array_equal(shown, np.pad(doubled, [*bars, (0, 0)]))
    means = photo.reshape(2, 8, 4, 8, 3).mean(axis=(1, 3))
    assert np.abs(offscreen(tmp_path, path, "--size", "4x2")[0] - means).max() < 3


# ---- Sharing -------------------------------------------------------------------------------------


@pytest.fixture(scope="module")
def sharing_driver(tmp_path_factory):
    return build_driver("sharing.c", tmp_path_factory.mktemp("layer") / "libsharing.so")


@pytest.mark.parametrize(
    "fault", ["", "unlisted", "context", "buffer", "large", "acquire", "silent"]
)
def test_sharing_is_used_only_if_it_works(fault, sharing_driver, tmp_path):
    settings = {"CLAVE_DRIVER": str(sharing_driver), "CLAVE_DEVICE": "0", "SHARING_FAULT": fault}
    last, report = offscreen(tmp_path, PATTERN, *SIZE, "--frames", 16, env=os.environ | settings)
    assert looks_like(last, pattern(70, 40, 0.25))
    assert report["path"] in (["mapped", "copied"] if fault else ["shared"])


# ---- Refusals ------------------------------------------------------------------------------------


def complaint(*arguments, status=1, **settings):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    result = run("view", *arguments, env=environment | settings)
    assert result.returncode == status, result.stderr
    assert result.stderr.startswith("clave: ") and not result.stdout
    return result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        *(["x", "--size", size] for size in ["64", "0x5", "5x", "-4x4", "4x4x4", "99999x4"]),
        *(["x", "--frames", frames] for frames in ["0", "-1", "2.5"]),
        ["x", "-o", "last.csv"],
        ["x", "--append"],
    ],
)
def test_bad_usage(arguments):
    assert "clave view --help" in complaint(*arguments, status=2)


def test_a_missing_file_is_reported_before_the_display_is_needed():
    assert "absent.png" in complaint("absent.png")


def test_missing_libraries_are_named(tmp_path):
    for name in ["libglfw.so.3", "libEGL.so.1"]:
        (tmp_path / name).write_text("not a library\n" * 10)
    hidden = {"LD_LIBRARY_PATH": f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}"}
    assert "apt install libglfw3" in complaint("x", **hidden)
    assert "apt install libegl1" in complaint("x", "--offscreen", **hidden)


def test_no_opengl_driver(tmp_path):
    need_opengl()
    nothing = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "absent.json")}
    assert "EGL has no device that offers OpenGL" in complaint("x", "--offscreen", **nothing)


def test_no_display():
    message = complaint("x", XDG_RUNTIME_DIR="")
    if "libglfw3" in message:
        pytest.skip("Debian's libglfw3 is not installed")
    assert "there is no display" in message and "--offscreen" in message


@pytest.mark.parametrize(
    ("formula", "expected"),
    [("x, y", "one picture is needed"), ("widht", "did you mean 'width'"), ("x +", "x +")],
)
def test_a_bad_formula_leaves_no_file(formula, expected, tmp_path):
    need_opengl()
    assert expected in complaint(formula, "--offscreen", "-o", tmp_path / "last.png")
    assert not list(tmp_path.iterdir())
