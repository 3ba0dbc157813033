"""`clave bench`. No test asserts a time: only that the reports agree with their own figures."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest

from command import run, succeed
from mock_machine import Machine

WORKS = ["add", "formula", "sum", "sort", "search"]
SVG = "{http://www.w3.org/2000/svg}"


def check_break_even(work, series):
    count = len(series["seconds"])
    sizes = np.array(work["sizes"][:count])
    ratios = np.log(np.divide(series["seconds"], work["host_seconds"][:count]))
    if not count or ratios[-1] >= 0:
        assert series["break_even"] is None
        return
    assert all(ratios[sizes > series["break_even"]] < 0)
    if any(ratios >= 0):
        crossing = np.interp(np.log(series["break_even"]), np.log(sizes), ratios)
        assert crossing == pytest.approx(0, abs=0.02)
    else:
        assert series["break_even"] == sizes[0]


def test_json_and_plot(tmp_path):
    result = succeed("bench", "--json", "-o", tmp_path / "plot.svg", "--device", "all")
    assert "256 elements: add formula sum sort search" in result.stderr
    names = sorted(d["name"] for d in json.loads(succeed("devices", "--json").stdout)["devices"])
    works = json.loads(result.stdout)["works"]
    assert [work["name"] for work in works] == WORKS
    point_counts = []
    for work in works:
        assert sorted(device["name"] for device in work["devices"]) == names
        point_counts.append(len(work["sizes"]))
        for device in work["devices"]:
            for series in (device["without_transfers"], device["with_transfers"]):
                check_break_even(work, series)
                point_counts.append(len(series["seconds"]))
    assert point_counts[1] > 0
    lines = ElementTree.parse(tmp_path / "plot.svg").iter(f"{SVG}polyline")
    assert [len(line.get("points").split()) for line in lines] == point_counts


@pytest.fixture
def machine(tmp_path):
    """Its devices reach the trials, where they would be refused as they were opened."""
    trusting = Machine(tmp_path)
    trusting.environment["CLAVE_TUNING"] = "trust=2"
    return trusting


def test_wrong_results_are_reported_and_not_timed(machine, tmp_path):
    machine.register(machine.install("libmock.so"))
    result = machine.run("bench", "-o", tmp_path / "plot.svg")
    assert result.returncode == 1
    assert "Mock GPU <&>, a + b: its result is wrong" in result.stderr
    rows = [line.split() for line in result.stdout.split("add: a + b\n")[1].splitlines()]
    assert rows[0] == ["elements", "host", "device", "0", "+transfers"]
    assert rows[1][0] == "256" and float(rows[1][1]) > 0 and rows[1][3:] == ["-", "-"]
    assert "Mock GPU <&>" in ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()


@pytest.mark.parametrize(
    ("statement", "seconds", "words"),
    [("pause()", 3, "the time ran out"), ("abort()", 55, "the driver crashed")],
)
def test_a_driver_that_hangs_or_crashes(machine, statement, seconds, words):
    machine.register(machine.install("libmock.so", on_launch=statement))
    result = machine.run("bench", "--timeout", seconds)
    assert result.returncode == 1 and words in result.stderr


def test_mistakes_show_before_the_wait(tmp_path):
    for options, words in [
        (["-o", tmp_path / "absent/plot.svg"], "folder does not exist"),
        (["--device", "abacus"], "no device matches"),
    ]:
        result = run("bench", *options)
        assert (result.returncode, result.stdout) == (1, "")
        assert words in result.stderr and "elements" not in result.stderr
