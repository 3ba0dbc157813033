/* The system's fonts, through fontconfig where that is installed, or GDI on Windows. The caller
 * holds the lock of font.c, and has called face_load_library. */
#ifndef CLAVE_DRAW_FONT_SEARCH_H
#define CLAVE_DRAW_FONT_SEARCH_H

#include "draw/font/font.h"

/* Opens a font by any name that font_open takes, other than a file's. */
clave_status font_search_by_name(const char *name, Font **out);

/* NULL if no font is known to have it. */
Font *font_search_by_character(uint32_t code_point);

#endif
