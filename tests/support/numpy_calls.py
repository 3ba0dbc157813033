"""Code that must mean the same with either `np`. The last statement of a line gives its result."""

import numpy as np


def inputs():
    generator = np.random.default_rng(1)
    square = generator.normal(size=(4, 4))
    return {
        "v": generator.normal(size=7),
        "w": generator.uniform(0.5, 2, 7).astype("f"),
        "m": generator.normal(size=(3, 4)),
        "t": generator.normal(size=(2, 3, 4)).astype("f"),
        "s": square @ square.T + np.eye(4),
        "i": np.array([3, 0, 2, 2, 6, 1, 3]),
        "k": generator.integers(-9, 9, (3, 4)).astype("i2"),
        "b": generator.random((3, 4)) < 0.5,
        "z": generator.normal(size=(3, 4)) + 1j * generator.normal(size=(3, 4)),
        "n": np.array([[1, np.nan, 3], [np.inf, 5, -np.inf], [np.nan, 2, 0]]),
        "h": np.array([1, 2.5, -3], "e"),
        "e": np.zeros((0, 3)),
    }


CALLS = {
    "making": """
np.array([[1, 2], [3, 4.5]]), np.array(3), np.array([True]), np.array(v, "f", ndmin=2)
np.array([v, v]), np.array([v[0], v[1]]), np.array([[v[0], 1], [2, i[0]]]), np.array((w, v, i))
np.asarray(v) is v, np.asanyarray(k, float), np.ascontiguousarray(m.T), np.asfortranarray(m)
np.copy(m.T), np.astype(m * 100, "i1"), m.astype(bool), z.astype("F"), k.astype("u1"), v.astype("e")
np.from_dlpack(m), np.zeros((2, 3), int), np.ones(3), np.full((2, 2), 7), np.full((2, 7), v)
np.empty((2, 0)), np.ndarray((0, 2), "f"), np.empty_like(e), np.zeros_like(k), np.ones_like([1, 2])
np.full_like(k, 2.5), np.zeros_like(v, shape=(2, 2)), np.zeros(()), np.zeros(400, complex)
np.arange(5), np.arange(1, 2, 0.1), np.arange(10, 0, -3, "i2"), np.arange(0), np.arange(i[0])
np.arange(2), np.arange(3, dtype="f"), np.arange(9, 1, -2, dtype="u1"), np.arange(3, dtype=complex)
np.linspace(0, 1, 7), np.linspace(0, 9, 4, False, dtype=int), np.linspace(1, 2, 1), np.linspace(0, 1, 0)
np.linspace(v[:2], 3, 4, axis=1), np.linspace(0, 1j, 3), np.linspace(0, 1, 5, retstep=True)
np.logspace(0, 2, 5), np.meshgrid(v, i[:2]), np.meshgrid(v, i, w, indexing="ij", sparse=True)
np.indices((2, 3)), np.mgrid[0:2, 0:1:3j], np.ogrid[0:2, 1:4], np.mgrid[1:3], m[np.ix_([0, 2], [1, 3])]
np.fromfunction(lambda a, b: a * b + 1, (2, 3), dtype=int), np.eye(3), np.eye(2, 4, 1, "i1")
np.identity(2), np.tri(3, 4, 1), np.vander(v, 3), np.vander(i, increasing=True), np.hanning(5)
""",
    "views": """
np.reshape(m, (2, -1)), m.reshape(4, 3, order="F"), m.T.reshape(12), np.ravel(m.T), m.flatten("F")
np.squeeze(t[:1, :, :1]), np.squeeze(t[:1], 0), np.expand_dims(m, (0, 2)), v[0].reshape(1), v[0][None]
np.atleast_1d(3), np.atleast_2d(v, m), np.atleast_3d(v), np.broadcast_to(v, (2, 7))
np.broadcast_arrays(v[:4], m), np.transpose(t, (1, 0, 2)), np.permute_dims(t, (2, 0, 1)), t.T, t.mT
np.swapaxes(t, 0, 2), np.moveaxis(t, 0, -1), np.matrix_transpose(t), t.transpose(2, 1, 0)
np.flip(t), np.flip(t, (0, 2)), np.flipud(m), np.fliplr(m), np.rot90(m), np.rot90(t, 3, (2, 1))
np.diagonal(m, 1), np.diagonal(t, -1, 1, 2), np.unstack(m, axis=1), np.split(m, 2, 1)
np.array_split(v, 3), np.split(v, [2, 5]), np.hsplit(m, 2), np.vsplit(m, 3), np.dsplit(t, 2)
np.lib.stride_tricks.sliding_window_view(m, (2, 2)), v.view("u8"), k.view("u1"), z.view(float)
z.real, z.imag, np.real(v), np.imag(v), z[0, 0].real, z[0, 0].imag, z.T.imag * 2
z.real[0] = 5; z.imag += 1; z.real = z.real * 2; z
y = z * 2; r = y.real; y += 1; r
q = m.reshape(-1); q[5] = 9; m.T[0] = 1; q, m
q = m.T.reshape(-1); q[5] = 9; r = v[::2].ravel(); r[0] = 1; m, v
m.shape = (2, 6); m.flat[3] = 1; m.T.flat[[1, 2]] = 7; m, m.flat[2], list(m.T.flat), m.flat[1:3]
m.strides, m.T.flags.f_contiguous, m.T.flags["C_CONTIGUOUS"], m[1].base is m, m.itemsize, m.nbytes
np.shares_memory(v[::2], v[1::2]), np.may_share_memory(v[:3], v[2:]), np.shares_memory(v, v.copy())
""",
    "joining": """
np.concatenate([m, k]), np.concat([m, m], axis=None), np.concatenate([e, e]), np.concatenate(t, 1)
np.concatenate([v]), np.stack([v]), np.array([m]), np.argwhere(v > 0), np.indices([2])
np.concatenate([np.ones((9000, 4)), m, k]).sum(0), np.stack([np.arange(40000)], 1).shape
np.concatenate([v] * 20), np.stack([v, w], 1), np.stack([v[0], v[1]]), np.vstack([v, i]), np.stack([h, h])
np.hstack([m, b]), np.hstack([v, 1]), np.dstack([m, m]), np.column_stack([v, i]), np.append(m, 1)
np.delete(v, [1, 2]), np.delete(m, 1, 1), np.tile(v, 2), np.tile(m, (2, 1, 2)), np.tile(v, 0)
np.repeat(m, 2), np.repeat(m, [1, 0, 2], 0), np.repeat(3, 2), np.roll(m, 5), np.roll(m, (1, -1), (0, 1))
np.pad(m, 1), np.pad(k, [(0, 1), (2, 0)], constant_values=3), np.pad(v, 2, "reflect"), np.pad(m, 1, "edge")
np.tril(m), np.triu(t, 1), np.diag(v, 1), np.diag(m), np.tril_indices(3), np.triu_indices(3, 1)
np.fill_diagonal(m, 3); s[np.diag_indices(4)] += 1; m, s
""",
    "indexing": """
m[1], m[-1, 2], m[:, None, ::-2], m[..., 0], m[()], m[i[1]], m[i[1] : i[2]], m[np.int8(1)], m[5:]
v[i], v[[]], v[-i], m[[0, 2]], m[:, [1, 1]], m[[0, 1], [2, 3]], t[[0, 1], :, [2, 3]], t[0, :, [1, 2]]
t[..., [0]], t[:, [[0], [1]], [1, 2]], t[None, [0], 1:], v[np.array(2)], v[range(2)], h[[0]], z[[1]]
m[b], t[:, b], m[b[:, 0]], m[b[:, 0], 1], m[:, b[0]], m[True], m[False], v[v > 9], v[0][()], z[b]
t[:, [0, 1], ..., [2, 3]], t[:, 1, [2, 3]], t[[1], None, [2]], m[np.array(1), np.array(2)], t[:, i[:0]]
t[:, [0, 1], 2] = [5, 6]; t[:, :, [[1], [2]]] = m[:, :2, None]; i[i] = 9; m[b, ...] = 1; t, i, m
m[b] = 0; v[v < 0] *= 2; t[:, b] = 1; k[b] = k[b] + 1; m, v, t, k
m[b[:, 0]] = [1, 2, 3, 4]; v[i] = w; s[[0, 1]] = s[[1, 0]]; t[:, [0, 1], [2, 3]] = 7; m, v, s, t
m[0] = 1; m[:, 1] = [1, 2, 3]; k[0, 0] = 2.7; v[1:] = v[:-1]; k[1] = m[1] * 9; b[0] = 2; m, k, v, b
v[np.tile(i, 4)] = np.arange(28); m[0, :2] = np.ones((1, 1, 2)); h[0] = 0.1; z[0] = 1; v, m, h, z
np.take(m, [1, 5]), np.take(m, [0, 9], 1, mode="clip"), m.take([7], 1, mode="wrap"), np.take(v, 1)
np.take_along_axis(m, np.argsort(m), 1), np.compress([0, 1], m, 0), np.extract(b, m), m.compress(b[0], 1)
np.put(m, [0, 5], [7, 8]); np.put_along_axis(k, np.array([[0], [1], [2]]), 99, 1); m, k
np.copyto(m, 1, where=b); np.putmask(k, b, 5); np.add.at(v, i, 1); np.subtract.at(s, ([0, 0], [1, 1]), 2); m, k, v, s
np.choose(i % 2, [v, -v]), np.where(b), np.where(b, m, 0), np.where(k, 1, 2.5), np.select([b, m > 0], [m, k], 3)
np.nonzero(t > 0), np.flatnonzero(b), np.argwhere(b), np.unravel_index(i, (2, 4))
np.ravel_multi_index((i % 2, i % 3), (2, 3)), [x for x in m], 3 in i, m.item(5), m.item(1, 2), k.tolist()
""",
    "elementwise": """
m + k, k / 2, k // 2, k % 3, -k, ~k, ~b, k**2, m**3, w**0.5, 2**i, i**i, k << 1, k ^ 3, abs(z), divmod(k, 4)
m < k, m == [1, 2, 3, 4], [1, 2, 3, 4] * m, m == None, b + b, b * 2, h * 2, h + w[:3], z**2, z**3, z**0.5
v[0] + 1, i[0] / i[2], w[0] * 2, i[0] ** 2, np.sqrt(w[0]), np.exp(2), np.float32(2) * w, np.float64(2) * w
x = v[0]; y = x; y += 1; v[0] = 5; x, y, hash(i[0]), round(v[1]), round(v[1], 2), f"{v[1]:.2f}"
m += k; k *= 2; w /= v; b |= m > 0; s @= s; i **= 2; m, k, w, b, s, i
np.add(m, 1, m), np.multiply(v, 2, out=w), np.add(1, 2, out=k), np.sqrt(s, out=s * 0, where=s > 0)
np.add(k, k, dtype="f"), np.less(k, 1, dtype=bool), np.add(m, 9, out=k, casting="unsafe")
np.add.outer(v, i), np.multiply.reduce(k), np.maximum.accumulate(v), np.add.reduce(m, None), np.add.accumulate(k, 1)
np.clip(m, -1, 1), np.clip(k, None, 2), k.clip(-99999, 3), np.clip(m, min=k), np.clip(v, 0, 1, v)
np.round(m, 2), np.around(k, -1), np.round(z), m.round(), np.fix(m), np.round(k), np.angle(z), np.sinc(w)
np.isposinf(n), np.isneginf(n), np.isreal(z), np.iscomplex(v), np.nan_to_num(n), np.nan_to_num(n, nan=2, posinf=9)
np.isclose(m, m + 1e-9), np.allclose(n, n), np.allclose(n, n, equal_nan=True), np.array_equal(k, k), z.conj()
""",
    "reductions": """
np.sum(m), k.sum(0), t.sum((0, 2), keepdims=True), b.sum(), np.sum(k, dtype="i1"), h.sum(), e.sum(0), z.sum()
np.sum(m, where=b), np.sum(m, 1, initial=2), np.sum(m, ()), np.sum(v[0]), np.sum([1, 2]), m.sum(1, out=v[:3])
np.prod(m, 1), k.prod(), np.nansum(n[0]), np.nanprod(n[::2], 1), np.trace(m), np.trace(k, 1), i.astype("u1").sum()
np.any(m), b.all(0), np.all(e), np.any(b, where=~b), np.count_nonzero(k, 1), np.count_nonzero(b)
np.min(m), k.max(1), np.amax(t, (0, 1)), np.amin(n), np.max(e, 0, initial=1), np.max(m, where=b, initial=0)
np.nanmin(n, 0), np.nanmax(n), np.ptp(m, 0), b.max(), h.min(), np.argmax(m), m.argmin(1, keepdims=True)
np.argmax(n), np.argmin(n[1]), np.nanargmax(n, 1), np.nanargmin(n), np.argmax(b), np.argmin(k, 0)
np.mean(m), k.mean(0), w.mean(), h.mean(), z.mean(), np.mean(t, dtype=float), np.nanmean(n[::2], 1), b.mean()
np.var(m, ddof=1), t.std(-1), k.var(), z.std(), np.std(m, correction=1), np.nanvar(n[0]), np.nanstd(n[::2], 1)
np.average(m, 1, [1, 2, 3, 4]), np.average(v, weights=w, returned=True), np.average(k)
np.median(m), np.median(k, 1), np.nanmedian(n[0]), np.quantile(w, 0.3), np.quantile(m, [0.1, 0.9], 1)
np.percentile(k, 40, method="lower"), np.nanquantile(n[0], 0.5), np.nanpercentile(n[::2], [10], 1)
np.cumsum(m), k.cumsum(1), np.cumprod(w), np.nancumsum(n[0]), np.nancumprod(n[0]), np.cumsum(b, dtype="f")
np.cumulative_sum(m, axis=1, include_initial=True), np.cumulative_prod(i), np.cumsum(z, 0)
""",
    "searching": """
np.sort(m), np.sort(k, None), np.argsort(m, 0), np.argsort(i, kind="stable"), np.sort(n), np.sort(b)
m.sort(0); v.partition(6); m, v[6], np.partition(w, 2)[2], np.argpartition(w, 2)[2], np.lexsort((v, i))
np.searchsorted(np.sort(v), w), np.searchsorted(v, 0.1, "right", np.argsort(v)), np.digitize(v, [-1, 0, 1])
np.unique(k), np.unique(k, True, True, True), np.unique(k % 2, axis=1), np.sort(np.unique_values(i))
tuple(np.unique_all(k)), tuple(np.unique_counts(i)), tuple(np.unique_inverse(k)), np.isin(k, [1, 2])
np.union1d(i, k), np.intersect1d(i, k), np.setdiff1d(i, [2]), np.bincount(i), np.bincount(i, w, 9)
np.histogram(m), np.histogram(v, 3, (-1, 1), weights=w), np.histogram(k, [-5, 0, 5], density=True)
np.histogram(w, 4), np.histogram_bin_edges(k, 4), np.histogram2d(v, w, (2, 3))
""",
    "numerical": """
m @ s, v @ v, w @ v, m.dot(s[0]), np.dot(2, v), np.dot(t, s), k @ k.T, b @ b.T, z @ s, t @ t.mT, h @ h
np.vdot(z, z), np.inner(m, s), np.outer(m, i), np.tensordot(t, m), np.tensordot(t, s, (2, 0)), e @ m, e.T @ e
np.einsum("ij,kj->ik", m, s), np.einsum("ii", s), np.cross(m[:, 0], m[:, 1]), np.kron(k, v), np.vecdot(z, z)
np.diff(m), np.diff(k, 2, 0), np.diff(v, prepend=0), np.diff(b), np.gradient(m), np.gradient(v, 0.5)
np.trapezoid(m), np.trapezoid(v, w), np.convolve(v, w[:3]), np.correlate(v, w[:3]), np.correlate(w[:2], v, "full")
np.interp(w, [0, 1, 2], v[:3]), np.polyval([1, 2, 3], w), np.polyfit(np.arange(7), v, 2)
np.cov(m), np.cov(v, w), np.cov(t[0], rowvar=False, ddof=0), np.corrcoef(m), np.cov(v)
np.shape(m), np.ndim(v[0]), np.size(m, 1), np.isscalar(v[0]), np.isscalar(v), np.result_type(k, 1.0, w)
np.can_cast(k, "f"), np.iscomplexobj(z), np.isrealobj(z), np.finfo(w.dtype).eps, isinstance(v, np.ndarray)
""",
    "linalg": """
np.linalg.solve(s, s[0]), np.linalg.solve(s, m.T), np.linalg.inv(s), np.linalg.inv(z[:, :3]), np.linalg.pinv(m)
np.linalg.lstsq(m.T, s[0])[:2], np.linalg.matrix_power(k[:, :3], 2), np.linalg.multi_dot([m, s, s[0]])
np.linalg.cholesky(s), abs(np.linalg.qr(m.T).R), np.linalg.eigh(s).eigenvalues, np.linalg.eigvalsh(s)
np.linalg.svd(m).S, np.linalg.svd(m, compute_uv=False), np.linalg.svdvals(t), np.linalg.det(s)
tuple(np.linalg.slogdet(s)), np.linalg.matrix_rank(m), np.linalg.matrix_rank(m, 1.0), np.linalg.cond(s)
np.linalg.norm(m), np.linalg.norm(m, 1), np.linalg.norm(z, axis=0), np.linalg.norm(v, np.inf), np.linalg.norm(k, 2)
np.linalg.norm(v, 3), np.linalg.vector_norm(t, axis=(0, 2), ord=1), np.linalg.matrix_norm(t, keepdims=True)
np.linalg.diagonal(t), np.linalg.trace(t), np.linalg.outer(v, w), np.linalg.matmul(m, s)
""",
    "fft": """
np.fft.fft(v), np.fft.ifft(z, 6, 0, "ortho"), np.fft.rfft(w), np.fft.irfft(z), np.fft.hfft(z), np.fft.ihfft(v)
np.fft.fft2(m), np.fft.ifft2(z), np.fft.rfft2(k), np.fft.irfft2(z), np.fft.fftn(t, (2, -1), (0, 1))
np.fft.ifftn(z), np.fft.rfftn(t), np.fft.irfftn(z), np.fft.fftfreq(5, 0.1), np.fft.rfftfreq(4)
np.fft.fftshift(m), np.fft.ifftshift(k, 0)
""",
    "random": """
np.random.seed(3); np.random.rand(2, 3), np.random.randint(0, 9, 5000), np.random.normal(v, w), np.random.rand()
g = np.random.default_rng(5); g.shuffle(v); v, g.standard_normal(5000), g.choice(i, 3), g.permutation(4)
np.random.RandomState(2).randn(5000), np.random.Generator(np.random.PCG64(1)).random(3)
""",
}

MISTAKES = """
m + v
m @ m
m @ 2
-b
b - b
m & m
k.astype("u1") + 300
i ** -1
i ** -i
k += 0.5; k
k /= 2; k
v += m; v
m[0] += t; m
m[3]
m[0, 0, 0]
m[1.5]
m[::0]
m["x"]
m[..., ...]
m[[0, 3]]
v[i + 3]
m[b[0]]
m[v]
v[0][0]
v[0][...] = 1; v
m[0] = v; m
m[b] = v[:2]; m
v[[9]] = 1; v
v[np.arange(30)] = 1; v
k[0, 0] = 2**40; k
k[0, 0] = np.nan; k
v[0] = 1j; v
v[0] = "x"; v
np.broadcast_to(v, (2, 7))[0] = 1; v
np.diagonal(m)[0] = 1; m
del v[0]; v
m.reshape(5)
m.T.shape = 12; m
m.sum(2)
m.sum((0, 0))
m.sum(depth=1)
e.max()
e.argmax()
np.concatenate([m, v])
np.stack([v, v[1:]])
np.zeros(-1)
np.zeros(1.5)
np.array([[1], [1, 2]])
np.arange(0, 1, 0)
np.linalg.inv(m)
np.linalg.inv(s * 0)
np.linalg.solve(s * 0, s[0])
np.linalg.cholesky(-s)
np.add(v)
np.add(v, v, out=m)
np.split(v, 2)
np.bincount(-i)
bool(v)
float(v)
len(v[0])
iter(v[0])
hash(v)
range(v[0])
v + None
v + "x"
np.no_such_function
"""
