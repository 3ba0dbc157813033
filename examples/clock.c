/* Draws a clock with the plain calls of <clave/draw.h>, and prints it in characters. */
#include "check.h"

#include <clave/draw.h>
#include <math.h>

enum { SIDE = 48, HOURS = 12 };

/* Along the direction of an hour, between two distances from the centre. */
static void add_spoke(clave_batch *batch, float hour, float from, float to)
{
    float centre = SIDE / 2.0f, angle = hour / HOURS * 6.2831853f;
    float x = sinf(angle), y = -cosf(angle);
    check(clave_batch_line(batch, centre + from * x, centre + from * y, centre + to * x,
                           centre + to * y));
}

static void add_clock(clave_batch *batch, float hour)
{
    check(clave_batch_set_color(batch, "white"));
    check(clave_batch_set_stroke(batch, 2));
    check(clave_batch_circle(batch, SIDE / 2.0f, SIDE / 2.0f, 22));
    for (int mark = 0; mark < HOURS; mark++)
        add_spoke(batch, (float)mark, 18, 21);
    add_spoke(batch, hour, 0, 10);
    add_spoke(batch, HOURS * hour, 0, 16);
}

int main(void)
{
    clave_context *context;
    clave_array *image;
    clave_batch *batch;
    check(clave_context_create(NULL, &context));
    check(clave_array_create(context, CLAVE_F32, 2, (int64_t[]){SIDE, SIDE}, NULL, &image));
    check(clave_batch_create(context, &batch));
    add_clock(batch, 3);
    check(clave_batch_draw_into(batch, image, image));

    /* A character is about twice as tall as it is wide. */
    float pixels[SIDE][SIDE];
    check(clave_array_read(image, pixels, sizeof pixels));
    for (int y = 0; y < SIDE; y += 2) {
        for (int x = 0; x < SIDE; x++)
            putchar(" .+#"[lroundf(1.5f * (pixels[y][x] + pixels[y + 1][x]))]);
        putchar('\n');
    }
    clave_batch_release(batch);
    clave_array_release(image);
    clave_context_release(context);
}
