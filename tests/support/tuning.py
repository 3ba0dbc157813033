"""Contexts with other settings than the device's own."""

from functools import cache

import pytest

from binding import Context


def tuned_context(tuning, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAVE_TUNING", tuning)
        return Context(**options)


@cache
def gpu_shape():
    """The tuning for a GPU's kernels.

    On a CPU they only stand in for the real thing, so they skip the optimiser, which takes most of
    the time.
    """
    return "gpu optimize=0" if Context().uses_own_maths else "gpu"
