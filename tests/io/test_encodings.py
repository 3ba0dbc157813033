"""Tables in the encodings that people save them in, against Python's codecs."""

import ctypes.util
import os

import pytest

from command import succeed
from table_reader import Table

needs_uchardet = pytest.mark.skipif(
    not ctypes.util.find_library("uchardet"), reason="Debian's libuchardet0 is not installed"
)


@pytest.fixture
def read(context, tmp_path):
    def reading(content, **options):
        (tmp_path / "t.csv").write_bytes(content)
        return Table(context, tmp_path / "t.csv", **options)

    return reading


def table_of(words):
    return "s;n\n" + "".join(f"{word};{number}\n" for number, word in enumerate(words))


@pytest.mark.parametrize("count", [1, 300])
def test_windows_1252_however_short(read, count):
    for word in ["Zoë", "né", "Köln", "µm", "it\u2019s", "5 €/kg", "Muñoz", "ÉÈÀÇ", "città", "Å"]:
        words = [word] * count
        assert read(table_of(words).encode("cp1252")).columns["s"] == words


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_with_and_without_a_mark(read, encoding, mark):
    assert read(f"{mark}a\n1\n".encode(encoding)).columns == {"a": [1]}
    words = ["Москва", "東京", "🎹"] * 100
    content = (mark + table_of(words)).encode(encoding)
    for name in [None, encoding[:6].encode()]:
        table = read(content, encoding=name)
        assert (table.columns["s"], table.notes) == (words, "")


@needs_uchardet
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "Москва Казань Новосибирск Екатеринбург"),
        ("koi8-r", "Москва Казань Новосибирск Екатеринбург"),
        ("cp1253", "Αθήνα Θεσσαλονίκη Ηράκλειο"),
        ("cp932", "東京 大阪 表示 ソフト 平均気温 ①番 さいたま"),
        ("gbk", "北京市 上海市 广州市 中华人民共和国"),
        ("cp949", "서울 부산 대한민국 인천광역시"),
    ],
)
def test_other_scripts_are_found(read, encoding, words):
    words = ["plain"] * 3000 + words.split()
    table = read(table_of(words).encode(encoding))
    assert table.columns["s"] == words
    assert "--encoding" in table.notes


@needs_uchardet
def test_another_latin_code_page_is_named_in_a_note(read):
    words = ["Příliš žluťoučký kůň", "České Budějovice", "Přerov", "Děčín", "Třebíč", "Šumperk"]
    content = table_of(words).encode("cp1250")
    name = read(content).notes.partition("--encoding ")[2]
    assert read(content, encoding=name.encode()).columns["s"] == words


def test_one_old_line_at_the_end_of_a_large_file(read):
    words = ["Zoë 東京"] * 200_000
    content = table_of(words).encode()
    assert read(content).notes == ""
    assert read(content + "Köln;1\n".encode("cp1252")).columns["s"] == [*words, "Köln"]


def test_damaged_text_is_told_of(read):
    table = read("\ufeffs,n\na\ud800b,1\nc,2\n".encode("utf-16-le", "surrogatepass"))
    assert table.columns == {"s": ["a\ufffdb", "c"], "n": [1, 2]}
    assert "U+FFFD" in table.notes


def test_without_uchardet(tmp_path):
    (tmp_path / "libuchardet.so.0").write_text("no library")
    (tmp_path / "t.csv").write_bytes(table_of(["Zoë"]).encode("cp1252"))
    environment = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    result = succeed("eval", "s", tmp_path / "t.csv", env=environment)
    assert result.stdout == "Zoë\n"
    assert "libuchardet0" in result.stderr and "--encoding" in result.stderr
