/* The public calls on LZ4 streams. What is fed gathers until it makes a batch: on the device for a
 * compressor, and for a decompressor on the host, where its frames are walked. Each batch is
 * started before the last one's output is read, so that kernels run while the bus is busy. */
#include "backend/discovery/choose.h"
#include "core/integer.h"
#include "lz4/decoder.h"
#include "lz4/encoder.h"
#include "lz4/format.h"
#include "lz4/input.h"
#include "runtime/choice.h"
#include "runtime/handle.h"

#include <clave/lz4.h>
#include <stdlib.h>
#include <string.h>

/* The largest block, and the header before it. */
enum { LEAST_GATHERED = GROWN_SIZE(LEGACY_BLOCK) + 64 };

/* A GPU needs many blocks at once, and those of other programs are often large. */
enum { GPU_DECODED_BATCHES = 8, CPU_DECODED_BATCHES = 4 };

struct clave_lz4_stream {
    clave_context *context;
    Executor *executor; /* follows the first array that is fed, if nothing has come before */
    bool compresses, has_begun, has_ended, is_done, has_failed;
    ByteRange fed; /* what is left of it */
    Array fed_array;
    ByteRange gathered;
    uint64_t capacity; /* for what is gathered */
    Buffer *spare;     /* a compressor gathers in one buffer while it works on the other */
    Encoding encoding;
    uint8_t *memory; /* a decompressor's */
    Decoder decoder;
    ByteRange piece; /* output that is yet to be read */
};

static clave_status create(clave_context *context, bool compresses, clave_lz4_stream **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(context);
    TRY(device_check_process(choice_for_loan(context)->executor.device));
    *out = malloc(sizeof **out);
    if (!*out)
        return FAIL_NO_MEMORY();
    Executor *executor = &choice_for_loan(context)->executor;
    **out =
        (clave_lz4_stream){context_retain(context), executor, compresses, .decoder = {{executor}}};
    return CLAVE_OK;
}

clave_status clave_lz4_stream_create_compressor(clave_context *context, clave_lz4_stream **out)
{
    return create(context, true, out);
}

clave_status clave_lz4_stream_create_decompressor(clave_context *context, clave_lz4_stream **out)
{
    return create(context, false, out);
}

void clave_lz4_stream_release(clave_lz4_stream *stream)
{
    if (!stream)
        return;
    clave_context *context = stream->context;
    mutex_lock(&context->lock);
    array_release(&stream->fed_array);
    buffer_release(stream->gathered.buffer);
    buffer_release(stream->piece.buffer);
    buffer_release(stream->spare);
    encoding_release(&stream->encoding);
    decoder_release(&stream->decoder);
    mutex_unlock(&context->lock);
    system_free_pages(stream->memory);
    free(stream);
    context_release(context);
}

/* ---- Feeding --------------------------------------------------------------------------------- */

static clave_status check_hungry(const clave_lz4_stream *stream)
{
    if (stream->has_ended)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the stream has ended, so it cannot be fed");
    if (stream->fed.size)
        return FAIL(CLAVE_ERROR_ARGUMENT, "read the stream until the size is 0 before feeding it");
    return CLAVE_OK;
}

clave_status clave_lz4_stream_feed(clave_lz4_stream *stream, const void *bytes, size_t size)
{
    REQUIRE(stream);
    if (size)
        REQUIRE(bytes);
    TRY(check_hungry(stream));
    stream->fed = (ByteRange){.host = bytes, .size = size};
    return CLAVE_OK;
}

static void follow(clave_lz4_stream *stream, Executor *executor)
{
    buffer_release(stream->gathered.buffer);
    stream->gathered.buffer = NULL;
    stream->capacity = 0;
    stream->executor = executor;
}

clave_status clave_lz4_stream_feed_array(clave_lz4_stream *stream, clave_array *array)
{
    REQUIRE(stream);
    clave_context *context = stream->context;
    TRY(handle_check(context, array, "the stream"));
    TRY(check_hungry(stream));
    mutex_lock(&context->lock);
    array_release(&stream->fed_array);
    clave_status status = lz4_input_open(array, &stream->fed_array);
    if (status == CLAVE_OK)
        stream->fed = lz4_input_range(&stream->fed_array);
    if (status == CLAVE_OK && !stream->gathered.size && !stream->has_begun && stream->compresses)
        follow(stream, &choice_beside(context, &stream->fed_array)->executor);
    mutex_unlock(&context->lock);
    return status;
}

clave_status clave_lz4_stream_end(clave_lz4_stream *stream)
{
    REQUIRE(stream);
    stream->has_ended = true;
    return CLAVE_OK;
}

/* ---- Reading --------------------------------------------------------------------------------- */

/* Moves on what was fed, and says whether there is now a batch to work on. */
static clave_status gather(clave_lz4_stream *stream, bool *is_ready)
{
    Executor *executor = stream->executor;
    ByteRange *gathered = &stream->gathered, *fed = &stream->fed;
    if (stream->fed_array.storage) {
        ByteRange whole = lz4_input_range(&stream->fed_array);
        *fed = byte_range_part(whole, whole.size - fed->size, fed->size);
    }
    uint64_t size =
        (uint64_t)min_i64((int64_t)fed->size, (int64_t)(stream->capacity - gathered->size));
    ByteRange part = byte_range_part(*fed, 0, size);
    TRY(stream->compresses
            ? byte_range_copy((Lz4Device){executor, true}, part, gathered->buffer, gathered->size)
            : byte_range_read(part, stream->memory + gathered->size));
    gathered->size += size;
    *fed = byte_range_part(*fed, size, fed->size - size);
    if (fed->size == 0 && stream->fed_array.storage) {
        TRY(executor_finish(executor)); /* the array may borrow memory that is about to go */
        array_release(&stream->fed_array);
    }
    *is_ready = stream->has_ended || gathered->size == stream->capacity;
    return CLAVE_OK;
}

static clave_status start_encoding(clave_lz4_stream *stream)
{
    ByteRange content = stream->gathered;
    FramePart part = {!stream->has_begun, stream->has_ended && stream->fed.size == 0,
                      .content_size = -1};
    stream->has_begun = true;
    stream->gathered = (ByteRange){stream->spare};
    stream->spare = content.buffer;
    return encoding_start(stream->executor, &stream->encoding, content, part);
}

static clave_status compress_more(clave_lz4_stream *stream, bool *goes_on)
{
    Executor *executor = stream->executor;
    Encoding *encoding = &stream->encoding;
    stream->is_done = encoding->part.ends;
    if (stream->is_done)
        return encoding_finish(executor, encoding, &stream->piece);
    if (!stream->capacity) {
        /* Two batches are under way at once. */
        int64_t wanted =
            min_i64((int64_t)lz4_stream_batch(executor), (int64_t)lz4_batch_room(executor) / 2);
        stream->capacity = lz4_encoder_batch(executor, (uint64_t)wanted);
    }
    if (!stream->gathered.buffer)
        TRY(buffer_acquire(executor, stream->capacity, &stream->gathered.buffer));
    TRY(gather(stream, goes_on));
    if (!*goes_on)
        return CLAVE_OK;
    if (encoding->blocks)
        TRY(encoding_finish(executor, encoding, &stream->piece));
    return start_encoding(stream);
}

/* Keeps only the start of a block, or of a header, that is not whole yet. */
static void drop_walked_input(clave_lz4_stream *stream)
{
    Walker *walker = &stream->decoder.walker;
    size_t walked = (size_t)min_i64((int64_t)(walker->position.place - walker->origin),
                                    (int64_t)stream->gathered.size);
    stream->gathered.size -= walked;
    memmove(stream->memory, stream->memory + walked, stream->gathered.size);
    walker->origin += walked;
}

static clave_status decompress_more(clave_lz4_stream *stream, bool *goes_on)
{
    Executor *executor = stream->executor;
    Walker *walker = &stream->decoder.walker;
    uint64_t batch = lz4_stream_batch(executor) *
                     (lz4_uses_teams(executor) ? GPU_DECODED_BATCHES : CPU_DECODED_BATCHES);
    if (!stream->memory) {
        stream->capacity = (uint64_t)max_i64((int64_t)batch / 4, LEAST_GATHERED);
        stream->gathered.host = stream->memory = system_allocate_pages(stream->capacity);
        if (!stream->memory)
            return FAIL_NO_MEMORY();
    }
    TRY(gather(stream, goes_on));
    if (!*goes_on)
        return CLAVE_OK;
    walker->input.range = stream->gathered;
    walker->is_last = stream->has_ended && stream->fed.size == 0;
    TRY(decoder_finish(&stream->decoder, &stream->piece));
    bool needs_input;
    clave_status status = decoder_start(&stream->decoder, batch, &needs_input);
    /* The sound output is read first, which also frees its memory. Then the start is tried again.
     */
    if (status != CLAVE_OK)
        return stream->piece.size ? CLAVE_OK : status;
    stream->is_done = walker->is_last && stream->decoder.count == 0;
    if (!needs_input)
        drop_walked_input(stream);
    return CLAVE_OK;
}

static clave_status read_stream(clave_lz4_stream *stream, void *destination, size_t capacity,
                                size_t *size)
{
    ByteRange *piece = &stream->piece;
    for (bool goes_on = true; goes_on && piece->size == 0 && !stream->is_done;) {
        buffer_release(piece->buffer);
        *piece = (ByteRange){0};
        TRY((stream->compresses ? compress_more : decompress_more)(stream, &goes_on));
    }
    size_t taken = piece->size < capacity ? (size_t)piece->size : capacity;
    TRY(byte_range_read(byte_range_part(*piece, 0, taken), destination));
    *piece = byte_range_part(*piece, taken, piece->size - taken);
    *size = taken;
    return CLAVE_OK;
}

clave_status clave_lz4_stream_read(clave_lz4_stream *stream, void *destination, size_t capacity,
                                   size_t *size)
{
    REQUIRE(size);
    *size = 0;
    REQUIRE(stream);
    REQUIRE(destination);
    if (capacity == 0)
        return FAIL(CLAVE_ERROR_ARGUMENT, "a stream cannot be read into a capacity of 0");
    if (stream->has_failed)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the stream has failed, so it can only be released");
    mutex_lock(&stream->context->lock);
    clave_status status = read_stream(stream, destination, capacity, size);
    mutex_unlock(&stream->context->lock);
    stream->has_failed = status != CLAVE_OK;
    return status;
}
