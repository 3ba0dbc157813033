/* Shaping through HarfBuzz, and the Unicode bidirectional algorithm through FriBidi. Both are
 * loaded at run time. */
#ifndef CLAVE_DRAW_FONT_SHAPER_H
#define CLAVE_DRAW_FONT_SHAPER_H

#include "draw/font/font.h"

/* Fails, naming what to install, unless the character can be set with what there is. */
clave_status shaper_check(uint32_t code_point);

/* Gives each character of a paragraph its level, which is odd from right to left. */
void shaper_find_levels(Arena *arena, const uint32_t *text, size_t length, int8_t *levels);

/* 0 for a character that many scripts share. */
uint32_t shaper_script_of(uint32_t code_point);
/* Whether it is a mark, which belongs with the character before it. */
bool shaper_is_mark(uint32_t code_point);

/* As font_shape, whose lock the caller holds. */
void shaper_shape(Arena *arena, const TextRun *run, ShapedGlyphs *out);

#endif
