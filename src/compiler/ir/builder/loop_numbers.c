/* The numbers that a loop changes, such as a counter or a time. Like all numbers they are the
 * host's business, so it goes through the rounds here, and kernels get a table of what they use. */
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/loop.h"
#include "compiler/ir/builder/view.h"

enum { MAX_TABLE_BYTES = 32 << 20, ROUNDS_BETWEEN_CHECKS = 1 << 14 };

typedef struct Simulation {
    Builder *builder;
    Loop *loop;
    const bool *is_in_body;
    Number *values;             /* by node id, in this round */
    LIST(const Node *) derived; /* from the variables, each after its operands */
    LIST(Guard) guards;
    LIST(char *) tables; /* one for each lookup */
} Simulation;

static void read_from_outside(const Simulation *simulation, const Node *number)
{
    if (!simulation->is_in_body[number->id])
        simulation->values[number->id] = builder_guard(simulation->builder, number);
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
    Builder *builder = simulation->builder;
    const Loop *loop = simulation->loop;
    for (size_t i = loop->first_guard; i < builder->graph->guards.count; i++) {
        if (simulation->is_in_body[builder->graph->guards.items[i].number->id])
            LIST_PUSH(builder->arena, simulation->guards, builder->graph->guards.items[i]);
    }
    for (size_t id = loop->round->id; id < node_count; id++) {
        const Node *node = builder->graph->nodes.items[id];
        if (!simulation->is_in_body[id] || !node_is_number(node) || is_placeholder(loop, node))
            continue;
        LIST_PUSH(builder->arena, simulation->derived, node);
        for (size_t i = 0; i < node->operand_count; i++)
            read_from_outside(simulation, node->operands[i]);
    }
    for (size_t i = 0; i < loop->variables.count; i++) {
        const Variable *variable = &loop->variables.items[i];
        if (node_is_number(variable->carried)) {
            simulation->values[variable->carried->id] = builder_guard(builder, variable->initial);
            read_from_outside(simulation, variable->next);
        }
    }
}

static bool add_lookups(Simulation *simulation, int64_t rounds)
{
    Builder *builder = simulation->builder;
    Loop *loop = simulation->loop;
    Shape shape = {1, {rounds + 2}}; /* so that no count makes it a single element, or none */
    int64_t bytes = 0;
    for (size_t i = 0; i < loop->body.count; i++) {
        const Node *constant = loop->body.items[i];
        if (constant->kind != NODE_CONSTANT)
            continue;
        int64_t size = type_info[constant->type].size;
        bytes += shape.lengths[0] * size;
        if (bytes > MAX_TABLE_BYTES)
            return false;
        char *elements = arena_allocate(builder->arena, (size_t)shape.lengths[0], (size_t)size);
        LIST_PUSH(builder->arena, simulation->tables, elements);
        Node *table =
            builder_add(builder, (Node){NODE_TABLE, constant->type, shape, .elements = elements});
        Node *element = builder_view(builder, (Node *[]){table, loop->round}, 2, &(Shape){0},
                                     (Mapping){{{.axis = NO_AXIS, .computed = 1}}});
        LIST_PUSH(builder->arena, loop->lookups, (Lookup){constant, element});
    }
    return true;
}

/* False if the body, as it was checked, does not hold for this round's numbers. */
static bool run_round(const Simulation *simulation, int64_t round)
{
    Number *values = simulation->values;
    for (size_t i = 0; i < simulation->derived.count; i++) {
        const Node *node = simulation->derived.items[i];
        Number operands[MAX_OPERANDS] = {{0}};
        for (size_t j = 0; j < node->operand_count; j++)
            operands[j] = values[node->operands[j]->id];
        values[node->id] = operation_on_host(node->operation, operands);
        if (!number_can_become(simulation->builder->graph, node, values[node->id]))
            return false;
    }
    for (size_t i = 0; i < simulation->guards.count; i++) {
        const Guard *guard = &simulation->guards.items[i];
        if (!guard_holds(guard, values[guard->number->id]))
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

bool loop_run_numbers(Builder *builder, Loop *loop, Node *count, const bool *is_in_body)
{
    bool has_numbers = false;
    for (size_t i = 0; i < loop->variables.count; i++)
        has_numbers |= node_is_number(loop->variables.items[i].carried);
    if (!has_numbers)
        return true;
    size_t node_count = builder->graph->nodes.count;
    Simulation simulation = {builder, loop, is_in_body,
                             ARENA_NEW(builder->arena, Number, node_count)};
    prepare(&simulation, node_count);
    int64_t rounds = (int64_t)builder_guard(builder, count).real;
    if (!add_lookups(&simulation, rounds))
        return false;
    Number *spare = ARENA_NEW(builder->arena, Number, loop->variables.count);
    for (int64_t round = 0; round < rounds; round++) {
        if (!run_round(&simulation, round))
            return false;
        advance(&simulation, spare);
        if ((round + 1) % ROUNDS_BETWEEN_CHECKS == 0 &&
            interruption_check(builder->request->interruption) != CLAVE_OK)
            arena_abandon(builder->arena, CLAVE_ERROR_INTERRUPTED);
    }
    for (size_t i = 0; i < loop->variables.count; i++) {
        Variable *variable = &loop->variables.items[i];
        if (node_is_number(variable->carried))
            variable->outcome = builder_variable(builder, simulation.values[variable->carried->id]);
    }
    return true;
}
