"""A machine whose OpenCL drivers are mocks, built from mock_driver.c."""

import os
import subprocess

from command import REPOSITORY, run


def build_driver(source, library, *definitions):
    folders = "/usr/local/cuda/include", REPOSITORY / "src", REPOSITORY / "include"
    flags = ["-shared", "-fPIC", *(f"-I{folder}" for folder in folders), *definitions]
    subprocess.run(
        ["cc", *flags, REPOSITORY / "tests/support/drivers" / source, "-o", library],
        env={"PATH": os.environ["PATH"]},
        check=True,
    )
    return library


class Machine:
    """A place where the only drivers are those that a test installs."""

    def __init__(self, folder):
        self.vendors, self.libraries = folder / "vendors", folder / "lib"
        self.vendors.mkdir()
        self.libraries.mkdir()
        self.environment = os.environ | {
            "OCL_ICD_VENDORS": f"{self.vendors}/",  # NVIDIA's loader needs the slash
            "LD_LIBRARY_PATH": f"{self.libraries}:{os.environ.get('LD_LIBRARY_PATH', '')}",
            "CLAVE_DEVICE": "",
            "CLAVE_CACHE_DIR": str(folder / "cache"),
        }
        self.environment.pop("OCL_ICD_FILENAMES", None)
        self.hide("libnvidia-opencl.so.1", "libpocl.so.2")

    def hide(self, *names):
        for name in names:
            (self.libraries / name).write_text("not a library\n" * 10)

    def install(self, name, **settings):
        definitions = [f"-D{key.upper()}={value}" for key, value in settings.items()]
        return build_driver("mock_driver.c", self.libraries / name, *definitions)

    def register(self, library, name="mock.icd"):
        (self.vendors / name).write_text(f"{library}\n")

    def run(self, *arguments):
        return run(*arguments, env=self.environment)
