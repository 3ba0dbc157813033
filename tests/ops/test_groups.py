"""Reductions with by=. Sizes are arguments, so each test tries many on few programs."""

import math
import warnings

import numpy as np
import pytest

from binding import ClaveError
from command import succeed
from reference import around, assert_same, sample
from tuning import gpu_shape, tuned_context

# On either side of where a table outgrows its copies, local memory and the cache.
GROUP_COUNTS = [3, 256, 257, 1024, 40_000]


def by_group(function, values, keys, **options):
    """NumPy's function over the rows of each key in turn."""
    slots = np.unique(keys, return_inverse=True)[1]
    order = np.argsort(slots, kind="stable")
    groups = np.split(values[order], np.cumsum(np.bincount(slots))[:-1])
    with warnings.catch_warnings(action="ignore"):
        return np.array([function(group, axis=0, **options) for group in groups])


def assert_close(actual, expected, note=""):
    tolerance = 200 * np.finfo(actual.dtype).eps
    np.testing.assert_allclose(actual, expected, tolerance, tolerance, err_msg=note, strict=True)


def skewed_keys(generator, count, length):
    """Every key occurs, and the last has about half the rows."""
    keys = np.minimum(generator.integers(0, 2 * count, length, np.int32), count - 1)
    keys[generator.permutation(length)[:count]] = np.arange(count)
    return keys


def assert_sums_are_accurate(sums, values, keys):
    exact = by_group(lambda group, axis: math.fsum(group), values, keys)
    magnitudes, counts = np.bincount(keys, abs(values)), np.bincount(keys)
    assert sums.dtype == values.dtype
    assert np.all(
        abs(sums - exact) <= (np.log2(counts) + 16) * np.finfo(sums.dtype).eps * magnitudes
    )


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_float_sums_are_accurate_in_each_group_and_repeat(each_twin, dtype):
    generator = np.random.default_rng(0)
    for count in (3, 1000, 20_000):
        k = skewed_keys(generator, count, 70_001)
        usual = generator.normal(0.3, 1, k.size)
        one_giant = np.where(np.arange(k.size) < 9, 1, 0.4 * np.finfo(dtype).eps ** 1.2)
        scales = 10.0 ** generator.integers(-42, 30, k.size)
        for values in (usual, -abs(usual), usual * scales[k], usual * scales, one_giant):
            inputs = {"v": values.astype(dtype), "k": k, "n": count}
            sums = each_twin.evaluate("sum(v, by=k, groups=n)", **inputs)
            assert_sums_are_accurate(sums, inputs["v"], k)
            assert_same(each_twin.evaluate("sum(v, by=k, groups=n)", **inputs), sums)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_sums_of_special_values(each_twin, dtype):
    tiny, huge = np.finfo(dtype).smallest_subnormal, np.finfo(dtype).max
    groups = [[np.inf, 1], [-np.inf] * 40, [np.inf, -np.inf], [np.nan, 2], [tiny, tiny], [7, -7]]
    groups += [[huge, huge], [-huge, 1], [0.0, -0.0], [1, 2, 4]]
    v = np.concatenate(groups).astype(dtype)
    k = np.repeat(np.arange(len(groups), dtype=np.int32), list(map(len, groups)))
    for count in (1000, 20_000):
        sums = each_twin.evaluate("sum(v, by=k, groups=n)", v=v, k=k, n=count)
        assert_same(sums, np.pad(by_group(np.sum, v, k), (0, count - len(groups))))


def test_f32_needs_no_double():
    context = tuned_context("has_double=0")
    k = skewed_keys(np.random.default_rng(1), 5, 100_000)
    v = np.full(k.size, 0.1, np.float32)
    assert_sums_are_accurate(context.evaluate("sum(v, by=k, groups=5)", v=v, k=k), v, k)
    names = ["nanmean", "nanstd", "prod", "nanmin", "nanargmax", "nanmedian"]
    text = ", ".join(f"{name}(v, by=k, groups=5)" for name in names)
    plan = context.compile(text).set(v=v, k=k).explain()
    assert "double" not in "".join(line for line in plan.splitlines() if "const " in line)


def test_integer_sums_and_extremes_at_the_thresholds(each_twin):
    generator = np.random.default_rng(2)
    for count in GROUP_COUNTS:
        for length in [length for length in [*around(2**13), 50_003] if length >= count]:
            k = skewed_keys(generator, count, length)
            v = generator.integers(-(2**63), 2**63, length) >> generator.integers(0, 64, length)
            text = "sum(v, by=k, groups=n), min(v, by=k, groups=n)"
            sums, least = each_twin.evaluate(text, v=v, k=k, n=count)
            expected = np.zeros(count, np.int64), np.full(count, 2**63 - 1)
            np.add.at(expected[0], k, v)
            np.minimum.at(expected[1], k, v)
            assert_same(sums, expected[0])
            assert_same(least, expected[1])


def test_reductions_of_rows_agree_with_numpy(context):
    generator = np.random.default_rng(3)
    k = generator.integers(0, 40, 600, np.int32)
    v = generator.normal(0, 2, (600, 3)).round(1).astype(np.float32)
    v[generator.random(v.shape) < 0.03] = np.nan
    v[k == 7, 1] = np.nan
    names = ["nansum", "nanprod", "nanmean", "max", "nanmin"]
    text = ", ".join(f"{name}(v, by=k, groups=40)" for name in names)
    for name, found in zip(names, context.evaluate(text, v=v, k=k), strict=True):
        assert_close(found, by_group(getattr(np, name), v, k), name)


def test_rows_on_a_gpu(gpu_shaped):
    generator = np.random.default_rng(4)
    for count, shape in [(7, (2,)), (11, (3,)), (40, (17,))]:
        k = skewed_keys(generator, count, 3001)
        v = generator.normal(0, 1, (k.size, *shape)).astype(np.float32)
        means = gpu_shaped.evaluate("mean(v, by=k, groups=n)", v=v, k=k, n=count)
        assert_close(means, by_group(np.mean, v, k))


def test_positions_truths_and_counts(context):
    generator = np.random.default_rng(5)
    k = skewed_keys(generator, 60, 900)
    v = sample(generator, k.size, np.float32).round()
    v[np.unique(k, return_index=True)[1]] = -np.inf
    rows = [np.flatnonzero(k == key) for key in range(60)]
    expected = {
        "argmax(v": [own[np.argmax(v[own])] for own in rows] + [-1],
        "nanargmin(v": [own[np.nanargmin(v[own])] for own in rows] + [-1],
        "any(v > 9": [*by_group(np.any, v > 9, k), False],
        "all(v, where=v == v": [*by_group(np.all, v, k), True],
        "count_nonzero(v": [*by_group(np.count_nonzero, v, k), 0],
        "sum(3": 3 * np.bincount(k, minlength=61),
    }
    text = ", ".join(f"{start}, by=k, groups=61)" for start in expected)
    for start, found in zip(expected, context.evaluate(text, v=v, k=k), strict=True):
        assert_same(found, expected[start], start)
    v[k == 3] = np.nan
    with pytest.raises(ClaveError, match="every value is NaN"):
        context.evaluate(text, v=v, k=k)


def test_products_and_quantiles(context):
    generator = np.random.default_rng(6)
    for count in (2, 300):
        k = skewed_keys(generator, count, 2040)
        v = generator.integers(-9, 9, k.size) * 2 + 1
        text = "prod(v, by=k, groups=n), quantile(v, [0, 0.3, 1], by=k, groups=n)"
        products, quantiles = context.evaluate(text, v=v, k=k, n=count + 1)
        assert_same(products, np.append(by_group(np.prod, v, k), 1))
        assert_close(quantiles[:, :-1], by_group(np.quantile, v, k, q=[0, 0.3, 1]).T)
        assert np.isnan(quantiles[:, -1]).all()


def test_a_common_offset_costs_a_variance_nothing(context):
    generator = np.random.default_rng(7)
    k = skewed_keys(generator, 9, 5000)
    v = (generator.normal(0, 1, k.size) * (k > 0) + 1e6 + 0.1).astype(np.float32)
    found = context.evaluate("var(v, by=k, groups=9, ddof=1)", v=v, k=k)
    assert_close(found, by_group(np.var, v.astype(float), k, ddof=1).astype(np.float32))
    assert found[0] == 0


KEYS = {
    "bool": [[True, False], [True]],
    "int8": [[-128, 127, 0], [-3, 4]],
    "int64": [[-7, -2, 0, 90], [2**62, 2**62 + 5], [-(2**63), 2**63 - 1, 0, 2**32]],
    "uint64": [[2**64 - 1, 2**64 - 9], [2**32 - 1, 2**32 + 1]],
    "float64": [[2007, np.nan, 2009, -0.0, 0.0], [np.nan], [0.5, -np.inf, np.nan, -np.nan, 1e300]],
}


@pytest.mark.parametrize("dtype", KEYS)
def test_groups_line_up_with_unique(context, dtype):
    generator = np.random.default_rng(8)
    for distinct in KEYS[dtype]:
        k = generator.choice(np.array(distinct, dtype), 2500)
        v = generator.integers(0, 1000, k.size)
        assert_same(context.evaluate("sum(v, by=k)", v=v, k=k), by_group(np.sum, v, k), distinct)


def test_many_sparse_keys(context):
    """A sample finds all of them, all but a few, or too many."""
    generator = np.random.default_rng(9)
    for count, rare in [(5, 0), (50, 7), (30_000, 0)]:
        k = generator.integers(-(2**63), 2**63, count)[skewed_keys(generator, count, 70_001)]
        k[1 : 1 + rare] = generator.integers(-(2**63), 2**63, rare)
        v = generator.integers(0, 1000, k.size)
        distinct, sums = context.evaluate("unique(k), sum(v, by=k)", v=v, k=k)
        expected, slots = np.unique(k, return_inverse=True)
        assert_same(distinct, expected)
        assert_same(sums, np.bincount(slots, v).astype(np.int64))


def test_unique_counts_close_integers(context):
    k = np.random.default_rng(11).integers(-150_000, 100_000, 2**18) - 2**40
    assert "elements into" in context.compile("unique(k)").set(k=k).explain()
    assert_same(context.evaluate("unique(k)", k=k), np.unique(k))


def test_keys_with_several_axes_and_no_rows(context):
    labels, image = np.array([[4, 2], [4, 4]], np.uint8), np.arange(12, dtype=np.int8)
    text = "max(reshape(a, 2, 2, 3), by=k)"
    assert_same(context.evaluate(text, a=image, k=labels), np.int8([[3, 4, 5], [9, 10, 11]]))
    names = ["sum", "prod", "nanmean", "std", "min", "argmax", "all", "median"]
    inputs = {"v": np.zeros((0, 2)), "k": np.zeros(0, np.int32)}
    for found in context.evaluate(", ".join(f"{name}(v, by=k)" for name in names), **inputs):
        assert found.shape == (0, 2)
    empty = context.evaluate(", ".join(f"{name}(v, by=k, groups=1)" for name in names), **inputs)
    for found, value in zip(
        empty, [0.0, 1.0, np.nan, np.nan, np.nan, -1, True, np.nan], strict=True
    ):
        assert_same(found, np.full((1, 2), value))


def test_penguins_agree_with_pandas(context, shared):
    pandas = pytest.importorskip("pandas")
    table = pandas.read_csv(shared / "data/tables/penguins.csv")
    k, v = table["flipper_length_mm"].to_numpy(), table["body_mass_g"].to_numpy()
    text = "unique(k), nanmean(v, by=k), nanmedian(v, by=k)"
    expected = table.groupby("flipper_length_mm", dropna=False)["body_mass_g"]
    expected = expected.agg(["mean", "median"]).reset_index()
    assert np.isnan(k).any()
    for name, found in zip(expected, context.evaluate(text, k=k, v=v), strict=True):
        assert_close(found.astype(float), expected[name].to_numpy(float), name)


def test_waits_are_shared_and_groups_needs_none(context):
    inputs = {"k": np.array([0, 3, 3, 0, 0]), "v": np.arange(5)}

    def stages(text):
        return context.compile(text).set(**inputs).explain().count("depends on a size")

    assert stages("mean(v, by=k, groups=4), median(v, by=k, groups=4)") == stages("v")
    assert (
        stages("sum(v, by=k), max(v, by=k), std(v, by=k)") == stages("sum(v, by=k)") > stages("v")
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sum([1, 2, 3], by=[1, 2], groups=3)", r"the values have shape \(3,?\), but the keys"),
        ("sum([1], by=1)", "a key for each row"),
        ("sum([1], by=[1], axis=0)", "takes no axis"),
        ("median([1], by=[1], keepdims=true)", "takes no keepdims"),
        ("max([1], [2], by=[1])", "works per element"),
        ("sum([1], groups=2)", "give by= too"),
        ("sum([1], by=[0], groups=-1)", "cannot be negative"),
        ("sum([1], by=[0], groups=0)", "at least 1"),
        ("sum(1, by=[0, 4294967296], groups=3)", "the key 4294967296 is out of range"),
        ("sum(1, by=[0, -1], groups=3)", "the key -1 is out of range"),
        ("sum(1, by=[0, 1.5], groups=3)", "keys must be whole, from 0 to 2"),
    ],
)
def test_errors(context, text, words):
    with pytest.raises(ClaveError, match=words):
        context.evaluate(text)


@pytest.mark.parametrize(
    ("count", "length", "keys", "cache"),
    [
        (5, 9001, "k", 0),
        (9000, 9001, "k, groups=9000", 0),
        (9000, 9001, "k, groups=9000", 70_000),
        (40, 99, "k << 40", 0),
    ],
)
@pytest.mark.not_sanitized
def test_no_race_or_stray_access(tmp_path, oclgrind_environment, count, length, keys, cache):
    generator = np.random.default_rng(10)
    k = skewed_keys(generator, count, length)
    v = generator.normal(0, 1, k.size) * 10.0 ** generator.integers(-9, 9, k.size)
    np.save(tmp_path / "k.npy", k.astype(np.int64))
    np.save(tmp_path / "v.npy", v)
    text = f"stack(sum(v, by={keys}), max(v, by={keys}), sum(k, by={keys}))"
    environment = oclgrind_environment | {
        "OCLGRIND_DATA_RACES": "1",
        "CLAVE_TUNING": f"gpu group_size=64 cache_bytes={cache}",
    }
    arguments = [text, "k=k.npy", "v=v.npy", "-o", "out.npy"]
    assert succeed("eval", *arguments, cwd=tmp_path, env=environment).stderr == ""
    sums, greatest, key_sums = np.load(tmp_path / "out.npy")
    assert_sums_are_accurate(sums, v, k)
    assert_same(greatest, by_group(np.max, v, k))
    assert_same(key_sums, np.bincount(k, k))


def test_a_table_that_is_filled_one_part_at_a_time():
    context = tuned_context(f"{gpu_shape()} cache_bytes=40000")
    generator = np.random.default_rng(0)
    keys, values = generator.integers(0, 5001, 20_000), generator.normal(size=20_000)
    values[::500] *= 1e30
    formula = context.compile("sum(v, by=k, groups=5001)").set(k=keys, v=values)
    assert formula.explain().count(". scatter_add:") == 3
    np.testing.assert_allclose(formula.run()[0].read(), np.bincount(keys, values), 1e-12, 1e-14)
