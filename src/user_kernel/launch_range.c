/* The range of a user's kernel: the public calls that set it, and where it comes from otherwise. */
#include "user_kernel/kernel.h"

#include "user_kernel/analysis/range.h"

#include <stdlib.h>
#include <string.h>

/* ---- Setting --------------------------------------------------------------------------------- */

static void change(clave_kernel *kernel, NdRange *setting, NdRange value)
{
    kernel->is_tiled &= memcmp(setting, &value, sizeof value) == 0;
    *setting = value;
}

clave_status clave_kernel_set_range(clave_kernel *kernel, size_t dimensions, const int64_t *sizes)
{
    REQUIRE(kernel);
    NdRange range;
    TRY(nd_range_from_caller(dimensions, sizes, 0, &range));
    change(kernel, &kernel->range, range);
    return CLAVE_OK;
}

clave_status clave_kernel_set_offset(clave_kernel *kernel, size_t dimensions,
                                     const int64_t *offsets)
{
    REQUIRE(kernel);
    NdRange offset;
    TRY(offset_from_caller(dimensions, offsets, &offset));
    change(kernel, &kernel->request.offset, offset);
    return CLAVE_OK;
}

clave_status clave_kernel_set_group(clave_kernel *kernel, size_t dimensions, const int64_t *sizes)
{
    REQUIRE(kernel);
    NdRange group;
    TRY(nd_range_from_caller(dimensions, sizes, 1, &group));
    TRY(tiling_check_group(&kernel->context->device.executor, &kernel->request.limits, &group));
    change(kernel, &kernel->request.group, group);
    return CLAVE_OK;
}

clave_status clave_kernel_set_round_up(clave_kernel *kernel, int32_t rounds_up)
{
    REQUIRE(kernel);
    kernel->is_tiled &= kernel->request.rounds_up == (rounds_up != 0);
    kernel->request.rounds_up = rounds_up != 0;
    return CLAVE_OK;
}

/* ---- Following the arrays -------------------------------------------------------------------- */

/* A kernel that asks for its offset is taken to subtract it. */
static int64_t items_skipped(const clave_kernel *kernel, size_t dimension)
{
    return kernel->use.asks_offset ? 0 : kernel->request.offset.sizes[dimension];
}

static clave_status follow_arrays(const clave_kernel *kernel, Subject *subjects, NdRange *range)
{
    size_t count = 0;
    for (size_t i = 0; i < kernel->signature->parameters.count; i++) {
        const Attachment *attachment = &kernel->attachments[i];
        if (attachment->array.storage)
            subjects[count++] = (Subject){&kernel->uses[i], attachment->items,
                                          attachment->image.memory != NULL, attachment->is_written};
    }
    if ((count ? range_implied(&kernel->use, subjects, count, range)
               : FAIL(CLAVE_ERROR_ARGUMENT, "takes no array for its range to follow")) != CLAVE_OK)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the kernel %s %s; give its range with clave_kernel_set_range",
                    kernel->signature->name, clave_last_error());
    for (size_t d = 0; d < range->dimensions; d++) {
        if (items_skipped(kernel, d) > range->sizes[d])
            return FAIL(CLAVE_ERROR_ARGUMENT,
                        "the offset lies past the end of the arrays of %s; give its range with "
                        "clave_kernel_set_range",
                        kernel->signature->name);
        range->sizes[d] -= items_skipped(kernel, d);
    }
    return CLAVE_OK;
}

clave_status own_kernel_range(const clave_kernel *kernel, NdRange *range)
{
    *range = kernel->range;
    if (range->dimensions)
        return CLAVE_OK;
    Subject *subjects = malloc((kernel->signature->parameters.count + 1) * sizeof *subjects);
    clave_status status = subjects ? follow_arrays(kernel, subjects, range) : FAIL_NO_MEMORY();
    free(subjects);
    return status;
}

clave_status clave_kernel_settle_range(clave_kernel *kernel)
{
    REQUIRE(kernel);
    NdRange range;
    TRY(own_kernel_range(kernel, &range));
    change(kernel, &kernel->range, range);
    return CLAVE_OK;
}

int32_t clave_kernel_suggest_shape(const clave_kernel *kernel, size_t position, size_t *rank,
                                   int64_t shape[3])
{
    NdRange extent = kernel->range;
    Shape items = {(int64_t)extent.dimensions};
    for (size_t d = 0; d < extent.dimensions; d++) {
        extent.sizes[d] += items_skipped(kernel, d);
        items.lengths[extent.dimensions - 1 - d] = extent.sizes[d];
    }
    bool is_plain = range_gives_shape(&kernel->uses[position], &extent, &items);
    *rank = extent.dimensions;
    memcpy(shape, items.lengths, *rank * sizeof *shape);
    return is_plain;
}
