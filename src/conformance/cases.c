#include "conformance/cases.h"

#include "core/error.h"

#include <clave/draw.h>
#include <clave/lz4.h>
#include <math.h>

/* The length is prime, so that no size of group or vector divides it. */
const clave_named_formula case_inputs[INPUT_COUNT] = {
    {"a", "random(70001, seed=1)"},
    {"b", "random(70001, seed=2)"},
    {"d", "random(70001, dtype=f64, seed=3)"},
    {"k", "i32(randint(0, 500, 70001, seed=4))"},
    {"m", "random([150, 150], seed=5)"},
    {"rows", "random([5000, 5], seed=6)"},
    {"tiny", "random([700, 3, 3], seed=7)"},
    {"img", "random([90, 130, 4], seed=8)"},
    {"grey", "u8(randint(0, 256, [90, 130], seed=9))"},
    {"wide", "random([256, 256], seed=10)"},
};

static clave_status fill_and_draw(clave_batch *batch, clave_array *image, clave_array **out)
{
    TRY(clave_batch_set_color(batch, "#3c8c"));
    TRY(clave_batch_rounded_rect(batch, 5, 8, 70, 40, 9));
    TRY(clave_batch_path(batch, "M 10 80 C 40 0 90 0 120 70 Z"));
    return clave_batch_draw(batch, image, out);
}

static clave_status draw_batch(clave_context *context, clave_array *image, clave_array **out)
{
    clave_batch *batch;
    TRY(clave_batch_create(context, &batch));
    clave_status status = fill_and_draw(batch, image, out);
    clave_batch_release(batch);
    return status;
}

static clave_status pack_and_unpack(clave_context *context, clave_array *array, clave_array **out)
{
    (void)context;
    clave_array *frame;
    TRY(clave_lz4_compress(array, &frame));
    clave_status status = clave_lz4_decompress(frame, clave_array_type(array), out);
    clave_array_release(frame);
    return status;
}

static const Case cases[] = {
    {{"arithmetic",
      "f16(a), i8(a * 127), k // 7, a[k], random(len(a), seed=3), (a + 1j) * (b - 2j)"},
     42.65517,
     .tolerance = 1e-3},
    {{"reductions",
      "sum(a), prod(a[:99] + 0.6), std(a), argmax(b), sum(k), norm(a), max(k), corr(a, b)"},
     37.85551},
    {{"scans", "cumsum(a), a[b > 0.5], cummax(a)"}, 24.46345},
    {{"sorts", "argsort(a), sort(rows, axis=1), sort(m, axis=1)"}, 23.67127},
    {{"transforms", "fft(m), rfft(a[:1024]), fft(a[:65536])"}, 22.37708},
    {{"maths",
      "sin(a * 1e6), atan(b) * erf(a), tanh(b) ^ a, cbrt(log(a)), exp(b), a % 0.25, a ^ 1.5"},
     34.62193},
    {{"doubles", "sin(d * 99) + log(d), sum(d), cumprod(1 + (d - 0.5) / 99), sort(d)"}, 26.24669},
    {{"doubles as floats", "d * 2 + 1"}, 6.15069, .is_f32 = true},
    {{"rows",
      "rows / sum(rows, axis=1, keepdims=true), cumsum(rows, axis=1), cumprod(m + 0.6, axis=0)"},
     28.15759},
    {{"transposes", "transpose(m) + m, sum(m, axis=0), transpose(rows) * 2, a[1:] - a[:-1]"},
     21.03609},
    {{"stencils", "x = m; repeat 12 { x = (roll(x, 1, axis=0) + roll(x, 1, axis=1) + x) / 3 }; x"},
     4.48062},
    {{"loops", "x = m; for i in range(3) { x[k[i] % 9, :] = x[i] + 1 }; x"}, 4.95596},
    {{"recurrences", "ewma(a, 0.1), lfilter([1, 0.5], [1, -0.5, 0.25], a), prod(a[:99] + 0.8j)"},
     5.23408},
    {{"searches", "searchsorted(sort(b[:5000]), a), interp(a, sort(b[:99]), a[:99])"}, 18.21693},
    {{"groups",
      "mean(a, by=k), sum(d, by=k), max(a, by=k), sum(k, by=k), prod(a + 0.6, by=k), bincount(k)"},
     52.47529},
    {{"sparse groups", "mean(a, by=k * 90), mean(a, by=k * 1000003), add_at(b, k * 100, a)"},
     12.37404},
    {{"tables", "cumsum(a, by=k), lookup(k, arange(500), a[:500])"}, 11.97920},
    {{"moving windows",
      "moving_mean(a, 100), moving_max(a, 9000), moving_std(a, 5), convolve(a, b[:5])"},
     101.61677},
    {{"products", "m @ m, m @ a[:150], tiny @ tiny, reshape(m, [225, 10, 10]) @ m[:10, :10]"},
     27.36166},
    {{"narrow products",
      "transpose(rows[:, :3]) @ rows[:, :3], a[:260] @ reshape(a[:67600], [260, 260])"},
     16.14779},
    {{"other products", "p = reshape(wide, [1024, 64]); f16(p) @ f16(transpose(p)), f64(p[:400]) @ "
                        "f64(transpose(p[:500]))"},
     18.43814,
     .tolerance = 2e-3},
    {{"stacks", "s = reshape(wide[:16], [4, 32, 32]) + 9 * eye(32, dtype=f32); solve(s, s * s), "
                "abs(qr(s)[1])"},
     10.28104,
     .tolerance = 1e-3},
    {{"factorizations",
      "s = m + 20 * eye(150, dtype=f32); solve(s, m), cholesky(s @ transpose(s))"},
     6.02500,
     .tolerance = 1e-3},
    {{"spectra",
      "abs(qr(m + 20 * eye(150, dtype=f32))[1]), eigh(m[:8, :8])[0], eigvalsh(m[:40, :40])"},
     7.90415,
     .tolerance = 1e-3},
    {{"tiny matrices", "s = tiny + 3 * eye(3, dtype=f32); solve(s, tiny), cholesky(s @ "
                       "matrix_transpose(s)), eigvalsh(tiny)"},
     12.63895},
    {{"blurs",
      "unorm8(blur(unorm8(img), 2)), blur(img, 3), box_blur(img, 30), resize(img, 50, 30)"},
     17.56428},
    {{"pixels", "unorm8(img * 0.7), unorm8(gray(img))"}, 8.12633},
    {{"filters",
      "filter2d(img, m[:5, :5]), sharpen(img, 1), rotate(img, 20), gamma(img, 2.2), colormap(m)"},
     23.47438,
     .tolerance = 1e-3},
    {{"windows",
      "median_filter(img, 3), median_filter(grey, 11), erode(img, 3), bilateral(img, 1)"},
     21.37162,
     .tolerance = 1e-3},
    {{"regions", "canny(f32(blur(img, 2)[:, :, :1] > 0.5)), label(m > 0.5)"}, 12.93269},
    {{"sprites",
      "blend(img, img[:9, :9], a[:70] * 99, b[:70] * 80), blend(img, img[:40, :50], 7, 9)"},
     8.84080},
    {{"turned sprites", "blend(img, unorm8(img), a[:9] * 99, b[:9] * 80, 30, angle=a[:9] * 360)"},
     4.10430,
     .tolerance = 1e-2},
    {{"shapes", "circle(line(polygon(img, a[:9] * 99, b[:9] * 80, \"red\"), 0, 0, a[:9] * 99, 80, "
                "\"red\"), 40, 40, 20, \"blue\")"},
     4.23210,
     .tolerance = 1e-2},
    {{"text", "text(img, 5, 40, \"Clave\", 20, \"white\")"}, NAN, .tolerance = 1e-2},
    {{"batches", "img * 0.5"}, 4.92024, .tolerance = 1e-2, .follow = draw_batch},
    {{"compression", "k // 100"}, 7.48161, .follow = pack_and_unpack},
};

const Case *case_at(size_t index)
{
    return index < COUNT_OF(cases) ? &cases[index] : NULL;
}
