#include "tape/shortcuts.h"

#include "core/error.h"
#include "core/integer.h"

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
    memcpy((char *)&fold->results + met * size, values + met * size,
           (size_t)((length - met) * size));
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
                ufunc->conditions                     ? CLAVE_BOOL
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

static bool are_tiny(const View *a, const View *b)
{
    return view_size(a) <= BLOCK_LENGTH && view_size(b) <= BLOCK_LENGTH;
}

static bool suits_product(const View *a, const View *b, int64_t unit)
{
    if (a->type != b->type || a->rank - 1 > 1 || b->rank - 1 > 1 ||
        a->shape[a->rank - 1] != b->shape[0] || !unit ||
        !(is_plain_float(a->type) || (type_is_complex(a->type) && are_tiny(a, b))))
        return false;
    int64_t rows = a->rank == 2 ? a->shape[0] : 1, columns = b->rank == 2 ? b->shape[1] : 1;
    int64_t results = saturated_product(rows, columns);
    return results && results <= min_i64(unit, BLOCK_LENGTH) &&
           saturated_product(results, b->shape[0]) <=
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
    return ((sums[0] + sums[1]) + (sums[2] + sums[3])) +
           ((sums[4] + sums[5]) + (sums[6] + sums[7]));
}

static void multiply_by_dots(const Stream *operands, int64_t rows, int64_t columns, double *results)
{
    const View *a = operands[0].view, *b = operands[1].view;
    int64_t size = type_info[a->type].size;
    for (int64_t i = 0; i < rows; i++) {
        Block row = {operands[0].first + i * a->strides[0] * size, a->strides[a->rank - 1] * size,
                     a->type};
        for (int64_t j = 0; j < columns; j++) {
            Block column = {operands[1].first + j * b->strides[b->rank - 1] * size,
                            b->strides[0] * size, b->type};
            *results++ = dot(row, column, b->shape[0]);
        }
    }
}

static const double *as_dense(Stream operand, clave_type type, BlockRoom *room)
{
    if (operand.view->type == type && view_is_whole(operand.view, view_size(operand.view)))
        return (const double *)operand.first;
    Shape shape = view_shape(operand.view);
    View dense;
    view_make_whole(&dense, type, &shape);
    blocks_copy((Stream){(char *)room, &dense}, operand);
    return room->f64;
}

static void multiply_tiny(const Stream *operands, clave_type wide, int64_t rows, int64_t columns,
                          double *results)
{
    BlockRoom rooms[2];
    const double *a = as_dense(operands[0], wide, &rooms[0]);
    const double *b = as_dense(operands[1], wide, &rooms[1]);
    int64_t inner = operands[1].view->shape[0], parts = type_is_complex(wide) ? 2 : 1;
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t j = 0; j < columns; j++, results += parts) {
            const double *x = a + i * inner * parts, *y = b + j * parts;
            double sum[2] = {0};
            for (int64_t k = 0; k < inner; k++, x += parts, y += columns * parts) {
                sum[0] += parts == 1 ? x[0] * y[0] : x[0] * y[0] - x[1] * y[1];
                sum[1] += parts == 1 ? 0 : x[0] * y[1] + x[1] * y[0];
            }
            results[0] = sum[0];
            results[parts - 1] = sum[parts - 1];
        }
    }
}

static clave_status multiply(clave_tape *tape, const Shortcut *shortcut, const Stream *operands,
                             View *out)
{
    (void)shortcut;
    const View *a = operands[0].view, *b = operands[1].view;
    clave_type type = a->type, wide = lane_types[lane_of(type)];
    int64_t rows = 1, columns = 1;
    Shape shape = {0};
    if (a->rank == 2)
        shape.lengths[shape.rank++] = rows = a->shape[0];
    if (b->rank == 2)
        shape.lengths[shape.rank++] = columns = b->shape[1];
    BlockRoom results;
    if (type_is_complex(type) || (shape.rank && are_tiny(a, b)))
        multiply_tiny(operands, wide, rows, columns, results.f64);
    else
        multiply_by_dots(operands, rows, columns, results.f64);
    if (!shape.rank) {
        give_number(&results, wide, type, out);
        return CLAVE_OK;
    }
    Entry *entry;
    TRY(entry_allocate(tape, type, &shape, &entry));
    block_convert(&(Block){(char *)&results, type_info[wide].size, wide},
                  &(Block){entry->address, type_info[type].size, type}, rows * columns);
    return variable_create(tape, entry, out);
}

/* ---- The table ------------------------------------------------------------------------------- */

static const Shortcut shortcuts[] = {
    {"$0 @ $1", 2, suits_product, multiply},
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
