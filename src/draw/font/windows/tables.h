/* What GDI does not tell, read from a font's own tables. They may be damaged. */
#ifndef CLAVE_DRAW_FONT_WINDOWS_TABLES_H
#define CLAVE_DRAW_FONT_WINDOWS_TABLES_H

#include "core/windows/wide.h"

typedef struct FontBytes {
    const char *bytes;
    size_t size;
} FontBytes;

/* The request that names a file's font; with no name, if it is none. */
LOGFONTW tables_describe(FontBytes file, int index);

/* For a character past U+FFFF, from the table 'cmap'; 0 if that lacks it. */
uint32_t tables_find_glyph(FontBytes map, uint32_t code_point);

#endif
