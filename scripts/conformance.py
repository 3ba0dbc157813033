"""Runs the conformance set on each driver, and compiles it offline. Use scripts/conformance."""

import argparse
import os
import re
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build"
DRIVERS = BUILD / "drivers"
LIBRARIES = "usr/lib/x86_64-linux-gnu"
SETTINGS = {
    "intel": {"CLAVE_DRIVER": f"{DRIVERS}/intel/lib/intel-ocl-cpu/libintelocl.so"},
    "pocl": {"CLAVE_DRIVER": f"{DRIVERS}/pocl/lib/libpocl.so.2"},
    "rusticl": {
        "CLAVE_DRIVER": f"{DRIVERS}/rusticl/{LIBRARIES}/libRusticlOpenCL.so.1",
        "RUSTICL_ENABLE": "llvmpipe",
    },
}
# Intel's vectorizer crashes on a GPU's LZ4 decoder, which no CPU gets by default.
FOR_GPU_KERNELS = {"CL_CONFIG_USE_VECTORIZER": "false"}
KIB = 1024


def compile_for_amd(chip: str, source: Path) -> int:
    """Gives the most local memory that any of its kernels takes."""
    options = ["-x", "cl", "-cl-std=CL1.2", "-w", "-O2", "-S", "-o", "-"]
    target = ["-target", "amdgcn-amd-amdhsa", f"-mcpu={chip}"]
    library = f"--rocm-device-lib-path=/{LIBRARIES}/amdgcn/bitcode"
    assembly = subprocess.check_output(
        ["clang-15", *options, *target, library, source], stderr=subprocess.STDOUT
    )
    return max(map(int, re.findall(rb"\.amdhsa_group_segment_fixed_size (\d+)", assembly)))


def compile_for_intel(chip: str, source: Path) -> int:
    """The same. A zebin's description names local memory only if there is some."""
    words = ["compile", "-file", source.name, "-device", chip, "--format", "zebin"]
    subprocess.check_output(
        [DRIVERS / "ocloc/usr/bin/ocloc", *words, "-output_no_suffix", "-options", "-cl-std=CL1.2"],
        cwd=source.parent,
        env=os.environ | {"LD_LIBRARY_PATH": f"{DRIVERS}/ocloc/{LIBRARIES}"},
        stderr=subprocess.STDOUT,
    )
    binary = source.with_suffix("").read_bytes()
    return max(map(int, re.findall(rb"slm_size:\s*(\d+)", binary)), default=0)


@dataclass(frozen=True)
class Run:
    driver: str
    tuning: str
    compile: Callable[[Path], int] | None = None
    local_bytes: int = 0  # that the least of such devices has
    is_quick: bool = False
    must_pass: bool = True

    @property
    def name(self) -> str:
        return f"{self.driver} {self.tuning}".strip()


# Arm's and Apple's compilers are not to be had, so AMD's counts their local memory.
RUNS = [
    Run("intel", "", is_quick=True),
    Run("intel", "has_double=0"),
    Run("intel", "gpu"),
    Run("intel", "gpu has_double=0"),
    Run("pocl", "", is_quick=True),
    Run("pocl", "has_double=0"),
    Run("pocl", "gpu"),
    Run("pocl", "gpu has_double=0", is_quick=True),
    Run("rusticl", "", is_quick=True),
    # It stalls or crashes on a few of a CPU's kernels, which is why it gets a GPU's.
    Run("rusticl", "cpu", must_pass=False),
    Run("intel", "amd_wave32", partial(compile_for_amd, "gfx1030"), 64 * KIB),
    Run("intel", "amd_wave64", partial(compile_for_amd, "gfx906"), 32 * KIB, is_quick=True),
    Run("intel", "intel", partial(compile_for_intel, "skl"), 64 * KIB, is_quick=True),
    Run("intel", "arm has_double=0", partial(compile_for_amd, "gfx1030"), 32 * KIB),
    Run("intel", "apple has_double=0", partial(compile_for_amd, "gfx1030"), 32 * KIB),
]


def run_set(run: Run, folder: Path) -> tuple[bool, str]:
    own = DRIVERS / run.driver / "clave"
    settings = SETTINGS[run.driver] | {
        "CLAVE_TUNING": run.tuning,
        "CLAVE_CACHE_DIR": str(folder),
        "POCL_CACHE_DIR": str(folder / "pocl"),
        "MESA_SHADER_CACHE_DISABLE": "true",
    }
    if run.tuning not in ("", "has_double=0"):
        settings |= FOR_GPU_KERNELS
    finished = subprocess.run(
        [own if own.exists() else BUILD / "clave", "doctor", "--full", "--device", "0"],
        env=os.environ | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    if finished.returncode:
        return False, finished.stdout
    return True, finished.stdout.splitlines()[-1].removeprefix("- ")


def sources_in(cache: Path) -> Iterator[Path]:
    """Writes out each entry's, which follows five lines of its key; see opencl/disk_cache.c."""
    for entry in sorted(cache.glob("*.clave-program")):
        content = entry.read_bytes()
        header = struct.Struct("=3Q")
        key = content[header.size : header.size + header.unpack_from(content)[0]]
        entry.with_suffix(".cl").write_bytes(key.split(b"\n", 5)[5])
        yield entry.with_suffix(".cl")


def compile_set(run: Run, compile_one: Callable[[Path], int], cache: Path) -> tuple[bool, str]:
    sizes, problems = [], []
    for source in sources_in(cache):
        kernels = ", ".join(re.findall(r"\bkernel\b[^;{]*?\bvoid\s+(\w+)", source.read_text()))
        try:
            sizes.append(compile_one(source))
        except subprocess.CalledProcessError as error:
            problems.append(f"{kernels} does not compile:\n{error.output.decode()[-2000:]}")
            continue
        if sizes[-1] > run.local_bytes:
            problems.append(f"{kernels} takes {sizes[-1]} bytes of local memory")
    summary = f"{len(sizes)} programs compile, in at most {max(sizes)} bytes of local memory"
    return not problems, "\n".join([summary, *problems])


def perform(run: Run) -> bool:
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        passed, text = run_set(run, Path(folder))
        if passed and run.compile:
            passed, more = compile_set(run, run.compile, Path(folder))
            text += f"; {more}"
    seconds = time.monotonic() - start
    print(f"{'ok' if passed else 'FAILED'}: {run.name} ({seconds:.0f} s): {text}", flush=True)
    return passed or not run.must_pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a regular expression for runs")
    parser.add_argument("--quick", action="store_true", help="those for which CI has time")
    arguments = parser.parse_args()
    chosen = [
        run
        for run in RUNS
        if re.search(arguments.only, run.name) and (run.is_quick or not arguments.quick)
    ]
    if not chosen:
        parser.error(f"no run matches; there are: {', '.join(run.name for run in RUNS)}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit(not all(list(pool.map(perform, chosen))))


if __name__ == "__main__":
    main()
