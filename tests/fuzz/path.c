/* Takes SVG's path data to the outline that would be filled: plain, stroked or dashed. */
#include "draw/vector/figure.h"
#include "fuzz.h"

#include <math.h>

typedef struct Trial {
    Arena arena;
    const char *text;
    size_t style;
} Trial;

static void outline(void *state)
{
    Trial *trial = state;
    Path path = {&trial->arena};
    if (path_parse(&path, trial->text) != CLAVE_OK)
        return;
    size_t style = trial->style;
    Figure figure = {
        FIGURE_PATH,
        {0, 0, 1},
        .path = &path,
        .is_stroked = style % 5,
        {3, style % 4, style / 4 % 4, {{900, 0, 300}, .count = style % 5 == 4 ? 3 : 0}},
        AFFINE_IDENTITY};
    Contours contours = figure_outline(&trial->arena, &figure);
    for (size_t index = 0; index < contours.count; index++) {
        const Contour *each = &contours.items[index];
        for (size_t i = 0; i < each->vertices.count; i++)
            ENSURE(isfinite((float)each->vertices.items[i].at.x) &&
                   isfinite((float)each->vertices.items[i].at.y));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = text_of(bytes, size);
    Trial trial = {.text = text, size};
    arena_attempt(&trial.arena, outline, &trial);
    arena_free(&trial.arena);
    free(text);
    return 0;
}
