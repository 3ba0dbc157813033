"""WAV files, in and out, against SciPy's reader and writer."""

import io
import struct
import wave

import numpy as np
import pytest
from scipy.io import wavfile

from command import evaluate, refusal

FULL_SCALES = {"u1": 128, "i2": 2**15, "i4": 2**31, "f4": 1, "f8": 1}


def samples(dtype, channels=2):
    values = np.random.default_rng(0).uniform(-1, 1, (5000, channels)).squeeze()
    values[0] = -1
    return (values * FULL_SCALES[dtype] + (dtype == "u1") * 128).astype(dtype)


def saved(data, rate=8000):
    stream = io.BytesIO()
    wavfile.write(stream, rate, data)
    return stream.getvalue()


@pytest.mark.parametrize("dtype", FULL_SCALES)
def test_samples_and_rate_pass_through_unchanged(tmp_path, dtype):
    data = samples(dtype, 2 if dtype == "i2" else 1)
    (tmp_path / "in.wav").write_bytes(saved(data, 22050))
    options = "s=in.wav", "-o", "s=out.wav", "-o", "s=s.npy", "-o", "-"
    assert evaluate("s_rate", *options, cwd=tmp_path) == "22050\n"
    expected = (data - (dtype == "u1") * 128.0) / FULL_SCALES[dtype]
    np.testing.assert_array_equal(np.load(tmp_path / "s.npy"), expected)
    rate, found = wavfile.read(tmp_path / "out.wav")
    assert rate == 22050
    kept = (expected * 2**15).astype("i2") if dtype == "u1" else data
    np.testing.assert_array_equal(found, kept, strict=True)


def test_24_bits_stay_24(tmp_path):
    frames = np.random.default_rng(0).bytes(600)
    with wave.open(str(tmp_path / "in.wav"), "wb") as file:
        file.setparams((2, 3, 48000, 0, "NONE", ""))
        file.writeframes(frames)
    evaluate("s", "s=in.wav", "-o", "out.wav", cwd=tmp_path)
    with wave.open(str(tmp_path / "out.wav")) as file:
        assert (file.getparams()[:4], file.readframes(100)) == ((2, 3, 48000, 100), frames)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [("[0.25, -1, 1]", np.int16([8192, -32768, 32767])), ("f32([0.25, 3])", np.float32([0.25, 3]))],
)
def test_a_new_sound_has_16_bits_unless_it_would_clip(tmp_path, formula, expected):
    evaluate(formula, "--rate", 100, "-o", "out.wav", cwd=tmp_path)
    rate, found = wavfile.read(tmp_path / "out.wav")
    assert rate == 100
    np.testing.assert_array_equal(found, expected, strict=True)


PLAIN = saved(samples("i2"))
SIZE_AT = PLAIN.index(b"data") + 4


def with_size(size):
    return PLAIN[:SIZE_AT] + struct.pack("<I", size) + PLAIN[SIZE_AT + 4 :]


@pytest.mark.parametrize(
    "contents",
    [
        with_size(0xFFFFFFFF),
        with_size(0x7FFFF000),
        PLAIN + b"LIST\4\0\0\0INFO",
        PLAIN[: SIZE_AT - 4] + b"JUNK\3\0\0\0abc\0" + PLAIN[SIZE_AT - 4 :],
    ],
    ids=["from ffmpeg's pipe", "from SoX's pipe", "tagged", "padded"],
)
def test_as_programs_really_save_them(tmp_path, contents):
    (tmp_path / "TAKE.1").write_bytes(contents)
    evaluate("s", "s=./TAKE.1", "-o", "s.npy", cwd=tmp_path)
    np.testing.assert_array_equal(np.load(tmp_path / "s.npy"), samples("i2") / 2**15)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (PLAIN[:-4], "truncated"),
        (PLAIN[:9000], "truncated"),
        (PLAIN[:30], "damaged"),
        (with_size(0), "damaged"),
        (PLAIN[:22] + bytes(2) + PLAIN[24:], "damaged"),
        (b"1,2\n", "damaged WAV file, or none"),
        (b"", "damaged WAV file, or none"),
    ],
    ids=range(7),
)
def test_a_damaged_file_is_refused(tmp_path, contents, cause):
    (tmp_path / "bad.wav").write_bytes(contents)
    message = refusal("s", "s=bad.wav", cwd=tmp_path)
    assert "bad.wav" in message and cause in message


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["[0.5]"], "--rate"),
        (["a + b", "a=a.wav", "b=b.wav"], "--rate"),
        (["a.T", "a=a.wav"], "a column for each"),
        (["a * 1j", "a=a.wav"], "the result is c64"),
    ],
)
def test_what_cannot_be_a_sound_is_not_written(tmp_path, arguments, cause):
    (tmp_path / "a.wav").write_bytes(PLAIN)
    (tmp_path / "b.wav").write_bytes(saved(samples("i2"), 16000))
    assert cause in refusal(*arguments, "-o", "out.wav", cwd=tmp_path)
    assert not (tmp_path / "out.wav").exists()
