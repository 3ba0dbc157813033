/* Makes the same calls on two tapes, of which one computes each at once. The other puts them off,
 * and may be refused memory: a call that then fails must have changed nothing but its destination.
 */
#include "harness.h"

#include <clave/lazy.h>
#include <string.h>

enum { SLOTS = 6, MOST_CALLS = 40, MOST_ELEMENTS = 4096 };

typedef struct Side {
    clave_context *context;
    clave_tape *tape;
    clave_lazy arrays[SLOTS], number, adapted;
    clave_array *shared;
    Choices choices;
    bool is_lazy;
    const clave_variable *written; /* by the last call */
} Side;

/* Integers, on which every way of computing must agree. */
static const clave_type types[] = {CLAVE_I64, CLAVE_I32, CLAVE_U8, CLAVE_BOOL};

static size_t size_of(const clave_lazy *array)
{
    size_t size = 1;
    for (size_t axis = 0; axis < array->rank; axis++)
        size *= (size_t)array->shape[axis];
    return size;
}

static clave_lazy *shown(Side *side, size_t slot)
{
    clave_lazy *array = &side->arrays[slot];
    if (side->is_lazy)
        SHOW(" #%zu (%s x %zu)", slot, clave_type_name(array->type), size_of(array));
    return array;
}

static clave_lazy *any_array(Side *side)
{
    return shown(side, choose(&side->choices, SLOTS));
}

static const clave_lazy *as_destination(Side *side, const clave_lazy *array)
{
    side->written = array->variable;
    return array;
}

/* Mostly an array of the same shape, or else a number. */
static const clave_lazy *partner(Side *side, const clave_lazy *array)
{
    size_t first = choose(&side->choices, SLOTS + SLOTS);
    for (size_t i = 0; first <= SLOTS && i < SLOTS; i++) {
        const clave_lazy *other = &side->arrays[(first + i) % SLOTS];
        if (other->rank == array->rank &&
            !memcmp(other->shape, array->shape, array->rank * sizeof *array->shape))
            return shown(side, (first + i) % SLOTS);
    }
    side->number = (clave_lazy){.type = CLAVE_I64, true, {(int64_t)choose(&side->choices, 9)}};
    return first == SLOTS + 1 ? any_array(side) : &side->number;
}

static void forget_adapted(Side *side)
{
    clave_lazy_release(side->tape, &side->adapted);
    side->adapted = (clave_lazy){0};
}

/* Few of the arrays suit as they are, so one is mostly made to: by a comparison, or a remainder. */
static clave_status adapt(Side *side, const char *ufunc, int64_t number, const clave_lazy **array)
{
    if (!choose(&side->choices, 4))
        return CLAVE_OK;
    clave_lazy made, operand = {.type = CLAVE_I64, .number = {number}};
    TRY(clave_lazy_apply(side->tape, clave_ufunc_find(ufunc), 2,
                         (const clave_lazy *[]){*array, &operand}, &made));
    forget_adapted(side);
    side->adapted = made;
    *array = &side->adapted;
    return CLAVE_OK;
}

static clave_status choose_mask(Side *side, const clave_lazy *base, const clave_lazy **mask)
{
    *mask = partner(side, base);
    *mask = (*mask)->variable ? *mask : side->adapted.rank ? &side->adapted : base;
    return *mask == &side->adapted ? CLAVE_OK : adapt(side, "greater", 3, mask);
}

static clave_status choose_places(Side *side, const clave_lazy *base, const clave_lazy **places)
{
    *places = any_array(side);
    return adapt(side, "remainder", base->rank ? base->shape[0] : 1, places);
}

static size_t choose_indices(Side *side, const clave_lazy *array, clave_index *indices)
{
    static const clave_index kinds[] = {
        {CLAVE_INDEX_SLICE, 0, INT64_MAX, 1},
        {CLAVE_INDEX_SLICE, 1, INT64_MAX, 1},
        {CLAVE_INDEX_SLICE, 0, -1, 1},
        {CLAVE_INDEX_SLICE, 1, -1, 1},
        {CLAVE_INDEX_SLICE, 2, INT64_MAX, 1},
        {CLAVE_INDEX_SLICE, 0, 4, 1},
        {CLAVE_INDEX_SLICE, 1, INT64_MAX, 2},
        {CLAVE_INDEX_SLICE, INT64_MAX, INT64_MIN, -1},
        {CLAVE_INDEX_AT, 1},
        {CLAVE_INDEX_AT, -1},
        {CLAVE_INDEX_NEW_AXIS},
        {CLAVE_INDEX_ELLIPSIS},
    };
    for (size_t axis = 0; axis < array->rank; axis++)
        indices[axis] = CHOOSE_FROM(&side->choices, kinds);
    return array->rank;
}

static const clave_ufunc *choose_operands(Side *side, const clave_lazy **operands, size_t *count)
{
    static const struct {
        const char *name;
        size_t arity;
    } ufuncs[] = {{"add", 2},     {"subtract", 2},  {"multiply", 2},    {"maximum", 2},
                  {"greater", 2}, {"remainder", 2}, {"bitwise_xor", 2}, {"invert", 1},
                  {"square", 1},  {"where", 3}};
    size_t which = choose(&side->choices, COUNT_OF(ufuncs));
    operands[0] = any_array(side);
    *count = ufuncs[which].arity;
    for (size_t i = 1; i < *count; i++)
        operands[i] = partner(side, operands[0]);
    return clave_ufunc_find(ufuncs[which].name);
}

static clave_status read_all(Side *side, const clave_lazy *array, int64_t *elements)
{
    return clave_lazy_read(side->tape, array, elements,
                           size_of(array) * clave_type_size(array->type));
}

/* ---- Calls that give an array ---------------------------------------------------------------- */

static clave_status create(Side *side, clave_lazy *out)
{
    static const int64_t shapes[][2] = {{144}, {12, 12}, {12}, {4}, {300}, {4, 12}, {1}};
    const int64_t *shape = CHOOSE_FROM(&side->choices, shapes);
    clave_type type = CHOOSE_FROM(&side->choices, types);
    size_t seed = choose(&side->choices, 8), size = clave_type_size(type);
    uint8_t bytes[300 * sizeof(int64_t)] = {0};
    for (size_t i = 0; i < 300; i++)
        bytes[i * size] = (uint8_t)((i * seed + i * i / 5) % (type == CLAVE_BOOL ? 2 : 11));
    return clave_lazy_create(side->tape, type, shape[1] ? 2 : 1, shape, seed == 7 ? NULL : bytes,
                             out);
}

static clave_status copy(Side *side, clave_lazy *out)
{
    const clave_lazy *source = any_array(side);
    return clave_lazy_copy(side->tape, source, CHOOSE_FROM(&side->choices, types), out);
}

static clave_status take_part(Side *side, clave_lazy *out)
{
    clave_index indices[CLAVE_MAX_RANK];
    const clave_lazy *base = any_array(side);
    size_t count = choose_indices(side, base, indices);
    return choose(&side->choices, 4) == 3 ? clave_lazy_get(side->tape, base, count, indices, out)
                                          : clave_lazy_index(base, count, indices, out);
}

static clave_status transpose(Side *side, clave_lazy *out)
{
    const clave_lazy *base = any_array(side);
    int64_t shape[CLAVE_MAX_RANK], strides[CLAVE_MAX_RANK];
    for (size_t axis = 0; axis < base->rank; axis++) {
        shape[axis] = base->shape[base->rank - 1 - axis];
        strides[axis] = base->strides[base->rank - 1 - axis];
    }
    return clave_lazy_view(base, base->type, base->rank, shape, strides, 0, out);
}

static clave_status reshape(Side *side, clave_lazy *out)
{
    const clave_lazy *base = any_array(side);
    int64_t shape[] = {-1, 2 + 10 * (int64_t)choose(&side->choices, 2)};
    return clave_lazy_reshape(side->tape, base, 1 + choose(&side->choices, 2), shape, out);
}

static clave_status apply(Side *side, clave_lazy *out)
{
    const clave_lazy *operands[3];
    size_t count;
    const clave_ufunc *ufunc = choose_operands(side, operands, &count);
    return clave_lazy_apply(side->tape, ufunc, count, operands, out);
}

static clave_status call(Side *side, clave_lazy *out)
{
    static const char *const formulas[] = {"sum($0)",   "max($0)",     "sum($0, axis=0)",
                                           "$0 @ $1",   "roll($0, 1)", "cumsum($0) + sum($1)",
                                           "$0[$0 > 3]"};
    const char *formula = CHOOSE_FROM(&side->choices, formulas);
    const clave_lazy *operands[2] = {any_array(side)};
    operands[1] = any_array(side);
    return clave_lazy_call(side->tape, formula, strstr(formula, "$1") ? 2 : 1, operands, 1, out);
}

static clave_status select_by_mask(Side *side, clave_lazy *out)
{
    const clave_lazy *base = any_array(side), *mask;
    TRY(choose_mask(side, base, &mask));
    return clave_lazy_get_masked(side->tape, base, mask, out);
}

static clave_status gather(Side *side, clave_lazy *out)
{
    const clave_lazy *base = any_array(side), *index;
    TRY(choose_places(side, base, &index));
    return clave_lazy_gather(side->tape, base, 1, &index, out);
}

/* ---- Calls that write, or that only wait ----------------------------------------------------- */

static clave_status assign(Side *side)
{
    clave_index indices[CLAVE_MAX_RANK];
    const clave_lazy *base = as_destination(side, any_array(side));
    size_t count = choose_indices(side, base, indices);
    clave_lazy part;
    TRY(clave_lazy_index(base, count, indices, &part));
    clave_lazy_release(side->tape, &part);
    return clave_lazy_set(side->tape, base, count, indices, partner(side, &part));
}

static clave_status apply_into(Side *side)
{
    const clave_lazy *operands[3];
    size_t count;
    const clave_ufunc *ufunc = choose_operands(side, operands, &count);
    return clave_lazy_apply_into(side->tape, ufunc, count, operands,
                                 as_destination(side, partner(side, operands[0])));
}

static clave_status assign_by_mask(Side *side)
{
    const clave_lazy *base = as_destination(side, any_array(side)), *mask;
    TRY(choose_mask(side, base, &mask));
    const clave_lazy *like = any_array(side);
    return clave_lazy_set_masked(side->tape, base, mask, partner(side, like));
}

static clave_status scatter(Side *side)
{
    const clave_lazy *base = as_destination(side, any_array(side)), *index;
    TRY(choose_places(side, base, &index));
    return clave_lazy_scatter(side->tape, base, 1, &index, partner(side, index));
}

static clave_status wait_for_one(Side *side)
{
    const clave_lazy *array = any_array(side);
    return clave_tape_wait(side->tape, 1, &array);
}

static clave_status share(Side *side)
{
    clave_array *shared;
    TRY(clave_lazy_to_array(side->tape, any_array(side), &shared));
    clave_array_release(side->shared);
    side->shared = shared;
    return CLAVE_OK;
}

/* Behind the tape's back. */
static clave_status write_shared(Side *side)
{
    static const int64_t zeros[MOST_ELEMENTS];
    clave_array *shared = side->shared;
    if (shared)
        TRY(clave_array_write(shared, zeros,
                              (size_t)clave_array_size(shared) *
                                  clave_type_size(clave_array_type(shared))));
    clave_array_release(shared);
    side->shared = NULL;
    return CLAVE_OK;
}

/* ---- Both sides ------------------------------------------------------------------------------ */

#define MAKES(function)                                                                            \
    {                                                                                              \
#function, .make = (function)                                                              \
    }
#define ACTS(function)                                                                             \
    {                                                                                              \
#function, .act = (function)                                                               \
    }

static const struct {
    const char *name;
    clave_status (*make)(Side *side, clave_lazy *out), (*act)(Side *side);
} calls[] = {MAKES(apply),          MAKES(apply),     MAKES(take_part),   MAKES(create),
             MAKES(copy),           MAKES(transpose), MAKES(reshape),     MAKES(call),
             MAKES(select_by_mask), MAKES(gather),    ACTS(assign),       ACTS(apply_into),
             ACTS(assign_by_mask),  ACTS(scatter),    ACTS(wait_for_one), ACTS(share),
             ACTS(write_shared)};

static clave_status make_one_call(Side *side)
{
    size_t which = choose(&side->choices, COUNT_OF(calls));
    side->written = NULL;
    if (side->is_lazy)
        SHOW("%s:", calls[which].name);
    if (calls[which].act)
        return calls[which].act(side);
    clave_lazy made, *slot = any_array(side);
    TRY(calls[which].make(side, &made));
    /* Only one side may have got a number. */
    clave_lazy number = made;
    if (!made.variable)
        TRY(clave_lazy_copy(side->tape, &number, number.type, &made));
    bool is_kept = size_of(&made) <= MOST_ELEMENTS && made.type <= CLAVE_U64;
    clave_lazy_release(side->tape, is_kept ? slot : &made);
    if (is_kept)
        *slot = made;
    return CLAVE_OK;
}

static void open_side(Side *side, clave_context *context)
{
    static const uint8_t first_arrays[] = {0, 0, 1, 0, 1, 2, 0, 3, 3, 1, 0, 4, 3, 0, 3, 4, 0, 5};
    *side = (Side){context, .choices = {first_arrays, sizeof first_arrays}};
    SUCCEED(clave_tape_create(context, &side->tape));
    for (size_t i = 0; i < SLOTS; i++)
        SUCCEED(create(side, &side->arrays[i]));
}

static void close_side(Side *side)
{
    for (size_t i = 0; i < SLOTS; i++)
        clave_lazy_release(side->tape, &side->arrays[i]);
    forget_adapted(side);
    clave_array_release(side->shared);
    clave_tape_release(side->tape);
}

static void compare(Side *lazy, Side *eager, size_t slot, bool may_be_lost)
{
    static int64_t found[MOST_ELEMENTS], expected[MOST_ELEMENTS];
    const clave_lazy *a = &lazy->arrays[slot], *b = &eager->arrays[slot];
    SHOW("#%zu\n", slot);
    ENSURE(a->type == b->type && a->rank == b->rank);
    ENSURE(!memcmp(a->shape, b->shape, a->rank * sizeof *a->shape));
    clave_status status = read_all(lazy, a, found);
    if (status != CLAVE_OK && may_be_lost && strstr(clave_last_error(), "is lost"))
        return;
    SUCCEED(status);
    SUCCEED(read_all(eager, b, expected));
    ENSURE(!memcmp(found, expected, size_of(a) * clave_type_size(a->type)));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const tunings[] = {
        "immediate_elements=4 interpret_us=1000000000 tape_entries=8",
        "immediate_elements=4 interpret_us=1000000000",
        "immediate_elements=8 interpret_us=2 tape_entries=16",
        "immediate_elements=0 interpret_us=0 small_bytes=0",
        "immediate_elements=4 interpret_us=0 whole_bytes=0 piece_bytes=6000"};
    static clave_context *at_once;
    at_once = at_once ? at_once : open_host("immediate_elements=100000 interpret_us=1000000000");
    Choices choices = {bytes, size};
    Side lazy, eager;
    open_side(&lazy, open_host(CHOOSE_FROM(&choices, tunings)));
    open_side(&eager, at_once);
    scarcity_plan(choose(&choices, 256));
    lazy.choices = choices;
    lazy.is_lazy = true;
    const clave_variable *spoilt = NULL;
    for (int made = 0; made < MOST_CALLS && lazy.choices.left && !spoilt; made++) {
        eager.choices = lazy.choices;
        scarcity_begin();
        clave_status status = make_one_call(&lazy);
        bool was_refused = scarcity_end();
        SHOW("%s. %s\n", was_refused ? ", refused memory" : "", status ? clave_last_error() : "");
        if (was_refused && status == CLAVE_ERROR_MEMORY) {
            spoilt = lazy.written;
            forget_adapted(&lazy);
            forget_adapted(&eager);
            continue;
        }
        ENSURE((make_one_call(&eager) == CLAVE_OK) == (status == CLAVE_OK));
        SUCCEED(clave_tape_wait(eager.tape, 0, NULL));
    }
    for (size_t slot = 0; slot < SLOTS; slot++) {
        if (lazy.arrays[slot].variable != spoilt)
            compare(&lazy, &eager, slot, spoilt);
    }
    close_side(&lazy);
    close_side(&eager);
    clave_context_release(lazy.context);
    return 0;
}
