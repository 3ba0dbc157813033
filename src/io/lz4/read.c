#include "io/lz4/lz4.h"

#include "core/error.h"
#include "core/spill.h"
#include "io/npy/npy.h"

#include <clave/lz4.h>
#include <clave/unstable/core.h>
#include <math.h>
#include <stdlib.h>

enum { LEAST_CAPACITY = 64 << 10, USUAL_RATIO = 16 };

static clave_status name_failure(clave_status status, const char *name)
{
    if (status != CLAVE_ERROR_DATA && status != CLAVE_ERROR_MEMORY)
        return status;
    return FAIL(status == CLAVE_ERROR_DATA ? CLAVE_ERROR_FILE : status, "cannot read '%s': %s",
                name, clave_last_error());
}

/* Stops at the end, or once it has `most`. */
static clave_status read_some(clave_lz4_stream *stream, size_t capacity, double most,
                              FileContents *expanded)
{
    for (size_t size = 1; size && (double)expanded->size < most; expanded->size += size) {
        if (!expanded->bytes || expanded->size == capacity) {
            capacity += expanded->bytes ? capacity / 2 : LEAST_CAPACITY;
            char *bytes = realloc(expanded->bytes, capacity);
            if (!bytes)
                return FAIL_NO_MEMORY();
            expanded->bytes = bytes;
        }
        TRY(clave_lz4_stream_read(stream, expanded->bytes + expanded->size,
                                  capacity - expanded->size, &size));
    }
    return CLAVE_OK;
}

/* Adds what is left to the total, by reading it over what has been kept. */
static clave_status count_rest(clave_lz4_stream *stream, const FileContents *scratch, double *total)
{
    for (size_t size = 1; size; *total += (double)size) {
        TRY(clave_lz4_stream_read(stream, scratch->bytes, scratch->size, &size));
        TRY(spill_check_expansion("what has been read of it", *total));
    }
    return CLAVE_OK;
}

/* `total` comes as its size, if that is known, or else as 0. If it leaves as more than has been
 * kept, those bytes are spoilt. */
static clave_status expand_once(clave_context *context, const FileContents *frames, double *total,
                                FileContents *expanded)
{
    double usual =
        fmin(USUAL_RATIO * (double)frames->size + (64 << 20), (double)spill_free_memory() / 2);
    double most = *total ? INFINITY : fmax(usual, 1);
    clave_lz4_stream *stream;
    TRY(clave_lz4_stream_create_decompressor(context, &stream));
    clave_status status = clave_lz4_stream_feed(stream, frames->bytes, frames->size);
    if (status == CLAVE_OK)
        status = clave_lz4_stream_end(stream);
    if (status == CLAVE_OK)
        status = read_some(stream, *total ? (size_t)*total : frames->size, most, expanded);
    *total = (double)expanded->size;
    if (status == CLAVE_OK && *total >= most)
        status = count_rest(stream, expanded, total);
    clave_lz4_stream_release(stream);
    return status;
}

/* Frames need not say how much they hold. So whatever expands unusually far is first only counted,
 * and a bomb takes little memory. */
clave_status lz4_expand(clave_context *context, const char *name, FileContents *contents)
{
    FileContents expanded = {0};
    double total = 0;
    clave_status status = expand_once(context, contents, &total, &expanded);
    if (status == CLAVE_OK && total > (double)expanded.size) {
        file_unload(&expanded);
        status = expand_once(context, contents, &total, &expanded);
    }
    file_unload(contents);
    *contents = expanded;
    return name_failure(status, name);
}

/* False unless it is of version 1, the only one whose length is bounded, and sound. */
static bool fetch_header(clave_array *bytes, NpyHeader *header)
{
    enum { LONGEST_HEADER = NPY_SIGNATURE_SIZE + 4 + UINT16_MAX };
    int64_t size = clave_array_size(bytes), length = size < LONGEST_HEADER ? size : LONGEST_HEADER;
    clave_array *start;
    const void *text;
    bool is_found = length > NPY_SIGNATURE_SIZE &&
                    clave_array_view(bytes, 1, &length, NULL, 0, &start) == CLAVE_OK;
    if (!is_found)
        return false;
    is_found = clave_array_map(start, &text) == CLAVE_OK &&
               ((const char *)text)[NPY_SIGNATURE_SIZE] == 1 &&
               npy_parse_header(text, (size_t)size, header) == CLAVE_OK;
    clave_array_release(start);
    return is_found;
}

static clave_status view_elements(clave_array *bytes, const NpyHeader *header, clave_array **out)
{
    int64_t strides[CLAVE_MAX_RANK], stride = (int64_t)clave_type_size(header->type);
    if (header->is_swapped || header->character_bytes || !header->data_size ||
        header->data_offset % (size_t)stride)
        return CLAVE_OK;
    for (size_t axis = 0; axis < header->rank; axis++) {
        strides[axis] = stride;
        stride *= header->shape[axis];
    }
    clave_array_retype(bytes, header->type);
    TRY(clave_array_set_time(bytes, time_type_name(header->time)));
    return clave_array_view(bytes, header->rank, header->shape, header->is_fortran ? strides : NULL,
                            (int64_t)header->data_offset, out);
}

clave_status lz4_read_npy(clave_context *context, const char *name, const FileContents *contents,
                          clave_array **out)
{
    *out = NULL;
    clave_array *bytes;
    clave_status status =
        clave_lz4_decompress_from_host(context, contents->bytes, contents->size, CLAVE_U8, &bytes);
    if (status != CLAVE_OK)
        return status == CLAVE_ERROR_MEMORY ? CLAVE_OK : name_failure(status, name);
    NpyHeader header;
    if (fetch_header(bytes, &header))
        status = view_elements(bytes, &header, out);
    clave_array_release(bytes);
    return status;
}
