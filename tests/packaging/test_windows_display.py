"""The window on Windows: under Wine, seen from an X server and worked as a user would."""

import copy
import shutil
import subprocess
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from command import PROGRAMS
from packaged import from_build, require, taking_turns
from viewing import PATTERN, looks_like, pattern, pixels_of
from wine import FIXED_ADDRESSES, MACHINE
from x_server import XServer

pytestmark = from_build

SIZE = "--size", "160x90"


@pytest.fixture(scope="module")
def desktop(wine, tmp_path_factory):
    """Its `wine` is a machine of its own, whose programs all have its first one's display."""
    require("Xvfb", "xdotool")
    machine = tmp_path_factory.mktemp("machine")
    with taking_turns("wine"):
        for name in ("drive_c", "dosdevices"):
            (machine / name).symlink_to(MACHINE / name)
        for name in (".update-timestamp", "system.reg", "user.reg", "userdef.reg"):
            shutil.copy(MACHINE / name, machine)
    with closing(XServer(tmp_path_factory.mktemp("desktop"))) as server:
        server.wine = copy.copy(wine)
        server.wine.settings = wine.settings | {
            "WINEPREFIX": str(machine),
            "DISPLAY": server.display,
        }
        server.wine.boot()
        yield server
        subprocess.run(["wineserver", "--kill"], env=server.wine.settings, check=False)


def view(desktop, *arguments):
    program = desktop.wine.prefix / "bin" / "clave.exe"
    desktop.start(*FIXED_ADDRESSES, "wine", program, "view", *arguments, **desktop.wine.settings)


def await_picture(desktop, window, picture):
    def shows_it():
        lines = desktop.xdotool("getwindowgeometry", "--shell", window).split()
        place = {name: int(value) for name, value in (line.split("=") for line in lines)}
        whole = desktop.screenshot(place["X"] + place["WIDTH"], place["Y"] + place["HEIGHT"])
        return looks_like(whole[place["Y"] :, place["X"] :], picture)

    desktop.until(shows_it)


def test_the_window_follows_its_file_the_mouse_and_the_keys(desktop):
    path = desktop.folder / "场景.clave"
    path.write_text(PATTERN)
    view(desktop, "-f", path.name, "t=0.25", *SIZE, "-o", "last.png")
    window = desktop.find_window(" still$")
    await_picture(desktop, window, pattern(160, 90, 0.25))
    desktop.xdotool("key", "s")
    desktop.until(lambda: "saved clave-1.png" in desktop.log)
    assert looks_like(pixels_of(desktop.folder / "clave-1.png"), pattern(160, 90, 0.25))

    path.write_text("[mouse_x / 255, mouse_y / 255, mouse_down / 5 + 0.4 * key_left]")
    desktop.xdotool("mousemove", "--window", window, 30, 20, "mousedown", 1, "keydown", "Left")
    await_picture(desktop, window, np.broadcast_to([30 / 255, 20 / 255, 0.6], (90, 160, 3)))
    desktop.xdotool("mouseup", 1, "keyup", "Left")

    path.write_text(PATTERN)
    desktop.xdotool("windowsize", window, 134, 70)
    await_picture(desktop, window, pattern(134, 70, 0.25))
    desktop.xdotool("key", "Escape")
    assert desktop.ends_cleanly(), desktop.log
    assert looks_like(pixels_of(desktop.folder / "last.png"), pattern(134, 70, 0.25))


@pytest.mark.parametrize(("path", "device"), [("mapped", "host"), ("copied", "0"), ("plain", "0")])
def test_offscreen(desktop, path, device):
    options = "--offscreen", "--frames", "31", "--device", device, "-o", "last.png"
    desktop.wine.settings["CLAVE_GL_PATH"] = path
    view(desktop, PATTERN, "--size", "700x400", *options)
    del desktop.wine.settings["CLAVE_GL_PATH"]
    assert desktop.ends_cleanly() and path in desktop.log.split(), desktop.log
    assert looks_like(pixels_of(desktop.folder / "last.png"), pattern(700, 400, 0.5))


def test_a_file_has_its_own_size(desktop, folder):
    photo = np.random.default_rng(1).integers(0, 256, (16, 32, 3), np.uint8)
    Image.fromarray(photo).save("a.png")
    desktop.wine.run("view", "a.png", "--offscreen", "-o", "b.png")
    assert np.array_equal(pixels_of("b.png"), photo)


def test_a_texture_in_a_programs_own_context(desktop, tmp_path):
    source, libraries = PROGRAMS / "windows" / "own_context.c", ["-lclave", "-lopengl32", "-lgdi32"]
    program = desktop.wine.compile(source, tmp_path / "a.exe", *libraries)
    refusal, pixels = desktop.wine.run(program=program).decode().splitlines()
    assert "make one through WGL" in refusal
    assert pixels.split() == ["255", "0", "51", "255", "0", "102", "255", "255"]


def test_with_no_display(wine):
    message = wine.run("view", "x", status=1)
    assert "there is no display" in message and "--offscreen" not in message
