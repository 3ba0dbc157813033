#include "io/lz4/lz4.h"

#include "core/error.h"

#include <clave/lz4.h>
#include <stdlib.h>

typedef struct Compressor {
    DraftFilter filter;
    Draft *draft;
    clave_lz4_stream *stream;
    char output[16 << 20];
} Compressor;

static clave_status drain(Compressor *compressor)
{
    for (size_t size = 1; size;) {
        TRY(clave_lz4_stream_read(compressor->stream, compressor->output, sizeof compressor->output,
                                  &size));
        TRY(draft_write_unfiltered(compressor->draft, compressor->output, size));
    }
    return CLAVE_OK;
}

static clave_status write_bytes(DraftFilter *filter, const void *bytes, size_t size)
{
    Compressor *compressor = (Compressor *)filter;
    TRY(clave_lz4_stream_feed(compressor->stream, bytes, size));
    return drain(compressor);
}

static clave_status write_array(DraftFilter *filter, clave_array *array)
{
    Compressor *compressor = (Compressor *)filter;
    TRY(clave_lz4_stream_feed_array(compressor->stream, array));
    return drain(compressor);
}

static clave_status finish(DraftFilter *filter)
{
    Compressor *compressor = (Compressor *)filter;
    TRY(clave_lz4_stream_end(compressor->stream));
    return drain(compressor);
}

static void release(DraftFilter *filter)
{
    clave_lz4_stream_release(((Compressor *)filter)->stream);
    free(filter);
}

clave_status lz4_filter_draft(Draft *draft, clave_context *context)
{
    if (draft_filter(draft))
        return CLAVE_OK;
    Compressor *compressor = malloc(sizeof *compressor);
    if (!compressor)
        return FAIL_NO_MEMORY();
    compressor->filter = (DraftFilter){write_bytes, write_array, finish, release};
    compressor->draft = draft;
    draft_set_filter(draft, &compressor->filter);
    return clave_lz4_stream_create_compressor(context, &compressor->stream);
}
