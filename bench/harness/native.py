"""Libraries in C, C++ or CUDA, built on first use. A source's name is its path under bench/."""

import ctypes
import subprocess
from functools import cache
from pathlib import Path

from binding import BUILD


class PeerError(Exception):
    """The peer cannot take part."""


@cache
def load(source_name: str, *command: str) -> ctypes.CDLL | str:
    """The library, or why there is none."""
    source = Path(__file__).resolve().parents[1] / source_name
    library = BUILD / f"lib{source.stem}.so"
    try:
        if not library.exists() or library.stat().st_mtime < source.stat().st_mtime:
            compiler, *options = command
            subprocess.run(
                [compiler, source, "-O2", "-shared", "-o", library, *options], check=True
            )
        return ctypes.CDLL(str(library))
    except (OSError, subprocess.CalledProcessError):
        return f"{command[0]} could not build {source_name}"


def need(source_name: str, *command: str) -> ctypes.CDLL:
    library = load(source_name, *command)
    if isinstance(library, str):
        raise PeerError(library)
    return library
