#include "compiler/partition/chunk.h"

#include "compiler/ir/builder/algorithm.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/partition/cut.h"
#include "core/error.h"

typedef LIST(Result) Results;

Box phase_box(const Phase *phase, int64_t start, int64_t end)
{
    Box whole = {phase->domain};
    return phase->domain.rank ? box_along(whole, phase->axis, start, end) : whole;
}

Chunk chunk_of(const Partition *partition, const Phase *phase, size_t number)
{
    const int64_t *starts = phase->starts.items + number;
    return (Chunk){partition, phase, phase_box(phase, starts[0], starts[1])};
}

/* An algorithm over a box of its operands, with a result of this shape. */
static Node *over_box(Cutter *cutter, const Node *node, const Box *box, const Shape *shape)
{
    Node *operands[MAX_OPERANDS];
    for (size_t i = 0; i < node->operand_count; i++)
        operands[i] = cut(cutter, node->operands[i], box);
    return cut_copy(cutter, node, shape, operands);
}

static void add_partials(Cutter *cutter, const Node *node, const Box *box, Results *results)
{
    Builder *builder = cutter->builder;
    const Combination *combination = node_combination(node);
    Node *partials[MAX_PARTIALS] = {node->reducer ? cut_reduction(cutter, node, box)
                                                  : over_box(cutter, node, box, &node->shape)};
    if (combination->add_partials)
        combination->add_partials(builder, partials);
    for (size_t i = 0; i < combination->partial_count; i++)
        LIST_PUSH(builder->arena, *results, (Result){partials[i]});
}

/* The phase's nodes are a selection's byproduct, and its values in the type that is wanted. */
static void add_selection(Cutter *cutter, const Phase *phase, const Box *box, Results *results)
{
    Builder *builder = cutter->builder;
    Node *selected = over_box(cutter, phase->nodes.items[0]->operands[0], box, &box->shape);
    Node *count = cut_copy(cutter, phase->nodes.items[0], &phase->nodes.items[0]->shape, &selected);
    Node *values = builder_cast(builder, selected, phase->nodes.items[1]->type);
    LIST_PUSH(builder->arena, *results, (Result){count});
    LIST_PUSH(builder->arena, *results, (Result){values});
}

static Results cut_chunk(Builder *builder, const Chunk *chunk, InputWindows *windows)
{
    const Phase *phase = chunk->phase;
    Cutter cutter = {chunk->partition, phase->number, builder, *windows, {builder->arena}};
    builder->graph->computes_twice = chunk->partition->whole.graph.computes_twice;
    Results results = {0};
    if (phase->kind == PHASE_PACKED)
        add_selection(&cutter, phase, &chunk->box, &results);
    for (size_t i = 0; phase->kind != PHASE_PACKED && i < phase->nodes.count; i++) {
        if (phase->kind == PHASE_PARTIAL) {
            add_partials(&cutter, phase->nodes.items[i], &chunk->box, &results);
        } else {
            Node *part = cut(&cutter, phase->nodes.items[i], &chunk->box);
            LIST_PUSH(builder->arena, results, (Result){part});
        }
    }
    *windows = cutter.windows;
    return results;
}

static Result *build(Builder *builder, const void *state)
{
    const Chunk *chunk = state;
    InputWindows windows = chunk->windows;
    return cut_chunk(builder, chunk, &windows).items;
}

static void describe(void *state)
{
    Chunk *chunk = state;
    const Plan *whole = &chunk->partition->whole;
    Graph graph;
    Builder builder;
    chunk->request = (Request){"",
                               .prefers_f32 = whole->graph.default_float == CLAVE_F32,
                               .is_fast_math = whole->is_fast_math,
                               .source = build,
                               .source_state = chunk,
                               .host_target = chunk->partition->host_target,
                               .interruption = chunk->partition->interruption};
    builder_start(&builder, &graph, &chunk->arena, chunk->partition->catalogue, &chunk->request);
    Results results = cut_chunk(&builder, chunk, &chunk->windows);
    chunk->results = results.items;
    chunk->windows.are_fixed = true;
    chunk->inputs = ARENA_NEW(&chunk->arena, Input, chunk->windows.count);
    for (size_t i = 0; i < chunk->windows.count; i++) {
        const InputWindow *window = &chunk->windows.items[i];
        Layout *layout = ARENA_NEW(&chunk->arena, Layout, 1);
        *layout = layout_dense(window->input->type, &window->box.shape);
        chunk->inputs[i] = (Input){"", INPUT_ARRAY, .layout = layout};
    }
    chunk->request.inputs = chunk->inputs;
    chunk->request.input_count = chunk->windows.count;
    chunk->request.result_count = results.count;
}

clave_status chunk_open(Chunk *chunk)
{
    TRY(interruption_check(chunk->partition->interruption));
    return arena_attempt(&chunk->arena, describe, chunk);
}

void chunk_close(Chunk *chunk)
{
    arena_free(&chunk->arena);
}

int64_t chunk_window_bytes(const Chunk *chunk)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < chunk->windows.count && bytes < MAX_ELEMENTS; i++) {
        const InputWindow *window = &chunk->windows.items[i];
        bytes += shape_size(&window->box.shape) * type_info[window->input->type].size;
    }
    return bytes;
}
