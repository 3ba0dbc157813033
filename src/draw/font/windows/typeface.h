/* Opening a typeface that GDI knows. */
#ifndef CLAVE_DRAW_FONT_WINDOWS_TYPEFACE_H
#define CLAVE_DRAW_FONT_WINDOWS_TYPEFACE_H

#include "core/windows/wide.h"
#include "draw/font/font.h"

/* NULL if no font with outlines bears the name in the request. With no name, any such font does. */
Font *typeface_open(LOGFONTW request);

#endif
