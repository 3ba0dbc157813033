"""An X server of a test's own, and a user at it. It has no window manager."""

import ctypes
import os
import signal
import struct
import subprocess
import time

import numpy as np

PATIENCE = 240  # seconds, since a window may have to build kernels on a busy machine


def heed_interrupts():
    """Which a shell has its background jobs ignore."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class XServer:
    def __init__(self, folder):
        self.folder, self.clients = folder, []
        self.plain = {"PATH": os.environ["PATH"]}  # with no sanitizer
        reader, writer = os.pipe()
        options = ["-screen", "0", "320x240x24", "-nolisten", "tcp", "-nocursor", "-noreset"]
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writer), "-fbdir", folder, *options],
            pass_fds=[writer],
            env=self.plain,
        )
        os.close(writer)
        with open(reader) as pipe:
            self.display = f":{int(pipe.readline())}"
        self.plain["DISPLAY"] = self.display

    def close(self):
        for client in self.clients:
            client.kill()
            client.wait()
        self.server.terminate()
        self.server.wait()

    def start(self, *command, **settings):
        """What the program prints goes to `log`."""
        environment = os.environ | {"DISPLAY": self.display} | settings
        environment.pop("WAYLAND_DISPLAY", None)
        with (self.folder / "log").open("w") as log:
            options = {"cwd": self.folder, "env": environment, "stdout": log, "stderr": log}
            self.clients.append(subprocess.Popen(command, preexec_fn=heed_interrupts, **options))
        return self.clients[-1]

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (outcome := condition()):
            assert self.clients[-1].poll() is None or condition(), self.log
            assert time.monotonic() < deadline, self.log
            time.sleep(0.03)
        return outcome

    def ends_cleanly(self):
        return self.clients[-1].wait(PATIENCE) == 0 and "Sanitizer" not in self.log

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.plain, capture_output=True, text=True).stdout

    def find_window(self, title):
        """Waits for a title that matches, and gives that window the keyboard."""
        window = int(self.until(lambda: self.xdotool("search", "--onlyvisible", "--name", title)))
        self.xdotool("windowfocus", window)
        return window

    def screenshot(self, width, height):
        """Of the top left corner, from the server's own memory: an XWD file."""
        dump = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack(">25I", dump[:100])
        start, rows, pitch = header[0] + 12 * header[19], header[5], header[12]
        pixels = np.frombuffer(dump, np.uint8, rows * pitch, start).reshape(rows, -1, 4)
        return pixels[:height, :width, 2::-1]

    def ask_to_close(self, window):
        """As a window manager does: with a ClientMessage, here as the longs of its struct."""
        xlib = ctypes.CDLL("libX11.so.6")
        xlib.XOpenDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(xlib.XOpenDisplay(self.display.encode()))
        atoms = [xlib.XInternAtom(display, n, 0) for n in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW")]
        event = (ctypes.c_long * 24)(33, 0, 0, 0, window, atoms[0], 32, atoms[1])
        xlib.XSendEvent(display, ctypes.c_long(window), 0, ctypes.c_long(0), event)
        xlib.XCloseDisplay(display)
