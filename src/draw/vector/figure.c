#include "draw/vector/figure.h"

#include <math.h>

/* In pixels. */
static const double TOLERANCE = 0.025, FARTHEST = 1e30;

const char *const rule_names[] = {"nonzero", "evenodd", NULL};

/* Clockwise from the top left, as SVG's dashes go. */
static void trace_rect(Path *path, const double *numbers)
{
    double left = fmin(numbers[0], numbers[0] + numbers[2]), right = left + fabs(numbers[2]);
    double top = fmin(numbers[1], numbers[1] + numbers[3]), bottom = top + fabs(numbers[3]);
    double radius = fmax(0, fmin(numbers[4], fmin(right - left, bottom - top) / 2));
    path_move(path, (Point){left + radius, top});
    for (int corner = 0; corner < 4; corner++) {
        Affine circle = {radius, 0,      corner < 2 ? right - radius : left + radius,
                         0,      radius, corner % 3 ? bottom - radius : top + radius};
        double angle = (corner - 1) * M_PI / 2;
        path_line(path, affine_apply(&circle, (Point){round(cos(angle)), round(sin(angle))}));
        if (radius > 0)
            path_arc(path, circle, angle, M_PI / 2);
    }
    path_close(path);
}

static void trace_arc(Path *path, Affine ellipse, double start, double sweep, bool is_pie)
{
    bool is_whole = fabs(sweep) >= 2 * M_PI;
    path_move(path, affine_apply(&ellipse, (Point){cos(start), sin(start)}));
    path_arc(path, ellipse, start, is_whole ? copysign(2 * M_PI, sweep) : sweep);
    if (is_pie && !is_whole)
        path_line(path, (Point){ellipse.c, ellipse.f});
    if (is_pie || is_whole)
        path_close(path);
}

/* A point that is not finite leaves a gap, in which a polygon does not close. */
static void trace_points(Path *path, const Figure *figure)
{
    bool is_down = false, has_gap = false;
    for (size_t i = 0; i < figure->point_count; i++) {
        Point point = {figure->x[i], figure->y[i]};
        bool is_finite = isfinite(point.x + point.y);
        if (is_finite)
            (is_down ? path_line : path_move)(path, point);
        has_gap |= !(is_down = is_finite);
    }
    if (has_gap && !figure->is_stroked)
        path->steps.count = 0;
    else if (!has_gap && figure->kind == FIGURE_POLYGON && figure->point_count > 1)
        path_close(path);
}

static void trace(Path *path, const Figure *figure)
{
    const double *n = figure->numbers;
    switch (figure->kind) {
    case FIGURE_RECT:
        trace_rect(path, n);
        break;
    case FIGURE_LINE:
        path_move(path, (Point){n[0], n[1]});
        path_line(path, (Point){n[2], n[3]});
        break;
    case FIGURE_ELLIPSE:
        if (n[2] >= 0 && n[3] >= 0)
            trace_arc(path, (Affine){n[2], 0, n[0], 0, n[3], n[1]}, 0, 2 * M_PI, false);
        break;
    case FIGURE_ARC:
    case FIGURE_PIE:
        if (n[2] >= 0)
            trace_arc(path, (Affine){n[2], 0, n[0], 0, -n[2], n[1]}, n[3] / 180 * M_PI,
                      (n[4] - n[3]) / 180 * M_PI, figure->kind == FIGURE_PIE);
        break;
    case FIGURE_PATH:
        path_append(path, figure->path, (Affine){n[2], 0, n[0], 0, n[2], n[1]});
        break;
    default:
        trace_points(path, figure);
    }
}

static Stroke usual_stroke(const Figure *figure)
{
    bool is_round = figure->kind == FIGURE_POLYLINE || figure->kind == FIGURE_POLYGON;
    Stroke stroke = figure->stroke;
    if (stroke.join == JOIN_USUAL)
        stroke.join = is_round ? JOIN_ROUND : JOIN_MITER;
    if (stroke.cap == CAP_USUAL)
        stroke.cap = is_round && !stroke.dashes.count ? CAP_ROUND : CAP_BUTT;
    return stroke;
}

Contours figure_outline(Arena *arena, const Figure *figure)
{
    const Affine *m = &figure->transform;
    double stretch = (hypot(m->a + m->e, m->d - m->b) + hypot(m->a - m->e, m->d + m->b)) / 2;
    double sum = stretch + m->c + m->f + (figure->is_stroked ? figure->stroke.width : 0);
    for (size_t i = 0; i < FIGURE_NUMBERS; i++)
        sum += figure->numbers[i];
    if (!isfinite(sum) || stretch == 0 || (figure->is_stroked && figure->stroke.width <= 0))
        return (Contours){0};
    Path path = {arena};
    trace(&path, figure);
    Contours contours = path_flatten(arena, &path, TOLERANCE / stretch);
    Stroke stroke = usual_stroke(figure);
    if (figure->is_stroked)
        contours = stroke_outline(arena, contours, &stroke, TOLERANCE / stretch);
    for (size_t i = 0; i < contours.count; i++) {
        for (size_t j = 0; j < contours.items[i].vertices.count; j++) {
            Point *at = &contours.items[i].vertices.items[j].at;
            *at = affine_apply(m, *at);
            if (!(fabs(at->x) + fabs(at->y) < FARTHEST))
                return (Contours){0};
        }
    }
    return contours;
}

double contours_right_side(Contours contours)
{
    double right = -INFINITY;
    for (size_t i = 0; i < contours.count; i++) {
        for (size_t j = 0; j < contours.items[i].vertices.count; j++) {
            double x = contours.items[i].vertices.items[j].at.x;
            right = x > right ? x : right;
        }
    }
    return right;
}

size_t contours_edge_count(Contours contours)
{
    size_t count = 0;
    for (size_t i = 0; i < contours.count; i++)
        count += contours.items[i].vertices.count;
    return count;
}
