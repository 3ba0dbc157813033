/* NumPy's strings of one width: bytes, or code points of 32 bits, with NULs after the short ones.
 */
#include "core/dictionary.h"
#include "core/text.h"
#include "io/common/decoder.h"
#include "io/npy/npy.h"

#include <clave/unstable/core.h>
#include <string.h>

typedef struct Strings {
    Arena arena;
    const char *name;
    const NpyHeader *header;
    const char *data;
    clave_context *context;
    Decoder decoder;
    clave_array *flat;
} Strings;

static const char *decode(Strings *strings, Bytes item)
{
    char *text = ARENA_NEW(&strings->arena, char, DECODED_GROWTH *item.length + 1);
    char *end = decoder_run(&strings->decoder, item.first, item.first + item.length, text);
    if (!end)
        arena_abandon(&strings->arena, FAIL_NO_MEMORY());
    if (strings->decoder.damaged_count)
        arena_abandon(&strings->arena,
                      FAIL(CLAVE_ERROR_FILE, "'%s' holds text that is not Unicode", strings->name));
    while (end > text && !end[-1])
        end--;
    return word_of(&strings->arena, (Bytes){text, (size_t)(end - text)});
}

static void encode(void *state)
{
    Strings *strings = state;
    Arena *arena = &strings->arena;
    size_t width = strings->header->item_bytes, count = strings->header->data_size / width;
    Dictionary items = {arena};
    int32_t *indices = ARENA_NEW(arena, int32_t, count + 1);
    for (size_t i = 0; i < count; i++)
        indices[i] = dictionary_index(&items, strings->data + i * width, width);
    const char **words = ARENA_NEW(arena, const char *, items.strings.count + 1);
    for (size_t i = 0; i < items.strings.count; i++)
        words[i] = decode(strings, items.strings.items[i]);
    const char *origin = text_format(arena, "'%s' holds strings", strings->name);
    arena_abandon(arena,
                  clave_array_create_literal_text(strings->context, items.strings.count, words,
                                                  (int64_t)count, indices, origin, &strings->flat));
}

clave_status npy_read_strings(clave_context *context, const char *name, const NpyHeader *header,
                              const char *data, clave_array **out)
{
    Strings strings = {.name = name, header, data, context};
    bool is_little = (npy_native_order() == '<') != header->is_swapped;
    if (!decoder_open(header->character_bytes == 1 ? "UTF-8"
                      : is_little                  ? "UTF-32LE"
                                                   : "UTF-32BE",
                      &strings.decoder))
        return FAIL(CLAVE_ERROR_FILE, "'%s' holds text in an encoding that this system lacks",
                    name);
    clave_status status = arena_attempt(&strings.arena, encode, &strings);
    decoder_close(&strings.decoder);
    arena_free(&strings.arena);
    int64_t strides[CLAVE_MAX_RANK], stride = sizeof(int32_t);
    for (size_t axis = 0; axis < header->rank; stride *= header->shape[axis++])
        strides[axis] = stride;
    if (status == CLAVE_OK)
        status = clave_array_view(strings.flat, header->rank, header->shape,
                                  header->is_fortran ? strides : NULL, 0, out);
    clave_array_release(strings.flat);
    return status;
}
