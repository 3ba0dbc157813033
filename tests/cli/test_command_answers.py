"""Right answers from the whole command: its own examples, known traps and certified data."""

import csv
import math
import re
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from command import evaluate, run, succeed

EPSILON = 2.0**-52


def printed_by(formulas):
    """For each, its output with spaces between the lines, or "error: " and its message."""

    def outcome(formula):
        result = run("eval", "--", formula)
        assert result.returncode in (0, 1), result.stderr
        return f"error: {result.stderr}" if result.returncode else " ".join(result.stdout.split())

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(outcome, formulas))


def test_mean_ratio_over_a_table_with_missing_cells(shared):
    path = shared / "data" / "tables" / "penguins.csv"
    frame = pd.read_csv(path)
    result = succeed("eval", "nanmean(body_mass_g / flipper_length_mm)", path)
    expected = (frame.body_mass_g / frame.flipper_length_mm).mean()
    assert float(result.stdout) == pytest.approx(expected, rel=1e-14)
    assert result.stderr == ""


def test_squared_z_scores_from_file_to_file(tmp_path):
    a = np.random.default_rng(7).normal(5, 2, 1_000_003).astype(np.float32)
    np.save(tmp_path / "big.npy", a)
    evaluate("z = (a - mean(a)) / std(a); z*z", "a=big.npy", "-o", "out.npy", cwd=tmp_path)
    squares = np.load(tmp_path / "out.npy")
    exact = a.astype(np.float64)
    assert squares.dtype == np.float32
    np.testing.assert_allclose(squares, ((exact - exact.mean()) / exact.std()) ** 2, 1e-5, 1e-5)


@pytest.mark.parametrize(
    "kind", ["arithmetic", "reduction", "order", "refusal", "extremes", "monotone", "exact"]
)
@pytest.mark.parametrize("tuning", ["", "gpu"])
@pytest.mark.not_sanitized
def test_edge_cases(shared, kind, tuning, monkeypatch):
    monkeypatch.setenv("CLAVE_TUNING", tuning)
    rows = [line.split("\t") for line in (shared / "edge-cases.tsv").read_text().splitlines()]
    cases = {formula: expected for row_kind, formula, expected in rows if row_kind == kind}
    assert cases
    wrong = {}
    for (formula, expected), printed in zip(cases.items(), printed_by(cases), strict=True):
        word = expected.removeprefix("error: ")
        if not (printed == word if word == expected else re.match(f"(?s)error: .*{word}", printed)):
            wrong[formula] = printed
    assert wrong == {}


def test_nist_means_and_deviations(shared):
    """Rounding the data to f64 moves the answers; Clave may add only rounding to that."""
    folder = shared / "data" / "nist"
    for certified in csv.DictReader((folder / "certified.csv").read_text().splitlines()):
        path = folder / f"{certified['dataset']}.csv"
        values = [Fraction(float(text)) for text in path.read_text().split()[1:]]
        assert len(values) == int(certified["n"])
        mean = sum(values) / len(values)
        deviation = math.sqrt(sum((value - mean) ** 2 for value in values) / (len(values) - 1))
        printed = evaluate("mean(y), std(y, ddof=1)", path).splitlines()[1].split(",")
        for text, exact, name in zip(
            printed, [mean, deviation], ["mean", "sample_sd"], strict=True
        ):
            assert float(text) == pytest.approx(float(exact), rel=8 * EPSILON, abs=0), path
            published = float(certified[name])  # to 15 digits
            allowed = abs(exact - published) + 8 * EPSILON * abs(published)
            assert abs(float(text) - published) <= allowed, path
            assert float(text) == pytest.approx(published, rel=1e-14 if name == "mean" else 1e-8)


@pytest.mark.not_sanitized
def test_every_example_prints_what_it_declares(no_driver):
    listing = succeed("functions").stdout
    examples = dict(re.findall(r"^    (.*)  ->  (.*)$", listing, re.MULTILINE))
    assert listing.count("  ->  ") == len(re.findall(r"^\w+\(", listing, re.MULTILINE)) > 0
    printed = dict(zip(examples, printed_by(examples), strict=True))
    left_out = [text for text in examples if "text needs FreeType" in printed[text]]
    assert printed == examples | {text: printed[text] for text in left_out}
    if left_out:
        pytest.skip(f"the rest are right, but with no FreeType these cannot run: {left_out}")


def test_functions_by_name_and_as_markdown():
    entry = succeed("functions", "asin").stdout
    assert entry == succeed("functions", "arcsin").stdout
    assert entry in succeed("functions").stdout
    assert "| `sqrt(" in succeed("functions", "--markdown").stdout
    unknown = run("functions", "sqr")
    assert unknown.returncode == 1
    assert "sqrt" in unknown.stderr
