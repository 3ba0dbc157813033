/* What the C tests share. Each takes the name of a scenario, and prints "ok" if it holds. */
#ifndef TESTS_EXPECT_H
#define TESTS_EXPECT_H

#include <clave/clave.h>
#include <stdio.h>
#include <stdlib.h>

static inline void expect(int holds, const char *text, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d: %s (last error: %s)\n", line, text, clave_last_error());
        exit(1);
    }
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == CLAVE_OK)
#define REFUSED(call) EXPECT((call) == CLAVE_ERROR_ARGUMENT)

static inline clave_array *vector(clave_context *context, int64_t length, const int32_t *values)
{
    clave_array *array;
    OK(clave_array_create(context, CLAVE_I32, 1, &length, values, &array));
    return array;
}

#endif
