"""Moving windows, convolve, interp and corr.

Building kernels takes nearly all the time, so the tests put many sizes through few programs.
"""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.signal import fftconvolve

from binding import ClaveError
from command import succeed
from reference import around, assert_same, sample, tile_length
from tuning import gpu_shape, tuned_context

MEAN, MAX, STD = "moving_mean(a, n)", "moving_max(a, n)", "moving_std(a, n, ddof=ddof)"
EPSILON = float(np.finfo(np.float32).eps)


def window_sums(integers, n):
    """Exact, and only of the whole windows."""
    totals = np.cumsum(np.append(0, integers))
    return totals[n:] - totals[:-n]


def whole_windows(context, text, a, n, ddof=0):
    result = context.evaluate(text, a=a, n=n, ddof=ddof)
    assert (result.shape, result.dtype) == (a.shape, a.dtype)
    assert np.isnan(result[..., : n - 1]).all()
    return result[..., n - 1 :]


def tile_of(context):
    return tile_length(context, MEAN, a=np.zeros(9, np.float32), n=2)


def lengths_and_windows(context):
    """Every way to split a window into a head, chunks and a gap, and rows that end anywhere."""
    tile, generator = tile_of(context), np.random.default_rng(0)
    windows = [*range(1, 50), *range(tile - 2, tile + 45), *range(2 * tile + 24, 2 * tile + 42)]
    windows += generator.integers(50, 3 * tile, 40).tolist()
    cases = [(n + int(generator.integers(3 * tile)) + 1, n) for n in windows]
    cases += [(length, n) for length in around(3, tile, 2 * tile) for n in (2, length, length + 1)]
    return cases + [(300_007, n) for n in (2, 100, 7 * tile + 99, 65_536, 299_000, 10**15)]


def test_means_of_every_window_length(each_shape):
    """Small integers add up exactly in any order."""
    generator = np.random.default_rng(1)
    for length, n in lengths_and_windows(each_shape):
        a = generator.integers(-50, 50, length)
        found = whole_windows(each_shape, MEAN, a.astype(np.float32), n)
        assert_same(found + 0, window_sums(a, n).astype(np.float32) / np.float32(n), f"n={n}")


def test_maxima_of_every_window_length(context):
    """They take the kernels of sums, whose GPU shape is slow to build; Oclgrind runs that below."""
    generator = np.random.default_rng(2)
    for length, n in lengths_and_windows(context):
        a = generator.normal(size=length).astype(np.float32)
        odd = a.copy()
        odd[generator.integers(length, size=2)] = np.nan, -np.inf
        # In a trend, each window's greatest value is at one of its ends.
        for values in odd, np.sort(a), np.sort(a)[::-1].copy():
            # pandas takes an infinity to be missing.
            expected = pd.Series(np.maximum(values, -99)).rolling(n).max().replace(-99, -np.inf)
            found = context.evaluate(MAX, a=values, n=n)
            assert_same(found, expected.to_numpy(np.float32), f"n={n}")


def test_deviations_of_every_window_length_beside_an_offset(each_shape):
    generator = np.random.default_rng(3)
    for length, n in lengths_and_windows(each_shape):
        steps = generator.integers(-50, 50, length) + np.arange(length) // 700
        found = whole_windows(each_shape, STD, (steps + 16_000_000).astype(np.float32), n)
        if n <= length:
            exact = np.sqrt(n * window_sums(steps**2, n) - window_sums(steps, n) ** 2) / n
            np.testing.assert_allclose(found, exact, rtol=16 * EPSILON, err_msg=f"n={n}")


def test_changing_the_window_builds_nothing(each_shape):
    a = np.ones(50_000, np.float32)
    each_shape.evaluate(MEAN, a=a, n=3)
    before = each_shape.statistics
    for n in (1, 2, 100, 30_000, 10**6):
        each_shape.evaluate(MEAN, a=a, n=n)
    after = each_shape.statistics
    assert after.programs_built == before.programs_built
    assert after.programs_from_disk == before.programs_from_disk


@pytest.mark.parametrize("n", [1, 2, 13, 100, 1500, 9000])
@pytest.mark.parametrize("odd", [np.nan, np.inf, -np.inf, 1e30])
def test_an_odd_value_spoils_only_its_windows(each_shape, n, odd):
    clean = np.random.default_rng(4).normal(size=60_000).astype(np.float32)
    a = clean.copy()
    a[[0, 12_288, 25_001, 38_400, -1]] = odd
    is_spoiled = window_sums(a != clean, n) > 0
    spoiled = {
        MEAN: np.float32(odd) / np.float32(n),
        STD: odd * np.sqrt(n - 1) / n if np.isfinite(odd) else np.nan,
    }
    for text, expected in spoiled.items():
        found, unspoiled = (whole_windows(each_shape, text, x, n) for x in (a, clean))
        assert_same(found[~is_spoiled], unspoiled[~is_spoiled], text)
        tolerance = 16 * EPSILON if text == STD else 0
        np.testing.assert_allclose(found[is_spoiled], expected, tolerance, err_msg=text)


@pytest.mark.parametrize("n", [3, 17, 1000, 20_000, 1_000_000])
def test_sums_keep_to_the_bound_of_their_own_window(each_shape, n):
    """A running sum of one value drifts, since its errors all have one sign."""
    noise = np.random.default_rng(5).integers(0, 2**24, 1_100_000)
    for integers in noise, np.full_like(noise, 13_421_773):
        a = integers.astype(np.float32)
        a[:50_000] *= 2.0**60
        found = whole_windows(each_shape, MEAN, a, n)[50_000:]
        exact = window_sums(integers[50_000:], n) / n
        np.testing.assert_allclose(found, exact, rtol=(np.log2(n) + 16) * EPSILON)


@pytest.mark.parametrize("n", [2, 15, 40, 2000, 7000])
def test_a_constant_window_has_no_deviation_at_all(each_shape, n):
    levels = np.array([0.1, 1e20, -7.3, 1e-30, 3e38], np.float32)
    found = each_shape.evaluate(STD, a=np.repeat(levels, 9001), n=n, ddof=1)
    assert not found.reshape(5, -1)[:, n - 1 :].any()


@pytest.mark.parametrize("n", [16, 300, 5000])
def test_an_outlier_costs_the_deviation_no_accuracy(each_shape, n):
    """Wherever it stands, it may be what the others are measured from."""
    steps = np.random.default_rng(6).integers(-9, 9, 400_000)
    steps[:: n + 1] = 100_000
    exact = np.sqrt(n * window_sums(steps**2, n) - window_sums(steps, n) ** 2) / n
    found = whole_windows(each_shape, STD, steps.astype(np.float32), n)
    np.testing.assert_allclose(found, exact, rtol=64 * EPSILON)


def test_no_freedom_gives_nan(context):
    a = np.arange(5, dtype=np.float32)
    assert np.isnan(context.evaluate(STD, a=a, n=2, ddof=2)).all()


def test_long_rows_of_f64_with_fused_neighbours(context):
    a = np.random.default_rng(7).integers(-20, 20, (3, 9001)).astype(float)
    formula = context.compile("moving_var(a * a, n) + a")
    for n in 2, 7, 8, 70, 1000, 5000, 9002:
        expected = pd.DataFrame(a * a).T.rolling(n).var(ddof=0).T + a
        np.testing.assert_allclose(formula.set(a=a, n=n).run()[0].read(), expected, atol=1e-7)
    before = context.statistics.launches
    formula.set(n=70).run()
    assert context.statistics.launches == before + 1


def test_short_columns_of_integers(context):
    """They share tiles."""
    a = np.random.default_rng(8).integers(-99, 99, (21, 700)).astype(np.int16)
    for n in 3, 20, 21, 22:
        expected = pd.DataFrame(a).rolling(n).min().to_numpy()
        assert_same(context.evaluate("moving_min(a, n, axis=0)", a=a, n=n), expected)


def test_empty_and_single_values(context):
    empty = np.zeros(0, np.float32)
    for text in "moving_var(a, 3)", "interp(a, [0, 1], [2, 3])", "moving_max(a > 0, 1)":
        assert context.evaluate(text, a=empty).shape == (0,)
    assert np.isnan(context.evaluate("corr(a, a)", a=empty))
    assert context.evaluate("moving_mean(7, 1)").tolist() == [7]
    assert context.evaluate("convolve(2, 3)").tolist() == [6]


def test_tables_against_pandas(context, shared):
    weather = pd.read_csv(shared / "data/tables/seattle-weather.csv")
    penguins = pd.read_csv(shared / "data/tables/penguins.csv")
    long = pd.concat([weather.temp_max, weather.wind, penguins.bill_length_mm, weather.temp_min])
    for column, n in (weather.temp_max, 7), (penguins.body_mass_g, 30), (long, 1200):
        found = context.evaluate(STD, a=column.to_numpy(), n=n, ddof=1)
        np.testing.assert_allclose(found, column.rolling(n).std(), rtol=1e-11)
    a, b = penguins.body_mass_g, penguins.bill_depth_mm.shift(1)
    plain, skipping = context.evaluate(CORR, a=a.to_numpy(), b=b.to_numpy())
    assert np.isnan(plain) and skipping == pytest.approx(a.corr(b), rel=1e-13)


# ---- convolve ------------------------------------------------------------------------------------

MODES = ("full", "same", "valid")


def check_modes(context, a, w):
    for mode in MODES:
        with np.errstate(invalid="ignore"):
            expected = np.convolve(a, w, mode)
        # A single result would have a program of its own.
        if expected.size > 1:
            found = context.evaluate(f'convolve(a, w, mode="{mode}")', a=a, w=w)
            note = f"{a.size} values, {w.size} weights, {mode}"
            np.testing.assert_array_equal(found, expected, note, strict=True)


def test_convolve_at_every_threshold(each_shape):
    """Small integers add up exactly in any order."""
    generator = np.random.default_rng(10)
    for weights in [*range(2, 40), *around(64, 256, 512), 2500]:
        for length in (2, 3, 70, *around(1024, 1920), int(generator.integers(4000, 9000))):
            a, w = (generator.integers(-9, 9, n).astype(np.float32) for n in (length, weights))
            check_modes(each_shape, a, w)


def test_convolve_spreads_nan_and_infinity_only_to_their_own_terms(each_shape):
    generator = np.random.default_rng(11)
    for length, weights in (5000, 3), (5000, 37), (900, 700), (10, 300):
        for odd in np.nan, np.inf:
            for which, place in (0, 0), (0, length // 2), (1, 0), (1, -1), (1, weights // 2):
                pair = [generator.integers(1, 9, n).astype(np.float32) for n in (length, weights)]
                pair[which][place] = odd
                check_modes(each_shape, *pair)


def test_convolve_is_accurate_with_many_weights(each_shape):
    a, w = (np.random.default_rng(n).random(n, np.float32) for n in (40_000, 20_000))
    found = each_shape.evaluate("convolve(a, w)", a=a, w=w)
    # NumPy's would wake all of BLAS's threads for each sum, which may crawl on a busy machine.
    expected = fftconvolve(a.astype(float), w.astype(float))
    np.testing.assert_allclose(found, expected, rtol=16 * EPSILON)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("flaw", [None, "silence", "spike", "nan"])
def test_a_long_convolve_is_as_accurate_as_its_sums(context, dtype, flaw):
    """Transforms serve the first, and singles' silence. Whole numbers give an exact reference."""
    a, w = (np.random.default_rng(n).integers(-99, 99, n) for n in (140_001, 2049))
    if flaw in ("silence", "spike"):
        a[9000:12_000] *= 0 if flaw == "silence" else 2**34
    exact, sizes = np.convolve(a, w, "same"), np.convolve(abs(a), abs(w), "same")
    a, w, is_spoilt = a.astype(dtype), w.astype(dtype), np.zeros(len(a), bool)
    if flaw == "nan":
        a[50_000], is_spoilt[50_000 - 1024 : 50_000 + 1025] = np.nan, True
    found = context.evaluate('convolve(a, w, "same")', a=a, w=w)
    assert found.dtype == dtype and np.array_equal(np.isnan(found), is_spoilt)
    assert (abs(found - exact) <= 26 * np.finfo(dtype).eps * sizes)[~is_spoilt].all()


def test_a_long_convolve_gpu_shaped(context):
    shape = gpu_shape() if context.uses_own_maths else ""
    a, w = (np.random.default_rng(n).integers(-9, 9, n) for n in (140_001, 2048))
    inputs = {"a": a.astype(np.float32), "w": w.astype(np.float32)}
    tuned = tuned_context(f"{shape} declared_bytes=100000")
    assert "filtered" in tuned.compile("convolve(a, w)").set(**inputs).explain()
    np.testing.assert_array_equal(tuned.evaluate("convolve(a, w)", **inputs), np.convolve(a, w))


@pytest.mark.not_sanitized
def test_a_long_convolve_in_chunks():
    a, w = (np.random.default_rng(n).random(n, np.float32) for n in (2**20, 2048))
    found = tuned_context("", memory_limit="4M").evaluate("convolve(a, w)", a=a, w=w)
    np.testing.assert_allclose(
        found[9:-9], fftconvolve(a.astype(float), w.astype(float))[9:-9], rtol=16 * EPSILON
    )


def test_convolve_wraps_integers(context):
    generator = np.random.default_rng(12)
    check_modes(context, sample(generator, 3000, np.int8), sample(generator, 45, np.uint8))


def test_convolve_with_few_results_of_many_terms(context):
    a, w = (np.random.default_rng(n).random(n) < 0.004 for n in (50_000, 50_040))
    expected = np.convolve(a, w, "valid")
    assert expected.any() and not expected.all()
    assert_same(context.evaluate('convolve(a, w, "valid")', a=a, w=w), expected)


# ---- interp --------------------------------------------------------------------------------------


def tables_of_points(generator):
    for count in 2, 3, 100, 5000:
        yield np.linspace(-20, 20, count)
        yield np.sort(generator.normal(0, 10, count))
        yield np.sort(generator.integers(-5, 5, count)).astype(float)
        yield np.geomspace(1e-200, 30, count)
    yield from np.array(
        [[1, 1, 1], [-np.inf, 0, 1], [0, 1, np.inf], [-np.inf, 0, np.inf], [-1e308, 0, 1e308]]
    )
    yield np.array([0, 5e-324, 1e-323])


def test_interp_has_numpys_bits(each_shape):
    generator = np.random.default_rng(20)
    for xp in tables_of_points(generator):
        near = np.concatenate([xp, np.nextafter(xp, np.inf), np.nextafter(xp, -np.inf)])
        x = generator.permutation(np.append(sample(generator, 20_001, float), near))
        for fp in sample(generator, xp.size, float, 0.3), np.full(xp.size, np.inf):
            for values in x, x[:9]:
                found = each_shape.evaluate("interp(x, xp, fp)", x=values, xp=xp, fp=fp)
                assert_same(found, np.interp(values, xp, fp), f"xp={xp}")


def test_interp_of_f32_with_ends(each_shape):
    generator = np.random.default_rng(21)
    x, xp = generator.normal(0, 40, (70, 33)).astype(np.float32), np.arange(-50, 50, 3)
    fp = generator.random(xp.size, np.float32)
    found = each_shape.evaluate("interp(x, xp, fp, left=nan, right=-3)", x=x, xp=xp, fp=fp)
    assert found.dtype == np.float32
    np.testing.assert_allclose(found, np.interp(x, xp, fp, np.nan, -3), atol=2 * EPSILON)


def test_interp_among_unsorted_points_stays_in_bounds(each_shape):
    x, xp, fp = sample(np.random.default_rng(22), (3, 9001), float)
    xp[[0, -1]] = -20, 20
    found = each_shape.evaluate("interp(x, xp, fp)", x=x, xp=xp, fp=fp)
    np.testing.assert_array_equal(found[x > 20], fp[-1])


def test_interp_with_one_point(context):
    x = np.array([0, 1, 2, np.nan])
    found = context.evaluate("interp(x, [1], [5], -1, 9)", x=x)
    assert_same(found, np.interp(x, [1], [5], -1, 9))


def test_interp_with_a_period(context):
    x, xp, fp = np.random.default_rng(23).normal(0, 400, (3, 50))
    found = context.evaluate("interp(x, xp, fp, period=-360)", x=x, xp=xp, fp=fp)
    assert_same(found, np.interp(x, xp, fp, period=-360))


# ---- corr ----------------------------------------------------------------------------------------

CORR = "corr(a, b), nancorr(a, b)"


def exact_corr(a, b):
    a, b = ([Fraction(x) for x in series.tolist()] for series in (a, b))

    def moment(p, q):
        return len(p) * sum(x * y for x, y in zip(p, q, strict=True)) - sum(p) * sum(q)

    return float(moment(a, b)) / float(moment(a, a) * moment(b, b)) ** 0.5


def test_corr_of_nists_series_with_their_lags(each_shape, shared):
    """NIST centres both on the mean of the whole series, so it certifies another quantity. They
    agree once each series has that mean at the end where the other has a value."""
    for row in pd.read_csv(shared / "data/nist/certified.csv").itertuples():
        path = shared / f"data/nist/{row.dataset}.csv"
        y = np.loadtxt(path, skiprows=1)
        a, b = np.append(y, row.mean), np.append(row.mean, y)
        found, _ = each_shape.evaluate(CORR, a=a, b=b)
        assert found == pytest.approx(exact_corr(a, b), abs=1e-14), row.dataset
        assert found == pytest.approx(row.lag1_autocorrelation, abs=1e-9), row.dataset


def test_corr_at_its_limits(each_shape):
    generator = np.random.default_rng(30)
    for length in 2, 3, 100, 5001:
        a = generator.normal(size=length)
        assert each_shape.evaluate(CORR, a=a, b=a) == (1, 1)
        for scale in -3.7, 1e-140, 1e140:
            found, _ = each_shape.evaluate(CORR, a=a * abs(scale), b=a * scale)
            assert 1 - 1e-15 <= found * np.sign(scale) <= 1
        for other in np.full(length, 0.1), np.full(length, np.nan), np.append(a[1:], np.inf):
            assert np.isnan(each_shape.evaluate(CORR, a=a, b=other)).all()


def test_corr_of_f32_rows_beside_an_offset(each_shape):
    generator = np.random.default_rng(31)
    b = generator.normal(size=300_001)
    a = (generator.normal(size=(3, b.size)) + np.outer([0, 1, -9], b) + 1e6).astype(np.float32)
    b = (b - 1e5).astype(np.float32)
    found = each_shape.evaluate("corr(a, b, axis=1, keepdims=true)", a=a, b=b)
    assert found.dtype == np.float32
    np.testing.assert_allclose(found, np.corrcoef(a, b)[:3, 3:], atol=8 * EPSILON)


# ---- All of them ---------------------------------------------------------------------------------


@pytest.mark.not_sanitized
def test_no_race_or_stray_access(tmp_path, oclgrind_environment):
    a = np.random.default_rng(40).random(2101, np.float32)
    np.save(tmp_path / "a.npy", a)
    rolling = pd.Series(a).rolling
    expected = {
        "moving_std(a, 7)": rolling(7).std(ddof=0),
        "moving_max(a, 200)": rolling(200).max(),
        "moving_var(f64(stack(a * a, a)), 700)[1]": rolling(700).var(ddof=0),
        "moving_std(a, 1501)": rolling(1501).std(ddof=0),
        'convolve(a, a[:279], "same")': np.convolve(a, a[:279], "same"),
        'convolve(i64(a < 0.5), -arange(21), "same")': np.convolve(a < 0.5, -np.arange(21), "same"),
        "interp(a, linspace(0, 1, 99)^3, a[:99])": np.interp(a, np.linspace(0, 1, 99) ** 3, a[:99]),
    }
    tuning = {"OCLGRIND_DATA_RACES": "1", "CLAVE_TUNING": "gpu group_size=32"}
    arguments = ("eval", f"stack({', '.join(expected)})", "a=a.npy", "-o", "out.npy")
    assert succeed(*arguments, cwd=tmp_path, env=oclgrind_environment | tuning).stderr == ""
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), [*expected.values()], rtol=1e-5)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("moving_mean([1, 2], 0)", "must be 1 or more"),
        ("moving_mean([1, 2], 1.5)", "n must be a whole number"),
        ("moving_mean([1, 2], [1, 2])", "n must be a number that is known beforehand"),
        ("moving_max([1, 2], 2, axis=1)", "axis 1 is out of range"),
        ("moving_std([1, 2], 2, ddof=[0, 1])", "ddof must be a single number"),
        ("convolve([[1, 2]], [1])", r"a must be a vector, but its shape is \(1, 2\)"),
        ("convolve([1, 2], zeros(0))", "weights is empty"),
        ('convolve([1], [1], "middle")', 'mode must be "full", "same" or "valid"'),
        ("interp(1, [1, 2], [1, 2, 3])", "xp has 2 values and fp 3"),
        ("interp(1, zeros(0), zeros(0))", "xp is empty"),
        ("interp(1, [1, 2], [[1, 2]])", "fp must be a vector"),
        ("interp(1, [1, 2], [1, 2], left=[0, 1])", "left must be a single number"),
        ("interp(1, [1, 2], [1, 2], period=0)", "period cannot be 0"),
        ("corr([1, 2], [1, 2, 3])", "do not match"),
    ],
)
def test_errors(context, text, words):
    with pytest.raises(ClaveError, match=words):
        context.evaluate(text)
