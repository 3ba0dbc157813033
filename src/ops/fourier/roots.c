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

void roots_add(RootTable *table, Root root)
{
    for (size_t part = REAL; part <= IMAGINARY; part++) {
        long double value = (part == REAL ? root.real : root.imaginary) + 0;
        if (table->type == CLAVE_F32)
            LIST_PUSH(table->arena, table->singles, (float)value);
        else
            LIST_PUSH(table->arena, table->doubles, (double)value);
    }
    table->count++;
}

const void *roots_elements(const RootTable *table)
{
    return table->type == CLAVE_F32 ? (const void *)table->singles.items : table->doubles.items;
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
        Root root = !is_on_axis ? (Root){a.real * b.real - a.imaginary * b.imaginary,
                                         a.real * b.imaginary + a.imaginary * b.real}
                                : root_of_unity(power, n);
        for (int64_t part = REAL; part <= IMAGINARY; part++) {
            if (type == CLAVE_F32)
                ((float *)elements)[2 * k + part] =
                    (float)(part == REAL ? root.real : root.imaginary);
            else
                ((double *)elements)[2 * k + part] =
                    (double)(part == REAL ? root.real : root.imaginary);
        }
        power += squares ? 2 * k + 1 : 1;
        power -= power >= n ? n : 0;
    }
    return elements;
}

Node *roots_vector(Builder *builder, clave_type type, int64_t count, int64_t n, bool squares)
{
    int64_t key[] = {type, count, n, squares};
    void **known = map_place(&builder->known_tables, key, sizeof key);
    if (!*known)
        *known = (void *)compute_vector(builder->arena, type, count, n, squares);
    return complex_from_interleaved(
        builder,
        builder_add(builder, (Node){NODE_TABLE, type, {2, {count, 2}}, .elements = *known}));
}
