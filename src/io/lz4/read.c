#include "io/lz4/lz4.h"

#include "core/error.h"
#include "io/npy/npy.h"

#include <clave/lz4.h>
#include <clave/unstable/core.h>
#include <stdlib.h>

static clave_status name_failure(clave_status status, const char *name)
{
    if (status != CLAVE_ERROR_DATA)
        return status;
    return FAIL(CLAVE_ERROR_FILE, "cannot read '%s': %s", name, clave_last_error());
}

static clave_status read_all(clave_lz4_stream *stream, size_t capacity, FileContents *expanded)
{
    for (size_t size = 1; size; expanded->size += size) {
        if (!expanded->bytes || expanded->size == capacity) {
            capacity += capacity / 2 + (64 << 10);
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

clave_status lz4_expand(clave_context *context, const char *name, FileContents *contents)
{
    clave_lz4_stream *stream;
    TRY(clave_lz4_stream_create_decompressor(context, &stream));
    FileContents expanded = {0};
    clave_status status = clave_lz4_stream_feed(stream, contents->bytes, contents->size);
    if (status == CLAVE_OK)
        status = clave_lz4_stream_end(stream);
    if (status == CLAVE_OK)
        status = read_all(stream, contents->size, &expanded);
    clave_lz4_stream_release(stream);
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
