"""`python -m clave` runs the command, which a wheel has in the package's folder."""

import os
import signal
import subprocess
import sys
from importlib.util import find_spec
from typing import NoReturn


def find_command() -> str:
    """A package that is installed as editable has two folders."""
    package = find_spec("clave")
    for folder in (package and package.submodule_search_locations) or []:
        command = os.path.join(folder, "clave.exe" if sys.platform == "win32" else "clave")
        if os.path.isfile(command):
            return command
    sys.exit("clave: this copy of the package has no command; install it with pip")


def main() -> NoReturn:
    command = find_command()
    if sys.platform != "win32":
        os.execv(command, [command, *sys.argv[1:]])
    # Windows cannot replace a process. Ctrl-C reaches both, and is the command's to answer.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call([command, *sys.argv[1:]]))


if __name__ == "__main__":
    main()
