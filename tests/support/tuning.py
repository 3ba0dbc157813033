"""Contexts with other settings than the device's own."""

import pytest

from binding import Context


def tuned_context(tuning, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAVE_TUNING", tuning)
        return Context(**options)
