#include "compiler/frontend/repeat.h"

#include "compiler/frontend/recipe.h"
#include "compiler/frontend/words.h"
#include "compiler/ir/builder/arithmetic.h"

/* Past this a float no longer counts in ones. */
#define MOST_ROUNDS 0x1p53

/* The count stays an argument, so the plan depends only on its being valid. */
static Node *checked_count(Graph *graph, const Value *given)
{
    const char *what = "the number of rounds";
    Node *count = value_node(graph, given);
    if (!node_is_number(count))
        count = graph_variable(graph, value_number(graph, given, what));
    Node *is_valid = RECIPE(graph, "0 <= n <= most and n == floor(n)", {"n", count},
                            {"most", graph_literal(graph, number_float(MOST_ROUNDS))});
    if (!graph_pin(graph, is_valid).magnitude)
        VALUE_FAIL(graph, given, "%s must be a whole number from 0 to 2^53, not %s", what,
                   number_text(count->number).text);
    return count->is_variable ? count : graph_variable(graph, count->number);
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
            checker_assign(checker, name, numerals_plain(repeat->graph, &value));
            name_set_add(&repeat->carried, name);
        }
    }
}

void checker_repeat(Checker *checker, const Value *count, const Syntax *body)
{
    Graph *graph = checker->graph;
    Repeat repeat = {checker, graph, body, checked_count(graph, count)};
    if (graph_holds(graph, repeat.count, &operation_equal, 0))
        return;
    find_names(&repeat);
    repeat.random_streams = graph->random_streams;
    repeat.round_key = graph->round_key;
    if (!repeat_in_kernel(&repeat))
        repeat_in_stages(&repeat);
    graph->round_key = repeat.round_key;
}

/* Programs rely on the random bits that follow from this key, so docs/reference/formulas.md defines
 * it. */
void repeat_round(const Repeat *repeat, Node *round)
{
    Graph *graph = repeat->graph;
    Node *outer = repeat->round_key ? repeat->round_key : graph_literal(graph, number_integer(0));
    graph->random_streams = repeat->random_streams;
    graph->round_key = RECIPE(graph, "(u64(round) + (outer + 1)) * 0x9E3779B97F4A7C15",
                              {"round", round}, {"outer", outer});
    const char *const *names = repeat->carried.list.items;
    Value *before = ARENA_NEW(graph->arena, Value, repeat->carried.list.count);
    for (size_t i = 0; i < repeat->carried.list.count; i++)
        before[i] = checker_look_up(repeat->checker, names[i]);
    checker_run_block(repeat->checker, repeat->checker->scope, repeat->body);
    for (size_t i = 0; i < repeat->carried.list.count; i++) {
        Value after = checker_look_up(repeat->checker, names[i]);
        after = numerals_plain(graph, &after);
        checker_assign(repeat->checker, names[i], after);
        if (after.categories != before[i].categories)
            GRAPH_FAIL(graph,
                       "'%s' passes from round to round, so it cannot become text, stop being "
                       "text, or gain new words",
                       names[i]);
    }
}

Node *repeat_value(const Repeat *repeat, const char *name)
{
    Value value = checker_look_up(repeat->checker, name);
    value = words_codes(&value);
    if (value.kind != VALUE_NODE && !value_is_sequence(&value))
        GRAPH_FAIL(repeat->graph,
                   "'%s' passes from round to round, so it must be a number or an array", name);
    return value_node(repeat->graph, &value);
}

void repeat_set_value(const Repeat *repeat, const char *name, Node *node)
{
    const Categories *categories = checker_look_up(repeat->checker, name).categories;
    checker_assign(repeat->checker, name, words_value(repeat->graph, node, categories));
}
