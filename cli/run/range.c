#include "range.h"

#include "../print/messages.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIMENSIONS = 3, NAME_CAPACITY = 256 };

/* ---- Telling the sizes apart ----------------------------------------------------------------- */

static bool is_input(const Inputs *inputs, const char *text, size_t length)
{
    char name[NAME_CAPACITY];
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    return inputs_find_binding(inputs, name) != NULL;
}

/* Of the number or name that begins here. A name ends early at an x, as in "wxh", if only that
 * makes it an input's. */
static size_t operand_length(const Inputs *inputs, const char *text)
{
    size_t whole = 0;
    while (isalnum((unsigned char)text[whole]) || text[whole] == '_' || text[whole] == '.')
        whole++;
    if (isdigit((unsigned char)*text))
        return strcspn(text, "x") < whole ? strcspn(text, "x") : whole;
    for (size_t length = whole; length > 0; length--)
        if ((length == whole || text[length] == 'x') && is_input(inputs, text, length))
            return length;
    return whole;
}

/* An x where an operator is due parts two sizes, as a comma does. Says whether there are several.
 */
static bool part_sizes(const Inputs *inputs, char *text)
{
    bool has_several = false, is_after_operand = false;
    for (int depth = 0; *text;) {
        if (depth == 0 && is_after_operand && *text == 'x')
            *text = ',';
        has_several |= depth == 0 && *text == ',';
        depth += (strchr("([", *text) != NULL) - (strchr(")]", *text) != NULL);
        size_t length = operand_length(inputs, text);
        if (*text != ' ')
            is_after_operand = length || strchr(")]", *text);
        text += length ? length : 1;
    }
    return has_several;
}

/* ---- From text to sizes ---------------------------------------------------------------------- */

static clave_status fail_as_no_range(const RangeOption *range, const Arguments *arguments)
{
    return FAIL(BAD_USAGE,
                "%s takes one to three whole numbers from %d up, or formulas for them, as in 256, "
                "16x16 or 'n/2,4'; not '%s'",
                flag_infos[range->flag].name, range->flag != FLAG_OFFSET,
                arguments->flags[range->flag]);
}

clave_status range_parse(RangeOption *range, Flag flag, Inputs *inputs)
{
    const char *text = inputs->arguments->flags[flag];
    if (!text)
        return CLAVE_OK;
    size_t length = strlen(text), capacity = length + sizeof "[]";
    *range = (RangeOption){flag, malloc(capacity)};
    if (!range->formula)
        return FAIL_NO_MEMORY();
    snprintf(range->formula, capacity, " %s", text);
    if (part_sizes(inputs, range->formula)) {
        if (range->formula[length] == ',')
            return fail_as_no_range(range, inputs->arguments);
        range->formula[0] = '[';
        memcpy(range->formula + length + 1, "]", sizeof "]");
    }
    const char *formula = range->formula + (*range->formula == ' ');
    if (numbers_parse(&range->numbers, formula))
        return range_settle(range, inputs->arguments);
    return inputs_add_binding(inputs, flag_infos[flag].name, (Binding){.formula = formula});
}

clave_status range_settle(RangeOption *range, const Arguments *arguments)
{
    int64_t count = shape_size(&range->numbers.shape);
    if (count < 1 || count > MAX_DIMENSIONS)
        return fail_as_no_range(range, arguments);
    range->sizes.rank = (size_t)count;
    for (int64_t i = 0; i < count; i++) {
        int64_t *size = &range->sizes.lengths[i];
        if (numbers_convert(&range->numbers, i, CLAVE_I64, size) != CLAVE_OK ||
            *size < (range->flag != FLAG_OFFSET))
            return fail_as_no_range(range, arguments);
    }
    return CLAVE_OK;
}

void range_release(RangeOption *range)
{
    numbers_release(&range->numbers);
    free(range->formula);
}

RangeText range_text(size_t dimensions, const int64_t *sizes)
{
    RangeText range = {""};
    for (size_t i = 0, length = 0; i < dimensions && i < MAX_DIMENSIONS; i++)
        length += (size_t)snprintf(range.text + length, sizeof range.text - length, "%s%" PRId64,
                                   i ? "x" : "", sizes[i]);
    return range;
}
