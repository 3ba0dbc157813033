#include "compiler/codegen/embedded.h"

#include "core/error.h"

#include <string.h>

const char *embedded_text(Arena *arena, const char *path)
{
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (strcmp(file->path, path) == 0)
            return file->text;
    }
    arena_abandon(arena, FAIL(CLAVE_ERROR_DEVICE, "this build of Clave lacks the file %s", path));
}
