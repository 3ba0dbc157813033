#include "ops/fourier/radices.h"

#include "core/integer.h"

#include <string.h>

enum {
    LARGEST_PRIME_OF_RUNS = 7,
    LARGEST_PRIME_OF_TILES = 31,
    LARGEST_SIDE = 8,
    LARGEST_FOR_REALS = 21,
    REGISTER_BYTES = 128, /* for each part of a butterfly */
};

/* A CPU's program serves every length, and so has the code of each radix that is not large. */
bool radix_is_large(const Target *target, int64_t radix)
{
    return largest_prime_factor(radix) >
           (target && target->long_runs ? LARGEST_PRIME_OF_RUNS : LARGEST_PRIME_OF_TILES);
}

static bool is_base(int64_t radix)
{
    return radix == 4 || radix == 8 || largest_prime_factor(radix) == radix;
}

/* 0 if there is no such matrix. */
int32_t radix_rows(int32_t radix)
{
    if (is_base(radix))
        return 1;
    int32_t best = 0;
    for (int32_t rows = 2; rows * rows <= radix; rows++) {
        if (radix % rows == 0 && radix / rows <= LARGEST_SIDE && is_base(rows) &&
            is_base(radix / rows))
            best = rows;
    }
    return best;
}

/* The rest of the length, in ascending order. So large radices come last, where a pass needs no
 * twiddle factors. */
static void add_primes(Radices *radices, int64_t span)
{
    for (int32_t prime = 2; span > 1; prime++) {
        for (; span % prime == 0; span /= prime)
            radices->each[radices->count++] = prime;
    }
}

static Radices radices_for_runs(int64_t span)
{
    Radices radices = {0};
    while (span % 4 == 0 || span % 9 == 0) {
        int32_t radix = span % 8 == 0 && span % 32 != 16 ? 8 : span % 4 == 0 ? 4 : 9;
        radices.each[radices.count++] = radix;
        span /= radix;
    }
    add_primes(&radices, span);
    return radices;
}

/* Into so many that descend, of which the first is as small as it can be. */
static bool split(int64_t span, int count, int32_t largest, int32_t *radices)
{
    for (int32_t radix = 2; count && radix <= largest; radix++) {
        *radices = radix;
        if (span % radix == 0 && radix_rows(radix) &&
            split(span / radix, count - 1, radix, radices + 1))
            return true;
    }
    return !count && span == 1;
}

/* As few as there can be. The two largest go to the ends, which move the lines from and to memory.
 */
static Radices radices_for_tiles(const Target *target, int64_t length, int64_t limit, bool is_along)
{
    int64_t large = 1;
    while (radix_is_large(target, length / large))
        large *= largest_prime_factor(length / large);
    int64_t span = length / large;
    int32_t largest = (int32_t)max_i64(largest_prime_factor(span), limit);
    Radices radices = {is_along && length > 16 && span > largest_prime_factor(span) ? 2 : 0};
    while (!split(span, radices.count, largest, radices.each))
        radices.count++;
    if (radices.count > 2) {
        int32_t second = radices.each[1];
        radices.each[1] = radices.each[radices.count - 1];
        radices.each[radices.count - 1] = second;
    }
    add_primes(&radices, large);
    return radices;
}

/* A GPU's first pass reads from memory. Where none suits that, one of radix 1 only copies. A filter
 * needs a last pass apart from it. */
Radices radices_for(const Target *target, const Transform *transform, clave_type type,
                    bool is_along)
{
    if (target->long_runs)
        return radices_for_runs(transform->length);
    /* The step between real and complex lines wants more work-items than the largest would leave.
     */
    int64_t limit = min_i64(REGISTER_BYTES / type_info[type].size,
                            transform->is_real ? LARGEST_FOR_REALS : INT64_MAX);
    Radices radices = radices_for_tiles(target, transform->length, limit, is_along);
    if (!radices.count || radix_is_large(target, radices.each[0]) ||
        (is_along && transform->length / radices.each[0] < FEWEST_NEIGHBOURS) ||
        (transform->is_filtered && radices.count == 1)) {
        memmove(radices.each + 1, radices.each, (size_t)radices.count++ * sizeof *radices.each);
        radices.each[0] = 1;
    }
    return radices;
}
