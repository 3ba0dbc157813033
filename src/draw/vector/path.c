#include "draw/vector/path.h"

#include "core/error.h"

#include <math.h>

enum { MAX_STEPS_IN_A_CURVE = 1024 };

Affine affine_compose(Affine outer, Affine inner)
{
    Point origin = affine_apply(&outer, (Point){inner.c, inner.f});
    return (Affine){
        outer.a * inner.a + outer.b * inner.d, outer.a * inner.b + outer.b * inner.e, origin.x,
        outer.d * inner.a + outer.e * inner.d, outer.d * inner.b + outer.e * inner.e, origin.y};
}

void path_move(Path *path, Point to)
{
    LIST_PUSH(path->arena, path->steps, (PathStep){VERB_MOVE, to});
    path->pen = path->start = to;
}

static void add_step(Path *path, PathStep step)
{
    if (!path->steps.count || path->steps.items[path->steps.count - 1].verb == VERB_CLOSE)
        path_move(path, path->pen);
    LIST_PUSH(path->arena, path->steps, step);
    path->pen = step.to;
}

void path_line(Path *path, Point to)
{
    add_step(path, (PathStep){VERB_LINE, to});
}

void path_cubic(Path *path, Point first, Point second, Point to)
{
    add_step(path, (PathStep){VERB_CUBIC, to, {first, second}});
}

void path_quadratic(Path *path, Point control, Point to)
{
    path_cubic(path, point_between(path->pen, control, 2.0 / 3),
               point_between(to, control, 2.0 / 3), to);
}

void path_close(Path *path)
{
    add_step(path, (PathStep){VERB_CLOSE, path->start});
}

/* Over an eighth of a turn, a cubic strays by 4e-6 of the radius. */
void path_arc(Path *path, Affine ellipse, double start, double sweep)
{
    int count = (int)fmax(1, ceil(fabs(sweep) / (M_PI / 4) - 1e-9));
    double handle = 4.0 / 3 * tan(sweep / count / 4);
    Point from = {cos(start), sin(start)};
    for (int i = 1; i <= count; i++) {
        Point to = {cos(start + sweep * i / count), sin(start + sweep * i / count)};
        path_cubic(
            path,
            affine_apply(&ellipse, (Point){from.x - handle * from.y, from.y + handle * from.x}),
            affine_apply(&ellipse, (Point){to.x + handle * to.y, to.y - handle * to.x}),
            affine_apply(&ellipse, to));
        from = to;
    }
}

void path_append(Path *path, const Path *other, Affine placing)
{
    for (size_t i = 0; i < other->steps.count; i++) {
        PathStep step = other->steps.items[i];
        step.to = affine_apply(&placing, step.to);
        for (size_t j = 0; j < 2; j++)
            step.controls[j] = affine_apply(&placing, step.controls[j]);
        LIST_PUSH(path->arena, path->steps, step);
    }
}

/* ---- Flattening ------------------------------------------------------------------------------ */

/* Two points that differ only by rounding would give a joint of any direction. */
static bool are_alike(Point a, Point b)
{
    return fabs(a.x - b.x) + fabs(a.y - b.y) <= 1e-12 * (fabs(a.x) + fabs(a.y)) + 1e-30;
}

void check_edge_count(Arena *arena, size_t count)
{
    if (count > MAX_EDGES)
        arena_abandon(arena, FAIL(CLAVE_ERROR_ARGUMENT,
                                  "the outlines of one call are past the limit of 2^24 edges"));
}

void contour_add(Arena *arena, Contour *contour, Vertex vertex)
{
    Vertex *last =
        contour->vertices.count ? &contour->vertices.items[contour->vertices.count - 1] : NULL;
    if (last && are_alike(last->at, vertex.at))
        last->is_smooth &= vertex.is_smooth;
    else
        LIST_PUSH(arena, contour->vertices, vertex);
}

static double second_difference(Point a, Point b, Point c)
{
    Point bend = {a.x - 2 * b.x + c.x, a.y - 2 * b.y + c.y};
    return sqrt(bend.x * bend.x + bend.y * bend.y);
}

static Point cubic_at(Point from, const PathStep *step, double share)
{
    Point middle = point_between(step->controls[0], step->controls[1], share);
    return point_between(
        point_between(point_between(from, step->controls[0], share), middle, share),
        point_between(middle, point_between(step->controls[1], step->to, share), share), share);
}

/* Wang's formula gives the number of even steps. */
static void flatten_cubic(Arena *arena, Contour *contour, Point from, const PathStep *step,
                          double tolerance)
{
    const Point *controls = step->controls;
    double bend = fmax(second_difference(from, controls[0], controls[1]),
                       second_difference(controls[0], controls[1], step->to));
    int count = (int)fmin(1 + sqrt(0.75 * bend / tolerance), MAX_STEPS_IN_A_CURVE);
    for (int i = 1; i < count; i++)
        contour_add(arena, contour, (Vertex){cubic_at(from, step, (double)i / count), true});
}

Contours path_flatten(Arena *arena, const Path *path, double tolerance)
{
    Contours contours = {0};
    for (size_t i = 1, edges = 0; i < path->steps.count; i++) {
        const PathStep *step = &path->steps.items[i], *before = step - 1;
        if (step->verb == VERB_MOVE)
            continue;
        if (contours.count == 0 || before->verb == VERB_MOVE)
            LIST_PUSH(arena, contours, (Contour){.heading = {1, 0}});
        Contour *contour = &contours.items[contours.count - 1];
        size_t known = contour->vertices.count;
        contour_add(arena, contour, (Vertex){before->to});
        if (step->verb == VERB_CUBIC)
            flatten_cubic(arena, contour, before->to, step, tolerance);
        contour_add(arena, contour, (Vertex){step->to});
        contour->is_closed = step->verb == VERB_CLOSE;
        contour->vertices.count -= contour->is_closed && contour->vertices.count > 1;
        check_edge_count(arena, edges += contour->vertices.count - known);
    }
    return contours;
}
