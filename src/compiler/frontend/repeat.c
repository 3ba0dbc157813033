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

/* Looking up every name also evaluates the inputs that are formulas, outside the loop. */
static void find_names(Repeat *repeat)
{
    Checker *checker = repeat->checker;
    repeat->read = repeat->assigned = repeat->carried = (NameSet){{checker->arena}};
    syntax_find_names(checker->arena, repeat->body, &checker->scope->definitions, &repeat->read,
                      &repeat->assigned);
    for (size_t i = 0; i < repeat->read.list.count; i++) {
        const char *name = repeat->read.list.items[i];
        Value value;
        if (checker_find(checker, name, &value) && name_set_has(&repeat->assigned, name)) {
            checker_assign(checker, name, numerals_plain(repeat->builder, &value));
            name_set_add(&repeat->carried, name);
        }
    }
}

void checker_repeat(Checker *checker, const Value *count, const Syntax *body)
{
    Builder *builder = checker->builder;
    Repeat repeat = {checker, builder, body, checked_count(builder, count)};
    if (builder_holds(builder, repeat.count, &operation_equal, 0))
        return;
    find_names(&repeat);
    repeat.random_streams = builder->graph->random_streams;
    repeat.round_key = builder->round_key;
    if (!repeat_in_kernel(&repeat))
        repeat_in_stages(&repeat);
    builder->round_key = repeat.round_key;
}

/* Programs rely on the random bits that follow from this key, so docs/reference/formulas.md defines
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
        before[i] = checker_look_up(repeat->checker, names[i]);
    checker_run_block(repeat->checker, repeat->checker->scope, repeat->body);
    for (size_t i = 0; i < repeat->carried.list.count; i++) {
        Value after = checker_look_up(repeat->checker, names[i]);
        after = numerals_plain(builder, &after);
        checker_assign(repeat->checker, names[i], after);
        if (after.categories != before[i].categories)
            BUILDER_FAIL(builder,
                         "'%s' passes from round to round, so it cannot become text, stop being "
                         "text, or gain new categories",
                         names[i]);
    }
}

Node *repeat_value(const Repeat *repeat, const char *name)
{
    Value value = checker_look_up(repeat->checker, name);
    value = categorical_codes(&value);
    if (value.kind != VALUE_NODE && !value_is_sequence(&value))
        BUILDER_FAIL(repeat->builder,
                     "'%s' passes from round to round, so it must be a number or an array", name);
    return value_node(repeat->builder, &value);
}

void repeat_set_value(const Repeat *repeat, const char *name, Node *node)
{
    const Categories *categories = checker_look_up(repeat->checker, name).categories;
    checker_assign(repeat->checker, name, categorical_value(repeat->builder, node, categories));
}
