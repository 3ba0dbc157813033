/* Conditions, and the `if` statement. That checks only the branch that is taken, unless both are
 * per element and cannot fail: then if-conversion makes a `where` of each name, and nothing waits.
 */
#include "compiler/frontend/checker.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"
#include "compiler/ir/builder/loop.h"
#include "compiler/ir/builder/view.h"

Node *checker_condition(Checker *checker, const Syntax *expression)
{
    Builder *builder = checker->builder;
    Value value = checker_evaluate(checker, expression);
    Node *node = value_node(builder, &value);
    if (shape_size(&node->shape) != 1)
        VALUE_FAIL(builder, &value,
                   "a condition is one element, but this has shape %s; write any(...) or all(...), "
                   "or choose for each element with where(condition, a, b)",
                   shape_text(&node->shape).text);
    return builder_reshape(builder, builder_truth(builder, node), &(Shape){0});
}

bool checker_decide(Checker *checker, Node *condition)
{
    Builder *builder = checker->builder;
    if (!node_is_number(condition))
        condition = builder_await_number(builder, builder_cast(builder, condition, CLAVE_I64));
    return builder_holds(builder, condition, &operation_not_equal, 0);
}

typedef struct Conversion {
    Checker *checker;
    const Syntax *branch;
    Node *condition;
    Uses uses; /* a name that is assigned counts as read, since the other side may keep it */
} Conversion;

/* What each assigned name stands for after the block. */
static Value *run_side(const Conversion *conversion, const Syntax *block)
{
    Checker *checker = conversion->checker;
    const NameSet *names = &conversion->uses.assigned;
    Value **before = checker_save_names(checker, names);
    Value *after = ARENA_NEW(checker->arena, Value, names->list.count);
    checker_run_block(checker, checker->scope, block);
    for (size_t i = 0; i < names->list.count; i++) {
        if (!checker_find(checker, names->list.items[i], &after[i]) || after[i].kind != VALUE_NODE)
            checker_give_up(checker);
    }
    checker_restore_names(checker, names, before);
    return after;
}

/* Whether the values need only harmless work, beyond what there was before the `if`. */
static bool are_harmless(const Conversion *conversion, const Value *values)
{
    Checker *checker = conversion->checker;
    const Graph *graph = checker->builder->graph;
    const NameSet *read = &conversion->uses.read;
    Value *old = ARENA_NEW(graph->arena, Value, read->list.count);
    for (size_t i = 0; i < read->list.count; i++)
        checker_find(checker, read->list.items[i], &old[i]);
    bool *is_old = ARENA_NEW(graph->arena, bool, graph->nodes.count);
    bool *is_needed = ARENA_NEW(graph->arena, bool, graph->nodes.count);
    is_old[conversion->condition->id] = true;
    value_mark(&(Value){.items = old, .count = read->list.count}, is_old);
    value_mark(&(Value){.items = values, .count = conversion->uses.assigned.list.count}, is_needed);
    graph_mark_sources(graph, is_old);
    graph_mark_sources(graph, is_needed);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const Node *node = graph->nodes.items[id];
        if (is_needed[id] && !is_old[id] &&
            (node_needs_buffer(node) || node->kind == NODE_REQUIRE || node->kind == NODE_LOOP ||
             node->update))
            return false;
    }
    return true;
}

static void convert(void *state)
{
    const Conversion *conversion = state;
    Checker *checker = conversion->checker;
    Builder *builder = checker->builder;
    int64_t random_streams = builder->graph->random_streams;
    const Value *taken = run_side(conversion, conversion->branch->children.items[1]);
    const Value *otherwise = run_side(conversion, conversion->branch->children.items[2]);
    if (builder->graph->random_streams != random_streams || !are_harmless(conversion, taken) ||
        !are_harmless(conversion, otherwise))
        checker_give_up(checker);
    for (size_t i = 0; i < conversion->uses.assigned.list.count; i++) {
        Node *chosen =
            builder_select(builder, conversion->condition, taken[i].node, otherwise[i].node);
        if (!loop_values_agree(chosen, taken[i].node) ||
            !loop_values_agree(chosen, otherwise[i].node))
            checker_give_up(checker);
        checker_assign(checker, conversion->uses.assigned.list.items[i], value_of(chosen));
    }
}

void checker_run_if(Checker *checker, const Syntax *branch)
{
    Syntax *const *parts = branch->children.items;
    Node *condition = checker_condition(checker, parts[0]);
    bool is_unknown =
        !node_is_number(condition) || (condition->follows_round && checker->builder->cannot_pause);
    if (is_unknown) {
        Syntax alone = {SYNTAX_BLOCK, .children = {(Syntax **)&branch, 1}};
        Conversion conversion = {
            checker, branch, condition,
            syntax_uses(checker->arena, &alone, NULL, &checker->scope->definitions)};
        for (size_t i = 0; i < conversion.uses.assigned.list.count; i++)
            name_set_add(&conversion.uses.read, conversion.uses.assigned.list.items[i]);
        if (checker_try(checker, &conversion.uses, convert, &conversion))
            return;
    }
    checker_run_block(checker, checker->scope, parts[checker_decide(checker, condition) ? 1 : 2]);
}
