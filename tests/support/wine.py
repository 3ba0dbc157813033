"""The Windows packages, and running their programs under Wine."""

import atexit
import os
import shutil
import signal
import subprocess
import tempfile
import zipfile
from functools import cache
from pathlib import Path

from command import REPOSITORY
from packaged import make_package, output_of, require, taking_turns

TOOLS = {64: "x86_64-w64-mingw32-", 32: "i686-w64-mingw32-"}
MACHINE = REPOSITORY / "build" / "wine"
# Debian's Wine has no preloader. With random addresses its heap now and then lies where Windows's
# shared data must go, and the program exits before it starts.
FIXED_ADDRESSES = ["setarch", "--addr-no-randomize"]


@cache
def unpacked(bits):
    """Outside the checkout, once for each process."""
    require(*(f"{tools}gcc" for tools in TOOLS.values()))
    folder = Path(tempfile.mkdtemp(prefix="clave-windows-"))
    atexit.register(shutil.rmtree, folder)
    (package,) = make_package(f"windows{bits}", f"*-win{bits}.zip", folder)
    zipfile.ZipFile(package).extractall(folder)
    return folder / package.stem


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    """With `prefix`'s bin on the PATH."""

    def __init__(self, prefix):
        require("wine", "wineboot")
        self.prefix = prefix
        self.settings = os.environ | {
            "WINEPREFIX": str(MACHINE),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree=;mshtml=",
            "WINEPATH": windows_path(prefix / "bin"),
            "LC_ALL": "C.UTF-8",
            "DISPLAY": "",
        }
        with taking_turns("wine"):
            self.boot()

    def boot(self):
        """Wine would start its services anew for each program, so a shell keeps it up until this
        process ends. They would also hold the pipes of whichever program started them."""
        quiet = {"env": self.settings, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

        def finish(*words):
            command = [*FIXED_ADDRESSES, *words]
            subprocess.run(command, stdin=subprocess.DEVNULL, timeout=600, check=True, **quiet)

        if not Path(self.settings["WINEPREFIX"], "system.reg").exists():
            # A new machine's registry reaches the disk when it stops.
            finish("wineboot")
            finish("wineserver", "--wait")
        self.shell = subprocess.Popen(
            [*FIXED_ADDRESSES, "wine", "cmd"], stdin=subprocess.PIPE, **quiet
        )
        atexit.register(self.shell.communicate, b"exit\n")
        finish("wineboot")

    def start(self, *arguments, program=None, settings=None, **options):
        words = [*FIXED_ADDRESSES, "wine", program or self.prefix / "bin" / "clave.exe", *arguments]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen(
            list(map(str, words)), env=self.settings | (settings or {}), **pipes, **options
        )

    def run(self, *arguments, stdin=b"", status=0, **options):
        """What it prints, or its message if it is to fail."""
        for _ in range(2):
            process = self.start(*arguments, **options)
            output, errors = process.communicate(stdin, timeout=600)
            # Wine's server ends threads with this signal, which on rare occasions takes the whole
            # process. A Windows program's own failures, crashes included, give a status.
            if process.returncode != -signal.SIGQUIT:
                break
        assert process.returncode == status, (process.returncode, errors)
        return errors.decode() if status else output

    def compile(self, source, output, *options):
        """A C program or library, against the package."""
        folders = f"-I{self.prefix}/include", f"-L{self.prefix}/lib"
        output_of(f"{TOOLS[64]}gcc", "-O1", source, "-o", output, *folders, *options)
        return output
