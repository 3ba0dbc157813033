/* The numbers that a loop changes, such as a counter or a time. Like all numbers they are the
 * host's business, so it goes through the rounds here, and kernels get a table of what they use. */
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/loop.h"
#include "compiler/ir/builder/view.h"

enum { MOST_TABLE_BYTES = 32 << 20, ROUNDS_BETWEEN_CHECKS = 1 << 14 };

typedef struct Simulation {
    Graph *graph;
    Loop *loop;
    const bool *is_in_body;
    Number *values;             /* by node id, in this round */
    LIST(const Node *) derived; /* from the variables, each after its operands */
    LIST(Assumption) assumptions;
    LIST(char *) tables; /* one for each lookup */
} Simulation;

static void read_from_outside(const Simulation *simulation, const Node *number)
{
    if (!simulation->is_in_body[number->id])
        simulation->values[number->id] = graph_pin(simulation->graph, number);
}

static bool is_placeholder(const Loop *loop, const Node *node)
{
    for (size_t i = 0; i < loop->variables.count; i++) {
        if (loop->variables.items[i].carried == node)
            return true;
    }
    return false;
}

static void prepare(Simulation *simulation, size_t node_count)
{
    Graph *graph = simulation->graph;
    const Loop *loop = simulation->loop;
    for (size_t i = loop->first_assumption; i < graph->assumptions.count; i++) {
        if (simulation->is_in_body[graph->assumptions.items[i].number->id])
            LIST_PUSH(graph->arena, simulation->assumptions, graph->assumptions.items[i]);
    }
    for (size_t id = loop->round->id; id < node_count; id++) {
        const Node *node = graph->nodes.items[id];
        if (!simulation->is_in_body[id] || !node_is_number(node) || is_placeholder(loop, node))
            continue;
        LIST_PUSH(graph->arena, simulation->derived, node);
        for (size_t i = 0; i < node->operand_count; i++)
            read_from_outside(simulation, node->operands[i]);
    }
    for (size_t i = 0; i < loop->variables.count; i++) {
        const Variable *variable = &loop->variables.items[i];
        if (node_is_number(variable->carried)) {
            simulation->values[variable->carried->id] = graph_pin(graph, variable->initial);
            read_from_outside(simulation, variable->next);
        }
    }
}

static bool add_lookups(Simulation *simulation, int64_t rounds)
{
    Graph *graph = simulation->graph;
    Loop *loop = simulation->loop;
    Shape shape = {1, {rounds + 2}}; /* so that no count makes it a single element, or none */
    int64_t bytes = 0;
    for (size_t i = 0; i < loop->body.count; i++) {
        const Node *constant = loop->body.items[i];
        if (constant->kind != NODE_CONSTANT)
            continue;
        int64_t size = type_info[constant->type].size;
        bytes += shape.lengths[0] * size;
        if (bytes > MOST_TABLE_BYTES)
            return false;
        char *elements = arena_allocate(graph->arena, (size_t)shape.lengths[0], (size_t)size);
        LIST_PUSH(graph->arena, simulation->tables, elements);
        Node *table =
            graph_add(graph, (Node){NODE_TABLE, constant->type, shape, .elements = elements});
        Node *element = graph_view(graph, (Node *[]){table, loop->round}, 2, &(Shape){0},
                                   (Mapping){{{.axis = NO_AXIS, .computed = 1}}});
        LIST_PUSH(graph->arena, loop->lookups, (Lookup){constant, element});
    }
    return true;
}

/* False if the body, as it was checked, does not hold for this round's numbers. */
static bool run_round(const Simulation *simulation, int64_t round)
{
    Number *values = simulation->values;
    for (size_t i = 0; i < simulation->derived.count; i++) {
        const Node *node = simulation->derived.items[i];
        Number operands[MOST_OPERANDS] = {{0}};
        for (size_t j = 0; j < node->operand_count; j++)
            operands[j] = values[node->operands[j]->id];
        values[node->id] = operation_on_host(node->operation, operands);
        if (!number_can_become(simulation->graph, node, values[node->id]))
            return false;
    }
    for (size_t i = 0; i < simulation->assumptions.count; i++) {
        const Assumption *assumption = &simulation->assumptions.items[i];
        if (!assumption_holds(assumption, values[assumption->number->id]))
            return false;
    }
    for (size_t i = 0; i < simulation->tables.count; i++) {
        const Node *constant = simulation->loop->lookups.items[i].constant;
        number_store(values[constant->operands[0]->id], constant->type,
                     simulation->tables.items[i] + round * type_info[constant->type].size);
    }
    return true;
}

/* By way of `spare`, since one variable's next value may be another's present one. */
static void advance(const Simulation *simulation, Number *spare)
{
    const Variable *variables = simulation->loop->variables.items;
    for (size_t i = 0; i < simulation->loop->variables.count; i++)
        spare[i] = simulation->values[variables[i].next->id];
    for (size_t i = 0; i < simulation->loop->variables.count; i++)
        simulation->values[variables[i].carried->id] = spare[i];
}

bool loop_run_numbers(Graph *graph, Loop *loop, Node *count, const bool *is_in_body)
{
    bool has_numbers = false;
    for (size_t i = 0; i < loop->variables.count; i++)
        has_numbers |= node_is_number(loop->variables.items[i].carried);
    if (!has_numbers)
        return true;
    size_t node_count = graph->nodes.count;
    Simulation simulation = {graph, loop, is_in_body, ARENA_NEW(graph->arena, Number, node_count)};
    prepare(&simulation, node_count);
    int64_t rounds = (int64_t)graph_pin(graph, count).real;
    if (!add_lookups(&simulation, rounds))
        return false;
    Number *spare = ARENA_NEW(graph->arena, Number, loop->variables.count);
    for (int64_t round = 0; round < rounds; round++) {
        if (!run_round(&simulation, round))
            return false;
        advance(&simulation, spare);
        if ((round + 1) % ROUNDS_BETWEEN_CHECKS == 0 &&
            interruption_check(graph->request->interruption) != CLAVE_OK)
            arena_abandon(graph->arena, CLAVE_ERROR_INTERRUPTED);
    }
    for (size_t i = 0; i < loop->variables.count; i++) {
        Variable *variable = &loop->variables.items[i];
        if (node_is_number(variable->carried))
            variable->outcome = graph_variable(graph, simulation.values[variable->carried->id]);
    }
    return true;
}
