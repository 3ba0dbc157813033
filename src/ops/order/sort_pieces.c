/* A sort in pieces: one sweep sorts runs, and a piece of the result sorts its share of each. */
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "ops/along.h"
#include "ops/order/sort.h"

enum { KEYS, POSITIONS };

/* As FIRST_TWIN in key.cl. */
static uint64_t first_twin(clave_type key_type)
{
    return key_type == CLAVE_U32 ? (UINT64_C(1) << 31) - (UINT64_C(1) << 23)
                                 : (UINT64_C(1) << 63) - (UINT64_C(1) << 52);
}

static Node *order_of(Graph *graph, Node *keys)
{
    return sort_keys(graph, keys, SORT_POSITIONS);
}

/* Unlike any other node's, these values depend on the box. */
static Node *cut_run_of_keys(Cutter *cutter, const Node *node, const Box *box)
{
    Graph *graph = cutter->graph;
    Node *keys = cut(cutter, node->operands[0], box);
    return node->variant == SORT_POSITIONS ? along_take(graph, keys, order_of(graph, keys))
                                           : sort_keys(graph, keys, (SortVariant)node->variant);
}

static Node *cut_run_of_positions(Cutter *cutter, const Node *node, const Box *box)
{
    Graph *graph = cutter->graph;
    Node *order = order_of(graph, cut(cutter, node->operands[0], box));
    return graph_binary(graph, &operation_add, graph_cast(graph, order, node->type),
                        graph_size(graph, box_first(box, &node->shape)));
}

static Node *cut_merge(Cutter *cutter, const Node *node, const Box *box)
{
    Graph *graph = cutter->graph;
    Node *keys = cut(cutter, node->operands[KEYS], box);
    if (node->variant != SORT_POSITIONS)
        return sort_keys(graph, keys, (SortVariant)node->variant);
    return along_take(graph, cut(cutter, node->operands[POSITIONS], box), order_of(graph, keys));
}

Node *sort_divide(Partition *partition, Node *node)
{
    static const Algorithm run_of_keys = {.cut = cut_run_of_keys},
                           run_of_positions = {.cut = cut_run_of_positions},
                           merging = {.cut = cut_merge};
    Graph *graph = &partition->whole.graph;
    Node *keys = node->operands[0];
    int64_t length = shape_row_length(&node->shape);
    if (length != shape_size(&node->shape))
        return node;
    Node *parts[] = {
        [KEYS] = graph_algorithm(graph, &run_of_keys, node->variant, keys->type, length, &keys, 1),
        [POSITIONS] = graph_algorithm(graph, &run_of_positions, 0, node->type, length, &keys, 1)};
    size_t count = node->variant == SORT_POSITIONS ? 2 : 1;
    Runs *runs = ARENA_NEW(graph->arena, Runs, 1);
    runs->sweep = partition_store(partition, parts, count);
    runs->twin = node->variant == SORT_KEYS_WITH_TWINS ? first_twin(keys->type) : 0;
    for (size_t i = 0; i < count; i++) {
        Node merged = *parts[i];
        merged.settings = runs;
        parts[i] = graph_add(graph, merged);
    }
    return graph_algorithm(graph, &merging, node->variant, node->type, length, parts, count);
}
