/* The public calls that say how a batch's next shapes are to look. */
#include "draw/batch/batch.h"
#include "ops/image/color.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* NULL gives the first. */
static clave_status choose(const char *what, const char *word, const char *const *names,
                           size_t *choice)
{
    for (*choice = 0; names[*choice]; ++*choice) {
        if (!word || strcmp(word, names[*choice]) == 0)
            return CLAVE_OK;
    }
    error_format("%s must be \"%s\"", what, names[0]);
    for (size_t i = 1; names[i]; i++)
        error_format("%s%s \"%s\"", clave_last_error(), names[i + 1] ? "," : " or", names[i]);
    return CLAVE_ERROR_ARGUMENT;
}

/* ---- Paint ----------------------------------------------------------------------------------- */

static void set_ink(clave_batch *batch, Ink ink, clave_array *picture)
{
    Look *look = &batch->pen.look;
    handle_release(look->picture);
    look->picture = picture;
    look->ink = ink;
}

static clave_status parse_color(const char *color, float rgba[4])
{
    REQUIRE(color);
    return color_parse(color, rgba) ? CLAVE_OK
                                    : FAIL(CLAVE_ERROR_ARGUMENT, "%s", color_problem(color).text);
}

clave_status clave_batch_set_color(clave_batch *batch, const char *color)
{
    REQUIRE(batch);
    TRY(parse_color(color, batch->pen.color));
    set_ink(batch, INK_COLOR, NULL);
    return CLAVE_OK;
}

clave_status clave_batch_set_rgba(clave_batch *batch, float red, float green, float blue,
                                  float alpha)
{
    REQUIRE(batch);
    const float color[] = {red, green, blue, alpha};
    memcpy(batch->pen.color, color, sizeof color);
    set_ink(batch, INK_COLOR, NULL);
    return CLAVE_OK;
}

static clave_status set_gradient(clave_batch *batch, Ink ink, Ramp ramp, size_t count,
                                 const char *const *colors, const float *stops)
{
    REQUIRE(batch);
    REQUIRE(colors);
    if (count < 2 || count > MAX_STOPS)
        return FAIL(CLAVE_ERROR_ARGUMENT, "a gradient takes from 2 to %d colours, not %zu",
                    MAX_STOPS, count);
    for (size_t i = 0; i < count; i++) {
        ramp.stops[i][0] = stops ? stops[i] : (float)i / (float)(count - 1);
        TRY(parse_color(colors[i], ramp.stops[i] + 1));
    }
    Look *look = &batch->pen.look;
    memcpy(ramp.transform, look->ramp.transform, sizeof ramp.transform);
    look->ramp = ramp;
    look->stop_count = count;
    set_ink(batch, ink, NULL);
    return CLAVE_OK;
}

clave_status clave_batch_set_linear_gradient(clave_batch *batch, float x0, float y0, float x1,
                                             float y1, size_t count, const char *const *colors,
                                             const float *stops)
{
    return set_gradient(batch, INK_LINEAR, (Ramp){{x0, y0, x1, y1}}, count, colors, stops);
}

clave_status clave_batch_set_radial_gradient(clave_batch *batch, float x, float y, float radius,
                                             size_t count, const char *const *colors,
                                             const float *stops)
{
    return set_gradient(batch, INK_RADIAL, (Ramp){{x, y, radius}}, count, colors, stops);
}

clave_status clave_batch_set_picture(clave_batch *batch, clave_array *picture)
{
    REQUIRE(batch);
    TRY(batch_check_picture(batch, picture, "the picture"));
    clave_array *kept;
    TRY(handle_share(picture, &kept));
    set_ink(batch, INK_PICTURE, kept);
    return CLAVE_OK;
}

clave_status clave_batch_set_opacity(clave_batch *batch, float opacity)
{
    REQUIRE(batch);
    batch->pen.opacity = opacity;
    return CLAVE_OK;
}

clave_status clave_batch_set_blending(clave_batch *batch, const char *mode, const char *filter)
{
    static const char *const filters[] = {"bilinear", "nearest", NULL};
    REQUIRE(batch);
    size_t chosen, is_nearest;
    TRY(choose("the mode", mode, blend_mode_names, &chosen));
    TRY(choose("the filter", filter, filters, &is_nearest));
    batch->pen.look.mode = chosen;
    batch->pen.look.is_nearest = is_nearest;
    return CLAVE_OK;
}

/* ---- Lines ----------------------------------------------------------------------------------- */

clave_status clave_batch_set_stroke(clave_batch *batch, float width)
{
    REQUIRE(batch);
    if (width < 0 || isnan(width))
        return FAIL(CLAVE_ERROR_ARGUMENT, "a stroke's width must be positive, or 0 to fill");
    batch->pen.stroke.width = width;
    return CLAVE_OK;
}

clave_status clave_batch_set_ends(clave_batch *batch, const char *join, const char *cap)
{
    REQUIRE(batch);
    size_t join_choice, cap_choice;
    TRY(choose("join", join, join_names, &join_choice));
    TRY(choose("cap", cap, cap_names, &cap_choice));
    batch->pen.stroke.join = join ? (Join)(1 + join_choice) : JOIN_USUAL;
    batch->pen.stroke.cap = cap ? (Cap)(1 + cap_choice) : CAP_USUAL;
    return CLAVE_OK;
}

clave_status clave_batch_set_dash(clave_batch *batch, size_t count, const float *lengths,
                                  float offset)
{
    REQUIRE(batch);
    if (count > MAX_DASH_LENGTHS || (count && !lengths))
        return FAIL(CLAVE_ERROR_ARGUMENT, "a pattern of dashes is an array of at most %d lengths",
                    MAX_DASH_LENGTHS);
    Dashes dashes = {.offset = offset, count};
    for (size_t i = 0; i < count; i++)
        dashes.lengths[i] = lengths[i];
    TRY(dashes_check(&dashes));
    batch->pen.stroke.dashes = dashes;
    return CLAVE_OK;
}

clave_status clave_batch_set_rule(clave_batch *batch, const char *rule)
{
    REQUIRE(batch);
    size_t choice;
    TRY(choose("the rule", rule, rule_names, &choice));
    batch->pen.is_even_odd = choice;
    return CLAVE_OK;
}

/* ---- Places ---------------------------------------------------------------------------------- */

clave_status clave_batch_set_transform(clave_batch *batch, const float *matrix)
{
    static const float identity[] = {1, 0, 0, 0, 1, 0};
    REQUIRE(batch);
    const float *m = matrix ? matrix : identity;
    Pen *pen = &batch->pen;
    pen->is_transformed = false;
    for (size_t i = 0; i < COUNT_OF(identity); i++)
        pen->is_transformed |= (pen->look.ramp.transform[i] = m[i]) != identity[i];
    pen->transform = (Affine){m[0], m[1], m[2], m[3], m[4], m[5]};
    return CLAVE_OK;
}

typedef struct Checking {
    Arena arena;
    const char *data;
} Checking;

static void check_path(void *state)
{
    Checking *checking = state;
    clave_status status = path_parse(&(Path){&checking->arena}, checking->data);
    if (status != CLAVE_OK)
        arena_abandon(&checking->arena, status);
}

clave_status clave_batch_set_clip(clave_batch *batch, const char *path)
{
    REQUIRE(batch);
    Checking checking = {.data = path};
    clave_status status = path ? arena_attempt(&checking.arena, check_path, &checking) : CLAVE_OK;
    arena_free(&checking.arena);
    TRY(status);
    char *copy = path ? strdup(path) : NULL;
    if (path && !copy)
        return FAIL_NO_MEMORY();
    free(batch->pen.look.clip);
    batch->pen.look.clip = copy;
    return CLAVE_OK;
}

/* ---- Text ------------------------------------------------------------------------------------ */

clave_status clave_batch_set_font(clave_batch *batch, const char *font)
{
    REQUIRE(batch);
    Font *opened;
    TRY(font_open(font, &opened));
    batch->pen.font = opened;
    return CLAVE_OK;
}

clave_status clave_batch_set_align(clave_batch *batch, const char *align)
{
    REQUIRE(batch);
    REQUIRE(align);
    size_t choice;
    TRY(choose("align", align, align_names, &choice));
    batch->pen.align = align_share(choice);
    return CLAVE_OK;
}
