"""Real windows, seen from the X server and worked as a user would."""

import ctypes.util
import shutil
import signal
import sys
from contextlib import closing

import numpy as np
import pytest

from command import CLAVE, REPOSITORY, succeed
from test_view import NAMES, SIZE
from viewing import PATTERN, looks_like, pattern, pixels_of
from x_server import XServer


@pytest.fixture
def desktop(tmp_path):
    if not (shutil.which("Xvfb") and shutil.which("xdotool") and ctypes.util.find_library("glfw")):
        pytest.skip("Debian's xvfb, xdotool and libglfw3 are not all installed")
    with closing(XServer(tmp_path)) as server:
        yield server


def await_picture(desktop, picture):
    height, width = picture.shape[:2]
    desktop.until(lambda: looks_like(desktop.screenshot(width, height), picture))


def await_color(desktop, *color):
    await_picture(desktop, np.broadcast_to(color, (40, 70, 3)))


def test_the_window_shows_what_eval_gives(desktop, tmp_path):
    succeed("eval", PATTERN, *NAMES, "t=0.25", "--f32", "-o", tmp_path / "eval.png")
    expected = pixels_of(tmp_path / "eval.png")
    desktop.start(CLAVE, "view", PATTERN, "t=0.25", *SIZE, "-o", "last.png")
    desktop.until(lambda: np.array_equal(desktop.screenshot(70, 40), expected))

    window = desktop.find_window(" still$")
    for number in (1, 2):
        desktop.xdotool("key", "s")
        desktop.until(lambda number=number: f"saved clave-{number}.png" in desktop.log)
        assert np.array_equal(pixels_of(tmp_path / f"clave-{number}.png"), expected)

    desktop.xdotool("windowsize", window, 134, 90)
    await_picture(desktop, pattern(134, 90, 0.25))
    desktop.ask_to_close(window)
    assert desktop.ends_cleanly(), desktop.log
    assert looks_like(pixels_of(tmp_path / "last.png"), pattern(134, 90, 0.25))


def test_the_mouse_and_the_keys(desktop, tmp_path):
    formula = "[mouse_x / 255, mouse_y / 255, mouse_down, frame >= 0]"
    desktop.start(CLAVE, "view", formula, *SIZE)
    desktop.find_window(r" [0-9.]+ frames a second$")
    desktop.xdotool("mousemove", 30, 20, "mousedown", 1)
    await_color(desktop, 30 / 255, 20 / 255, 1)
    desktop.xdotool("mouseup", 1, "mousemove", 61, 7)
    await_color(desktop, 61 / 255, 7 / 255, 0)

    desktop.xdotool("key", "space")
    desktop.find_window(" paused$")
    # Each screenshot shows that the window has heard of all that came before it.
    for number in (1, 2):
        desktop.xdotool("mousemove", 5, number, "key", "s")
        desktop.until(lambda number=number: f"saved clave-{number}.png" in desktop.log)
    assert tuple(pixels_of(tmp_path / "clave-2.png")[0, 0]) == (61, 7, 0)
    desktop.xdotool("key", "space")
    await_color(desktop, 5 / 255, 2 / 255, 0)
    desktop.xdotool("key", "Escape")
    assert desktop.ends_cleanly(), desktop.log


def test_a_simulation_restarts_on_a_key_or_a_new_size_but_not_on_a_slip(desktop, tmp_path):
    path, text = tmp_path / "scene.clave", "where(frame == 0, 0.2 + 0.6 * mouse_down, prev)"
    path.write_text(text)
    desktop.start(CLAVE, "view", "-f", path, *SIZE)
    window = desktop.find_window("frames a second$")
    desktop.xdotool("mousemove", 33, 5, "mousedown", 1, "key", "r")
    await_color(desktop, 0.8, 0.8, 0.8)
    desktop.xdotool("mouseup", 1)
    for edit, title in [("prev * [1, 1, 1] + oops", " error$"), (text, "frames a second$")]:
        path.write_text(edit)
        desktop.find_window(title)
    await_color(desktop, 0.8, 0.8, 0.8)
    desktop.xdotool("windowsize", window, 134, 90)
    await_picture(desktop, np.full((90, 134, 3), 0.2))
    desktop.xdotool("key", "q")
    assert desktop.ends_cleanly(), desktop.log


def test_a_saved_file_is_read_again(desktop, tmp_path):
    path, draft = tmp_path / "scene.clave", tmp_path / "draft"
    path.write_text(PATTERN)
    process = desktop.start(CLAVE, "view", "-f", path, "t=0.25", "k=0.5", *SIZE, "-o", "last.png")
    await_picture(desktop, pattern(70, 40, 0.25))

    for mistake, message in [("sin(", "sin("), ("widht", "did you mean 'width'?")]:
        path.write_text(mistake)
        desktop.until(lambda message=message: message in desktop.log)
        desktop.find_window(" error$")
        assert looks_like(desktop.screenshot(70, 40), pattern(70, 40, 0.25))

    for text, t in [(f"t = k; {PATTERN}", 0.5), (PATTERN, 0.25)]:
        draft.write_text(text)
        draft.replace(path)
        await_picture(desktop, pattern(70, 40, t))
    process.send_signal(signal.SIGINT)
    assert desktop.ends_cleanly(), desktop.log
    assert looks_like(pixels_of(tmp_path / "last.png"), pattern(70, 40, 0.25))


SCRIPT = """
import locale
import numpy as np
from binding import Context
from gl_binding import Window

locale.setlocale(locale.LC_CTYPE, "C")
window = Window(80, 40, "A script")
assert locale.setlocale(locale.LC_CTYPE) == "C"
window.present(Context().upload(np.load("picture.npy")))
while window.poll(10):
    while key := window.next_key():
        print(key, window.key_is_down("shift"), *window.mouse, *window.size, flush=True)
window.close()
"""


def test_a_script_needs_only_plain_calls(desktop, tmp_path):
    picture = np.random.default_rng(1).integers(0, 256, (10, 10, 3), np.uint8)
    np.save(tmp_path / "picture.npy", picture)
    settings = {
        "PYTHONPATH": str(REPOSITORY / "tests" / "bindings"),
        "ASAN_OPTIONS": "detect_leaks=0",
    }
    desktop.start(sys.executable, "-c", SCRIPT, LC_ALL="C.UTF-8", **settings)
    window = desktop.find_window("^A script$")

    def fitted(zoom, bar):
        enlarged = picture.repeat(zoom, axis=0).repeat(zoom, axis=1) / 255
        return np.pad(enlarged, [(0, 0), (bar, bar), (0, 0)])

    await_picture(desktop, fitted(4, 20))
    desktop.xdotool("mousemove", 30, 12, "mousedown", 3, "keydown", "shift")
    desktop.until(lambda: "shift True 2.5 3.0 2 80 40\n" in desktop.log)
    desktop.xdotool("keyup", "shift", "windowsize", window, 100, 80)
    await_picture(desktop, fitted(8, 10))
    desktop.xdotool("key", "a", "7", "F5", "Left")
    desktop.until(lambda: "left False 2.5 1.5 2 100 80\n" in desktop.log)
    desktop.ask_to_close(window)
    assert desktop.ends_cleanly(), desktop.log
    assert [line.split()[0] for line in desktop.log.splitlines()] == [
        "shift",
        "a",
        "7",
        "f5",
        "left",
    ]


def test_the_example_with_a_loop_of_its_own(desktop):
    example = CLAVE.parent / "examples" / "own_gl_loop"
    if not example.exists():
        pytest.skip("Debian's libglfw3-dev is not installed")
    desktop.start(example)
    window = desktop.find_window("^Own loop$")
    desktop.xdotool("windowsize", window, 320, 240)
    desktop.until(lambda: len(np.unique(desktop.screenshot(320, 240)[120], axis=0)) > 50)
    desktop.ask_to_close(window)
    assert desktop.ends_cleanly(), desktop.log
    assert "path" in desktop.log
