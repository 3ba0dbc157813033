#include "ops/fourier/roots.h"

#include "compiler/ir/builder/complex.h"
#include "core/integer.h"

#include <math.h>

#define PI 3.14159265358979323846264338327950288L

/* The angle is taken within an eighth of a turn of an axis, so the roots on the axes are exact. */
Root root_of_unity(int64_t k, int64_t n)
{
    k %= n;
    int64_t quarters = (8 * k + n) / (2 * n);
    long double angle = PI / 2 * (long double)(4 * k - quarters * n) / (long double)n;
    Root root = {cosl(angle), -sinl(angle)};
    for (; quarters > 0; quarters--)
        root = (Root){root.imaginary, -root.real};
    return root;
}

static void store_root(void *pairs, clave_type type, int64_t k, Root root)
{
    for (int64_t part = REAL; part <= IMAGINARY; part++) {
        long double value = (part == REAL ? root.real : root.imaginary) + 0;
        if (type == CLAVE_F32)
            ((float *)pairs)[2 * k + part] = (float)value;
        else
            ((double *)pairs)[2 * k + part] = (double)value;
    }
}

static Root times(Root a, Root b)
{
    return (Root){a.real * b.real - a.imaginary * b.imaginary,
                  a.real * b.imaginary + a.imaginary * b.real};
}

void roots_add(RootTable *table, Root root)
{
    LIST_PUSH(table->arena, table->list, root);
}

const void *roots_elements(const RootTable *table)
{
    void *pairs = arena_allocate(table->arena, table->list.count, 2 * clave_type_size(table->type));
    for (size_t k = 0; k < table->list.count; k++)
        store_root(pairs, table->type, (int64_t)k, table->list.items[k]);
    return pairs;
}

/* Each is the product of one from a coarse table and one from a fine one, which spares the sines.
 */
static const void *compute_vector(Arena *arena, clave_type type, int64_t count, int64_t n,
                                  bool squares)
{
    int bits = bits_to_count(n) / 2;
    int64_t fine_count = INT64_C(1) << bits, coarse_count = (n >> bits) + 1;
    Root *fine = ARENA_NEW(arena, Root, (size_t)(fine_count + coarse_count)),
         *coarse = fine + fine_count;
    for (int64_t i = 0; i < fine_count + coarse_count; i++)
        fine[i] = root_of_unity(i < fine_count ? i : (i - fine_count) << bits, n);
    void *elements = arena_allocate(arena, (size_t)count, 2 * clave_type_size(type));
    for (int64_t k = 0, power = 0; k < count; k++) {
        Root a = coarse[power >> bits], b = fine[power & (fine_count - 1)];
        bool is_on_axis = 4 * power == n || 2 * power == n || 4 * power == 3 * n;
        store_root(elements, type, k, is_on_axis ? root_of_unity(power, n) : times(a, b));
        power += squares ? 2 * k + 1 : 1;
        power -= power >= n ? n : 0;
    }
    return elements;
}

static Node *vector_of(Builder *builder, clave_type type, int64_t count, const void *pairs)
{
    return complex_from_interleaved(
        builder,
        builder_add(builder, (Node){NODE_TABLE, type, {2, {count, 2}}, .elements = pairs}));
}

Node *roots_vector(Builder *builder, clave_type type, int64_t count, int64_t n, bool squares)
{
    int64_t key[] = {type, count, n, squares};
    void **known = map_place(&builder->known_tables, key, sizeof key);
    if (!*known)
        *known = (void *)compute_vector(builder->arena, type, count, n, squares);
    return vector_of(builder, type, count, *known);
}

/* Stockham's passes, over any small prime factors. Returns which of the two has the results. */
static Root *transform_exactly(Root *from, Root *to, const Root *roots, int64_t n)
{
    for (int64_t done = 1, radix = 2; done < n; done *= radix) {
        while (n / done % radix)
            radix++;
        int64_t rest = n / done / radix;
        for (int64_t i = 0; i < n; i++) {
            int64_t k = i / rest;
            const Root *terms = from + k % done * rest * radix + i % rest;
            to[i] = terms[0];
            for (int64_t j = 1; j < radix; j++) {
                Root term = times(terms[j * rest], roots[j * k * rest % n]);
                to[i] = (Root){to[i].real + term.real, to[i].imaginary + term.imaginary};
            }
        }
        Root *results = to;
        to = from;
        from = results;
    }
    return from;
}

Node *roots_chirp_filter(Builder *builder, clave_type type, int64_t length, int64_t padded)
{
    int64_t key[] = {type, length, padded};
    void **known = map_place(&builder->known_tables, key, sizeof key);
    if (*known)
        return vector_of(builder, type, padded, *known);
    Root *roots = ARENA_NEW(builder->arena, Root, 3 * (size_t)padded), *chirp = roots + padded;
    for (int64_t k = 0; k < padded; k++)
        roots[k] = root_of_unity(k, padded);
    for (int64_t k = 0; k < length; k++) {
        Root root = root_of_unity(k * k, 2 * length);
        chirp[k] = chirp[(padded - k) % padded] =
            (Root){root.real / padded, -root.imaginary / padded};
    }
    const Root *filter = transform_exactly(chirp, chirp + padded, roots, padded);
    *known = arena_allocate(builder->arena, (size_t)padded, 2 * clave_type_size(type));
    for (int64_t k = 0; k < padded; k++)
        store_root(*known, type, k, filter[k]);
    return vector_of(builder, type, padded, *known);
}
