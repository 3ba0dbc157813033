"""Arrays among NumPy's own, and in the libraries that take them."""

import copy
import os
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

clave = pytest.importorskip("clave")


@pytest.fixture
def lenient(xp, monkeypatch):
    monkeypatch.delenv("CLAVE_STRICT")
    monkeypatch.setattr(xp._fallback, "_warned", set())
    return xp


def test_printing(xp):
    for data in np.arange(6.0).reshape(2, 3), np.arange(5000, dtype="i2"), np.array(True):
        x = xp.array(data)
        assert (repr(x), str(x), repr(x.sum())) == (repr(data), str(data), repr(data.sum()))


def test_pickles_and_copies(xp):
    x = xp.arange(600.0).reshape(20, 30) * 2
    for duplicate in copy.copy, copy.deepcopy, lambda v: pickle.loads(pickle.dumps(v)):
        twin, scalar = duplicate(x.T), duplicate(x[1, 1])
        twin[:] = 0
        assert (type(twin), twin.shape, x[0, 1]) == (clave.Array, (30, 20), 2)
        assert repr(scalar) == "np.float64(62.0)"
    for function in xp.add, xp.sum, xp.amax, xp.linalg.solve, xp.fft.fft:
        assert pickle.loads(pickle.dumps(function)) is function


def test_numpys_functions_stay_lazy(xp):
    x = xp.arange(1000.0)
    for result in np.sin(x), np.float64(2) * x, np.ones(1000) + x, np.roll(x, 1):
        assert "Nothing" not in clave.explain(result)
    assert type(np.linalg.norm(np.add.outer(x, x).mean(0))) is clave.Array
    host = np.ones(1000)
    host += x
    assert (type(host), host[3], np.shape(x)) == (np.ndarray, 4, (1000,))
    np.testing.assert_array_almost_equal(x, np.arange(1000))


def test_dlpack(xp):
    x = xp.arange(6.0).reshape(2, 3) + 1
    assert_array_equal(np.from_dlpack(x.T), [[1, 4], [2, 5], [3, 6]])
    assert_array_equal(xp.from_dlpack(np.arange(3)), [0, 1, 2])


def test_what_clave_lacks_warns_once(lenient):
    x = lenient.array([[2.0, 1], [0, 3]])
    with warnings.catch_warnings(record=True, action="always") as caught:
        for namespace in lenient, np:
            values = namespace.linalg.eigvals(x)
            assert_array_equal(namespace.gcd(x.astype(int), 4), [[2, 1], [4, 1]])
            namespace.place(x, x == 0, [0])
            assert_array_equal(namespace.pad(x, 1, "maximum")[0], [3, 2, 3, 3])
    assert (type(values), values.tolist()) == (clave.Array, [2, 3])
    names = [str(warning.message).split()[2].rstrip(",") for warning in caught]
    assert names == ["numpy.linalg.eigvals", "numpy.gcd", "numpy.place", "numpy.pad"]
    assert {(w.category, w.filename) for w in caught} == {(lenient.FallbackWarning, __file__)}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_what_numpy_writes_comes_back(lenient):
    x, out = lenient.arange(4), lenient.zeros(4, int)
    lenient.place(x[::2], [True, True], [7, 8])
    lenient.maximum.at(x, [1, 1], [5, 3])
    assert lenient.lcm(x, 2, out=out) is out
    assert (x.tolist(), out.tolist()) == ([7, 5, 8, 3], [14, 10, 8, 6])
    assert type(lenient.array(["a", "b"])) is np.ndarray
    assert lenient.r_["0", x, 1].tolist() == [7, 5, 8, 3, 1]
    assert lenient.vectorize(lambda v: v + 1)(x).tolist() == [8, 6, 9, 4]
    assert lenient.apply_along_axis(lenient.sum, 0, x) == 23


def test_strict(xp):
    with pytest.raises(xp.FallbackError, match=r"numpy\.unwrap"):
        xp.unwrap(xp.ones(3))
    with pytest.raises(xp.FallbackError, match=r"numpy\.pad with these arguments"):
        np.pad(xp.ones(3), 1, "maximum")


def test_files(xp, tmp_path):
    xp.save(tmp_path / "a.npy", xp.arange(3) * 2)
    np.savetxt(tmp_path / "a.txt", xp.load(tmp_path / "a.npy") + 1)
    assert (xp.loadtxt(tmp_path / "a.txt") * 2).tolist() == [2, 6, 10]


def test_every_name_of_numpy(xp):
    assert [name for name in np.__all__ if not hasattr(xp, name)] == []


def test_numbers_without_a_seed(xp):
    generator = xp.random.default_rng()
    uniform, normal = generator.uniform(1, 3, 10**5), xp.random.RandomState().randn(300, 400)
    assert (uniform.dtype, normal.dtype, normal.shape) == (float, float, (300, 400))
    assert_allclose(
        [uniform.mean(), uniform.min(), normal.mean(), normal.std()], [2, 1, 0, 1], 0, 0.03
    )
    assert (generator.random(10**4, "f") != generator.random(10**4, "f")).mean() > 0.99


def test_pandas(xp):
    x, column = xp.arange(3.0), pd.Series([1.0, 2, 3])
    assert (x + column).tolist() == (column + x).tolist() == [1, 3, 5]
    assert pd.DataFrame({"x": x * 2})["x"].tolist() == [0, 2, 4]
    assert xp.sum(column) == 6


def test_xarray(xp):
    xarray = pytest.importorskip("xarray")
    data = np.random.default_rng(0).random((20, 30))
    ours, theirs = (xarray.DataArray(a, dims=["y", "x"]) for a in (xp.array(data), data))
    for work in (
        lambda a: np.sin(a - a.mean("x")).sum("y"),
        lambda a: a.where(a > 0.5).std("y"),
        lambda a: xarray.concat([a.isel(x=[1, 3]), a[:, :2].T * 2], "x").cumsum("x"),
    ):
        assert type(work(ours).data) is clave.Array
        assert_allclose(work(ours).values, work(theirs).values)


def test_matplotlib(xp):
    axes = pytest.importorskip("matplotlib.figure").Figure().subplots()
    x = xp.linspace(0, 1, 500)
    [line] = axes.plot(x, xp.sin(x))
    axes.scatter(x, x**2, c=x)
    axes.imshow(xp.outer(x, x))
    axes.hist(x)
    axes.set_xlim(x.min(), x.max())
    axes.figure.draw_without_rendering()
    assert_allclose(line.get_xydata()[:, 1], np.sin(np.linspace(0, 1, 500)))


SCIKIT_LEARN = """
import clave, clave.numpy as xp, numpy as np, sklearn
from numpy.testing import assert_allclose
from scipy.special import softmax
from scipy.stats import zscore
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.linear_model import Ridge

generator = np.random.default_rng(0)
X = generator.normal(size=(200, 6)) * np.arange(1, 7)
y = X @ generator.normal(size=6)
kinds = np.digitize(y, [-3, 3])
for work in [
    lambda X, y, kinds: softmax(X, axis=1),
    lambda X, y, kinds: zscore(X),
    lambda X, y, kinds: PCA(3, svd_solver="full").fit_transform(X),
    lambda X, y, kinds: PCA(3).fit(X).transform(X),
    lambda X, y, kinds: Ridge(solver="svd").fit(X, y).predict(X),
    lambda X, y, kinds: LDA().fit(X, kinds).predict_proba(X),
    lambda X, y, kinds: LDA().fit(X, kinds).predict(X),
]:
    with sklearn.config_context(array_api_dispatch=True):
        result = work(xp.array(X), xp.array(y), xp.array(kinds))
    assert type(result) is clave.Array
    assert_allclose(result, work(X, y, kinds), atol=1e-9)
"""


@pytest.mark.not_sanitized
def test_scipy_and_scikit_learn():
    """SciPy reads its setting as it is imported."""
    pytest.importorskip("sklearn")
    settings = {"SCIPY_ARRAY_API": "1", "CLAVE_STRICT": "1"}
    settings["PYTHONPATH"] = str(Path(clave.__file__).parents[1])
    subprocess.run([sys.executable, "-c", SCIKIT_LEARN], env=os.environ | settings, check=True)
