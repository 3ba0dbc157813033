/* Text from Arrow's strings. Each thread has a dictionary of its own, and encodes a share of the
 * rows. If those prove to hold many words, which every dictionary would repeat, each thread takes
 * instead the rows whose hashes it owns. */
#include "core/bits.h"
#include "core/dictionary.h"
#include "core/integer.h"
#include "runtime/handle.h"

#include <clave/unstable/core.h>
#include <stdatomic.h>
#include <string.h>

enum { MAX_SHARES = 16, MIN_ROWS_FOR_A_SHARE = 1 << 15, MANY_WORDS = 1 << 14 };
enum { VIEW_BYTES = 16, INLINE_BYTES = 12 };

typedef struct Encoding Encoding;

typedef struct Share {
    Encoding *encoding;
    Arena arena;
    Dictionary dictionary;
    int64_t start, end;         /* among the rows of all the chunks */
    int64_t places[MAX_SHARES]; /* of its rows among those of each owner */
    int32_t *owned;             /* the indices of the rows that it owns */
    const char **words;
    size_t first_word; /* among those of all the shares */
    clave_status status;
} Share;

struct Encoding {
    const clave_strings *chunks;
    int64_t length;
    int32_t *indices;
    uint8_t *owners; /* of each row, or NULL */
    atomic_bool has_many_words;
    size_t share_count;
    Share shares[MAX_SHARES];
};

/* Reads rows in rising order. */
typedef struct Reader {
    const clave_strings *chunk;
    int64_t first; /* that chunk's row */
} Reader;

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

static inline Bytes read_row(Reader *reader, int64_t row)
{
    while (row - reader->first >= reader->chunk->length)
        reader->first += reader->chunk++->length;
    return string_at(reader->chunk, reader->chunk->offset + row - reader->first);
}

static void encode_range(Share *share)
{
    Encoding *encoding = share->encoding;
    Reader reader = {encoding->chunks};
    for (int64_t i = share->start; i < share->end && !encoding->has_many_words;
         i += DICTIONARY_BATCH) {
        Bytes strings[DICTIONARY_BATCH];
        int64_t count = min_i64(share->end - i, DICTIONARY_BATCH);
        for (int64_t j = 0; j < count; j++)
            strings[j] = read_row(&reader, i + j);
        dictionary_indices(&share->dictionary, strings, (size_t)count, encoding->indices + i);
        if (share->dictionary.strings.count > MANY_WORDS && encoding->share_count > 1)
            encoding->has_many_words = true;
    }
}

static void find_owners(void *state, size_t index)
{
    Encoding *encoding = state;
    Share *share = &encoding->shares[index];
    Reader reader = {encoding->chunks};
    int64_t counts[MAX_SHARES] = {0};
    uint8_t *owners = encoding->owners;
    size_t share_count = encoding->share_count;
    for (int64_t i = share->start, end = share->end; i < end; i++)
        counts[owners[i] = (uint8_t)dictionary_owner(read_row(&reader, i), share_count)]++;
    memcpy(share->places, counts, sizeof counts);
}

/* The high bit of each byte that is `owner`. */
static inline uint64_t bytes_owned(const uint8_t *owners, uint64_t owner)
{
    const uint64_t ones = UINT64_MAX / 255;
    uint64_t eight;
    memcpy(&eight, owners, sizeof eight);
    return ~((eight ^ owner * ones) + 127 * ones) & 128 * ones;
}

static void encode_owned(Share *share)
{
    const Encoding *encoding = share->encoding;
    size_t owner = (size_t)(share - encoding->shares);
    int64_t total = 0;
    for (size_t i = 0; i < encoding->share_count; i++) {
        int64_t *place = &share->encoding->shares[i].places[owner], count = *place;
        *place = total;
        total += count;
    }
    share->owned = arena_reserve(&share->arena, (size_t)total, sizeof *share->owned);
    Reader reader = {encoding->chunks};
    for (int64_t done = 0, first = 0; done < total;) {
        Bytes strings[DICTIONARY_BATCH];
        size_t count = 0;
        for (; count + 8 <= DICTIONARY_BATCH && first < encoding->length; first += 8) {
            for (uint64_t own = bytes_owned(encoding->owners + first, owner); own; own &= own - 1) {
                strings[count] = read_row(&reader, first + trailing_zeros(own) / 8);
                prefetch_line(strings[count++].first);
            }
        }
        dictionary_indices(&share->dictionary, strings, count, share->owned + done);
        done += (int64_t)count;
    }
}

static void encode_rows(void *state)
{
    Share *share = state;
    (share->encoding->owners ? encode_owned : encode_range)(share);
    share->words = dictionary_words(&share->dictionary);
}

static void encode_share(void *state, size_t index)
{
    Share *share = &((Encoding *)state)->shares[index];
    arena_free(&share->arena);
    share->dictionary = (Dictionary){&share->arena};
    share->arena.grows_large = share->encoding->owners;
    share->status = arena_attempt(&share->arena, encode_rows, share);
}

static void renumber_share(void *state, size_t index)
{
    const Encoding *encoding = state;
    const Share *share = &encoding->shares[index];
    int32_t *indices = encoding->indices, firsts[MAX_SHARES];
    const int32_t *owned[MAX_SHARES];
    const uint8_t *owners = encoding->owners;
    for (size_t i = 0; i < encoding->share_count; i++) {
        firsts[i] = (int32_t)encoding->shares[i].first_word;
        owned[i] = owners ? encoding->shares[i].owned + share->places[i] : NULL;
    }
    for (int64_t i = share->start, end = share->end; owners && i < end; i++)
        indices[i] = firsts[owners[i]] + *owned[owners[i]]++;
    for (int64_t i = share->start, end = share->end; !owners && index && i < end; i++)
        indices[i] += firsts[index];
}

/* Words may repeat, so the dictionaries need only be laid end to end. */
static clave_status join_shares(clave_context *context, Encoding *encoding, const char *origin,
                                clave_array **out)
{
    Share *shares = encoding->shares;
    size_t count = encoding->share_count;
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
    system_run_parallel(count, renumber_share, encoding);
    clave_status status = clave_array_create_text(context, total, words, encoding->length,
                                                  encoding->indices, origin, out);
    system_free_pages(words);
    return status;
}

static clave_status encode(Encoding *encoding)
{
    system_run_parallel(encoding->share_count, encode_share, encoding);
    if (!encoding->has_many_words)
        return CLAVE_OK;
    encoding->owners = system_allocate_pages((size_t)encoding->length + 8);
    if (!encoding->owners)
        return FAIL_NO_MEMORY();
    memset(encoding->owners + encoding->length, MAX_SHARES, 8);
    system_run_parallel(encoding->share_count, find_owners, encoding);
    system_run_parallel(encoding->share_count, encode_share, encoding);
    return CLAVE_OK;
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
    size_t count = system_threads_for((size_t)length, MIN_ROWS_FOR_A_SHARE, MAX_SHARES);
    Encoding encoding = {chunks, length, system_allocate_pages((size_t)length * sizeof(int32_t)),
                         .share_count = count};
    for (int64_t i = 0; i < (int64_t)count; i++)
        encoding.shares[i] = (Share){&encoding, .start = share_start(length, i, (int64_t)count),
                                     .end = share_start(length, i + 1, (int64_t)count)};
    clave_status status = encoding.indices ? encode(&encoding) : FAIL_NO_MEMORY();
    if (status == CLAVE_OK)
        status = join_shares(context, &encoding, origin, out);
    for (size_t i = 0; i < count; i++)
        arena_free(&encoding.shares[i].arena);
    system_free_pages(encoding.owners);
    system_free_pages(encoding.indices);
    return status;
}
