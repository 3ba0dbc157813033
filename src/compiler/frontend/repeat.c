#include "compiler/frontend/repeat.h"

#include "compiler/frontend/categorical.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"

/* Past this a float no longer counts in ones. */
#define MAX_ROUNDS 0x1p53

/* The count stays an argument, so the plan depends only on its being valid. */
static Node *checked_count(Builder *builder, const Value *given)
{
    const char *what = "the number of rounds";
    Node *count = value_node(builder, given);
    if (!node_is_number(count))
        count = builder_variable(builder, value_number(builder, given, what));
    Node *is_valid = DECOMPOSE(builder, "0 <= n <= most and n == floor(n)", {"n", count},
                               {"most", builder_literal(builder, number_float(MAX_ROUNDS))});
    if (!builder_guard(builder, is_valid).magnitude)
        VALUE_FAIL(builder, given, "%s must be a whole number from 0 to 2^53, not %s", what,
                   number_text(count->number).text);
    return count->is_variable ? count : builder_variable(builder, count->number);
}

/* Its counter is one step before its first value. */
static Node *start_range(Repeat *repeat)
{
    Builder *builder = repeat->builder;
    const Syntax *range = repeat->statement->children.items[0];
    size_t given = range->children.count;
    Node *numbers[] = {builder_size(builder, 0), NULL, builder_size(builder, 1)};
    Value last = {0};
    for (size_t i = 0; i < given; i++) {
        last = checker_evaluate(repeat->checker, range->children.items[i]);
        numbers[i + (given == 1)] = value_awaited_integer(builder, &last, "each argument of range");
    }
    repeat->step = numbers[2];
    if (builder_holds(builder, repeat->step, &operation_equal, 0))
        VALUE_FAIL(builder, &last, "the step of a range cannot be 0");
    Value count =
        value_of(DECOMPOSE(builder, "maximum(0, -((start - stop) // step))", {"start", numbers[0]},
                           {"stop", numbers[1]}, {"step", repeat->step}));
    repeat->count = checked_count(builder, &count);
    return builder_binary(builder, &operation_subtract, numbers[0], repeat->step);
}

void repeat_carry(Repeat *repeat, const char *name)
{
    Value value;
    if (checker_find(repeat->checker, name, &value))
        checker_assign(repeat->checker, name, numerals_plain(repeat->builder, &value));
    name_set_add(&repeat->carried, name);
}

/* Looking up every name also evaluates the inputs that are formulas, outside the loop. */
static void find_carried(Repeat *repeat)
{
    const Uses *uses = &repeat->uses;
    for (size_t i = 0; i < uses->read.list.count; i++) {
        const char *name = uses->read.list.items[i];
        if (checker_find(repeat->checker, name, &(Value){0}) && name_set_has(&uses->assigned, name))
            repeat_carry(repeat, name);
    }
}

/* A counter that the body does not read has its last value from the start. */
static void start_counter(Repeat *repeat, Node *before_first)
{
    Builder *builder = repeat->builder;
    const char *name = repeat->statement->name;
    if (name_set_has(&repeat->uses.assigned, name))
        BUILDER_FAIL(builder, "'%s' counts this loop's rounds, so the loop cannot assign it", name);
    name_set_add(&repeat->uses.assigned, name);
    name_set_add(&repeat->uses.certain, name);
    if (!name_set_has(&repeat->uses.read, name)) {
        before_first = DECOMPOSE(builder, "before + count * step", {"before", before_first},
                                 {"count", repeat->count}, {"step", repeat->step});
        repeat->step = NULL;
    }
    checker_assign(repeat->checker, name, value_of(before_first));
}

/* Returns false if the loop has no rounds. */
static bool start(Repeat *repeat)
{
    Checker *checker = repeat->checker;
    Syntax *const *parts = repeat->statement->children.items;
    SyntaxKind kind = repeat->statement->kind;
    Node *counter = kind == SYNTAX_FOR ? start_range(repeat) : NULL;
    if (kind == SYNTAX_REPEAT) {
        Value count = checker_evaluate(checker, parts[0]);
        repeat->count = checked_count(repeat->builder, &count);
    }
    if (repeat->count ? builder_holds(repeat->builder, repeat->count, &operation_equal, 0)
                      : !checker_decide(checker, checker_condition(checker, parts[0])))
        return false;
    repeat->uses = syntax_uses(checker->arena, parts[1], repeat->count ? NULL : parts[0],
                               &checker->scope->definitions);
    if (counter)
        start_counter(repeat, counter);
    find_carried(repeat);
    return true;
}

void checker_run_loop(Checker *checker, const Syntax *loop)
{
    Builder *builder = checker->builder;
    Repeat repeat = {checker, builder, loop, .carried = {{checker->arena}}};
    if (!start(&repeat))
        return;
    repeat.random_streams = builder->graph->random_streams;
    repeat.round_key = builder->round_key;
    if (!repeat.count || !repeat_in_kernel(&repeat))
        repeat_in_stages(&repeat);
    builder->round_key = repeat.round_key;
}

/* Programs rely on the random bits that follow from this key, so docs/reference/random.md defines
 * it. */
void repeat_round(const Repeat *repeat, Node *round)
{
    Builder *builder = repeat->builder;
    Node *outer =
        repeat->round_key ? repeat->round_key : builder_literal(builder, number_integer(0));
    builder->graph->random_streams = repeat->random_streams;
    builder->round_key = DECOMPOSE(builder, "(u64(round) + (outer + 1)) * 0x9E3779B97F4A7C15",
                                   {"round", round}, {"outer", outer});
    const char *const *names = repeat->carried.list.items;
    Value *before = ARENA_NEW(builder->arena, Value, repeat->carried.list.count);
    for (size_t i = 0; i < repeat->carried.list.count; i++)
        checker_find(repeat->checker, names[i], &before[i]);
    const Syntax *loop = repeat->statement;
    if (repeat->step)
        repeat_set_value(repeat, loop->name,
                         builder_binary(builder, &operation_add, repeat_value(repeat, loop->name),
                                        repeat->step));
    checker_run_block(repeat->checker, repeat->checker->scope, loop->children.items[1]);
    for (size_t i = 0; i < repeat->carried.list.count; i++) {
        Value after;
        if (!checker_find(repeat->checker, names[i], &after))
            continue;
        after = numerals_plain(builder, &after);
        checker_assign(repeat->checker, names[i], after);
        if (time_type_name(after.time) != time_type_name(before[i].time))
            BUILDER_FAIL(builder,
                         "'%s' passes from round to round, so it must start as what it becomes, "
                         "which is %s",
                         names[i], after.time.kind ? time_type_name(after.time) : "no time");
        if (after.categories != before[i].categories)
            BUILDER_FAIL(builder,
                         "'%s' passes from round to round, so it cannot become text, stop being "
                         "text, or gain new categories",
                         names[i]);
    }
}

Node *repeat_value(const Repeat *repeat, const char *name)
{
    Value value;
    if (!checker_find(repeat->checker, name, &value))
        return NULL;
    value = value_bare(&value);
    if (value.kind != VALUE_NODE && !value_is_sequence(&value))
        BUILDER_FAIL(repeat->builder,
                     "'%s' passes from round to round, so it must be a number or an array", name);
    return value_node(repeat->builder, &value);
}

void repeat_set_value(const Repeat *repeat, const char *name, Node *node)
{
    Value old = {0};
    checker_find(repeat->checker, name, &old);
    checker_assign(repeat->checker, name, value_like(repeat->builder, node, &old));
}
