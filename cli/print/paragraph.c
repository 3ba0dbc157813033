#include "paragraph.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 100 };

void paragraph_print(const char *label, const char *text)
{
    int margin = printf("%s", label), column = margin;
    for (int length; (length = (int)strcspn(text += strspn(text, " "), " ")); text += length) {
        if (column > margin && column + length >= WIDTH)
            column = printf("\n%*s", margin, "") - 1;
        column += printf("%s%.*s", column > margin ? " " : "", length, text);
    }
    putchar('\n');
}
