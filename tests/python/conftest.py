import pytest

from lazy_places import context_at


@pytest.fixture
def xp(request, monkeypatch):
    """clave.numpy, strict, in the place of lazy_places that an indirect parameter names."""
    clave = pytest.importorskip("clave")
    monkeypatch.setenv("CLAVE_STRICT", "1")
    clave.set_default_context(context_at(getattr(request, "param", "default")))
    yield pytest.importorskip("clave.numpy")
    clave.set_default_context(None)
