/* Colours as CSS writes them. */
#ifndef CLAVE_OPS_IMAGE_COLOR_H
#define CLAVE_OPS_IMAGE_COLOR_H

#include "core/text.h"

/* Reads a name in any case, "transparent", #rgb, #rgba, #rrggbb or #rrggbbaa, as values from 0 to
 * 1 with straight alpha. Leaves `rgba` alone, and sets no error, if the text is none of those. */
bool color_parse(const char *text, float rgba[4]);

/* What to say of a text that is not a colour, with the name that it may misspell. */
typedef struct ColorComplaint {
    char text[200];
} ColorComplaint;

ColorComplaint color_complaint(const char *text);

#endif
