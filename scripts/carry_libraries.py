"""Copies libraries from a conda environment into an unpacked Linux wheel, with all that they need.

auditwheel cannot: it sees no library that is loaded at run time, and leaves glib and zlib to the
system.
"""

import argparse
import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

# As CLAVE_CARRIED_PREFIX in packages/wheel.sh.
PREFIX = "clave-"
# Every manylinux system has these, and NumPy needs them too.
OF_THE_SYSTEM = {"libstdc++.so.6", "libgcc_s.so.1"}
# Packages under these licences lack the text, and another has it.
TEXTS = {
    "GPL-2.0-only OR FTL": ("freetype", "docs/FTL.TXT"),
    "GPL-3.0-only WITH GCC-exception-3.1": ("binutils_impl_linux-64", "COPYING3"),
}
NOTICE = """\
The files below are from conda-forge's packages, and are under the licences in the folders beside
this file. The libraries have been stripped and renamed, and each may be replaced by another build.
The recipe in a package's info/ folder gives the address of its source, and its patches.
This software is based in part on the work of the FreeType Team and the Independent JPEG Group.

"""


@dataclass(frozen=True)
class Package:
    name: str
    release: str
    licence: str
    # Its files as they were published. Those in the environment have this machine's paths in them.
    folder: Path


def read_packages(environment: Path) -> list[Package]:
    records = (json.loads(path.read_text()) for path in environment.glob("conda-meta/*.json"))
    return [
        Package(
            record["name"],
            f"{record['version']}-{record['build']}",
            record.get("license", ""),
            Path(record["extracted_package_dir"]),
        )
        for record in records
    ]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


class Carrier:
    def __init__(self, environment: Path, folder: Path) -> None:
        self.environment, self.folder = environment, folder
        self.packages = read_packages(environment)
        self.carried: dict[Package, list[str]] = {}

    def copy(self, file: str, name: str) -> Path:
        real = (self.environment / file).resolve().relative_to(self.environment.resolve())
        for package in self.packages:
            if (package.folder / real).is_file():
                self.carried.setdefault(package, []).append(name)
                return shutil.copyfile(package.folder / real, self.folder / name)
        raise SystemExit(f"No cached package has {file}; delete {self.environment} and try again")

    def carry_library(self, soname: str) -> None:
        name = PREFIX + soname
        if not (self.folder / name).exists():
            library = self.copy(f"lib/{soname}", name)
            output_of("x86_64-conda-linux-gnu-strip", "--strip-unneeded", library)
            output_of("patchelf", "--set-soname", name, library)
            self.carry_needs(library)

    def carry_needs(self, binary: Path) -> None:
        renamings = []
        for soname in output_of("patchelf", "--print-needed", binary).split():
            if soname not in OF_THE_SYSTEM and (self.environment / "lib" / soname).exists():
                self.carry_library(soname)
                renamings += ["--replace-needed", soname, PREFIX + soname]
        if renamings:
            output_of("patchelf", *renamings, binary)
        output_of("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN", binary)

    def copy_licence(self, package: Package, folder: Path) -> None:
        folder.mkdir(parents=True)
        for place in "info/licenses", "share/licenses":
            if (package.folder / place).is_dir():
                shutil.copytree(package.folder / place, folder, dirs_exist_ok=True)
        if package.licence in TEXTS:
            name, text = TEXTS[package.licence]
            (other,) = (other for other in self.packages if other.name == name)
            shutil.copy(other.folder / "info/licenses" / text, folder)
        if not any(folder.iterdir()):
            raise SystemExit(f"{package.name} comes without the text of its licence")

    def copy_licences(self, folder: Path) -> None:
        notice = NOTICE
        for package in sorted(self.carried, key=lambda package: package.name):
            self.copy_licence(package, folder / package.name)
            files = ", ".join(self.carried[package])
            notice += f"{files}: {package.name} {package.release}, {package.licence}\n"
        (folder / "NOTICE").write_text(notice)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("--libraries", nargs="+", default=[], help="loaded at run time, by soname")
    parser.add_argument("--data", nargs="+", default=[], help="other files of the environment")
    arguments = parser.parse_args()
    carrier = Carrier(arguments.environment, arguments.wheel / "clave")
    for path in sorted(carrier.folder.iterdir()):
        if path.is_file() and path.read_bytes().startswith(b"\x7fELF"):
            carrier.carry_needs(path)
    for soname in arguments.libraries:
        carrier.carry_library(soname)
    for file in arguments.data:
        carrier.copy(file, Path(file).name)
    (metadata,) = arguments.wheel.glob("*.dist-info")
    carrier.copy_licences(metadata / "licenses")


if __name__ == "__main__":
    main()
