/* Places in a formula, and errors that point at them. */
#ifndef CLAVE_COMPILER_IR_PLACE_H
#define CLAVE_COMPILER_IR_PLACE_H

#include "core/text.h"

typedef struct Source {
    const char *text;
    const char *name; /* the input that this formula stands for; NULL for the main formula */
} Source;

typedef struct Place {
    const Source *source; /* NULL for nowhere */
    size_t start, end;
} Place;

Place place_spanning(Place first, Place last);
const char *place_text(Arena *arena, Place place);

/* The lines that follow a message: the formula's line, with the place marked under it. */
const char *place_quote(Arena *arena, Place place);

_Noreturn void place_fail(Arena *arena, Place place, const char *format, ...) PRINTF_LIKE(3);

#endif
