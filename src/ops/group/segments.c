#include "ops/group/segments.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/along.h"
#include "ops/order/key.h"
#include "ops/order/sort.h"
#include "ops/scan/segmented.h"

#include <inttypes.h>

enum { FAN = 32, MIN_PRODUCTS_PER_RUN = 256 };

/* Sorts each row of `columns` by slot, and then by value. */
static Node *sort_within_slots(Builder *builder, Node *columns, Node *slots)
{
    Node *keys = key_reversible(builder, columns, false);
    if (type_info[keys->type].size <= 4 && slots->type == CLAVE_I32) {
        Node *both =
            DECOMPOSE(builder, "sort(u64(slots) << 32 | keys)", {"slots", slots}, {"keys", keys});
        return key_value(builder, builder_cast(builder, both, keys->type),
                         type_info[columns->type].computes_as, false);
    }
    Node *by_value = sort_positions(builder, columns, false);
    Node *moved = along_take(builder, builder_broadcast(builder, slots, &columns->shape), by_value);
    Node *order = along_take(builder, by_value, sort_positions(builder, moved, false));
    return along_take(builder, columns, order);
}

Segments segments_of(Grouping *grouping, Node *rows, bool are_sorted)
{
    Builder *builder = grouping->builder;
    Node *columns = along_axes(builder, rows, 1), *slots = grouping->slots;
    Node *counts = grouping_keep(grouping, grouping_counts(grouping), NULL);
    Segments segments = {.shape = rows->shape};
    segments.shape.lengths[0] = shape_size(&counts->shape);
    Node *ordered = are_sorted
                        ? sort_within_slots(builder, columns, slots)
                        : along_take(builder, columns, sort_positions(builder, slots, false));
    segments.values = builder_flatten(builder, ordered);
    Node *starts = DECOMPOSE(builder,
                             "count, length = shape(columns)\n"
                             "(cumsum(counts) - counts)[:, None] + arange(count) * length",
                             {"columns", columns}, {"counts", counts});
    segments.starts = builder_flatten(builder, starts);
    segments.counts = builder_flatten(
        builder,
        builder_broadcast(builder, grouping_column(grouping, counts, starts), &starts->shape));
    return segments;
}

/* ---- Products -------------------------------------------------------------------------------- */

static void plan_products(Job *job)
{
    int64_t group = job->target->group_size, count = shape_size(&job->node->shape);
    job_start(job, 2);
    job_define(job, "GROUP", group);
    job_define(job, "FAN", FAN);
    job_define_type(job, "Value", job->node->type);
    bool is_float = type_is_float(job->node->type);
    if (is_float)
        job_instantiate(job, "WIDE_PRODUCT", "ops/scaling/wide_product.cl", job->node->type, 1);
    job_load_hook(job, 0, "load_value", HOOK_ELEMENT);
    job_load_hook(job, 1, "load_start", HOOK_ELEMENT);
    job_load_hook(job, 2, "load_count", HOOK_ELEMENT);
    job_store_hook(job, "store", HOOK_ELEMENT);
    job_include(job, "ops/group/products.cl");

    int64_t words = (job->length / (FAN - 1) + 1) * (is_float ? 3 : 1);
    LaunchArgument tree = WITH_BUFFER("tree", job_scratch(job, CLAVE_U64, words));
    for (int64_t below = -job->length, size = job->length; size >= FAN; size /= FAN) {
        Step step = {"multiply_blocks", job_groups(job, size / FAN, MIN_PRODUCTS_PER_RUN), group,
                     "multiplies blocks", .loads = below < 0};
        JOB_LAUNCH(job, step, tree, WITH_INDEX("below", below), WITH_INDEX("size", size));
        below += size;
    }
    Step step = {"multiply_segments", job_groups(job, count, MIN_PRODUCTS_PER_RUN), group,
                 text_format(job->arena, "multiplies %" PRId64 " segments", count), .stores = true};
    JOB_LAUNCH(job, step, tree, WITH_INDEX("count", count));
}

/* In three steps, each of which is in range. */
static Node *times_power_of_two(Builder *builder, Node *values, Node *exponents)
{
    Node *clipped =
        DECOMPOSE(builder, "clip(n, -most, most)", {"n", exponents},
                  {"most", builder_size(builder, values->type == CLAVE_F64 ? 2200 : 300)});
    return DECOMPOSE(builder,
                     "step = exp2(floor(n / 3)); a * step * step * exp2(n - 2 * floor(n / 3))",
                     {"a", values}, {"n", builder_cast(builder, clipped, values->type)});
}

/* Floats give up powers of two, so that the product of any stretch of them is near 1. */
static Node *divide_products(Partition *partition, Node *node)
{
    Builder *builder = &partition->builder;
    Node *values = node->operands[0], *starts = node->operands[1], *counts = node->operands[2];
    int64_t length = shape_size(&values->shape);
    if (!partition_lacks_room(partition, length, type_info[values->type].size))
        return node;
    Node *taken = NULL;
    if (type_is_float(values->type)) {
        taken = builder_stored_whole(
            builder, DECOMPOSE(builder,
                               "e = log2(abs(a)); steps = i64(where(isfinite(e), e, 0) * 2^20)\n"
                               "concat([0], cumsum(steps) >> 20)",
                               {"a", values}));
        values = times_power_of_two(builder, values,
                                    DECOMPOSE(builder, "-diff(taken)", {"taken", taken}));
    }
    Node *labels = builder_stored_whole(
        builder, DECOMPOSE(builder, "searchsorted(sort(starts), arange(size(a)), \"right\")",
                           {"starts", starts}, {"a", values}));
    Node *ends = builder_binary(builder, &operation_add, starts, counts);
    Node *products =
        segmented_totals(builder, &operation_multiply, values, segmented_places(builder, labels),
                         starts, ends, builder_size(builder, 1));
    if (!taken)
        return products;
    return times_power_of_two(builder, products,
                              DECOMPOSE(builder, "taken[ends] - taken[starts]", {"taken", taken},
                                        {"ends", ends}, {"starts", starts}));
}

Node *segments_multiply(Builder *builder, const Segments *segments)
{
    static const Algorithm multiplying = {plan_products, .cut = cut_from_whole,
                                          .divide = divide_products};
    clave_type type = segments->values->type;
    int64_t count = shape_size(&segments->shape);
    if (shape_size(&segments->values->shape) == 0)
        return builder_fill(builder, builder_size(builder, 1), type, &segments->shape);
    Node *values = builder_cast(builder, segments->values, type_is_float(type) ? type : CLAVE_U64);
    Node *operands[] = {values, segments->starts, segments->counts};
    Node *products = builder_algorithm(builder, &multiplying, 0, values->type, count, operands, 3);
    return builder_reshape(builder, builder_cast(builder, products, type), &segments->shape);
}
