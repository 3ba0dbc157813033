#include "user_kernel/analysis/tiling.h"

#include "core/error.h"
#include "core/integer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    SMALL_RANGE = 4096,  /* a second launch costs more than any poor choice of group */
    CPU_GROUP = 1024,    /* a loop long enough to be worth its vectors */
    NARROWEST_TILE = 16, /* a driver can make a good group of this, and of more rows */
};

typedef struct SpanText {
    char text[3 * 24];
} SpanText;

static SpanText span_text(const Span *span)
{
    SpanText out = {""};
    for (size_t d = 0, length = 0; d < span->dimensions; d++)
        length += (size_t)snprintf(out.text + length, sizeof out.text - length, "%s%" PRId64,
                                   d ? "x" : "", span->sizes[d]);
    return out;
}

static int64_t span_size(const Span *span)
{
    return saturated_product(saturated_product(span->sizes[0], span->sizes[1]), span->sizes[2]);
}

clave_status span_from_caller(size_t dimensions, const int64_t *sizes, int64_t least, Span *out)
{
    if (dimensions > 3 || (dimensions && !sizes))
        return FAIL(CLAVE_ERROR_ARGUMENT, "a range or a group has 0 to 3 sizes, not %s",
                    dimensions > 3 ? "more" : "NULL");
    Span span = {dimensions, {1, 1, 1}};
    for (size_t d = 0; d < dimensions; d++) {
        span.sizes[d] = sizes[d];
        if (sizes[d] < least)
            return FAIL(CLAVE_ERROR_ARGUMENT, "a %s cannot have a size of %" PRId64,
                        least ? "work-group" : "range", sizes[d]);
    }
    if (span_size(&span) > MOST_ELEMENTS)
        return FAIL(CLAVE_ERROR_ARGUMENT, "%s is past the limit of 2^59 work-items",
                    span_text(&span).text);
    *out = span;
    return CLAVE_OK;
}

clave_status offset_from_caller(size_t dimensions, const int64_t *offsets, Span *out)
{
    if (dimensions > 3 || (dimensions && !offsets))
        return FAIL(CLAVE_ERROR_ARGUMENT, "an offset has 0 to 3 numbers, not %s",
                    dimensions > 3 ? "more" : "NULL");
    *out = (Span){dimensions};
    for (size_t d = 0; d < dimensions; d++) {
        out->sizes[d] = offsets[d];
        if (offsets[d] < 0 || offsets[d] > MOST_ELEMENTS)
            return FAIL(CLAVE_ERROR_ARGUMENT, "an offset runs from 0 to 2^59, not %" PRId64,
                        offsets[d]);
    }
    return CLAVE_OK;
}

/* ---- The group ------------------------------------------------------------------------------- */

/* It has no dimensions if the kernel requires none. */
static Span required_group(const KernelLimits *limits)
{
    Span group = {0, {1, 1, 1}};
    for (size_t d = 0; d < 3 && limits->required_group[0]; d++) {
        group.sizes[d] = (int64_t)limits->required_group[d];
        if (d == 0 || group.sizes[d] > 1)
            group.dimensions = d + 1;
    }
    return group;
}

/* The kernel's own limit is left to the launch: NVIDIA's driver understates it. */
clave_status tiling_check_group(const Queue *queue, const KernelLimits *limits, const Span *group)
{
    Span required = required_group(limits);
    if (group->dimensions && required.dimensions &&
        memcmp(group->sizes, required.sizes, sizeof required.sizes) != 0)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the kernel requires work-groups of %s, not %s",
                    span_text(&required).text, span_text(group).text);
    if ((uint64_t)span_size(group) > queue->device->largest_group)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "a work-group of %s is too large: %s allows %zu work-items in one",
                    span_text(group).text, queue->device->name, queue->device->largest_group);
    for (size_t d = 0; d < group->dimensions; d++) {
        if ((uint64_t)group->sizes[d] > limits->longest_group[d])
            return FAIL(CLAVE_ERROR_ARGUMENT,
                        "a work-group of %s is too long in dimension %zu, where %s allows %zu",
                        span_text(group).text, d, queue->device->name, limits->longest_group[d]);
    }
    return CLAVE_OK;
}

/* Left to itself a driver takes a group that divides the range, which for a prime is 1. So a range
 * with no good divisor gets a good group and a tail. No dimensions leaves it to the driver. */
static Span chosen_group(const Queue *queue, const TilingRequest *request)
{
    const Target *target = &queue->tuning.target;
    int64_t width = request->range.sizes[0];
    Span group = {0, {1, 1, 1}};
    if (!request->is_independent || span_size(&request->range) < SMALL_RANGE)
        return group;
    int64_t best = lesser(
        target->long_runs ? CPU_GROUP : target->group_size,
        lesser((int64_t)request->limits.largest_group, (int64_t)request->limits.longest_group[0]));
    int64_t divisor = lesser(best, width);
    while (width % divisor)
        divisor--;
    bool has_rows = span_size(&request->range) > width;
    if (has_rows && (divisor >= NARROWEST_TILE || divisor == width))
        return group;
    group.dimensions = 1;
    group.sizes[0] = 2 * divisor > best ? divisor : best;
    return group;
}

/* ---- The launches ---------------------------------------------------------------------------- */

/* Bit d of `rests` chooses what is left over in dimension d. False if that part is empty. */
static bool cut_grid(const Queue *queue, const clave_launch_info *info, size_t rests, Grid *grid)
{
    *grid = (Grid){info->dimensions};
    for (size_t d = 0; d < 3; d++) {
        size_t range = (size_t)info->range[d], group = (size_t)info->group[d];
        size_t rest = group ? range % group : 0;
        bool is_rest = rests >> d & 1;
        grid->offset[d] = (size_t)info->offset[d] + (is_rest ? range - rest : 0);
        grid->size[d] = is_rest ? rest : range - rest;
        /* A CPU's driver generates code for each new size of group, so tails there share one. */
        grid->group[d] = !is_rest ? group : queue->tuning.target.long_runs ? 1 : rest;
        if (grid->size[d] == 0)
            return false;
    }
    return true;
}

static clave_status fail_to_divide(const TilingRequest *request, const Span *group)
{
    return FAIL(CLAVE_ERROR_ARGUMENT,
                "the range %s is no multiple of the work-group %s, and the rest cannot run apart, "
                "since the kernel may depend on its group or on the whole range. If it checks its "
                "bounds, allow rounding up with clave_kernel_set_round_up",
                span_text(&request->range).text, span_text(group).text);
}

clave_status tiling_plan(const Queue *queue, const TilingRequest *request, Tiling *out)
{
    Span required = required_group(&request->limits);
    Span group = request->group.dimensions ? request->group : required;
    bool rounds_up = request->rounds_up && group.dimensions;
    if (!group.dimensions)
        group = chosen_group(queue, request);
    clave_launch_info *info = &out->info;
    *info = (clave_launch_info){request->range.dimensions};
    for (size_t d = 0; d < 3; d++) {
        int64_t asked = request->range.sizes[d], size = group.sizes[d];
        bool is_ragged = size > 1 && asked % size;
        if (d >= info->dimensions && is_ragged)
            return FAIL(CLAVE_ERROR_ARGUMENT,
                        "the work-group %s has more dimensions than the range %s; give the range "
                        "in full",
                        span_text(&group).text, span_text(&request->range).text);
        if (d >= info->dimensions && request->offset.sizes[d])
            return FAIL(CLAVE_ERROR_ARGUMENT, "the offset %s has more dimensions than the range %s",
                        span_text(&request->offset).text, span_text(&request->range).text);
        if (is_ragged && !rounds_up && (!request->is_independent || required.dimensions))
            return fail_to_divide(request, &group);
        info->offset[d] = request->offset.sizes[d];
        info->asked[d] = asked;
        info->range[d] = is_ragged && rounds_up ? divide_up(asked, size) * size : asked;
        info->group[d] = group.dimensions ? size : 0;
    }
    for (size_t rests = 0; rests < MOST_GRIDS; rests++)
        info->launches += cut_grid(queue, info, rests, &out->grids[info->launches]);
    return CLAVE_OK;
}
