/* The project's .cl files, which the build embeds in the library. */
#ifndef CLAVE_COMPILER_CODEGEN_EMBEDDED_H
#define CLAVE_COMPILER_CODEGEN_EMBEDDED_H

#include "core/arena.h"

typedef struct EmbeddedFile {
    const char *path; /* from src/; NULL ends the table */
    const char *text;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[];

const char *embedded_text(Arena *arena, const char *path);

#endif
