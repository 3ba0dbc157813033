#include "user_kernel/analysis/gist.h"

#include "core/integer.h"

#include <string.h>

enum { HIGHEST_LEVEL = LEVEL_ITEM + CLAVE_MAX_RANK, WIDEST_COORDINATES = 4 };

static bool follows_ids(Gist gist)
{
    return gist.levels[0] || gist.levels[1] || gist.levels[2];
}

static Gist sum_of(Gist a, Gist b)
{
    Gist sum = {.width = (int8_t)greater(a.width, b.width),
                .has_product = a.has_product || b.has_product,
                .array = a.array ? a.array : b.array};
    for (size_t d = 0; d < 3; d++)
        sum.levels[d] = (int8_t)(a.levels[d] && b.levels[d] ? lesser(a.levels[d], b.levels[d])
                                                            : a.levels[d] + b.levels[d]);
    return sum;
}

static Gist product_of(Gist a, Gist b)
{
    Gist product = {.has_product = !follows_ids(a) && !follows_ids(b)};
    if (a.width || b.width || (follows_ids(a) && follows_ids(b)))
        return product;
    for (size_t d = 0; d < 3; d++) {
        int level = a.levels[d] + b.levels[d];
        product.levels[d] = (int8_t)(level ? lesser(level + 1, HIGHEST_LEVEL) : 0);
    }
    return product;
}

Gist gist_of_operation(char mark, Gist a, Gist b)
{
    bool is_sum = mark == '+' || mark == '-';
    Gist result = is_sum ? sum_of(a, b) : mark == '*' ? product_of(a, b) : (Gist){0};
    result.follows_local_id = a.follows_local_id || b.follows_local_id;
    result.is_constant = is_sum && a.is_constant && b.is_constant;
    if (result.is_constant)
        result.constant =
            (int32_t)(mark == '+' ? a.constant + b.constant : a.constant - b.constant);
    return result;
}

Gist gist_with_part(Gist vector, int place, Gist part)
{
    int width = part.width ? part.width : 1;
    if (place + width > WIDEST_COORDINATES)
        return (Gist){.width = WIDEST_COORDINATES};
    Gist whole = {.width = (int8_t)greater(vector.width, place + width)};
    for (size_t d = 0; d < 3; d++) {
        int old_place = vector.levels[d] - LEVEL_ITEM;
        if (part.levels[d] >= LEVEL_ITEM && part.levels[d] < LEVEL_ITEM + width)
            whole.levels[d] = (int8_t)(part.levels[d] + place);
        else if (old_place < place || old_place >= place + width)
            whole.levels[d] = vector.levels[d];
    }
    return whole;
}

int gist_place_named(char letter)
{
    static const char letters[] = "xyzw0123";
    const char *found = strchr(letters, letter);
    return found ? (int)(found - letters) % WIDEST_COORDINATES : -1;
}

Gist gist_of_swizzle(Gist vector, const char *name, size_t length)
{
    Gist chosen = {0};
    for (size_t i = *name == 's'; i < length && vector.width; i++) {
        int place = gist_place_named(name[i]);
        if (place < 0)
            return (Gist){0};
        Gist part = {0};
        for (size_t d = 0; d < 3; d++)
            part.levels[d] = vector.levels[d] == LEVEL_ITEM + place ? LEVEL_ITEM : 0;
        chosen = gist_with_part(chosen, chosen.width, part);
    }
    if (chosen.width == 1)
        chosen.width = 0;
    return chosen;
}

void gist_note_index(ParameterUse *array, Gist index, bool is_written)
{
    if (!array || !follows_ids(index))
        return;
    Index noted = {.has_rows = index.has_product, is_written};
    for (size_t d = 0; d < 3; d++) {
        int level = (int)index.levels[d];
        if (level == LEVEL_GROUP || (level && level == index.levels[(d + 1) % 3]))
            return;
        noted.axes[d] = (int8_t)(level ? level - LEVEL_ITEM : UNFOLLOWED);
    }
    for (size_t i = 0; i < array->index_count; i++) {
        if (memcmp(&array->indices[i], &noted, sizeof noted) == 0)
            return;
    }
    if (array->index_count < MOST_INDICES)
        array->indices[array->index_count++] = noted;
}
