/* NumPy's strings of one width: bytes, or code points of 32 bits, with NULs after the short ones.
 */
#include "core/dictionary.h"
#include "core/spill.h"
#include "core/text.h"
#include "io/common/decoder.h"
#include "io/npy/npy.h"

#include <clave/unstable/core.h>
#include <string.h>

/* ---- Reading --------------------------------------------------------------------------------- */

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

/* ---- Writing --------------------------------------------------------------------------------- */

typedef LIST(uint32_t) CodePoints;

static bool widen(Arena *arena, const char *word, CodePoints *out)
{
    Bytes bytes = word_bytes(arena, word);
    for (size_t at = 0, length; at < bytes.length; at += length) {
        uint32_t code_point;
        length = text_code_point((const unsigned char *)bytes.first + at, &code_point);
        if (!length)
            return false;
        LIST_PUSH(arena, *out, code_point);
    }
    return true;
}

clave_status npy_format_strings(Arena *arena, const Draft *draft, clave_array *text, Bytes *out)
{
    const int32_t *codes;
    TRY(clave_array_map(text, (const void **)&codes));
    size_t word_count, width = 1, count = (size_t)clave_array_size(text);
    size_t present = clave_array_present_words(text);
    const char *const *words = clave_array_words(text, &word_count);
    CodePoints *wide = ARENA_NEW(arena, CodePoints, word_count + 1);
    for (size_t i = 0; i < count; i++) {
        size_t code = (size_t)codes[i];
        if (code < present && !wide[code].count && !widen(arena, words[code], &wide[code]))
            return FAIL(CLAVE_ERROR_ARGUMENT, "'%s' cannot hold '%.40s', which is not UTF-8",
                        draft_name(draft), words[code]);
        width = wide[code].count > width ? wide[code].count : width;
    }
    size_t item_bytes = width * sizeof(uint32_t);
    if ((double)count * (double)item_bytes > (double)spill_free_memory() / 2)
        return FAIL(CLAVE_ERROR_MEMORY,
                    "'%s' would give each of %zu strings the %zu characters of the longest, which "
                    "memory cannot hold; use .parquet",
                    draft_name(draft), count, width);
    char *file = ARENA_NEW(arena, char, NPY_PLAIN_HEADER_CAPACITY + count * item_bytes);
    size_t size =
        npy_format_dictionary(file, text_format(arena, "'%cU%zu'", npy_native_order(), width),
                              clave_array_rank(text), clave_array_shape(text));
    for (size_t i = 0; i < count; i++, size += item_bytes) {
        const CodePoints *own = &wide[codes[i]];
        if (own->count)
            memcpy(file + size, own->items, own->count * sizeof *own->items);
    }
    *out = (Bytes){file, size};
    return CLAVE_OK;
}
