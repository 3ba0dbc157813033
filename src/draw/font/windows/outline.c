#include "draw/font/windows/outline.h"

#include <math.h>
#include <stdlib.h>
#include <windows.h>

enum { LONGEST_SIDE = 4 * FONT_LARGEST_SIZE, MOST_REFINED_PIXELS = 1 << 16 };

/* How far, in pixels, the straight pieces of a curve may stray from it. */
static const float TOLERANCE = 0.03F;

typedef struct Point {
    float x, y;
} Point;

typedef struct Canvas Canvas;

struct Canvas {
    const Outline *outline;
    void (*take_line)(Canvas *canvas, Point from, Point to);
    Point origin, pen, least, most;
    int width, height;
    float *cells; /* each row has one more than the width */
};

/* ---- Tracing --------------------------------------------------------------------------------- */

static Point place(const Canvas *canvas, POINTFX point)
{
    float x = (float)point.x.value + (float)point.x.fract / 0x10000;
    float y = (float)point.y.value + (float)point.y.fract / 0x10000;
    const Outline *outline = canvas->outline;
    return (Point){x * outline->scale + outline->shift - canvas->origin.x,
                   -y * outline->scale - canvas->origin.y};
}

static Point between(Point from, Point to, float share)
{
    return (Point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

static void line_to(Canvas *canvas, Point to)
{
    canvas->take_line(canvas, canvas->pen, to);
    canvas->pen = to;
}

static void cubic_to(Canvas *canvas, Point first, Point second, Point to)
{
    Point from = canvas->pen;
    float bend = fmaxf(hypotf(from.x - 2 * first.x + second.x, from.y - 2 * first.y + second.y),
                       hypotf(first.x - 2 * second.x + to.x, first.y - 2 * second.y + to.y));
    int steps = 1 + (int)sqrtf(0.75F * bend / TOLERANCE);
    for (int step = 1; step < steps; step++) {
        float share = (float)step / (float)steps;
        Point middle = between(first, second, share);
        line_to(canvas, between(between(between(from, first, share), middle, share),
                                between(middle, between(second, to, share), share), share));
    }
    line_to(canvas, to);
}

static void trace_curve(Canvas *canvas, const TTPOLYCURVE *curve)
{
    const POINTFX *points = curve->apfx;
    int count = curve->cpfx;
    for (int i = 0; curve->wType == TT_PRIM_LINE && i < count; i++)
        line_to(canvas, place(canvas, points[i]));
    for (int i = 0; curve->wType == TT_PRIM_CSPLINE && i + 2 < count; i += 3)
        cubic_to(canvas, place(canvas, points[i]), place(canvas, points[i + 1]),
                 place(canvas, points[i + 2]));
    /* These arcs meet halfway between their control points. */
    for (int i = 0; curve->wType == TT_PRIM_QSPLINE && i + 1 < count; i++) {
        Point control = place(canvas, points[i]), to = place(canvas, points[i + 1]);
        if (i + 2 < count)
            to = between(control, to, 0.5F);
        cubic_to(canvas, between(canvas->pen, control, 2.0F / 3), between(to, control, 2.0F / 3),
                 to);
    }
}

static void trace(Canvas *canvas)
{
    const char *at = canvas->outline->polygons, *end = at + canvas->outline->bytes;
    while (at < end) {
        const TTPOLYGONHEADER *polygon = (const TTPOLYGONHEADER *)at;
        const char *polygon_end = at + polygon->cb;
        Point start = canvas->pen = place(canvas, polygon->pfxStart);
        for (at += sizeof *polygon; at < polygon_end;) {
            const TTPOLYCURVE *curve = (const TTPOLYCURVE *)at;
            trace_curve(canvas, curve);
            at += offsetof(TTPOLYCURVE, apfx) + curve->cpfx * sizeof(POINTFX);
        }
        line_to(canvas, start);
    }
}

/* ---- What a line does ------------------------------------------------------------------------ */

static void measure_line(Canvas *canvas, Point from, Point to)
{
    (void)from;
    canvas->least = (Point){fminf(canvas->least.x, to.x), fminf(canvas->least.y, to.y)};
    canvas->most = (Point){fmaxf(canvas->most.x, to.x), fmaxf(canvas->most.y, to.y)};
}

static int within(float value, int count)
{
    return (int)fmaxf(0, fminf(value, (float)count - 1));
}

static float *cell_at(const Canvas *canvas, int row, int column)
{
    return &canvas->cells[(size_t)row * ((size_t)canvas->width + 1) + (size_t)column];
}

/* A cell gets the change in covered area from its left neighbour, so a row's sums are coverage. */
static void fill_line(Canvas *canvas, Point from, Point to)
{
    float top = fminf(from.y, to.y), bottom = fmaxf(from.y, to.y);
    for (int row = within(top, canvas->height);
         top < bottom && row <= within(bottom, canvas->height); row++) {
        float upper = fmaxf(top, (float)row), lower = fminf(bottom, (float)row + 1);
        float a = between(from, to, (upper - from.y) / (to.y - from.y)).x;
        float b = between(from, to, (lower - from.y) / (to.y - from.y)).x;
        float left = fminf(a, b), right = fmaxf(a, b),
              height = copysignf(lower - upper, to.y - from.y);
        int first = within(left, canvas->width), last = within(right, canvas->width);
        for (int column = first; column <= last; column++) {
            float begin = fmaxf(left - (float)column, 0), end = fminf(right - (float)column, 1);
            float part = first == last ? height : height * (end - begin) / (right - left);
            float *cell = cell_at(canvas, row, column), middle = (begin + end) / 2;
            cell[0] += part * (1 - middle);
            cell[1] += part * middle;
        }
    }
}

static void stroke_line(Canvas *canvas, Point from, Point to)
{
    float radius = canvas->outline->stroke / 2, reach = radius + 1;
    float across = to.x - from.x, down = to.y - from.y, squared = across * across + down * down;
    int last_row = within(fmaxf(from.y, to.y) + reach, canvas->height);
    int last_column = within(fmaxf(from.x, to.x) + reach, canvas->width);
    for (int row = within(fminf(from.y, to.y) - reach, canvas->height); row <= last_row; row++)
        for (int column = within(fminf(from.x, to.x) - reach, canvas->width); column <= last_column;
             column++) {
            float x = (float)column + 0.5F - from.x, y = (float)row + 0.5F - from.y;
            float share = squared > 0 ? fmaxf(0, fminf((x * across + y * down) / squared, 1)) : 0;
            float distance = hypotf(x - share * across, y - share * down);
            float *cell = cell_at(canvas, row, column);
            *cell = fmaxf(*cell, fminf(distance + 0.5F, radius) - fmaxf(distance - 0.5F, -radius));
        }
}

/* ---- The bitmap ------------------------------------------------------------------------------ */

static void add_up_rows(const Canvas *canvas)
{
    for (int row = 0; row < canvas->height; row++)
        for (int column = 1; column < canvas->width; column++)
            *cell_at(canvas, row, column) += *cell_at(canvas, row, column - 1);
}

/* Each pixel is the mean of a square of cells. */
static void round_cells(const Canvas *canvas, int side, uint8_t *rows)
{
    for (int row = 0; row < canvas->height; row += side)
        for (int column = 0; column < canvas->width; column += side) {
            float total = 0;
            for (int i = 0; i < side * side; i++)
                total += fminf(fabsf(*cell_at(canvas, row + i / side, column + i % side)), 1);
            *rows++ = (uint8_t)lroundf(255 * total / (float)(side * side));
        }
}

static bool paint(const Outline *outline, const GlyphBitmap *box, uint8_t *rows)
{
    /* A cell knows only its nearest stroke, so where two share a pixel it takes finer cells. */
    bool is_stroked = outline->stroke > 0;
    int side = is_stroked && box->width * box->height <= MOST_REFINED_PIXELS ? 3 : 1;
    float zoom = (float)side;
    Outline zoomed = {outline->polygons, outline->bytes, outline->scale * zoom,
                      outline->shift * zoom, outline->stroke * zoom};
    Canvas canvas = {&zoomed,
                     is_stroked ? stroke_line : fill_line,
                     {(float)box->left * zoom, (float)box->top * zoom},
                     .width = box->width * side,
                     .height = box->height * side};
    canvas.cells = calloc(((size_t)canvas.width + 1) * (size_t)canvas.height, sizeof(float));
    if (!canvas.cells)
        return false;
    trace(&canvas);
    if (!is_stroked)
        add_up_rows(&canvas);
    round_cells(&canvas, side, rows);
    free(canvas.cells);
    return true;
}

bool outline_render(const Outline *outline, GlyphBitmap *out, uint8_t **rows)
{
    Canvas canvas = {outline, measure_line, .least = {INFINITY, INFINITY},
                     .most = {-INFINITY, -INFINITY}};
    trace(&canvas);
    float radius = outline->stroke / 2;
    float left = floorf(canvas.least.x - radius), width = ceilf(canvas.most.x + radius) - left;
    float top = floorf(canvas.least.y - radius), height = ceilf(canvas.most.y + radius) - top;
    *out = (GlyphBitmap){0};
    *rows = NULL;
    if (!(width > 0 && height > 0))
        return true;
    if (width > LONGEST_SIDE || height > LONGEST_SIDE)
        return false;
    *rows = malloc((size_t)width * (size_t)height);
    *out = (GlyphBitmap){(int32_t)width, (int32_t)height, (int32_t)left, (int32_t)top, *rows};
    return *rows && paint(outline, out, *rows);
}
