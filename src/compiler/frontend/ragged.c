/* Sums over slices whose length changes from round to round, as in dot(L[i, :i], x[:i]).
 *
 * A plan's shapes are concrete, so each length would need a plan. Here the slices are padded to a
 * power of two with their own neighbours, and a mask leaves those out of the sum. */
#include "compiler/frontend/checker.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/frontend/subscript.h"
#include "compiler/frontend/temporal.h"
#include "compiler/ir/builder/arithmetic.h"
#include "core/integer.h"

#include <string.h>

enum { SHORTEST_PADDED = 256 };

/* A subscript that gives a vector. */
typedef struct Slice {
    const Syntax *syntax;
    Value *parts; /* the array, and then an index for each axis */
    Value *slice; /* one of those */
    Node *start, *stop;
    int64_t axis_length;
} Slice;

typedef struct Ragged {
    Checker *checker;
    Builder *builder;
    LIST(Slice) slices;
} Ragged;

/* ---- Finding the slices ---------------------------------------------------------------------- */

/* Whether it may be evaluated twice: it draws no random numbers. */
static bool is_plain(const Syntax *syntax)
{
    bool is = syntax->kind != SYNTAX_CALL || strcmp(syntax->name, "len") == 0;
    for (size_t i = 0; is && i < syntax->children.count; i++)
        is = !syntax->children.items[i] || is_plain(syntax->children.items[i]);
    return is;
}

/* Of operators that no element of the padding can make fail. */
static bool is_arithmetic(const Syntax *syntax)
{
    bool is = syntax->kind == SYNTAX_CHAIN;
    for (size_t i = 1; is && i < syntax->children.count; i++) {
        const Syntax *operand = syntax->children.items[i];
        TokenKind symbol = operand->operator_before;
        is = symbol == TOKEN_PLUS || symbol == TOKEN_MINUS || symbol == TOKEN_STAR ||
             symbol == TOKEN_SLASH ||
             ((symbol == TOKEN_CARET || symbol == TOKEN_TWO_STARS) &&
              operand->kind == SYNTAX_NUMBER);
    }
    return is;
}

static size_t count_slices(const Syntax *syntax)
{
    size_t count = 0;
    for (size_t i = 1; syntax->kind == SYNTAX_SUBSCRIPT && i < syntax->children.count; i++)
        count += syntax->children.items[i]->kind == SYNTAX_SLICE;
    return count;
}

static bool is_single(const Value *value)
{
    return value->kind == VALUE_NODE && value->node->shape.rank == 0;
}

static bool is_whole_number(const Value *value)
{
    return value->kind == VALUE_NODE && node_is_number(value->node) &&
           type_is_integer(value->node->type) && !value->node->changes_in_kernel;
}

static bool add_slice(Ragged *ragged, const Syntax *syntax)
{
    size_t count = syntax->children.count;
    Slice found = {syntax, ARENA_NEW(ragged->builder->arena, Value, count)};
    for (size_t i = 0; i < count; i++) {
        Value *part = &found.parts[i];
        *part = checker_evaluate(ragged->checker, syntax->children.items[i]);
        if (part->kind == VALUE_SLICE)
            found.slice = part;
        else if (i ? !is_single(part)
                   : part->kind != VALUE_NODE || part->node->shape.rank != (int64_t)count - 1)
            return false;
    }
    if (!found.slice)
        return false;
    const Value *ends = found.slice->items;
    if (value_is_given(&ends[2]) || (value_is_given(&ends[0]) && !is_whole_number(&ends[0])) ||
        (value_is_given(&ends[1]) && !is_whole_number(&ends[1])))
        return false;
    found.axis_length = found.parts->node->shape.lengths[found.slice - found.parts - 1];
    found.start = slice_end(ragged->builder, &ends[0], found.axis_length, false, false);
    found.stop = slice_end(ragged->builder, &ends[1], found.axis_length, false, true);
    LIST_PUSH(ragged->builder->arena, ragged->slices, found);
    return true;
}

/* False unless it is arithmetic on such slices and on single values. */
static bool find_slices(Ragged *ragged, const Syntax *syntax)
{
    if (count_slices(syntax))
        return count_slices(syntax) == 1 && add_slice(ragged, syntax);
    if (!is_arithmetic(syntax)) {
        Value value = checker_evaluate(ragged->checker, syntax);
        return is_single(&value);
    }
    bool fits = true;
    for (size_t i = 0; fits && i < syntax->children.count; i++)
        fits = find_slices(ragged, syntax->children.items[i]);
    return fits;
}

/* ---- Padding them ---------------------------------------------------------------------------- */

static Node *length_of(Builder *builder, const Slice *slice)
{
    return builder_binary(builder, &operation_subtract, slice->stop, slice->start);
}

/* The length that they share now, if a loop changes it; or NULL. */
static Node *find_length(const Ragged *ragged)
{
    Builder *builder = ragged->builder;
    Node *length = length_of(builder, ragged->slices.items);
    for (size_t i = 0; i < ragged->slices.count; i++) {
        const Slice *slice = &ragged->slices.items[i];
        Node *own = length_of(builder, slice);
        /* One that moves as a whole has a single plan already. */
        if (slice->start->follows_round == slice->stop->follows_round ||
            !builder_holds(builder, builder_binary(builder, &operation_subtract, own, length),
                           &operation_equal, 0))
            return NULL;
    }
    return length;
}

/* The most that each can be lengthened to, at the end that moves. */
static int64_t find_room(const Ragged *ragged, bool grows_forwards)
{
    int64_t room = INT64_MAX;
    for (size_t i = 0; i < ragged->slices.count; i++) {
        const Slice *slice = &ragged->slices.items[i];
        if (slice->stop->follows_round != grows_forwards)
            return 0;
        int64_t fixed =
            (int64_t)builder_guard(ragged->builder, grows_forwards ? slice->start : slice->stop)
                .real;
        room = min_i64(room, grows_forwards ? slice->axis_length - fixed : fixed);
    }
    return room;
}

static Value padded_value(const Ragged *ragged, const Syntax *syntax, int64_t padded)
{
    Builder *builder = ragged->builder;
    if (count_slices(syntax)) {
        const Slice *slice = ragged->slices.items;
        while (slice->syntax != syntax)
            slice++;
        Node *size = builder_size(builder, padded);
        Node *start = slice->stop->follows_round
                          ? slice->start
                          : builder_binary(builder, &operation_subtract, slice->stop, size);
        slice->slice->items = (Value[3]){
            value_of(start), value_of(builder_binary(builder, &operation_add, start, size))};
        return value_subscript(builder, slice->parts, slice->parts + 1, syntax->children.count - 1);
    }
    if (!is_arithmetic(syntax))
        return checker_evaluate(ragged->checker, syntax);
    Value result = padded_value(ragged, syntax->children.items[0], padded);
    for (size_t i = 1; i < syntax->children.count; i++) {
        const Syntax *operand = syntax->children.items[i];
        Value right = padded_value(ragged, operand, padded);
        builder->span = operand->operator_span;
        result = value_binary(builder, operand->operator_before, &result, &right);
    }
    return result;
}

/* ---- The sum --------------------------------------------------------------------------------- */

/* The decomposition that it stands for, of operands a and b; or NULL. */
static const char *form_of(const Checker *checker, const Syntax *syntax)
{
    size_t count = syntax->children.count;
    if (syntax->kind == SYNTAX_CHAIN)
        return count == 2 && syntax->children.items[1]->operator_before == TOKEN_AT ? "a @ b"
                                                                                    : NULL;
    if (syntax->kind != SYNTAX_CALL || map_find_name(&checker->scope->definitions, syntax->name))
        return NULL;
    return count == 1 && strcmp(syntax->name, "sum") == 0   ? "sum(a)"
           : count == 2 && strcmp(syntax->name, "dot") == 0 ? "dot(a, b)"
                                                            : NULL;
}

bool checker_pad_sum(Checker *checker, const Syntax *syntax, Value *out)
{
    Builder *builder = checker->builder;
    const char *form = builder->graph->rounds_done ? form_of(checker, syntax) : NULL;
    if (!form)
        return false;
    Ragged ragged = {checker, builder};
    for (size_t i = 0; i < syntax->children.count; i++) {
        const Syntax *operand = syntax->children.items[i];
        size_t before = ragged.slices.count;
        if (operand->keyword || !is_plain(operand) || !find_slices(&ragged, operand) ||
            ragged.slices.count == before)
            return false;
    }
    Node *length = find_length(&ragged);
    bool grows_forwards = ragged.slices.items->stop->follows_round;
    int64_t room = length ? find_room(&ragged, grows_forwards) : 0, padded = SHORTEST_PADDED;
    if (room == 0)
        return false;
    while (padded < room && !builder_holds(builder, length, &operation_less_equal, (double)padded))
        padded *= 2;
    padded = min_i64(padded, room);
    Node *counts = DECOMPOSE(builder, grows_forwards ? "arange(p) < n" : "arange(p) >= p - n",
                             {"p", builder_size(builder, padded)}, {"n", length});
    Node *operands[2] = {0};
    for (size_t i = 0; i < syntax->children.count; i++) {
        Node *values = padded_value(&ragged, syntax->children.items[i], padded).node;
        operands[1] = operands[i] = builder_select(
            builder, counts, values, builder_cast(builder, builder_size(builder, 0), values->type));
    }
    builder->span = syntax->span;
    *out = value_of(DECOMPOSE(builder, form, {"a", operands[0]}, {"b", operands[1]}));
    return true;
}
