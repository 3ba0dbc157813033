"""The formula files in examples/, against NumPy, SciPy and pandas."""

import io

import numpy as np
import pandas as pd
import pytest
import scipy.cluster.vq
import scipy.linalg
import scipy.ndimage
import scipy.stats

from command import REPOSITORY, evaluate
from reference import assert_same

EXAMPLES = REPOSITORY / "examples"
MARKET = {"rate": 0.03, "volatility": 0.25}


def job(context, name, **inputs):
    return context.evaluate((EXAMPLES / f"{name}.clave").read_text(), **inputs)


def test_black_scholes(context):
    spot, strike, years = np.random.default_rng(0).uniform(0.5, 30, (3, 1001)).astype(np.float32)
    call, put = job(context, "black_scholes", spot=spot, strike=strike, years=years, **MARKET)
    spread, discounted = (
        0.25 * np.sqrt(years, dtype=float),
        strike * np.exp(-0.03 * years, dtype=float),
    )
    d, normal = np.log(spot / discounted) / spread + spread / 2, scipy.stats.norm.cdf
    assert call.dtype == put.dtype == np.float32
    np.testing.assert_allclose(call, spot * normal(d) - discounted * normal(d - spread), atol=2e-5)
    np.testing.assert_allclose(put, discounted * normal(spread - d) - spot * normal(-d), atol=2e-5)


def test_monte_carlo_pi(context):
    n = 10**7
    error = 4 * np.sqrt(np.pi / 4 * (1 - np.pi / 4) / n)
    assert job(context, "monte_carlo_pi", n=n) == pytest.approx(np.pi, abs=4 * error)


def test_mandelbrot(each_shape):
    line = np.arange(99, dtype=np.float32) * (3 / 99)
    x, y, expected = 0, 0, np.int32(0)
    with np.errstate(all="ignore"):
        for _ in range(256):
            x, y = x * x - y * y + (line - 2), 2 * x * y + (line[:, None] - 1.5)
            expected = expected + (x * x + y * y <= 4)
    assert_same(job(each_shape, "mandelbrot", n=99, rounds=256), expected)


def test_newton(context):
    mean_anomaly = np.linspace(0, 2 * np.pi, 1001)
    anomaly = job(context, "newton", M=mean_anomaly, eccentricity=0.97)
    np.testing.assert_allclose(anomaly - 0.97 * np.sin(anomaly), mean_anomaly, atol=1e-14)


def test_asian_option(context):
    paths, steps = 200_000, 12
    moves = np.random.default_rng(1).normal(
        (0.03 - 0.25**2 / 2) / steps, 0.25 / steps**0.5, (paths, steps)
    )
    payoffs = np.exp(-0.03) * np.maximum((100 * np.exp(moves.cumsum(1))).mean(1) - 95, 0)
    price = job(context, "asian_option", spot=100, strike=95, paths=paths, steps=steps, **MARKET)
    assert price == pytest.approx(payoffs.mean(), abs=4 * payoffs.std() * (2 / paths) ** 0.5)


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (70, 131), (64, 256)])
def test_heat(each_shape, shape):
    u = np.random.default_rng(2).random(shape, np.float32)
    expected = u.astype(float)
    for _ in range(25):
        expected += 0.2 * scipy.ndimage.laplace(expected, mode="nearest")
    np.testing.assert_allclose(job(each_shape, "heat", u=u, steps=25), expected, atol=1e-6)


def test_k_means(context):
    generator = np.random.default_rng(3)
    points = generator.normal(generator.integers(0, 3, (5000, 3)), 0.2)
    expected, _ = scipy.cluster.vq.kmeans2(points, points[:7], iter=15, minit="matrix")
    np.testing.assert_allclose(job(context, "k_means", points=points, k=7, rounds=15), expected)
    text = (EXAMPLES / "k_means.clave").read_text()
    plan = context.compile(text).set(points=points, k=7, rounds=15).explain()
    assert "read from the device" not in plan


def test_grouped_mean(shared):
    path = shared / "data" / "tables" / "penguins.csv"
    inputs = [f"keys={path}:species", f"values={path}:body_mass_g"]
    printed = pd.read_csv(io.StringIO(evaluate("-f", EXAMPLES / "grouped_mean.clave", *inputs)))
    assert list(printed.key) == ["Adelie", "Chinstrap", "Gentoo"]
    assert list(printed.average.round(2)) == [3700.66, 3733.09, 5076.02]
    np.testing.assert_allclose(
        printed.average, pd.read_csv(path).groupby("species").body_mass_g.mean()
    )


def test_bands(context):
    values = np.random.default_rng(4).normal(size=3000).cumsum()
    window = pd.Series(values).rolling(20)
    expected = [window.mean() + side * 2 * window.std(ddof=0) for side in (-1, 0, 1)]
    np.testing.assert_allclose(job(context, "bands", values=values, n=20), expected, atol=1e-9)


def test_jacobi(each_shape):
    u = np.random.default_rng(0).random((70, 131), np.float32)
    actual = job(each_shape, "jacobi", u=u, steps=25)
    for _ in range(25):
        u[1:-1, 1:-1] = (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) / 4
    assert_same(actual, u)


def test_conjugate_gradients(context):
    generator = np.random.default_rng(0)
    root, b = generator.normal(size=(150, 100)), generator.normal(size=100)
    x = job(context, "conjugate_gradients", A=root.T @ root, b=b, tolerance=1e-12)
    np.testing.assert_allclose(x, np.linalg.solve(root.T @ root, b), atol=1e-11)


def test_forward_substitution(context):
    generator = np.random.default_rng(0)
    lower, b = np.tril(generator.random((40, 40))) + 9 * np.eye(40), generator.random(40)
    x = job(context, "forward_substitution", L=lower, b=b)
    np.testing.assert_allclose(x, scipy.linalg.solve_triangular(lower, b, lower=True))


def test_pagerank(context):
    n = 60
    source, target = np.random.default_rng(0).integers(0, [[n - 5], [n]], (2, 400))
    steps = np.zeros((n, n))
    np.add.at(steps, (target, source), 1)
    steps[:, steps.sum(axis=0) == 0] = 1
    expected = np.linalg.solve(np.eye(n) - 0.85 * steps / steps.sum(axis=0), np.full(n, 0.15 / n))
    rank = job(context, "pagerank", source=source, target=target, n=n, tolerance=1e-13)
    np.testing.assert_allclose(rank, expected)


def test_regression_on_a_table(shared):
    path = shared / "data" / "tables" / "seattle-weather.csv"
    inputs = [path, "y=temp_max", "features=column_stack(temp_min, wind, precipitation)"]
    printed = pd.read_csv(io.StringIO(evaluate("-f", EXAMPLES / "regression.clave", *inputs)))
    table = pd.read_csv(path)
    design = table.assign(one=1)[["one", "temp_min", "wind", "precipitation"]]
    expected, errors, *_ = np.linalg.lstsq(design, table.temp_max)
    np.testing.assert_allclose(printed.weights, expected)
    assert printed.r_squared[0] == pytest.approx(
        1 - errors / len(table) / table.temp_max.var(ddof=0)
    )


def test_pca(each_shape):
    x = np.random.default_rng(0).normal(5, np.arange(1, 21), (3000, 20))
    variances, scores = job(each_shape, "pca", x=x, k=3)
    u, s, _ = np.linalg.svd(x - x.mean(0), full_matrices=False)
    np.testing.assert_allclose(variances, s[:3] ** 2 / 2999)
    np.testing.assert_allclose(scores * np.sign(scores[0] * u[0, :3]), (u * s)[:, :3], atol=1e-9)


def test_network(context):
    generator = np.random.default_rng(0)
    x, v, w = (generator.normal(size=shape) / 2 for shape in [(500, 6), (6, 24), (24, 5)])
    y = np.sin(x[:, :5] + x[:, 1:])

    def loss(v, b, w, c):
        return np.mean(np.sum((np.tanh(x @ v + b) @ w + c - y) ** 2, axis=1)) / 2

    start = [v, np.zeros(24), w, np.zeros(5)]
    stepped = job(context, "network", x=x, y=y, v=v, w=w, epochs=1, rate=1e-7)
    slope = sum(np.sum((new - old) ** 2) for new, old in zip(stepped, start, strict=True)) / 1e-7
    assert loss(*start) - loss(*stepped) == pytest.approx(slope, rel=1e-5)
    trained = job(context, "network", x=x, y=y, v=v, w=w, epochs=300, rate=0.2)
    assert loss(*trained) < loss(*start) / 50


def test_bootstrap(context):
    x = np.random.default_rng(0).normal(size=500)
    expected = scipy.stats.bootstrap([x], np.median, method="percentile", rng=0)
    interval = job(context, "bootstrap", x=x, resamples=2000)
    np.testing.assert_allclose(interval, expected.confidence_interval, atol=0.025)


def test_align(context):
    scene = scipy.ndimage.gaussian_filter(np.random.default_rng(0).random((200, 260, 3)), (2, 2, 0))
    a, b = scene[30:170, 10:220].astype("f4"), (scene[13:153, 41:251] / 2).astype("f4")
    assert list(job(context, "align", a=a, b=b)) == [17, -31]


def test_spectrogram(context):
    """A tone at a quarter of the rate is the brightest row, half way up."""
    tone = np.sin(np.arange(20_000, dtype="f4") * 2 * np.pi * 160 / 638)
    picture = job(context, "spectrogram", sound=np.stack([tone, tone / 2], axis=1))
    assert set(picture.sum(axis=2).argmax(axis=0)) == {319 - 160}


@pytest.mark.not_sanitized
def test_flow(context):
    """One wave does not carry itself, and only fades. Two do, and keep nearly all their energy."""
    x = np.arange(320, dtype="f4") * np.float32(2 * np.pi / 320)
    still = {"frame": 1, "mouse_x": 0, "mouse_y": 0, "mouse_down": 0}

    def advanced(w):
        picture = job(context, "flow", prev=np.stack([w, 0 * w, 0 * w], axis=-1), **still)
        return picture[..., 0] - picture[..., 2]

    wave = np.sin(3 * x + 4 * x[:, None])
    np.testing.assert_allclose(advanced(wave), wave * np.exp(-2e-4 * 0.08 * 25), atol=1e-5)
    # With psi = cos x + cos(2y) / 4, the vorticity grows at first by 1.5 sin x sin 2y.
    both = np.cos(x) + np.cos(2 * x)[:, None]
    growth = (advanced(both) - both) / 0.08
    np.testing.assert_allclose(growth, 1.5 * np.sin(x) * np.sin(2 * x)[:, None], atol=0.15)
