/* An array's elements as files get them: the storage types, f16 and unorm, as their f32 values. */
#ifndef CLAVE_IO_COMMON_ELEMENTS_H
#define CLAVE_IO_COMMON_ELEMENTS_H

#include <clave/clave.h>
#include <stdbool.h>

static inline bool is_storage_type(clave_type type)
{
    return type == CLAVE_F16 || type == CLAVE_UNORM8 || type == CLAVE_UNORM16;
}

static inline bool is_complex_type(clave_type type)
{
    return type == CLAVE_C64 || type == CLAVE_C128;
}

float storage_element(clave_type type, const void *elements, size_t index);

/* Writes at most DECIMAL_CAPACITY characters for each real part, and returns how many of them are
 * the element's. */
size_t format_element(clave_type type, const void *elements, size_t index, char *text);

#endif
