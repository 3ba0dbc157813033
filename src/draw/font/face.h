/* One typeface, through FreeType, or GDI on Windows. The caller holds the lock of font.c. */
#ifndef CLAVE_DRAW_FONT_FACE_H
#define CLAVE_DRAW_FONT_FACE_H

#include "draw/font/font.h"

/* Loads that library, or says what to install. */
clave_status face_load_library(void);

/* `index` picks a typeface from a file of several. The same one opens as the same Font. */
clave_status face_open(const char *path, int index, Font **out);

/* 0 if the font lacks the character. */
uint32_t face_glyph_index(const Font *font, uint32_t code_point);

/* In ems. */
FontMetrics face_metrics(const Font *font);
double face_advance(const Font *font, uint32_t index);
double face_kerning(const Font *font, uint32_t left, uint32_t right);

/* The size and the stroke are in FONT_SIZE_STEPS. The rows are `pitch` bytes apart, and last until
 * the next call.
 */
clave_status face_render(Glyph glyph, int32_t size, int32_t stroke, int phase, GlyphBitmap *out,
                         ptrdiff_t *pitch);

#endif
