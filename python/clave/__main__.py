"""`python -m clave` runs the command, which a wheel has in the package's folder."""

import os
import signal
import subprocess
import sys
from importlib.util import find_spec
from typing import NoReturn


def main() -> NoReturn:
    package = find_spec("clave")
    folder = os.path.dirname((package and package.origin) or __file__)
    command = os.path.join(folder, "clave.exe" if sys.platform == "win32" else "clave")
    if not os.path.isfile(command):
        sys.exit(f"clave: there is no command in {folder}; install the package with pip")
    if sys.platform != "win32":
        os.execv(command, [command, *sys.argv[1:]])
    # Windows cannot replace a process. Ctrl-C reaches both, and is the command's to answer.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call([command, *sys.argv[1:]]))


if __name__ == "__main__":
    main()
