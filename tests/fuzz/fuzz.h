/* What libFuzzer calls. A target ends the process if its parser breaks a promise. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define ENSURE(condition)                                                                          \
    ((condition) ? (void)0 : (fprintf(stderr, "not so: %s\n", #condition), abort()))

/* With a NUL after it. The caller frees it. */
static inline char *text_of(const uint8_t *bytes, size_t size)
{
    char *text = calloc(size + 1, 1);
    ENSURE(text);
    return memcpy(text, bytes, size);
}

#endif
