/* Lazy arrays that are only numbers. A loop over elements does little else than this. */
#ifndef CLAVE_TAPE_NUMBERS_H
#define CLAVE_TAPE_NUMBERS_H

#include "tape/ufunc.h"

#include <string.h>

/* Fails unless a caller's number has a rank and a type that one can have. */
clave_status number_check(const View *number);

/* Sizes that the compiler knows save a call. */
static inline void element_copy(void *to, const void *from, clave_type type)
{
    size_t size = (size_t)type_info[type].size;
    if (size == 8)
        memcpy(to, from, 8);
    else if (size == 4)
        memcpy(to, from, 4);
    else
        memcpy(to, from, size);
}

clave_number number_converted(const View *number, clave_type type);
/* Whether it is a weak integer that the type cannot hold. */
bool number_overflows(const View *number, clave_type type);
/* Fails if it overflows. It is no longer weak, but keeps its type in the place of f16. */
clave_status number_convert(View *number, clave_type type);

/* False unless all the operands are numbers, and a loop gives the result with no error. */
bool numbers_apply(const clave_ufunc *ufunc, const View *const *operands, View *out);

#endif
