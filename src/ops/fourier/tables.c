#include "ops/fourier/tables.h"

#include "core/integer.h"

enum { PAIRS = 2 }; /* as passes.cl has it */

/* In the order in which run_large_pass takes them. */
static void add_large_roots(RootTable *roots, int64_t radix)
{
    Root *own = ARENA_NEW(roots->arena, Root, (size_t)radix);
    for (int64_t k = 0; k < radix; k++)
        own[k] = root_of_unity(k, radix);
    for (int64_t first = 0; first <= radix / 2; first += PAIRS) {
        for (int64_t i = 0; i < radix / 2 * PAIRS; i++)
            roots_add(roots, own[(1 + i / PAIRS) * (first + i % PAIRS) % radix]);
    }
}

/* The roots of the radices that are not large come first in the table. */
static void add_passes(Tables *tables, Radices radices, int64_t span, const Target *target)
{
    RootTable *roots = &tables->roots;
    for (int i = 0; i < radices.count; span /= radices.each[i++]) {
        int32_t radix = radices.each[i];
        LIST_PUSH(roots->arena, tables->passes,
                  (Pass){radix, (int32_t)(span / radix), .roots = (int32_t)roots->list.count});
        for (int64_t k = 0; k < radix && !radix_is_large(target, radix); k++)
            roots_add(roots, root_of_unity(k, radix));
    }
    tables->radix_roots = (int64_t)roots->list.count;
    for (size_t i = 0; i < tables->passes.count; i++) {
        Pass *pass = &tables->passes.items[i];
        if (radix_is_large(target, pass->radix)) {
            pass->roots = (int32_t)roots->list.count;
            add_large_roots(roots, pass->radix);
        }
        pass->twiddles = (int32_t)roots->list.count;
        for (int64_t k = 1; k < pass->radix; k++) {
            for (int64_t j = 0; j < pass->stride; j++)
                roots_add(roots, root_of_unity(k * j, (int64_t)pass->radix * pass->stride));
        }
    }
}

static void add_step_from_one(RootTable *roots, int64_t k, int64_t n)
{
    Root root = root_of_unity(k, n);
    roots_add(roots, (Root){root.real - 1, root.imaginary});
}

/* A twiddle factor is a coarse root, turned a little by a fine one and then by one for its lane. */
static void add_twiddles(Tables *tables, int64_t length, int64_t whole, int64_t lanes)
{
    tables->fine_bits = bits_to_count(whole) / 2;
    for (int64_t i = 0; i < length * lanes; i++)
        add_step_from_one(&tables->roots, i / lanes * (i % lanes), whole);
    for (int64_t k = 0; k < INT64_C(1) << tables->fine_bits; k++)
        add_step_from_one(&tables->roots, k, whole);
    for (int64_t k = 0; k < whole; k += INT64_C(1) << tables->fine_bits)
        roots_add(&tables->roots, root_of_unity(k, whole));
}

Tables tables_for(const Job *job, const Transform *transform, int64_t lanes)
{
    const Shape *shape = &job->node->shape;
    Tables tables = {.roots = {job->arena, job->node->type}};
    roots_add(&tables.roots, (Root){1, 0});
    Radices radices =
        radices_for(job->target, transform, job->node->type, transform->axis == shape->rank - 2);
    add_passes(&tables, radices, transform->length, job->target);
    tables.extra = (int64_t)tables.roots.list.count;
    for (int64_t k = 0; transform->is_real && k <= transform->length; k++)
        roots_add(&tables.roots, root_of_unity(k, 2 * transform->length));
    if (transform->is_second_step)
        add_twiddles(&tables, transform->length,
                     transform->length * shape->lengths[transform->axis], lanes);
    return tables;
}

int32_t *tables_places(const Tables *tables, int64_t length)
{
    int32_t *places = ARENA_NEW(tables->roots.arena, int32_t, (size_t)length + 1);
    for (int32_t k = 0; k < length; k++) {
        int32_t rest = k;
        for (size_t i = 0; i < tables->passes.count; rest /= tables->passes.items[i++].radix)
            places[k] += rest % tables->passes.items[i].radix * tables->passes.items[i].stride;
    }
    return places;
}
