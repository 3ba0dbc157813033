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

/* Copies a table of its file, unless `bytes` is NULL, and returns its size: 0 if there is none. */
size_t face_table(const Font *font, uint32_t tag, void *bytes, size_t size);
/* From 1, which of a variable font's named instances it is; or 0. */
unsigned face_instance(const Font *font);
/* A place for the shaper's own form of it, at first NULL. */
void **face_shaper(Font *font);

/* As font_trace. */
clave_status face_trace(Glyph glyph, Path *path);

/* The size and the stroke are in FONT_SIZE_STEPS. The rows are `pitch` bytes apart, and last until
 * the next call.
 */
clave_status face_render(Glyph glyph, int32_t size, int32_t stroke, int phase, GlyphBitmap *out,
                         ptrdiff_t *pitch);

#endif
