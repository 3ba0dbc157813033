#include "engine/own_copies.h"

#include "engine/run.h"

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

static bool crosses_as_it_is(const Array *array)
{
    return array->storage->remote && layout_is_dense(&array->layout);
}

/* Two arguments with the same elements share a copy, so that each sees what the other is given. */
static clave_status make_copy(clave_kernel *kernel, Attachment *attachment)
{
    Queue *queue = &kernel->context->queue;
    Array source = as_bits(&attachment->array);
    for (const Attachment *earlier = kernel->attachments; earlier < attachment; earlier++) {
        if (earlier->copy.storage && are_same_elements(&earlier->array, &attachment->array))
            return array_view(&earlier->copy,
                              layout_dense(source.layout.type, &source.layout.shape), 0,
                              &attachment->copy);
    }
    TRY(array_allocate(queue, source.layout.type, &source.layout.shape, &attachment->copy));
    return crosses_as_it_is(&source)
               ? array_upload(queue, &attachment->copy, array_host_address(&source))
               : run_copy(kernel->context, &source, &attachment->copy);
}

static const Array *dense_array(const Attachment *attachment)
{
    return attachment->needs_copy ? &attachment->copy : &attachment->array;
}

static clave_status bring_in(clave_kernel *kernel, size_t position)
{
    Queue *queue = &kernel->context->queue;
    Attachment *attachment = &kernel->attachments[position];
    const Array *dense = dense_array(attachment);
    if (attachment->needs_copy)
        TRY(make_copy(kernel, attachment));
    if (attachment->image.memory)
        return image_fill(queue, &attachment->image, dense->storage->buffer,
                          array_offset_bytes(dense));
    return attachment->needs_copy
               ? kernel_set_buffer(queue, kernel->handle, position, dense->storage->buffer)
               : CLAVE_OK;
}

static clave_status take_out(clave_kernel *kernel, size_t position)
{
    Queue *queue = &kernel->context->queue;
    const Attachment *attachment = &kernel->attachments[position];
    const Array *dense = dense_array(attachment);
    if (attachment->is_written && attachment->image.memory)
        TRY(image_empty(queue, &attachment->image, dense->storage->buffer,
                        array_offset_bytes(dense)));
    if (!attachment->is_written || !attachment->needs_copy)
        return CLAVE_OK;
    Array destination = as_bits(&attachment->array);
    return crosses_as_it_is(&destination)
               ? array_download(queue, dense, array_host_address(&destination))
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
    for (size_t i = 0; i < kernel->signature->parameters.count; i++)
        array_release(&kernel->context->queue, &kernel->attachments[i].copy);
}
