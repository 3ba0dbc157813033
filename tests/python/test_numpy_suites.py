"""The public suites, NPBench and the Array API's tests; and the pages that report on them."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from command import REPOSITORY

clave = pytest.importorskip("clave")

GUIDE = REPOSITORY / "docs/guide/numpy.md"


def run(*arguments, folder=None, **settings):
    settings |= {"CLAVE_STRICT": "1", "PYTHONPATH": str(Path(clave.__file__).parents[1])}
    command = [sys.executable, "-B", *arguments]
    return subprocess.run(
        command, cwd=folder, env=os.environ | settings, capture_output=True, text=True, check=False
    ).stdout


@pytest.mark.not_sanitized
def test_npbench(shared):
    assert "\n36 of 36 right" in run(shared / "suites/programs.py", "--preset", "S")


@pytest.mark.not_sanitized
def test_the_array_api(shared, tmp_path):
    """Each test that fails is one that the guide lists."""
    for module in "hypothesis", "ndindex", "pytest_jsonreport":
        pytest.importorskip(module)
    folder = shutil.copytree(shared / "suites/array-api-tests", tmp_path / "suite")
    options = "-q", "-rf", "--max-examples=10", "--disable-deadline", "--hypothesis-derandomize"
    settings = {"ARRAY_API_TESTS_MODULE": "clave.numpy", "ARRAY_API_TESTS_VERSION": "2025.12"}
    report = run("-m", "pytest", *options, "array_api_tests", folder=folder, **settings)
    assert int(re.findall(r"(\d+) passed", report)[-1]) >= 1337
    failed = re.findall(r"^FAILED .*::(\w+)(?:\[_*i?(floor|expm1|tanh))?", report, re.MULTILINE)
    names = {{"floor": "floor_divide"}.get(case, case) or test for test, case in failed}
    assert [name for name in names if f"`{name}`" not in GUIDE.read_text()] == []


def test_the_guide(xp):
    outcome = doctest.testfile(str(GUIDE), module_relative=False, optionflags=doctest.ELLIPSIS)
    assert outcome.attempted > 5
    assert not outcome.failed


def test_the_list_of_functions_is_current():
    page = REPOSITORY / "docs/reference/numpy-coverage.md"
    assert page.read_text() == run(REPOSITORY / "scripts/numpy_page.py")
