"""Contexts with other settings than the device's own."""

import os
from functools import cache

import pytest

from binding import Context

# Settings that mean something only where there is a driver.
FOR_DRIVERS = ("gpu", "cpu", "has_double", "share_memory", "workers", "watchdog")


@cache
def gpu_name():
    """That of the fastest device if it is a GPU, and $CLAVE_DEVICE names none."""
    name = Context().device_name
    return None if os.getenv("CLAVE_DEVICE") or Context(name).uses_own_maths else name


def tuned_context(tuning, **options):
    """On the back end of the `context` fixture, if that can have such settings."""
    if gpu_name():
        options.setdefault("device", gpu_name())
    elif not os.getenv("CLAVE_DEVICE") and not any(word in tuning for word in FOR_DRIVERS):
        options.setdefault("device", "host")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAVE_TUNING", tuning)
        return Context(**options)


@cache
def gpu_shape():
    """The tuning for a GPU's kernels.

    On a CPU they only stand in for the real thing, so they skip the optimiser, which takes most of
    the time.
    """
    return "gpu optimize=0" if Context(Context().device_name).uses_own_maths else "gpu"
