/* The public calls that set the arguments of a user's kernel. Whatever lasts from one launch to the
 * next goes to the driver here, so that a launch has little to do. */
#include "backend/opencl/fork.h"
#include "user_kernel/kernel.h"

#include "backend/opencl/buffer.h"
#include "core/text.h"
#include "ops/image/axes.h"
#include "runtime/array/migration.h"
#include "runtime/handle.h"

#include <string.h>

/* The parameter that a call is about. */
typedef struct ParameterSlot {
    clave_kernel *kernel;
    Executor *executor;
    size_t position;
    const Parameter *parameter;
    Attachment *attachment;
} ParameterSlot;

static clave_status blame(const ParameterSlot *slot, clave_status status)
{
    return status ? signature_blame(slot->kernel->signature, slot->position, status) : CLAVE_OK;
}

static clave_status find_slot(clave_kernel *kernel, const char *parameter, Offer offer,
                              ParameterSlot *slot)
{
    size_t position;
    TRY(clave_kernel_find_parameter(kernel, parameter, &position));
    TRY(fork_check());
    *slot = (ParameterSlot){kernel, &kernel->context->device.executor, position,
                            &kernel->signature->parameters.items[position],
                            &kernel->attachments[position]};
    return blame(slot, match_offer(slot->parameter, offer));
}

static clave_status pass(const ParameterSlot *slot, const void *value, size_t bytes)
{
    TRY(kernel_set_value(slot->executor, slot->kernel->handle, slot->position, value, bytes));
    slot->attachment->is_set = true;
    return CLAVE_OK;
}

void attachment_clear(Executor *executor, Attachment *attachment)
{
    sampler_release(executor, attachment->sampler);
    image_release(executor, &attachment->image);
    buffer_release(attachment->part);
    array_release(&attachment->array);
}

/* ---- Arrays ---------------------------------------------------------------------------------- */

static clave_status check_role(const ParameterSlot *slot, const Attachment *fresh)
{
    const clave_parameter_info *info = &slot->parameter->info;
    const Layout *layout = &fresh->array.layout;
    if (fresh->role == ROLE_OUTPUT && info->is_read_only)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the kernel cannot write it, so it is no output");
    if (fresh->role == ROLE_INPUT && info->is_write_only)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the kernel cannot read it, so it is no input");
    if (fresh->is_written && layout_repeats_elements(layout))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the kernel may write it, but its elements share memory through a stride of 0; "
                    "bind it as an input");
    uint64_t most = slot->kernel->request.limits.constant_bytes;
    if (info->kind == CLAVE_PARAMETER_CONSTANT && array_bytes(&fresh->array) > most)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the array takes %s, and %s has %s of constant memory; declare it global const",
                    byte_count(array_bytes(&fresh->array)).text, slot->executor->device->name,
                    byte_count(most).text);
    return CLAVE_OK;
}

static clave_status attach_image(const ParameterSlot *slot, Attachment *fresh)
{
    TRY(pixels_match(slot->parameter, &slot->kernel->uses[slot->position], &fresh->array.layout,
                     fresh->is_written, &fresh->items, &fresh->formats));
    for (int64_t d = 0, rank = fresh->items.rank; d < 3; d++)
        fresh->image.sizes[d] = d < rank ? (size_t)fresh->items.lengths[rank - 1 - d] : 1;
    const ImageKind *kind = slot->parameter->image_kind;
    Pixel *held = &fresh->formats.held;
    clave_status status =
        image_create(slot->executor, kind, held->type, (size_t)held->channels, &fresh->image);
    /* Only four channels are sure to be on every device. */
    if (status == CLAVE_ERROR_DEVICE && held->channels < MAX_CHANNELS) {
        held->channels = MAX_CHANNELS;
        status = image_create(slot->executor, kind, held->type, MAX_CHANNELS, &fresh->image);
    }
    TRY(status);
    return pass(slot, &fresh->image.memory, sizeof fresh->image.memory);
}

static clave_status attach_pointer(const ParameterSlot *slot, Attachment *fresh)
{
    const Array *array = &fresh->array;
    const clave_parameter_info *info = &slot->parameter->info;
    TRY(match_pointer(slot->parameter, &array->layout, &fresh->items));
    /* A CPU's code loads a float4 from an address that it takes to be a multiple of 16. */
    fresh->needs_copy |= (size_t)array->layout.alignment < info->type.alignment &&
                         array->layout.alignment < FULL_ALIGNMENT;
    if (fresh->needs_copy)
        return CLAVE_OK;
    const Buffer *buffer = array->storage->buffer;
    size_t offset = array_offset_bytes(array);
    if (offset || (info->kind == CLAVE_PARAMETER_CONSTANT &&
                   buffer->capacity > slot->kernel->request.limits.constant_bytes)) {
        buffer_take_part(slot->executor, buffer, offset, array_bytes(array), &fresh->part);
        buffer = fresh->part;
    }
    fresh->needs_copy = !buffer;
    return buffer ? pass(slot, &buffer->memory, sizeof buffer->memory) : CLAVE_OK;
}

static void replace_attachment(const ParameterSlot *slot, Attachment fresh)
{
    slot->kernel->is_tiled &=
        slot->kernel->range.dimensions || (fresh.array.storage && slot->attachment->array.storage &&
                                           fresh.is_written == slot->attachment->is_written &&
                                           shape_equal(&fresh.items, &slot->attachment->items));
    attachment_clear(slot->executor, slot->attachment);
    fresh.zones = slot->attachment->zones;
    *slot->attachment = fresh;
}

static clave_status attach(const ParameterSlot *slot, const Array *array, Role role)
{
    const clave_parameter_info *info = &slot->parameter->info;
    Attachment fresh = {.is_set = true,
                        .array = *array,
                        .role = role,
                        .is_written = role != ROLE_INPUT && !info->is_read_only,
                        .needs_copy = array->storage->remote || !layout_is_dense(&array->layout)};
    array->storage->references++;
    clave_status status = check_role(slot, &fresh);
    if (status == CLAVE_OK)
        status =
            (info->kind == CLAVE_PARAMETER_IMAGE ? attach_image : attach_pointer)(slot, &fresh);
    if (status == CLAVE_OK)
        replace_attachment(slot, fresh);
    else
        attachment_clear(slot->executor, &fresh);
    return status;
}

/* Loops set the same arrays again, or swap those of one layout, which have passed every check. */
static bool is_like_the_last(const Attachment *last, const Array *array, Role role)
{
    return last->array.storage && last->role == role &&
           memcmp(&last->array.layout, &array->layout, sizeof array->layout) == 0;
}

static bool can_swap_storage(const ParameterSlot *slot, const Storage *storage)
{
    return slot->parameter->info.kind == CLAVE_PARAMETER_GLOBAL && !slot->attachment->needs_copy &&
           !slot->attachment->part && !storage->remote;
}

static clave_status swap_storage(const ParameterSlot *slot, Storage *storage)
{
    TRY(pass(slot, &storage->buffer->memory, sizeof storage->buffer->memory));
    storage->references++;
    array_release(&slot->attachment->array);
    slot->attachment->array.storage = storage;
    return CLAVE_OK;
}

static clave_status set_array(clave_kernel *kernel, const char *parameter, clave_array *array,
                              Role role)
{
    ParameterSlot slot;
    TRY(find_slot(kernel, parameter, OFFER_ARRAY, &slot));
    TRY(handle_check(kernel->context, array, slot.parameter->info.name));
    if (role == ROLE_ARRAY && slot.parameter->info.is_write_only)
        role = ROLE_OUTPUT;
    Storage *storage = array->array.storage;
    if (storage->categories && storage->categories->numerals)
        return blame(&slot, FAIL(CLAVE_ERROR_ARGUMENT, "these numbers are kept as they are spelt; "
                                                       "cast them with i64(), u64() or f64()"));
    if (storage->categories)
        return blame(&slot,
                     FAIL(CLAVE_ERROR_ARGUMENT, "expected numbers, but this is text because %s",
                          storage->categories->origin));
    bool is_alike = is_like_the_last(slot.attachment, &array->array, role);
    if (is_alike && storage == slot.attachment->array.storage)
        return CLAVE_OK;
    mutex_lock(&kernel->context->lock);
    clave_status status = array_bring(slot.executor, &array->array, true);
    if (status == CLAVE_OK)
        status = is_alike && can_swap_storage(&slot, storage) ? swap_storage(&slot, storage)
                                                              : attach(&slot, &array->array, role);
    mutex_unlock(&kernel->context->lock);
    return blame(&slot, status);
}

clave_status clave_kernel_set_array(clave_kernel *kernel, const char *parameter, clave_array *array)
{
    return set_array(kernel, parameter, array, ROLE_ARRAY);
}

clave_status clave_kernel_set_input(clave_kernel *kernel, const char *parameter, clave_array *array)
{
    return set_array(kernel, parameter, array, ROLE_INPUT);
}

clave_status clave_kernel_set_output(clave_kernel *kernel, const char *parameter,
                                     clave_array *array)
{
    return set_array(kernel, parameter, array, ROLE_OUTPUT);
}

clave_status clave_kernel_set_memory(clave_kernel *kernel, const char *parameter, clave_type type,
                                     int64_t length, void *data)
{
    ParameterSlot slot;
    TRY(find_slot(kernel, parameter, OFFER_ARRAY, &slot));
    clave_array *array;
    TRY(blame(&slot,
              handle_borrow(kernel->context, type, 1, &length, NULL, data, (Lender){0}, &array)));
    clave_status status = clave_kernel_set_array(kernel, parameter, array);
    handle_release(array);
    return status;
}

clave_status clave_kernel_set_null(clave_kernel *kernel, const char *parameter)
{
    ParameterSlot slot;
    TRY(find_slot(kernel, parameter, OFFER_NULL, &slot));
    TRY(blame(&slot, pass(&slot, &(void *){NULL}, sizeof(void *))));
    mutex_lock(&kernel->context->lock);
    replace_attachment(&slot, (Attachment){.is_set = true});
    mutex_unlock(&kernel->context->lock);
    return CLAVE_OK;
}

/* ---- Values ---------------------------------------------------------------------------------- */

clave_status clave_kernel_set_vector(clave_kernel *kernel, const char *parameter, clave_type type,
                                     size_t count, const void *values)
{
    ParameterSlot slot;
    TRY(find_slot(kernel, parameter, OFFER_VALUE, &slot));
    REQUIRE(values);
    if (!clave_type_name(type))
        return FAIL(CLAVE_ERROR_ARGUMENT, "%d is not an element type", type);
    unsigned char value[MAX_VALUE_BYTES];
    TRY(blame(&slot, match_numbers(slot.parameter, type, count, values, value)));
    return blame(&slot, pass(&slot, value, slot.parameter->info.type.bytes));
}

clave_status clave_kernel_set_integer(clave_kernel *kernel, const char *parameter, int64_t value)
{
    return clave_kernel_set_vector(kernel, parameter, CLAVE_I64, 1, &value);
}

clave_status clave_kernel_set_float(clave_kernel *kernel, const char *parameter, double value)
{
    return clave_kernel_set_vector(kernel, parameter, CLAVE_F64, 1, &value);
}

clave_status clave_kernel_set_bytes(clave_kernel *kernel, const char *parameter, const void *value,
                                    size_t bytes)
{
    ParameterSlot slot;
    TRY(find_slot(kernel, parameter, OFFER_VALUE, &slot));
    REQUIRE(value);
    size_t wanted = slot.parameter->info.type.bytes;
    return blame(&slot, wanted && bytes != wanted
                            ? FAIL(CLAVE_ERROR_ARGUMENT,
                                   "it takes %zu bytes on the device, padding included, not %zu",
                                   wanted, bytes)
                            : pass(&slot, value, bytes));
}

/* ---- Local memory and samplers --------------------------------------------------------------- */

clave_status clave_kernel_set_local(clave_kernel *kernel, const char *parameter, size_t bytes)
{
    ParameterSlot slot;
    TRY(find_slot(kernel, parameter, OFFER_LOCAL, &slot));
    uint64_t most = slot.executor->device->info.local_memory_bytes;
    size_t least = slot.parameter->info.type.bytes ? slot.parameter->info.type.bytes : 1;
    if (bytes < least || bytes > most)
        return blame(&slot, FAIL(CLAVE_ERROR_ARGUMENT,
                                 "it takes from %zu bytes to the %s of local memory that %s has, "
                                 "not %zu bytes",
                                 least, byte_count(most).text, slot.executor->device->name, bytes));
    TRY(blame(&slot, pass(&slot, NULL, bytes)));
    slot.attachment->local_bytes = bytes;
    return CLAVE_OK;
}

clave_status clave_kernel_set_sampler(clave_kernel *kernel, const char *parameter,
                                      const char *words)
{
    ParameterSlot slot;
    TRY(find_slot(kernel, parameter, OFFER_SAMPLER, &slot));
    REQUIRE(words);
    Sampler *sampler;
    TRY(blame(&slot, sampler_create(slot.executor, words, &sampler)));
    clave_status status = pass(&slot, &sampler, sizeof sampler);
    mutex_lock(&kernel->context->lock);
    sampler_release(slot.executor, status == CLAVE_OK ? slot.attachment->sampler : sampler);
    mutex_unlock(&kernel->context->lock);
    if (status == CLAVE_OK)
        slot.attachment->sampler = sampler;
    return blame(&slot, status);
}
