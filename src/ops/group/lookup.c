#include "ops/group/lookup.h"

#include "compiler/codegen/job.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/order/key.h"
#include "ops/order/sort.h"

#include <inttypes.h>

enum {
    /* A table has at least so many places for each key; more while that is cheap. */
    LEAST_ROOM = 2,
    MAX_ROOM = 16,
    CHEAP_PLACES = 1 << 14,
    MIN_TASKS_PER_RUN = 1024,
    MAX_BYTES_FOR_A_KEY = 8 + 16 * 2 * LEAST_ROOM,
};

static void plan_lookup(Job *job)
{
    int64_t count = shape_size(&job->node->shape), group = job->target->group_size;
    int64_t width = job->target->long_runs ? 16 : 2;
    int64_t needed =
        max_i64(LEAST_ROOM * job->length, min_i64(MAX_ROOM * job->length, CHEAP_PLACES));
    int64_t places = INT64_C(1) << bits_to_count(needed);
    job_start(job, (int)width);
    job_define(job, "GROUP", group);
    job_load_hook(job, 0, "load_distinct", HOOK_ELEMENT);
    job_load_hook(job, 1, "load_wanted", HOOK_ALIGNED_VECTOR);
    job_store_hook(job, "store", HOOK_ALIGNED_VECTOR);
    job_include(job, "ops/group/lookup.cl");

    LaunchArgument table = WITH_BUFFER("table", job_scratch(job, CLAVE_U64, 2 * places));
    LaunchArgument bits = WITH_INDEX("bits", bits_to_count(places));
    Step clear = {"clear_table", job_groups(job, places, MIN_TASKS_PER_RUN), group,
                  "clears a hash table", .bytes_written = 16 * places};
    JOB_LAUNCH(job, clear, table, bits);
    Step fill = {"fill_table", job_groups(job, job->length, MIN_TASKS_PER_RUN), group,
                 "enters the distinct keys", .bytes_written = 16 * job->length};
    JOB_LAUNCH(job, fill, table, bits);
    Step find = {"look_up",
                 job_groups(job, divide_up(count, width), MIN_TASKS_PER_RUN),
                 group,
                 text_format(job->arena, "%" PRId64 " keys among %" PRId64, count, job->length),
                 .loads = true,
                 .stores = true};
    JOB_LAUNCH(job, find, table, bits, WITH_INDEX("count", count));
}

static Node *cut_lookup(Cutter *cutter, const Node *node, const Box *box)
{
    return cut_in_step(cutter, node, box, 1);
}

static Node *by_sorting(Builder *builder, const Node *node, Node *wanted)
{
    Node *positions = DECOMPOSE(builder,
                                "order = argsort(a); sorted = a[order]\n"
                                "at = minimum(searchsorted(sorted, v), size(a) - 1)\n"
                                "where(sorted[at] == v, order[at], -1)",
                                {"a", node->operands[0]}, {"v", wanted});
    return builder_cast(builder, positions, node->type);
}

static Node *divide_lookup(Partition *partition, Node *node)
{
    return partition_lacks_room(partition, shape_size(&node->operands[0]->shape),
                                MAX_BYTES_FOR_A_KEY)
               ? by_sorting(&partition->builder, node, node->operands[1])
               : node;
}

Node *lookup_positions(Builder *builder, Node *distinct, Node *wanted)
{
    static const Algorithm looking_up = {plan_lookup, .cut = cut_lookup, .divide = divide_lookup};
    Node *operands[] = {distinct, wanted};
    for (size_t i = 0; i < 2; i++)
        operands[i] = builder_cast(builder, key_of(builder, operands[i], false), CLAVE_U64);
    return builder_algorithm(builder, &looking_up, 0, CLAVE_I32, shape_size(&wanted->shape),
                             operands, 2);
}

/* ---- A direct table -------------------------------------------------------------------------- */

static void plan_inverse(Job *job)
{
    int64_t count = shape_size(&job->node->shape), group = job->target->group_size;
    job_start(job, 2);
    job_define(job, "GROUP", group);
    job_define_type(job, "Place", job->node->type);
    job_load_hook(job, 0, "load_distinct", HOOK_ELEMENT);
    job_store_hook(job, "store", HOOK_ELEMENT);
    job_include(job, "ops/group/inverse.cl");

    LaunchArgument table = WITH_BUFFER("table", job_scratch(job, job->node->type, count));
    int64_t groups = job_groups(job, count, MIN_TASKS_PER_RUN);
    if (count > job->length)
        JOB_LAUNCH(job, ((Step){"clear_places", groups, group, "clears a table"}), table,
                   WITH_INDEX("count", count));
    Step fill = {"fill_places", job_groups(job, job->length, MIN_TASKS_PER_RUN), group,
                 "enters the position of each key", .loads = true};
    JOB_LAUNCH(job, fill, table);
    JOB_LAUNCH(job, ((Step){"store_places", groups, group, "stores that table", .stores = true}),
               table, WITH_INDEX("count", count));
}

static Node *divide_inverse(Partition *partition, Node *node)
{
    Builder *builder = &partition->builder;
    Node *distinct = node->operands[0];
    if (!partition_lacks_room_for(partition, node))
        return node;
    return shape_equal(&distinct->shape, &node->shape)
               ? builder_cast(builder, sort_positions(builder, distinct, false), node->type)
               : by_sorting(
                     builder, node,
                     builder_cast(builder, builder_positions(builder, &node->shape), node->type));
}

Node *lookup_inverse(Builder *builder, Node *distinct, int64_t length)
{
    static const Algorithm inverting = {plan_inverse, .cut = cut_from_whole,
                                        .divide = divide_inverse};
    return builder_algorithm(builder, &inverting, 0, distinct->type, length, &distinct, 1);
}
