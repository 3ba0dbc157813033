#include "numbers.h"

#include "../print/messages.h"

#include <clave/unstable/core.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

int64_t shape_size(const ValueShape *shape)
{
    int64_t size = 1;
    for (size_t axis = 0; axis < shape->rank; axis++)
        size *= shape->lengths[axis];
    return size;
}

/* Moves `*text` past the number and the spaces round it. */
static bool parse_literal(const char **text, Literal *literal)
{
    const char *begin = *text + strspn(*text, " "),
               *stop = begin + strspn(begin, "0123456789+-.eE");
    char *end;
    errno = 0;
    if (*begin == '-')
        *literal = (Literal){CLAVE_I64, {.integer = strtoll(begin, &end, 10)}};
    else
        *literal = (Literal){CLAVE_U64, {.natural = strtoull(begin, &end, 10)}};
    if (end != stop)
        *literal = (Literal){CLAVE_F64, {.real = strtod(begin, &end)}};
    *text = stop + strspn(stop, " ");
    return end == stop && stop > begin && errno == 0;
}

bool numbers_parse(GivenNumbers *numbers, const char *text)
{
    Literal *literals = calloc(strlen(text) / 2 + 1, sizeof *literals);
    bool is_list = *text == '[', is_plain = literals;
    int64_t count = 0;
    for (bool has_more = is_plain; has_more; has_more = is_plain && is_list && *text == ',') {
        text += is_list;
        is_plain = parse_literal(&text, &literals[count++]);
    }
    if (!is_plain || strcmp(text, is_list ? "]" : "") != 0) {
        free(literals);
        return false;
    }
    *numbers = (GivenNumbers){.shape = {is_list, {count}}, .literals = literals};
    return true;
}

/* A kernel has no complex type, and takes each such number as its two parts. */
static clave_status take_apart(GivenNumbers *numbers)
{
    clave_array *whole = numbers->array, *pairs;
    numbers->shape.lengths[numbers->shape.rank++] = 2;
    TRY(clave_array_create(clave_array_context(whole),
                           numbers->type == CLAVE_C64 ? CLAVE_F32 : CLAVE_F64, numbers->shape.rank,
                           numbers->shape.lengths, numbers->elements, &pairs));
    clave_array_release(whole);
    return numbers_adopt(numbers, pairs);
}

clave_status numbers_adopt(GivenNumbers *numbers, clave_array *array)
{
    numbers->array = array;
    numbers->type = clave_array_type(array);
    numbers->is_picture = numbers->type == CLAVE_UNORM8 || numbers->type == CLAVE_UNORM16;
    numbers->shape.rank = clave_array_rank(array);
    for (size_t axis = 0; axis < numbers->shape.rank; axis++)
        numbers->shape.lengths[axis] = clave_array_shape(array)[axis];
    const void *elements;
    TRY(clave_array_map(array, &elements));
    numbers->elements = elements;
    return numbers->type == CLAVE_C64 || numbers->type == CLAVE_C128 ? take_apart(numbers)
                                                                     : CLAVE_OK;
}

clave_status number_convert(clave_type from, const void *source, clave_type to, void *element)
{
    if (from != to)
        return clave_element_convert(from, source, to, element);
    memcpy(element, source, clave_type_size(to));
    return CLAVE_OK;
}

clave_status numbers_convert(const GivenNumbers *numbers, int64_t index, clave_type type,
                             void *element)
{
    if (numbers->literals)
        return number_convert(numbers->literals[index].type, &numbers->literals[index].value, type,
                              element);
    return number_convert(numbers->type,
                          numbers->elements + (size_t)index * clave_type_size(numbers->type), type,
                          element);
}

void numbers_release(GivenNumbers *numbers)
{
    free(numbers->literals);
    clave_array_release(numbers->array);
    *numbers = (GivenNumbers){0};
}
