/* The optional libraries that Clave loads at run time. Each system's folder has their files' names.
 */
#ifndef CLAVE_CORE_LIBRARIES_H
#define CLAVE_CORE_LIBRARIES_H

#include "core/system.h"

typedef enum LibraryId {
    LIBRARY_CUDA,
    LIBRARY_DUCKDB,
    LIBRARY_EGL,
    LIBRARY_FONTCONFIG,
    LIBRARY_FREETYPE,
    LIBRARY_FRIBIDI,
    LIBRARY_GLFW,
    LIBRARY_HARFBUZZ,
    LIBRARY_LAPACK,
    LIBRARY_LCMS,
    LIBRARY_LZ4,
    LIBRARY_SDL,
    LIBRARY_SNDFILE,
    LIBRARY_TIFF,
    LIBRARY_UCHARDET,
    LIBRARY_WEBP,
    LIBRARY_ZIP,
    LIBRARY_COUNT
} LibraryId;

/* The names to try, in order. They end with NULL. */
const char *const *library_names(LibraryId library);

/* The first of them that loads, or NULL. */
void *library_load(LibraryId library);

/* A function of a library, and the address of a pointer to it. */
typedef struct Import {
    const char *name;
    void *pointer;
} Import;

/* Sets the pointers of a list that ends with {0}, and is true if the file, which may be NULL, has
 * them all. */
bool library_import_from(void *file, const Import *imports);

/* The same, from the first file that loads. Only the first call for a library does the work, so a
 * library has one list. */
bool library_import(LibraryId library, const Import *imports);

#endif
