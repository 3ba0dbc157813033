#include "io/npy/npy.h"

#include "core/bits.h"
#include "core/error.h"
#include "io/common/elements.h"

#include <clave/unstable/core.h>
#include <stdlib.h>
#include <string.h>

#define SWAP_ALL(bits, data, size)                                                                 \
    for (size_t i = 0; i < (size) / sizeof(uint##bits##_t); i++)                                   \
    ((uint##bits##_t *)(data))[i] =                                                                \
        (uint##bits##_t)(reversed_bytes(((uint##bits##_t *)(data))[i]) >> (64 - (bits)))

static void swap_bytes(void *data, size_t size, size_t element_size)
{
    if (element_size == 2)
        SWAP_ALL(16, data, size);
    if (element_size == 4)
        SWAP_ALL(32, data, size);
    if (element_size == 8)
        SWAP_ALL(64, data, size);
}

static void release_contents(void *contents)
{
    file_unload(contents);
    free(contents);
}

/* The array takes over the contents. */
static clave_status adopt_contents(clave_context *context, const NpyHeader *header,
                                   FileContents *contents, clave_array **out)
{
    size_t element_size = clave_type_size(header->type);
    char *data = contents->bytes + header->data_offset;
    /* NumPy pads its header to align the data, but not every writer does. */
    if (header->data_offset % element_size)
        data = memmove(contents->bytes, data, header->data_size);
    if (header->is_swapped)
        swap_bytes(data, header->data_size, element_size / (1 + is_complex_type(header->type)));
    int64_t strides[CLAVE_MAX_RANK], stride = (int64_t)element_size;
    for (size_t axis = 0; axis < header->rank; stride *= header->shape[axis++])
        strides[axis] = stride;
    return clave_array_adopt(context, header->type, header->rank, header->shape,
                             header->is_fortran ? strides : NULL, data, release_contents, contents,
                             out);
}

clave_status npy_read(clave_context *context, const char *name, FileContents contents,
                      clave_array **out)
{
    FileContents *kept = malloc(sizeof *kept);
    if (!kept) {
        file_unload(&contents);
        return FAIL_NO_MEMORY();
    }
    *kept = contents;
    NpyHeader header;
    clave_status status = npy_parse_header(kept->bytes, kept->size, &header);
    if (status != CLAVE_OK)
        status = FAIL(CLAVE_ERROR_FILE, "'%s' %s", name, clave_last_error());
    if (status == CLAVE_OK && header.data_size && !header.character_bytes) {
        TRY(adopt_contents(context, &header, kept, out));
        return clave_array_set_time(*out, time_type_name(header.time));
    }
    if (status == CLAVE_OK)
        status =
            header.character_bytes
                ? npy_read_strings(context, name, &header, kept->bytes + header.data_offset, out)
                : clave_array_create(context, header.type, header.rank, header.shape, NULL, out);
    release_contents(kept);
    return status == CLAVE_OK ? clave_array_set_time(*out, time_type_name(header.time)) : status;
}
