import pytest

from wine import Wine, unpacked


@pytest.fixture(scope="session")
def wine():
    """With the 64-bit package."""
    return Wine(unpacked(64))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current one, with a name that no single code page has."""
    path = tmp_path / "données 数据 🎹"
    path.mkdir()
    monkeypatch.chdir(path)
    return path
