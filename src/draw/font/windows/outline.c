#include "draw/font/windows/outline.h"

#include <math.h>

enum { LONGEST_SIDE = 4 * FONT_LARGEST_SIZE };

typedef struct Canvas {
    int width, height;
    float *cells; /* each row has one more than the width */
} Canvas;

static int within(double value, int count)
{
    return (int)fmax(0, fmin(value, count - 1));
}

/* A cell gets the change in covered area from its left neighbour, so a row's sums are coverage. */
static void fill_line(const Canvas *canvas, Point from, Point to)
{
    double top = fmin(from.y, to.y), bottom = fmax(from.y, to.y);
    for (int row = within(top, canvas->height);
         top < bottom && row <= within(bottom, canvas->height); row++) {
        double upper = fmax(top, row), lower = fmin(bottom, row + 1);
        double a = point_between(from, to, (upper - from.y) / (to.y - from.y)).x;
        double b = point_between(from, to, (lower - from.y) / (to.y - from.y)).x;
        double left = fmin(a, b), right = fmax(a, b),
               height = copysign(lower - upper, to.y - from.y);
        int first = within(left, canvas->width), last = within(right, canvas->width);
        for (int column = first; column <= last; column++) {
            double begin = fmax(left - column, 0), end = fmin(right - column, 1),
                   middle = (begin + end) / 2;
            double part = first == last ? height : height * (end - begin) / (right - left);
            float *cell =
                &canvas->cells[(size_t)row * ((size_t)canvas->width + 1) + (size_t)column];
            cell[0] += (float)(part * (1 - middle));
            cell[1] += (float)(part * middle);
        }
    }
}

static uint8_t *add_up_rows(Arena *arena, const Canvas *canvas)
{
    uint8_t *rows = ARENA_NEW(arena, uint8_t, (size_t)canvas->width * (size_t)canvas->height),
            *next = rows;
    const float *cell = canvas->cells;
    for (int row = 0; row < canvas->height; row++, cell++) {
        float total = 0;
        for (int column = 0; column < canvas->width; column++)
            *next++ = (uint8_t)lroundf(255 * fminf(fabsf(total += *cell++), 1));
    }
    return rows;
}

bool outline_render(Arena *arena, Contours contours, GlyphBitmap *out)
{
    Point least = {INFINITY, INFINITY}, most = {-INFINITY, -INFINITY};
    for (const Contour *contour = contours.items; contour < contours.items + contours.count;
         contour++) {
        for (size_t i = 0; i < contour->vertices.count; i++) {
            Point at = contour->vertices.items[i].at;
            least = (Point){fmin(least.x, floor(at.x)), fmin(least.y, floor(at.y))};
            most = (Point){fmax(most.x, ceil(at.x)), fmax(most.y, ceil(at.y))};
        }
    }
    *out = (GlyphBitmap){0};
    if (!(most.x > least.x && most.y > least.y))
        return true;
    if (most.x - least.x > LONGEST_SIDE || most.y - least.y > LONGEST_SIDE)
        return false;
    Canvas canvas = {(int)(most.x - least.x), (int)(most.y - least.y)};
    canvas.cells = ARENA_NEW(arena, float, ((size_t)canvas.width + 1) * (size_t)canvas.height);
    const Affine shift = {1, 0, -least.x, 0, 1, -least.y};
    for (const Contour *contour = contours.items; contour < contours.items + contours.count;
         contour++) {
        const Vertex *vertices = contour->vertices.items;
        for (size_t count = contour->vertices.count, to = 0, from = count - 1; to < count;
             from = to++)
            fill_line(&canvas, affine_apply(&shift, vertices[from].at),
                      affine_apply(&shift, vertices[to].at));
    }
    *out = (GlyphBitmap){canvas.width, canvas.height, (int32_t)least.x, (int32_t)least.y,
                         add_up_rows(arena, &canvas)};
    return true;
}
