/* Opening a typeface that GDI knows. */
#ifndef CLAVE_OPS_DRAW_WINDOWS_TYPEFACE_H
#define CLAVE_OPS_DRAW_WINDOWS_TYPEFACE_H

#include "core/windows/wide.h"
#include "ops/draw/font.h"

/* NULL if no font with outlines bears the name in the request. With no name, any such font does. */
Font *typeface_open(LOGFONTW request);

#endif
