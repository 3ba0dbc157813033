#include "range.h"

#include "../messages.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIMENSIONS = 3 };

/* Every whole number up to this is a double, which lets a size be written 1e6. */
static const double most_work_items = 0x1p53;

clave_status range_parse(const Arguments *arguments, Flag flag, Shape *range)
{
    *range = (Shape){0};
    double total = 1;
    for (const char *text = arguments->flags[flag]; text;) {
        char *end;
        double size = strtod(text, &end);
        total *= size;
        bool is_decimal = end == text + strspn(text, "0123456789.e");
        if (!is_decimal || size < 1 || total > most_work_items || size != (double)(int64_t)size ||
            (*end && *end != 'x') || range->rank == MOST_DIMENSIONS)
            return FAIL(BAD_USAGE,
                        "%s takes one to three whole sizes from 1 up, as in 256 or 16x16; not '%s'",
                        flag_infos[flag].name, arguments->flags[flag]);
        range->lengths[range->rank++] = (int64_t)size;
        text = *end ? end + 1 : NULL;
    }
    return CLAVE_OK;
}

RangeText range_text(size_t dimensions, const int64_t *sizes)
{
    RangeText range = {""};
    for (size_t i = 0, length = 0; i < dimensions && i < MOST_DIMENSIONS; i++)
        length += (size_t)snprintf(range.text + length, sizeof range.text - length, "%s%" PRId64,
                                   i ? "x" : "", sizes[i]);
    return range;
}
