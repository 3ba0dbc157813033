#include "core/copy.h"

#include <stdint.h>
#include <string.h>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>

/* The processor prefetches within each page, so going through several at once keeps it busier. */
enum { LINE_BYTES = 64, PAGE_BYTES = 4096, BLOCK_BYTES = 4 * PAGE_BYTES };

static void copy_line(char *to, const char *from)
{
    for (size_t i = 0; i < LINE_BYTES / sizeof(__m128i); i++)
        _mm_stream_si128((__m128i *)to + i, _mm_loadu_si128((const __m128i *)from + i));
}

void copy_past_cache(void *destination, const void *source, size_t bytes)
{
    char *to = destination;
    const char *from = source;
    size_t done = bytes < BLOCK_BYTES ? 0 : -(uintptr_t)to % LINE_BYTES;
    memcpy(to, from, done);
    for (; bytes - done >= BLOCK_BYTES; done += BLOCK_BYTES) {
        for (size_t line = done; line < done + PAGE_BYTES; line += LINE_BYTES) {
            for (size_t page = 0; page < BLOCK_BYTES; page += PAGE_BYTES)
                copy_line(to + line + page, from + line + page);
        }
    }
    _mm_sfence();
    memcpy(to + done, from + done, bytes - done);
}

#else

void copy_past_cache(void *destination, const void *source, size_t bytes)
{
    memcpy(destination, source, bytes);
}

#endif
