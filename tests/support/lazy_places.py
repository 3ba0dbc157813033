"""Contexts in which small lazy arrays take each of the ways that large ones do."""

import functools
import itertools

import pytest

from tuning import gpu_shape

NO_LOOPS = "immediate_elements=0 interpret_us=0"
PLACES = {
    "default": (None, None),
    "loops": ("host", "immediate_elements=4 interpret_us=1000000000 tape_entries=8"),
    "host kernels": ("host", f"{NO_LOOPS} small_bytes=0 tape_entries=16"),
    "chunks": ("host", f"{NO_LOOPS} small_bytes=0 whole_bytes=0 piece_bytes=40000"),
    "remote": ("remote", f"{NO_LOOPS} small_bytes=0"),
    "device": ("driver", f"{NO_LOOPS} small_bytes=0"),
    "moving": ("remote", "immediate_elements=8 small_bytes=600 tape_entries=8"),
}
_spaces = itertools.count(2)


@functools.cache
def context_at(place):
    import clave

    device, tuning = PLACES[place]
    if device is None:
        return clave.Context()
    fastest = clave.Context().device
    if device == "remote" and fastest.kind == "cpu":
        tuning += f" {gpu_shape()}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAVE_TUNING", tuning)
        # Spaces keep it apart from the other contexts of the same device.
        return clave.Context(
            " " * next(_spaces) + str(device if device == "host" else fastest.index)
        )
