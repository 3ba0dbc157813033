#include "works.h"

#include <math.h>
#include <string.h>

/* What -march=native and glibc's vector maths would give, in a program that runs anywhere. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__) && defined(__GLIBC__)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#if __GLIBC_PREREQ(2, 22)
__attribute__((const, simd("notinbranch"))) float sinf(float), cosf(float), expf(float);
#endif
#else
#define VECTORISED
#endif

VECTORISED static void add(const Operands *operands, void *result)
{
    const float *a = operands->a, *b = operands->b;
    float *restrict sum = result;
    for (size_t i = 0, length = operands->length; i < length; i++)
        sum[i] = a[i] + b[i];
}

VECTORISED static void formula(const Operands *operands, void *result)
{
    const float *a = operands->a, *b = operands->b;
    float *restrict value = result;
    for (size_t i = 0, length = operands->length; i < length; i++) {
        float sine = sinf(a[i]);
        value[i] = sine * sine + cosf(b[i]) * expf(-a[i] * b[i]);
    }
}

/* Separate lanes let the compiler use vectors, and blocks keep the error small. */
VECTORISED static void sum(const Operands *operands, void *result)
{
    enum { LANES = 32, BLOCK = 8192 };
    const float *a = operands->a;
    size_t i = 0, length = operands->length;
    double total = 0;
    while (i + LANES <= length) {
        float lanes[LANES] = {0};
        for (size_t end = i + BLOCK < length ? i + BLOCK : length; i + LANES <= end; i += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                lanes[lane] += a[i + lane];
        for (size_t lane = 0; lane < LANES; lane++)
            total += lanes[lane];
    }
    while (i < length)
        total += a[i++];
    *(float *)result = (float)total;
}

/* A radix sort in three passes. Floats that are not negative have the order of their bits. */
static void sort(const Operands *operands, void *result)
{
    enum { PASSES = 3, BITS = 11, DIGITS = 1 << BITS };
    uint32_t places[PASSES][DIGITS] = {{0}}, key;
    size_t length = operands->length;
    for (size_t i = 0; i < length; i++) {
        memcpy(&key, &operands->a[i], sizeof key);
        for (int pass = 0; pass < PASSES; pass++)
            places[pass][(key >> BITS * pass) % DIGITS]++;
    }
    const void *from = operands->a;
    for (int pass = 0; pass < PASSES; pass++) {
        for (uint32_t digit = 0, place = 0; digit < DIGITS; digit++) {
            uint32_t count = places[pass][digit];
            places[pass][digit] = place;
            place += count;
        }
        uint32_t *to = pass % 2 ? operands->scratch : result;
        for (size_t i = 0; i < length; i++) {
            memcpy(&key, (const uint32_t *)from + i, sizeof key);
            to[places[pass][(key >> BITS * pass) % DIGITS]++] = key;
        }
        from = to;
    }
}

/* Binary searches with no branches, in step, so that their cache misses overlap. */
static void search(const Operands *operands, void *result)
{
    enum { BATCH = 32 };
    const float *sorted = operands->sorted;
    size_t length = operands->length;
    for (size_t first = 0; first < length; first += BATCH) {
        const float *wanted = operands->b + first;
        size_t count = length - first < BATCH ? length - first : BATCH, lows[BATCH] = {0};
        for (size_t span = length; span > 1; span -= span / 2)
            for (size_t i = 0; i < count; i++)
                lows[i] += (sorted[lows[i] + span / 2] < wanted[i]) * (span / 2);
        for (size_t i = 0; i < count; i++)
            ((int64_t *)result)[first + i] = (int64_t)lows[i] + (sorted[lows[i]] < wanted[i]);
    }
}

const Work works[WORK_COUNT] = {
    {"add", "a + b", add, CLAVE_F32},
    {"formula", "sin(a)*sin(a) + cos(b)*exp(-a*b)", formula, CLAVE_F32, .tolerance = 1e-5},
    {"sum", "sum(a)", sum, CLAVE_F32, .is_reduction = true, .tolerance = 1e-5},
    {"sort", "sort(a)", sort, CLAVE_F32},
    {"search", "searchsorted(sorted, b)", search, CLAVE_I64},
};
