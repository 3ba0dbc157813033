"""Telling the workers of one program apart, so that each has random numbers of its own."""

import sys
from contextlib import suppress

from . import _core


def name_this_process() -> None:
    """The name is alike in every run of the program, and empty in its main process."""
    names: list[object] = []
    if multiprocessing := sys.modules.get("multiprocessing"):
        process = multiprocessing.current_process()
        # While a spawned worker imports the main module, it has only its name.
        names += [process.name] if getattr(process, "_inheriting", False) else process._identity
    # Dask's workers on different machines are all the first child of something.
    if distributed := sys.modules.get("distributed"):
        with suppress(ValueError):
            names.append(distributed.get_worker().name)
    _core.name_process(repr(names) if names else "")
