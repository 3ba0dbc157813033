/* Text from Arrow's strings. Each thread encodes a share of the rows with a dictionary of its own.
 */
#include "core/dictionary.h"
#include "core/integer.h"
#include "runtime/handle.h"

#include <clave/unstable/core.h>
#include <string.h>

enum { MAX_SHARES = 16, MIN_ROWS_FOR_A_SHARE = 1 << 16, VIEW_BYTES = 16, INLINE_BYTES = 12 };

typedef struct Share {
    Arena arena;
    Dictionary dictionary;
    const clave_strings *chunks;
    int64_t start, end; /* among the rows of all the chunks */
    int32_t *indices;   /* of those too */
    const char **words;
    size_t first_word; /* among those of all the shares */
    clave_status status;
} Share;

static inline Bytes string_at(const clave_strings *chunk, int64_t row)
{
    if (chunk->validity && !(chunk->validity[row / 8] >> row % 8 & 1))
        return (Bytes){""};
    if (chunk->place_bytes == VIEW_BYTES) {
        const int32_t *view = (const int32_t *)chunk->places + 4 * row;
        return (Bytes){view[0] <= INLINE_BYTES ? (const char *)(view + 1)
                                               : chunk->data[view[2]] + view[3],
                       (size_t)view[0]};
    }
    const int64_t *wide = chunk->places;
    const int32_t *narrow = chunk->places;
    bool is_wide = chunk->place_bytes == sizeof *wide;
    int64_t start = is_wide ? wide[row] : narrow[row],
            end = is_wide ? wide[row + 1] : narrow[row + 1];
    return end > start ? (Bytes){chunk->data[0] + start, (size_t)(end - start)} : (Bytes){""};
}

static void encode_rows(void *state)
{
    Share *share = state;
    const clave_strings *next = share->chunks;
    for (int64_t first = 0; first < share->end; first += next++->length) {
        clave_strings chunk = *next;
        for (int64_t i = max_i64(first, share->start),
                     end = min_i64(first + chunk.length, share->end);
             i < end; i += DICTIONARY_BATCH) {
            Bytes strings[DICTIONARY_BATCH];
            int64_t count = min_i64(end - i, DICTIONARY_BATCH);
            for (int64_t j = 0; j < count; j++)
                strings[j] = string_at(&chunk, chunk.offset + i + j - first);
            dictionary_indices(&share->dictionary, strings, (size_t)count, share->indices + i);
        }
    }
    share->words = dictionary_words(&share->dictionary);
}

static void encode_share(void *shares, size_t index)
{
    Share *share = (Share *)shares + index;
    share->dictionary.arena = &share->arena;
    share->arena.grows_large = share->end - share->start > MIN_ROWS_FOR_A_SHARE;
    share->status = arena_attempt(&share->arena, encode_rows, share);
}

static void renumber_share(void *shares, size_t index)
{
    const Share *share = (Share *)shares + index;
    int32_t *indices = share->indices, first = (int32_t)share->first_word;
    for (int64_t i = share->start, end = share->end; first && i < end; i++)
        indices[i] += first;
}

/* Words may repeat, so the dictionaries need only be laid end to end. */
static clave_status join_shares(clave_context *context, Share *shares, size_t count,
                                const char *origin, clave_array **out)
{
    size_t total = 0;
    for (size_t i = 0; i < count; total += shares[i++].dictionary.strings.count) {
        if (shares[i].status != CLAVE_OK)
            return FAIL_NO_MEMORY();
        shares[i].first_word = total;
    }
    const char **words = total <= INT32_MAX ? system_allocate_pages(total * sizeof *words) : NULL;
    if (!words)
        return FAIL_NO_MEMORY();
    for (const Share *share = shares; share < shares + count; share++)
        memcpy(words + share->first_word, share->words,
               share->dictionary.strings.count * sizeof *words);
    system_run_parallel(count, renumber_share, shares);
    clave_status status = clave_array_create_text(context, total, words, shares[count - 1].end,
                                                  shares->indices, origin, out);
    system_free_pages(words);
    return status;
}

clave_status clave_array_encode_strings(clave_context *context, size_t chunk_count,
                                        const clave_strings *chunks, const char *origin,
                                        clave_array **out)
{
    REQUIRE(out);
    *out = NULL;
    int64_t length = 0;
    for (size_t i = 0; i < chunk_count; i++)
        length += chunks[i].length;
    int64_t count = min_i64(min_i64(MAX_SHARES, (int64_t)system_processor_count()),
                            length / MIN_ROWS_FOR_A_SHARE + 1);
    int32_t *indices = system_allocate_pages((size_t)length * sizeof *indices);
    if (!indices)
        return FAIL_NO_MEMORY();
    Share shares[MAX_SHARES];
    for (int64_t i = 0; i < count; i++)
        shares[i] = (Share){.chunks = chunks,
                            share_start(length, i, count),
                            share_start(length, i + 1, count),
                            indices};
    system_run_parallel((size_t)count, encode_share, shares);
    clave_status status = join_shares(context, shares, (size_t)count, origin, out);
    for (int64_t i = 0; i < count; i++)
        arena_free(&shares[i].arena);
    system_free_pages(indices);
    return status;
}
