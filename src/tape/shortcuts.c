#include "tape/shortcuts.h"

#include "core/error.h"
#include "core/integer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* In units of the tuning's immediate_elements. */
enum { MOST_IN_ONE_PASS = 128, MOST_IN_PRODUCTS = 16 };

struct Shortcut {
    const char *formula;
    size_t arity;
    bool (*suits)(const View *a, const View *b, int64_t unit);
    clave_status (*take)(clave_tape *, const Shortcut *, const Stream *, View *out);
    const char *ufunc; /* of a reduction */
};

static bool is_plain_float(clave_type type)
{
    return type == CLAVE_F32 || type == CLAVE_F64;
}

static void give_number(const void *value, clave_type wide, clave_type type, View *out)
{
    view_make_number(out, type);
    block_convert(&(Block){(char *)value, 0, wide}, &(Block){(char *)&out->number, 0, type}, 1);
}

static clave_status give_array(clave_tape *tape, clave_type type, const Shape *shape, View *out,
                               char **elements)
{
    Entry *entry;
    TRY(entry_allocate(tape, type, shape, &entry));
    *elements = entry->address;
    return variable_create(tape, entry, out);
}

/* ---- Reductions ------------------------------------------------------------------------------ */

static bool suits_reduction(const View *a, const View *b, int64_t unit)
{
    (void)b;
    return view_size(a) && view_size(a) <= MOST_IN_ONE_PASS * unit &&
           (a->type <= CLAVE_U64 || is_plain_float(a->type));
}

static bool suits_float_reduction(const View *a, const View *b, int64_t unit)
{
    return is_plain_float(a->type) && suits_reduction(a, b, unit);
}

/* Each place in a block has a running result of its own. */
typedef struct Fold {
    UfuncLoop loop;
    clave_type type;
    int64_t length;
    BlockRoom results;
} Fold;

static void fold_block(void *state, const Block *block, int64_t length)
{
    Fold *fold = state;
    BlockRoom room;
    const char *values = block_gather(block, fold->type, length, &room);
    int64_t size = type_info[fold->type].size, met = min_i64(length, fold->length);
    fold->loop(&fold->results, (const void *[]){&fold->results, values}, met);
    memcpy((char *)&fold->results + met * size, values + met * size, (size_t)((length - met) * size));
    fold->length = max_i64(fold->length, length);
}

static void fold_all(Fold *fold, const clave_ufunc *ufunc, const Stream *values)
{
    Lane lane = ufunc->conditions ? LANE_I64 : lane_of(values->view->type);
    fold->loop = ufunc->loops[lane];
    fold->type = ufunc->conditions ? CLAVE_BOOL : lane_types[lane];
    fold->length = 0;
    blocks_visit(1, values, fold_block, fold);
    char *results = (char *)&fold->results;
    for (int64_t half; (half = fold->length / 2);) {
        fold->length -= half;
        fold->loop(results,
                   (const void *[]){results, results + fold->length * type_info[fold->type].size},
                   half);
    }
}

static clave_status reduce(clave_tape *tape, const Shortcut *shortcut, const Stream *values,
                           View *out)
{
    (void)tape;
    const clave_ufunc *ufunc = clave_ufunc_find(shortcut->ufunc);
    clave_type type = values->view->type;
    Fold fold;
    fold_all(&fold, ufunc, values);
    if (shortcut->suits == suits_float_reduction)
        fold.results.f64[0] /= (double)view_size(values->view);
    give_number(&fold.results, fold.type,
                ufunc->conditions                    ? CLAVE_BOOL
                : strcmp(shortcut->ufunc, "add") == 0 ? type_of_total(type)
                                                     : type,
                out);
    return CLAVE_OK;
}

typedef struct Search {
    double sign, best;
    int64_t seen, place;
} Search;

static void search_block(void *state, const Block *block, int64_t length)
{
    Search *search = state;
    BlockRoom room;
    const double *values = block_gather(block, CLAVE_F64, length, &room);
    for (int64_t i = 0; i < length && !isnan(search->best); i++) {
        if (!(search->sign * values[i] <= search->best)) {
            search->best = search->sign * values[i];
            search->place = search->seen + i;
        }
    }
    search->seen += length;
}

static clave_status find_extreme(clave_tape *tape, const Shortcut *shortcut, const Stream *values,
                                 View *out)
{
    (void)tape;
    Search search = {strcmp(shortcut->ufunc, "maximum") == 0 ? 1 : -1, -INFINITY};
    blocks_visit(1, values, search_block, &search);
    give_number(&search.place, CLAVE_I64, CLAVE_I64, out);
    return CLAVE_OK;
}

/* ---- Products -------------------------------------------------------------------------------- */

static bool suits_product(const View *a, const View *b, int64_t unit)
{
    if (a->type != b->type || !is_plain_float(a->type) || a->rank - 1 > 1 || b->rank - 1 > 1 ||
        a->shape[a->rank - 1] != b->shape[0] || !unit)
        return false;
    int64_t rows = a->rank == 2 ? a->shape[0] : 1, columns = b->rank == 2 ? b->shape[1] : 1;
    int64_t results = saturated_product(rows, columns);
    return results <= unit && saturated_product(results, b->shape[0]) <=
                                  (results == 1 ? MOST_IN_ONE_PASS : MOST_IN_PRODUCTS) * unit;
}

static double dot(Block a, Block b, int64_t length)
{
    enum { WAYS = 8 };
    double sums[WAYS] = {0};
    BlockRoom rooms[2];
    for (int64_t count; length; length -= count) {
        count = min_i64(length, BLOCK_LENGTH);
        const double *x = block_gather(&a, CLAVE_F64, count, &rooms[0]);
        const double *y = block_gather(&b, CLAVE_F64, count, &rooms[1]);
        int64_t i = 0;
        for (; i + WAYS <= count; i += WAYS) {
            for (int way = 0; way < WAYS; way++)
                sums[way] += x[i + way] * y[i + way];
        }
        for (; i < count; i++)
            sums[0] += x[i] * y[i];
        a.first += count * a.stride;
        b.first += count * b.stride;
    }
    return ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
}

static clave_status multiply(clave_tape *tape, const Shortcut *shortcut, const Stream *operands,
                             View *out)
{
    (void)shortcut;
    const View *a = operands[0].view, *b = operands[1].view;
    clave_type type = a->type;
    int64_t size = type_info[type].size, rows = 1, columns = 1;
    Shape shape = {0};
    if (a->rank == 2)
        shape.lengths[shape.rank++] = rows = a->shape[0];
    if (b->rank == 2)
        shape.lengths[shape.rank++] = columns = b->shape[1];
    char *results = (char *)&out->number;
    if (shape.rank)
        TRY(give_array(tape, type, &shape, out, &results));
    else
        give_number(&(double){0}, CLAVE_F64, type, out);
    for (int64_t i = 0; i < rows; i++) {
        Block row = {operands[0].first + i * a->strides[0] * size, a->strides[a->rank - 1] * size,
                     type};
        for (int64_t j = 0; j < columns; j++, results += size) {
            Block column = {operands[1].first + j * b->strides[b->rank - 1] * size,
                            b->strides[0] * size, type};
            double sum = dot(row, column, b->shape[0]);
            memcpy(results, type == CLAVE_F32 ? (void *)&(float){(float)sum} : &sum, (size_t)size);
        }
    }
    return CLAVE_OK;
}

/* ---- Gathering ------------------------------------------------------------------------------- */

static bool suits_gather(const View *a, const View *indices, int64_t unit)
{
    return a->rank == 1 && type_is_integer(indices->type) && indices->type != CLAVE_U64 &&
           indices->rank && view_size(indices) < MOST_IN_ONE_PASS * unit;
}

typedef struct Gather {
    const Stream *source;
    char *results;
    clave_status status;
} Gather;

static void gather_block(void *state, const Block *block, int64_t length)
{
    Gather *gather = state;
    BlockRoom room;
    const View *source = gather->source->view;
    const int64_t *indices = block_gather(block, CLAVE_I64, length, &room);
    int64_t size = type_info[source->type].size, count = source->shape[0];
    for (int64_t i = 0; i < length && gather->status == CLAVE_OK; i++, gather->results += size) {
        int64_t index = indices[i] + (indices[i] < 0 ? count : 0);
        const char *element = gather->source->first;
        if (index < 0 || index >= count)
            gather->status = FAIL(CLAVE_ERROR_DATA,
                                  "index %" PRId64 " is out of range for an axis of length %" PRId64,
                                  indices[i], count);
        else if (size == 8)
            memcpy(gather->results, element + index * source->strides[0] * 8, 8);
        else
            memcpy(gather->results, element + index * source->strides[0] * size, (size_t)size);
    }
}

static clave_status gather_all(clave_tape *tape, const Shortcut *shortcut, const Stream *operands,
                               View *out)
{
    (void)shortcut;
    Shape shape = view_shape(operands[1].view);
    Gather gather = {operands};
    TRY(give_array(tape, operands->view->type, &shape, out, &gather.results));
    blocks_visit(1, &operands[1], gather_block, &gather);
    if (gather.status != CLAVE_OK)
        variable_destroy(tape, out->variable);
    return gather.status;
}

/* ---- The table ------------------------------------------------------------------------------- */

static const Shortcut shortcuts[] = {
    {"$0 @ $1", 2, suits_product, multiply},
    {"$0[$1]", 2, suits_gather, gather_all},
    {"sum($0)", 1, suits_reduction, reduce, "add"},
    {"mean($0)", 1, suits_float_reduction, reduce, "add"},
    {"min($0)", 1, suits_reduction, reduce, "minimum"},
    {"max($0)", 1, suits_reduction, reduce, "maximum"},
    {"any($0)", 1, suits_reduction, reduce, "logical_or"},
    {"all($0)", 1, suits_reduction, reduce, "logical_and"},
    {"argmin($0)", 1, suits_float_reduction, find_extreme, "minimum"},
    {"argmax($0)", 1, suits_float_reduction, find_extreme, "maximum"},
};

const Shortcut *shortcut_find(const clave_tape *tape, const char *formula, size_t count,
                              const Term *terms)
{
    for (const Shortcut *shortcut = shortcuts; shortcut < shortcuts + COUNT_OF(shortcuts);
         shortcut++) {
        if (shortcut->arity == count && strcmp(shortcut->formula, formula) == 0)
            return shortcut->suits(&terms[0].view, &terms[count - 1].view,
                                   tape->tuning->immediate_elements)
                       ? shortcut
                       : NULL;
    }
    return NULL;
}

clave_status shortcut_take(clave_tape *tape, const Shortcut *shortcut, const Stream *operands,
                           View *out)
{
    return shortcut->take(tape, shortcut, operands, out);
}
