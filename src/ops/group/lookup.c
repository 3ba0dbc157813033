#include "ops/group/lookup.h"

#include "compiler/codegen/job.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/order/key.h"

#include <inttypes.h>

enum {
    /* A table has at least so many places for each key; more while that is cheap. */
    LEAST_ROOM = 2,
    MOST_ROOM = 16,
    CHEAP_PLACES = 1 << 14,
    FEWEST_TASKS_PER_RUN = 1024,
};

static void plan_lookup(Job *job)
{
    int64_t count = shape_size(&job->node->shape), group = job->target->group_size;
    int64_t width = job->target->long_runs ? 16 : 2;
    int64_t needed =
        greater(LEAST_ROOM * job->length, lesser(MOST_ROOM * job->length, CHEAP_PLACES));
    int64_t places = INT64_C(1) << bits_to_count(needed);
    job_start(job, (int)width);
    job_define(job, "GROUP", group);
    job_load_hook(job, 0, "load_distinct", HOOK_ELEMENT);
    job_load_hook(job, 1, "load_wanted", HOOK_ALIGNED_VECTOR);
    job_store_hook(job, "store", HOOK_ALIGNED_VECTOR);
    job_include(job, "ops/group/lookup.cl");

    LaunchArgument table = WITH_BUFFER("table", job_scratch(job, CLAVE_U64, 2 * places));
    LaunchArgument bits = WITH_INDEX("bits", bits_to_count(places));
    Step clear = {"clear_table", job_groups(job, places, FEWEST_TASKS_PER_RUN), group,
                  "clears a hash table", .bytes_written = 16 * places};
    JOB_LAUNCH(job, clear, table, bits);
    Step fill = {"fill_table", job_groups(job, job->length, FEWEST_TASKS_PER_RUN), group,
                 "enters the distinct keys", .bytes_written = 16 * job->length};
    JOB_LAUNCH(job, fill, table, bits);
    Step find = {"look_up",
                 job_groups(job, divide_up(count, width), FEWEST_TASKS_PER_RUN),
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

Node *lookup_positions(Graph *graph, Node *distinct, Node *wanted)
{
    static const Algorithm looking_up = {plan_lookup, .cut = cut_lookup};
    Node *operands[] = {distinct, wanted};
    for (size_t i = 0; i < 2; i++)
        operands[i] = graph_cast(graph, key_of(graph, operands[i], false), CLAVE_U64);
    return graph_algorithm(graph, &looking_up, 0, CLAVE_I32, shape_size(&wanted->shape), operands,
                           2);
}
