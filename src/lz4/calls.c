/* The public calls that compress and decompress whole arrays. */
#include "backend/discovery/choose.h"
#include "core/integer.h"
#include "lz4/decoder.h"
#include "lz4/encoder.h"
#include "lz4/input.h"
#include "runtime/array/migration.h"
#include "runtime/choice.h"
#include "runtime/handle.h"

#include <clave/lz4.h>
#include <clave/unstable/core.h>
#include <inttypes.h>

/* A batch this large fills any device. Blocks that make far less than they might, as a stream that
 * was often flushed has, then cannot claim memory without bound. */
enum { AMPLE_BATCH = 1 << 30, USUAL_EXPANSION = 8 };

uint64_t clave_lz4_bound(uint64_t content_size)
{
    return lz4_frame_bound(content_size);
}

static clave_status encode_batch(Executor *executor, ByteRange content, FramePart part,
                                 Pieces *pieces)
{
    Lz4Device device = {executor, .compresses = true};
    Buffer *uploaded = NULL;
    ByteRange piece = {0};
    clave_status status = CLAVE_OK;
    if (!content.buffer) {
        TRY(buffer_acquire(executor, content.size, &uploaded));
        status = byte_range_copy(device, content, uploaded, 0);
        content = (ByteRange){uploaded, .size = content.size};
    }
    if (status == CLAVE_OK)
        status = lz4_encode(executor, content, part, &piece);
    buffer_release(uploaded);
    if (status == CLAVE_OK)
        return pieces_add(device, pieces, piece);
    buffer_release(piece.buffer);
    return status;
}

static clave_status encode_all(Executor *executor, ByteRange content, Pieces *pieces)
{
    uint64_t done = 0;
    do {
        uint64_t left = content.size - done;
        uint64_t size =
            (uint64_t)min_i64((int64_t)left, (int64_t)lz4_encoder_batch(executor, left));
        FramePart part = {done == 0, size == left, (int64_t)content.size};
        TRY(encode_batch(executor, byte_range_part(content, done, size), part, pieces));
        done += size;
    } while (done < content.size);
    return CLAVE_OK;
}

static clave_status decode_all(Executor *executor, ByteRange frames, Pieces *pieces)
{
    Decoder decoder = {{executor, {frames}, .is_last = true}};
    int64_t wanted = max_i64(AMPLE_BATCH, saturated_product((int64_t)frames.size, USUAL_EXPANSION));
    clave_status status = CLAVE_OK;
    for (bool has_more = true; has_more && status == CLAVE_OK;) {
        ByteRange piece;
        status = decoder_next(&decoder, (uint64_t)wanted, &piece, &has_more);
        if (status == CLAVE_OK && piece.size)
            status = pieces_add((Lz4Device){executor}, pieces, piece);
        else
            buffer_release(piece.buffer);
    }
    decoder_release(&decoder);
    return status;
}

static clave_status vector_layout(clave_type type, uint64_t bytes, Layout *out)
{
    TRY(layout_from_caller(type, 0, NULL, NULL, out));
    int64_t length = (int64_t)(bytes / clave_type_size(type));
    if (bytes % clave_type_size(type))
        return FAIL(CLAVE_ERROR_ARGUMENT, "%" PRIu64 " bytes are not a whole number of %s", bytes,
                    clave_type_name(type));
    return layout_from_caller(type, 1, &length, NULL, out);
}

static clave_status join_as_vector(Lz4Device device, Pieces *pieces, clave_type type, Array *out)
{
    Layout layout;
    Buffer *buffer;
    TRY(vector_layout(type, pieces->size, &layout));
    TRY(pieces_join(device, pieces, &buffer));
    TRY(array_over_buffer(layout, buffer, 0, out));
    return executor_finish(device.executor);
}

/* From the array, or if that is NULL from the range. */
static clave_status convert(clave_context *context, clave_array *array, ByteRange input,
                            bool compresses, clave_type type, clave_array **out)
{
    clave_array *result = handle_create(context);
    if (!result)
        return FAIL_NO_MEMORY();
    Array held = {0};
    Pieces pieces = {0};
    mutex_lock(&context->lock);
    clave_status status = array ? lz4_input_open(array, &held) : CLAVE_OK;
    bool is_held = array && status == CLAVE_OK;
    Engine *engine =
        is_held ? choice_beside(context, &held) : choice_for_array(context, input.size);
    Executor *executor = &engine->executor;
    if (status == CLAVE_OK)
        status = device_check_process(executor->device);
    if (is_held && status == CLAVE_OK) {
        status = array_bring(executor, &held, false);
        input = lz4_input_range(&held);
    }
    if (status == CLAVE_OK)
        status = (compresses ? encode_all : decode_all)(executor, input, &pieces);
    array_release(&held);
    if (status == CLAVE_OK)
        status = join_as_vector((Lz4Device){executor, compresses}, &pieces, type, &result->array);
    pieces_release(&pieces);
    mutex_unlock(&context->lock);
    if (status == CLAVE_OK)
        *out = result;
    else
        handle_release(result);
    return status;
}

clave_status clave_lz4_compress(clave_array *array, clave_array **frame)
{
    REQUIRE(frame);
    *frame = NULL;
    REQUIRE(array);
    return convert(array->context, array, (ByteRange){0}, true, CLAVE_U8, frame);
}

clave_status clave_lz4_decompress(clave_array *frames, clave_type type, clave_array **array)
{
    REQUIRE(array);
    *array = NULL;
    REQUIRE(frames);
    return convert(frames->context, frames, (ByteRange){0}, false, type, array);
}

clave_status clave_lz4_compress_to_host(clave_array *array, void *frame, size_t capacity,
                                        size_t *size)
{
    REQUIRE(size);
    *size = 0;
    REQUIRE(array);
    clave_array *made;
    TRY(clave_lz4_compress(array, &made));
    *size = array_bytes(&made->array);
    clave_status status =
        *size <= capacity
            ? handle_read(made, frame, *size)
            : FAIL(
                  CLAVE_ERROR_ARGUMENT,
                  "the frame takes %zu bytes, and there is room for %zu; clave_lz4_bound is enough",
                  *size, capacity);
    handle_release(made);
    return status;
}

clave_status clave_lz4_decompress_from_host(clave_context *context, const void *frames, size_t size,
                                            clave_type type, clave_array **array)
{
    REQUIRE(array);
    *array = NULL;
    REQUIRE(context);
    if (size)
        REQUIRE(frames);
    return convert(context, NULL, (ByteRange){.host = frames, .size = size}, false, type, array);
}

void clave_array_retype(clave_array *bytes, clave_type type)
{
    Layout *layout = &bytes->array.layout;
    layout->type = type;
    layout->shape.lengths[0] /= type_info[type].size;
}
