/* Source spans: stretches of a formula, and errors that point at them. */
#ifndef CLAVE_COMPILER_IR_SOURCE_SPAN_H
#define CLAVE_COMPILER_IR_SOURCE_SPAN_H

#include "core/text.h"

typedef struct Source {
    const char *text;
    const char *name; /* the input that this formula stands for; NULL for the main formula */
} Source;

typedef struct SourceSpan {
    const Source *source; /* NULL for nowhere */
    size_t start, end;
} SourceSpan;

SourceSpan source_span_join(SourceSpan first, SourceSpan last);
const char *source_span_text(Arena *arena, SourceSpan span);

/* The lines that follow a message: the formula's line, with the span marked under it. */
const char *source_span_quote(Arena *arena, SourceSpan span);

_Noreturn void source_span_fail(Arena *arena, SourceSpan span, const char *format, ...)
    PRINTF_LIKE(3);

#endif
