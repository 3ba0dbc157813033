/* A sort in chunks: one phase sorts runs, and a chunk of the result sorts its share of each. */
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

static Node *order_of(Builder *builder, Node *keys)
{
    return sort_keys(builder, keys, SORT_POSITIONS);
}

/* Unlike any other node's, these values depend on the box. */
static Node *cut_run_of_keys(Cutter *cutter, const Node *node, const Box *box)
{
    Builder *builder = cutter->builder;
    Node *keys = cut(cutter, node->operands[0], box);
    return node->variant == SORT_POSITIONS ? along_take(builder, keys, order_of(builder, keys))
                                           : sort_keys(builder, keys, (SortVariant)node->variant);
}

static Node *cut_run_of_positions(Cutter *cutter, const Node *node, const Box *box)
{
    Builder *builder = cutter->builder;
    Node *order = order_of(builder, cut(cutter, node->operands[0], box));
    return builder_binary(builder, &operation_add, builder_cast(builder, order, node->type),
                          builder_size(builder, box_first(box, &node->shape)));
}

static Node *cut_merge(Cutter *cutter, const Node *node, const Box *box)
{
    Builder *builder = cutter->builder;
    Node *keys = cut(cutter, node->operands[KEYS], box);
    if (node->variant != SORT_POSITIONS)
        return sort_keys(builder, keys, (SortVariant)node->variant);
    return along_take(builder, cut(cutter, node->operands[POSITIONS], box),
                      order_of(builder, keys));
}

Node *sort_divide(Partition *partition, Node *node)
{
    static const Algorithm run_of_keys = {.cut = cut_run_of_keys},
                           run_of_positions = {.cut = cut_run_of_positions},
                           merging = {.cut = cut_merge};
    Builder *builder = &partition->builder;
    Node *keys = node->operands[0];
    int64_t length = shape_row_length(&node->shape);
    if (length != shape_size(&node->shape))
        return node;
    Node *parts[] = {[KEYS] = builder_algorithm(builder, &run_of_keys, node->variant, keys->type,
                                                length, &keys, 1),
                     [POSITIONS] = builder_algorithm(builder, &run_of_positions, 0, node->type,
                                                     length, &keys, 1)};
    size_t count = node->variant == SORT_POSITIONS ? 2 : 1;
    Runs *runs = ARENA_NEW(builder->arena, Runs, 1);
    runs->phase = partition_store(partition, parts, count);
    runs->twin = node->variant == SORT_KEYS_WITH_TWINS ? first_twin(keys->type) : 0;
    for (size_t i = 0; i < count; i++) {
        Node merged = *parts[i];
        merged.variant = FILLED_BY_MERGING;
        merged.settings = runs;
        parts[i] = builder_add(builder, merged);
    }
    return builder_algorithm(builder, &merging, node->variant, node->type, length, parts, count);
}
