/* For the targets that run what they are given: choices from bytes, contexts, and scarce memory. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include "core/error.h"
#include "fuzz.h"

#include <stdbool.h>

typedef struct Choices {
    const uint8_t *bytes;
    size_t left;
} Choices;

/* Below `count`, which is at most 256. It is 0 once the bytes have run out. */
static inline size_t choose(Choices *choices, size_t count)
{
    if (!choices->left)
        return 0;
    choices->left--;
    return *choices->bytes++ % count;
}

#define CHOOSE_FROM(choices, table) ((table)[choose(choices, COUNT_OF(table))])

#define SUCCEED(call)                                                                              \
    ((call) == CLAVE_OK ? (void)0                                                                  \
                        : (fprintf(stderr, "%s: %s\n", #call, clave_last_error()), abort()))

/* What an input stands for is printed if $FUZZ_SHOW is set. */
#define SHOW(...) (void)(getenv("FUZZ_SHOW") && fprintf(stderr, __VA_ARGS__))

clave_context *open_host(const char *tuning);

/* Of this thread's requests for memory while it is scarce, that one fails, counting from 1; or
 * with 0 none. A request for more than 64 MiB always fails. */
void scarcity_plan(size_t request);
void scarcity_begin(void);
/* Whether a request has failed since it began. */
bool scarcity_end(void);

#endif
