"""The archive for Linux on Arm, at work under qemu, and that for macOS, which can only be read."""

import hashlib
import os
import re
import struct
import tarfile

import numpy as np
import pytest
from PIL import Image

from command import REPOSITORY, succeed
from installing import from_conda_forge, from_debian
from packaged import EXAMPLES, from_build, output_of, taking_turns

pytestmark = from_build

LISTED = (REPOSITORY / "include" / "exports.txt").read_text()


def unpacked(kind, folder):
    """Without the optimiser, which takes most of the time. So the archive is not left about."""
    with taking_turns(kind):
        output_of(REPOSITORY / "scripts" / "package", kind, CFLAGS="-O0")
        (archive,) = (REPOSITORY / "build" / "packages").glob(f"*{kind}*.tar.gz")
        with tarfile.open(archive) as opened:
            opened.extractall(folder, filter="data")
        archive.unlink()
    return folder / archive.name.removesuffix(".tar.gz")


class Arm:
    def __init__(self, folder):
        self.prefix = unpacked("aarch64", folder)
        from_debian("qemu-user", "qemu-aarch64")
        self.spawner = folder / "spawn_emulated.so"
        source = REPOSITORY / "tests" / "support" / "programs" / "spawn_emulated.c"
        output_of("aarch64-linux-gnu-gcc", "-shared", "-fPIC", source, "-o", self.spawner)

    def run(self, *arguments, program=None, libraries=""):
        """On a processor with nothing past the first version of the architecture."""
        return output_of(
            "qemu-aarch64",
            program or self.prefix / "bin" / "clave",
            *arguments,
            QEMU_CPU="cortex-a53",
            QEMU_LD_PREFIX="/usr/aarch64-linux-gnu",
            QEMU_SET_ENV=f"LD_PRELOAD={self.spawner},LD_LIBRARY_PATH={libraries}",
        )


@pytest.fixture(scope="module")
def arm(tmp_path_factory):
    return Arm(tmp_path_factory.mktemp("arm"))


def test_the_conformance_set_on_arm(arm):
    fonts = from_conda_forge("linux-aarch64", "freetype")
    report = arm.run("doctor", "--full", "--device", "host", libraries=fonts / "lib")
    assert "the host (NEON)" in report
    assert re.search(r"passed (\d\d+) of \1 cases", report)


def test_the_interpreters_loops_are_neon(arm):
    library = arm.prefix / "lib" / "libclave.so"
    for loop, instruction in {
        "loop_ADD_F32": r"fadd\s+v\d+\.4s",
        "loop_MULTIPLY_F64": r"fmul\s+v\d+\.2d",
        "loop_FMA_F32": r"fmla\s+v\d+\.4s",
        "loop_SQRT_F32": r"fsqrt\s+v\d+\.4s",
        "loop_RINT_F64": r"frintx\s+v\d+\.2d",
        "loop_LESS_F32": r"fcmgt\s+v\d+\.4s",
        "loop_MIN_UNSIGNED_I8": r"umin\s+v\d+\.16b",
        "signed_I32_F32": r"scvtf\s+v\d+\.4s",
    }.items():
        listing = output_of("aarch64-linux-gnu-objdump", f"--disassemble={loop}", library)
        assert re.search(instruction, listing), loop


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_arm_gives_the_bits_that_x86_does(arm, tmp_path, monkeypatch, dtype):
    """Where the two differ: casts out of range, subnormal numbers and fused multiply-adds."""
    monkeypatch.chdir(tmp_path)
    limits, random = np.finfo(dtype), np.random.default_rng(0)
    edges = [0, 0.5, 2.5, 300, 2**31, 2**32, 2**63, 2**64, limits.max, limits.tiny / 3, np.inf]
    others = random.normal(size=200) * 10.0 ** random.integers(-30, 30, 200)
    a = np.concatenate([edges, np.negative(edges), [np.nan], others]).astype(dtype)
    np.save("a.npy", a)
    parts = [f"{cast}(a)" for cast in ("i8", "u8", "i32", "u32", "i64", "u64", "f16", "unorm8")]
    parts += [f"{name}(a)" for name in ("sqrt", "exp", "log", "sin", "round", "sort", "argsort")]
    parts += ["a * a + a / 3", "a * 1e-9", "a % 7", "minimum(a, -a)", "i32(a) // i8(a)"]
    parts += ["i32(a) << i8(a)", "cumsum(nan_to_num(tanh(a)))", "random(len(a), seed=1)"]
    formula = f"stack([{', '.join(f'f64({part})' for part in parts)}])"
    arm.run("eval", formula, "a=a.npy", "-o", "arm.npy")
    succeed("eval", formula, "a=a.npy", "-o", "x86.npy", "--device", "host")
    for part, found, expected in zip(parts, np.load("arm.npy"), np.load("x86.npy"), strict=True):
        np.testing.assert_array_equal(found, expected, err_msg=part)
        assert (np.signbit(found) == np.signbit(expected))[~np.isnan(found)].all(), part


def test_text_and_pictures_on_arm(arm, tmp_path, monkeypatch):
    """A char has no sign there, and tables are scanned without SSE2."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("ville,größe\n" + 'Zürich,1.5\n"東,京",-2\nZoo,4\n' * 20)
    printed = arm.run("eval", "ville, s = unique(ville), sum(größe, by=ville)", "t.csv")
    assert printed == 'ville,s\nZoo,80.0\nZürich,30.0\n"東,京",-40.0\n'
    photo = np.random.default_rng(0).integers(256, size=(20, 30, 3), dtype=np.uint8)
    Image.fromarray(photo).save("a.jpg")
    arm.run("eval", "1 - a", "a=a.jpg", "-o", "b.png")
    np.testing.assert_array_equal(Image.open("b.png"), 255 - np.array(Image.open("a.jpg")))


def test_a_program_linked_statically_for_arm(arm, tmp_path):
    prefix, program = arm.prefix, tmp_path / "heat"
    sources = EXAMPLES / "lazy_heat.c", f"-I{prefix}/include", prefix / "lib" / "libclave.a"
    output_of("aarch64-linux-gnu-gcc", *sources, "-lm", "-o", program)
    assert arm.run(program=program) == output_of(REPOSITORY / "build" / "examples" / "lazy_heat")


# ---- macOS ---------------------------------------------------------------------------------------


def symbols(path, *options):
    return set(output_of("llvm-nm", "--format=just-symbols", *options, path).split())


def check_signature(path, commands):
    """macOS kills a program whose pages do not have the hashes that its signature lists."""
    content = path.read_bytes()
    start = int(re.search(r"LC_CODE_SIGNATURE\n.*\n *dataoff (\d+)", commands)[1])
    directory = content[content.index(b"\xfa\xde\x0c\x02", start) :]
    first, _, _, count, end, size, _, _, bits = struct.unpack_from(">5I4B", directory, 16)
    pages = (content[i << bits : min(end, i + 1 << bits)] for i in range(count))
    hashes = b"".join(hashlib.sha256(page).digest() for page in pages)
    assert end == start and hashes == directory[first : first + count * size], path.name


def check_imports(path, libraries):
    """Each symbol names its library, which is either the system's or lies in the archive."""
    undefined = output_of("llvm-nm", "-m", "--undefined-only", path).splitlines()
    for line in undefined:
        name, library = re.search(r"external (\w\S*) \(from (\w+)", line).groups()
        assert library in ("libSystem", "libiconv") or name in libraries[library], line
    assert undefined


def test_the_files_for_macos(tmp_path):
    prefix = unpacked("macos", tmp_path)
    files = [path for path in (prefix / "lib").glob("*.dylib") if not path.is_symlink()]
    exported = {path.name.split(".")[0]: symbols(path, "-g", "--defined-only") for path in files}
    own = [path for path in files if path.name.startswith("libclave")]
    listed = set(re.findall(r"(?m)^(?!typedef)[^(\n]*\b(clave_(?!mpi_)\w+)\(", LISTED))
    found = set().union(*(exported[path.name.split(".")[0]] for path in own))
    assert {name[1:] for name in found - {"___dso_handle", "__mh_dylib_header"}} == listed

    for path in [prefix / "bin" / "clave", *files]:
        commands = output_of("llvm-objdump", "--macho", "--private-headers", path)
        assert re.search(r"MH_MAGIC_64 +ARM64", commands)
        check_signature(path, commands)
        check_imports(path, exported)
        for name in re.findall(r"LC_(?:LOAD|ID)_DYLIB\n.*\n *name (\S+)", commands):
            is_carried = name.startswith("@rpath/") and (prefix / "lib" / name[7:]).exists()
            assert is_carried or name in ("/usr/lib/libSystem.B.dylib", "/usr/lib/libiconv.2.dylib")
        searched = re.findall(r"LC_RPATH\n.*\n *path (\S+)", commands)
        folders = {os.path.normpath(f.replace("@loader_path", str(path.parent))) for f in searched}
        assert folders == {str(prefix / "lib")} or not (folders or path in own), path.name
