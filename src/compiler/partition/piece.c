#include "compiler/partition/piece.h"

#include "compiler/ir/builder/algorithm.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/partition/cut.h"
#include "core/error.h"

typedef LIST(Result) Results;

Box sweep_box(const Sweep *sweep, int64_t start, int64_t end)
{
    Box whole = {sweep->domain};
    return sweep->domain.rank ? box_along(whole, sweep->axis, start, end) : whole;
}

Piece piece_of(const Partition *partition, const Sweep *sweep, size_t number)
{
    const int64_t *starts = sweep->starts.items + number;
    return (Piece){partition, sweep, sweep_box(sweep, starts[0], starts[1])};
}

/* An algorithm over a box of its operands, with a result of this shape. */
static Node *over_box(Cutter *cutter, const Node *node, const Box *box, const Shape *shape)
{
    Node *operands[MOST_OPERANDS];
    for (size_t i = 0; i < node->operand_count; i++)
        operands[i] = cut(cutter, node->operands[i], box);
    return cut_copy(cutter, node, shape, operands);
}

static void add_partials(Cutter *cutter, const Node *node, const Box *box, Results *results)
{
    Graph *graph = cutter->graph;
    const Combination *combination = node_combination(node);
    Node *partials[MOST_PARTIALS] = {node->reducer ? cut_reduction(cutter, node, box)
                                                   : over_box(cutter, node, box, &node->shape)};
    if (combination->add_partials)
        combination->add_partials(graph, partials);
    for (size_t i = 0; i < combination->partial_count; i++)
        LIST_PUSH(graph->arena, *results, (Result){partials[i]});
}

/* The sweep's nodes are a selection's byproduct, and its values in the type that is wanted. */
static void add_selection(Cutter *cutter, const Sweep *sweep, const Box *box, Results *results)
{
    Graph *graph = cutter->graph;
    Node *selected = over_box(cutter, sweep->nodes.items[0]->operands[0], box, &box->shape);
    Node *count = graph_byproduct(graph, selected);
    Node *values = graph_cast(graph, selected, sweep->nodes.items[1]->type);
    LIST_PUSH(graph->arena, *results, (Result){count});
    LIST_PUSH(graph->arena, *results, (Result){values});
}

static Results cut_piece(Graph *graph, const Piece *piece, InputWindows *windows)
{
    const Sweep *sweep = piece->sweep;
    Cutter cutter = {piece->partition, sweep->number, graph, *windows, {graph->arena}};
    graph->computes_twice = piece->partition->whole.graph.computes_twice;
    Results results = {0};
    if (sweep->kind == SWEEP_PACKED)
        add_selection(&cutter, sweep, &piece->box, &results);
    for (size_t i = 0; sweep->kind != SWEEP_PACKED && i < sweep->nodes.count; i++) {
        if (sweep->kind == SWEEP_PARTIAL) {
            add_partials(&cutter, sweep->nodes.items[i], &piece->box, &results);
        } else {
            Node *part = cut(&cutter, sweep->nodes.items[i], &piece->box);
            LIST_PUSH(graph->arena, results, (Result){part});
        }
    }
    *windows = cutter.windows;
    return results;
}

static Result *build(Graph *graph, const void *state)
{
    const Piece *piece = state;
    InputWindows windows = piece->windows;
    return cut_piece(graph, piece, &windows).items;
}

static void describe(void *state)
{
    Piece *piece = state;
    const Plan *whole = &piece->partition->whole;
    Graph graph;
    piece->request = (Request){"",
                               .prefers_f32 = whole->graph.default_float == CLAVE_F32,
                               .is_fast_math = whole->is_fast_math,
                               .source = build,
                               .source_state = piece,
                               .interruption = piece->partition->interruption};
    graph_start(&graph, &piece->arena, piece->partition->catalogue, &piece->request);
    Results results = cut_piece(&graph, piece, &piece->windows);
    piece->results = results.items;
    piece->windows.are_fixed = true;
    piece->inputs = ARENA_NEW(&piece->arena, Input, piece->windows.count);
    for (size_t i = 0; i < piece->windows.count; i++) {
        const InputWindow *window = &piece->windows.items[i];
        Layout *layout = ARENA_NEW(&piece->arena, Layout, 1);
        *layout = layout_dense(window->input->type, &window->box.shape);
        piece->inputs[i] = (Input){"", INPUT_ARRAY, .layout = layout};
    }
    piece->request.inputs = piece->inputs;
    piece->request.input_count = piece->windows.count;
    piece->request.result_count = results.count;
}

clave_status piece_open(Piece *piece)
{
    TRY(interruption_check(piece->partition->interruption));
    return arena_attempt(&piece->arena, describe, piece);
}

void piece_close(Piece *piece)
{
    arena_free(&piece->arena);
}

int64_t piece_window_bytes(const Piece *piece)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < piece->windows.count && bytes < MOST_ELEMENTS; i++) {
        const InputWindow *window = &piece->windows.items[i];
        bytes += shape_size(&window->box.shape) * type_info[window->input->type].size;
    }
    return bytes;
}
