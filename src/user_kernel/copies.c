#include "user_kernel/copies.h"

#include "runtime/run.h"
#include "user_kernel/images.h"

#include <inttypes.h>
#include <string.h>

/* Every bit survives as an integer: a NaN's, and those of a type that the device lacks. */
static Array as_bits(const Array *array)
{
    Array bits = *array;
    bits.layout.type = type_signed_of_size(type_info[array->layout.type].size);
    return bits;
}

static bool are_same_elements(const Array *a, const Array *b)
{
    bool is_same_start =
        a->storage == b->storage
            ? a->layout.offset == b->layout.offset
            : array_host_address(a) && array_host_address(a) == array_host_address(b);
    if (layout_is_dense(&a->layout) && layout_is_dense(&b->layout))
        return is_same_start && array_bytes(a) == array_bytes(b);
    return is_same_start && a->layout.type == b->layout.type &&
           shape_equal(&a->layout.shape, &b->layout.shape) &&
           memcmp(a->layout.strides, b->layout.strides, sizeof a->layout.strides) == 0;
}

/* ---- Choosing -------------------------------------------------------------------------------- */

/* Ids above INT32_MAX may have been kept in an int. */
static bool may_stray(const clave_kernel *kernel, const Attachment *attachment)
{
    const clave_launch_info *info = &kernel->tiling.info;
    int64_t end = info->offset[0] + info->range[0];
    return !kernel->uses[attachment - kernel->attachments].is_confined || end > INT32_MAX ||
           end > shape_size(&attachment->items);
}

/* Arguments with the same elements are protected together, in one copy. Those that the kernel sees
 * overlap in part are left as they are, since copies would part them. */
static bool needs_guard_zones(clave_kernel *kernel, const Attachment *attachment)
{
    bool is_needed = false;
    EACH_ARRAY (other, kernel) {
        if (other->image.memory)
            continue;
        if (are_same_elements(&other->array, &attachment->array))
            is_needed |= may_stray(kernel, other);
        else if (!other->needs_copy && !attachment->needs_copy &&
                 arrays_overlap(&other->array, &attachment->array))
            return false;
    }
    return is_needed;
}

clave_status copies_choose(clave_kernel *kernel)
{
    EACH_ARRAY (attachment, kernel) {
        bool is_protected = kernel->protection != PROTECTION_NONE && !attachment->image.memory &&
                            (kernel->protection == PROTECTION_EXACT_BUFFERS ||
                             needs_guard_zones(kernel, attachment));
        if (attachment->is_protected && !is_protected && !attachment->needs_copy)
            TRY(kernel_set_buffer(&kernel->context->device.executor, kernel->handle,
                                  (size_t)(attachment - kernel->attachments),
                                  attachment->part ? attachment->part
                                                   : attachment->array.storage->buffer));
        attachment->is_protected = is_protected;
    }
    return CLAVE_OK;
}

/* ---- Copying --------------------------------------------------------------------------------- */

static bool crosses_as_it_is(const Array *array)
{
    return array_host_address(array) && layout_is_dense(&array->layout);
}

static size_t item_bytes(const Attachment *attachment, const Parameter *parameter)
{
    size_t bytes = parameter->info.type.bytes;
    return bytes ? bytes : clave_type_size(attachment->array.layout.type);
}

static clave_status make_room(clave_kernel *kernel, size_t position, const Layout *layout)
{
    Executor *executor = &kernel->context->device.executor;
    Attachment *attachment = &kernel->attachments[position];
    if (!attachment->is_protected)
        return array_allocate(executor, layout->type, &layout->shape, &attachment->copy);
    if (kernel->protection == PROTECTION_EXACT_BUFFERS) {
        Buffer *buffer;
        TRY(buffer_create_exact(executor, array_bytes(&attachment->array), &buffer));
        return array_over_buffer(layout_dense(layout->type, &layout->shape), buffer, 0,
                                 &attachment->copy);
    }
    const int64_t *range = kernel->tiling.info.range;
    double reach = (double)range[0] * (double)range[1] * (double)range[2] *
                   (double)item_bytes(attachment, &kernel->signature->parameters.items[position]);
    return guard_zones_prepare(&attachment->zones, executor, &attachment->array, reach,
                               (uint32_t)position, &attachment->copy);
}

/* Two arguments with the same elements share a copy, so that each sees what the other is given.
 * This is the one that makes it. */
static Attachment *owner_of_copy(clave_kernel *kernel, Attachment *attachment)
{
    Attachment *owner = kernel->attachments;
    while (owner < attachment &&
           !(owner->copy.storage && !owner->image.memory == !attachment->image.memory &&
             are_same_elements(&owner->array, &attachment->array)))
        owner++;
    return owner;
}

static clave_status make_copy(clave_kernel *kernel, size_t position)
{
    Executor *executor = &kernel->context->device.executor;
    Attachment *attachment = &kernel->attachments[position];
    const Attachment *owner = owner_of_copy(kernel, attachment);
    Array source = as_bits(&attachment->array);
    if (owner != attachment) {
        attachment->copy =
            (Array){layout_dense(source.layout.type, &source.layout.shape), owner->copy.storage};
        attachment->copy.layout.offset =
            (int64_t)(array_offset_bytes(&owner->copy) / clave_type_size(source.layout.type));
        owner->copy.storage->references++;
        return CLAVE_OK;
    }
    TRY(make_room(kernel, position, &source.layout));
    if (attachment->is_protected && attachment->role == ROLE_OUTPUT &&
        kernel->protection == PROTECTION_EXACT_BUFFERS)
        return CLAVE_OK;
    if (!crosses_as_it_is(&source))
        return run_copy(kernel->context, &source, &attachment->copy);
    if (!source.storage->remote)
        TRY(executor_finish(executor));
    return array_upload(&attachment->copy, array_host_address(&source));
}

static bool is_copied(const Attachment *attachment)
{
    return attachment->needs_copy || attachment->is_protected;
}

static const Array *dense_array(const Attachment *attachment)
{
    return is_copied(attachment) ? &attachment->copy : &attachment->array;
}

static bool has_guard_zones(const clave_kernel *kernel, const Attachment *attachment)
{
    return attachment->is_protected && kernel->protection == PROTECTION_GUARD_ZONES;
}

static clave_status bring_in(clave_kernel *kernel, size_t position)
{
    Attachment *attachment = &kernel->attachments[position];
    if (is_copied(attachment))
        TRY(make_copy(kernel, position));
    if (attachment->image.memory)
        return images_fill(kernel->context, attachment, dense_array(attachment));
    if (!is_copied(attachment))
        return CLAVE_OK;
    return kernel_set_buffer(&kernel->context->device.executor, kernel->handle, position,
                             has_guard_zones(kernel, attachment)
                                 ? owner_of_copy(kernel, attachment)->zones.room
                                 : attachment->copy.storage->buffer);
}

static clave_status take_out(clave_kernel *kernel, size_t position)
{
    const Attachment *attachment = &kernel->attachments[position];
    const Array *dense = dense_array(attachment);
    if (attachment->is_written && attachment->image.memory)
        TRY(images_empty(kernel->context, attachment, dense));
    if (!attachment->is_written || !is_copied(attachment))
        return CLAVE_OK;
    Array destination = as_bits(&attachment->array);
    return crosses_as_it_is(&destination) ? array_download(dense, array_host_address(&destination))
                                          : run_copy(kernel->context, dense, &destination);
}

static clave_status for_each(clave_kernel *kernel, clave_status (*move)(clave_kernel *, size_t))
{
    for (size_t i = 0; i < kernel->signature->parameters.count; i++) {
        clave_status status = move(kernel, i);
        if (status != CLAVE_OK)
            return signature_blame(kernel->signature, i, status);
    }
    return CLAVE_OK;
}

clave_status copies_bring_in(clave_kernel *kernel)
{
    return for_each(kernel, bring_in);
}

clave_status copies_take_out(clave_kernel *kernel)
{
    return for_each(kernel, take_out);
}

void copies_release(clave_kernel *kernel)
{
    for (size_t i = 0; i < kernel->signature->parameters.count; i++) {
        array_release(&kernel->attachments[i].copy);
        guard_zones_trim(&kernel->attachments[i].zones, kernel->context->options.memory_limit);
    }
}

/* ---- Overruns -------------------------------------------------------------------------------- */

static void add_overrun_to_error(const Attachment *attachment, const Parameter *parameter,
                                 size_t bytes, size_t zone_bytes, bool is_after)
{
    int64_t count = shape_size(&attachment->items);
    int64_t beyond = (int64_t)((bytes - 1) / item_bytes(attachment, parameter)) + 1;
    error_format("%s\n  '%s' has %" PRId64 " elements, and was overrun %s, as far as %s[%" PRId64
                 "]%s",
                 clave_last_error(), parameter->info.name, count,
                 is_after ? "past its end" : "before its start", parameter->info.name,
                 is_after ? count - 1 + beyond : -beyond, bytes == zone_bytes ? " at least" : "");
}

clave_status copies_check_guard_zones(clave_kernel *kernel)
{
    clave_status status = CLAVE_OK;
    EACH_ARRAY (attachment, kernel) {
        const Parameter *parameter =
            &kernel->signature->parameters.items[attachment - kernel->attachments];
        if (!has_guard_zones(kernel, attachment) || parameter->info.is_read_only)
            continue;
        GuardZones *zones = &owner_of_copy(kernel, attachment)->zones;
        Overrun overrun = {0};
        if (zones->room)
            TRY(guard_zones_check(zones, kernel->context, &overrun));
        if (!overrun.before && !overrun.after)
            continue;
        if (status == CLAVE_OK)
            status = FAIL(CLAVE_ERROR_DATA,
                          "the kernel '%s' wrote outside its arrays:", kernel->signature->name);
        if (overrun.before)
            add_overrun_to_error(attachment, parameter, overrun.before, zones->zone_bytes, false);
        if (overrun.after)
            add_overrun_to_error(attachment, parameter, overrun.after, zones->zone_bytes, true);
        guard_zones_release(zones);
    }
    return status;
}
