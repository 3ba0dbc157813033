/* Searching a sorted vector for many values at once. */
#include "ops/search/search.h"

#include "compiler/codegen/job.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/order/key.h"

#include <inttypes.h>

enum {
    WIDEST_NODE = 16,
    LEAF_BYTES = 64,
    VECTOR_BITS = 4, /* a CPU compares 16 keys at once */
    /* A tree pays where the keys outgrow the nearest cache, and few are left unvisited. */
    MIN_KEYS_FOR_TREE = 1 << 12,
    MAX_KEYS_PER_SEARCH_FOR_TREE = 128,
    MIN_SEARCHES_PER_RUN = 64,
};

typedef struct Tree {
    int64_t fan_bits, leaf_bits, top_bits; /* there is none if the top is below the leaves */
    int64_t size;
} Tree;

static Tree measure_tree(const Job *job, int64_t key_size, int64_t searches)
{
    int64_t node_bytes = job->target->long_runs ? 64 : 32;
    int64_t fan = min_i64(WIDEST_NODE, node_bytes / key_size);
    Tree tree = {bits_to_count(fan), max_i64(VECTOR_BITS, bits_to_count(job->length + 1))};
    if (job->length < MIN_KEYS_FOR_TREE || job->length / MAX_KEYS_PER_SEARCH_FOR_TREE > searches)
        return tree;
    tree.leaf_bits = job->target->long_runs ? VECTOR_BITS : bits_to_count(LEAF_BYTES / key_size);
    for (int64_t bits = tree.leaf_bits; job->length >> bits; bits += tree.fan_bits) {
        tree.top_bits = bits;
        tree.size += ((job->length >> bits) / fan + 1) * fan;
    }
    return tree;
}

static void plan_search(Job *job)
{
    clave_type key_type = job->node->operands[0]->type;
    int64_t count = shape_size(&job->node->shape), group = job->target->group_size;
    int64_t searches = job->target->long_runs ? 1 << VECTOR_BITS : 1;
    HookKind kind = searches > 1 ? HOOK_ALIGNED_VECTOR : HOOK_ELEMENT;
    Tree tree = measure_tree(job, type_info[key_type].size, count);
    job_start(job, (int)max_i64(2, searches));
    job_define(job, "SEARCHES", searches);
    job_define(job, "GROUP", group);
    job_define(job, "FAN_BITS", tree.fan_bits);
    job_define(job, "FAN", INT64_C(1) << tree.fan_bits);
    job_define(job, "GOES_AFTER", job->node->variant);
    job_define_type(job, "Key", key_type);
    job_define_type(job, "Place", job->node->type);
    job_load_hook(job, 0, "load_sorted", HOOK_ELEMENT);
    if (searches > 1)
        job_load_hook(job, 0, "load_leaf", HOOK_LONE_VECTOR);
    job_prefetch_hook(job, 0, "prefetch_sorted", HOOK_ELEMENT);
    job_load_hook(job, 1, "load_wanted", kind);
    job_store_hook(job, "store", kind);
    job_include(job, "ops/search/search.cl");

    PlanBuffer *buffer = job_scratch(job, key_type, max_i64(1, tree.size));
    LaunchArgument keys = WITH_BUFFER("tree", buffer), top = WITH_INDEX("top_bits", tree.top_bits);
    int64_t bytes = tree.size * type_info[key_type].size;
    if (tree.size) {
        Step build = {"build_tree",
                      job_groups(job, tree.size, 1024),
                      group,
                      "builds a tree over the sorted values",
                      .bytes_read = bytes,
                      .bytes_written = bytes};
        JOB_LAUNCH(job, build, keys, top, WITH_INDEX("size", tree.size));
    }
    Step search = {
        "search", job_groups(job, divide_up(count, searches), MIN_SEARCHES_PER_RUN),
        group,    text_format(job->arena, "%" PRId64 " values among %" PRId64, count, job->length),
        true,     true,
        bytes};
    JOB_LAUNCH(job, search, keys, top, WITH_INDEX("leaf_bits", tree.leaf_bits),
               WITH_INDEX("count", count));
}

static Node *cut_search(Cutter *cutter, const Node *node, const Box *box)
{
    return cut_in_step(cutter, node, box, 1);
}

/* Sorted together with a table that no chunk can hold, each wanted value follows as many of its
 * keys as it should. */
static Node *divide_search(Partition *partition, Node *node)
{
    Builder *builder = &partition->builder;
    Node *sorted = node->operands[0];
    if (!partition_lacks_room(partition, shape_size(&sorted->shape), type_info[sorted->type].size))
        return node;
    Node *places = DECOMPOSE(
        builder,
        node->variant
            ? "order = argsort(concat(a, v)); cumsum(order < size(a))[argsort(order)[size(a):]]"
            : "order = argsort(concat(v, a)); cumsum(order >= size(v))[argsort(order)[:size(v)]]",
        {"a", sorted}, {"v", node->operands[1]});
    return builder_cast(builder, places, node->type);
}

/* Between u64 and a signed type, which no type holds together. Only the wanted values change type,
 * and those that the sorted ones' type cannot hold go to an end. */
static Node *search_mixed_signs(Builder *builder, Node *sorted, Node *wanted, bool goes_after)
{
    bool is_unsigned = sorted->type == CLAVE_U64;
    clave_type type = is_unsigned ? CLAVE_U64 : CLAVE_I64;
    Node *places = search_sorted(builder, sorted, builder_cast(builder, wanted, type), goes_after);
    return DECOMPOSE(builder, is_unsigned ? "where(v < 0, 0, at)" : "where(v >= 2^63, size(a), at)",
                     {"v", wanted}, {"at", places}, {"a", sorted});
}

Node *search_sorted(Builder *builder, Node *sorted, Node *wanted, bool goes_after)
{
    static const Algorithm searching = {plan_search, .skips_elements = true, .cut = cut_search,
                                        .divide = divide_search};
    if (node_is_number(wanted) && !builder_fits(builder, wanted, sorted->type))
        wanted = builder_array(builder, wanted);
    int64_t length = shape_size(&sorted->shape), count = shape_size(&wanted->shape);
    if (length == 0 || count == 0)
        return builder_fill(builder, builder_size(builder, 0), CLAVE_I64, &wanted->shape);
    Node *operands[] = {sorted, wanted};
    clave_type type = builder_common_type(builder, operands, 2);
    if (type_is_float(type) && !type_is_float(sorted->type) && !type_is_float(wanted->type))
        return search_mixed_signs(builder, sorted, wanted, goes_after);
    for (size_t i = 0; i < 2; i++)
        operands[i] = key_of(
            builder, builder_flatten(builder, builder_cast(builder, operands[i], type)), false);
    /* Many searches would each pay again for a stride or a gather. */
    if (sorted->kind == NODE_VIEW && count > length / 4)
        operands[0] = builder_stored(builder, operands[0]);
    Node *places =
        builder_algorithm(builder, &searching, goes_after,
                          length <= INT32_MAX ? CLAVE_I32 : CLAVE_I64, count, operands, 2);
    return builder_reshape(builder, builder_cast(builder, places, CLAVE_I64), &wanted->shape);
}
