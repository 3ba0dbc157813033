/* Paths of lines and cubic Béziers, and the polylines that they flatten to. Calls that allocate run
 * under arena_attempt. */
#ifndef CLAVE_DRAW_VECTOR_PATH_H
#define CLAVE_DRAW_VECTOR_PATH_H

#include "core/arena.h"

typedef struct Point {
    double x, y;
} Point;

/* (x, y) goes to (a*x + b*y + c, d*x + e*y + f). */
typedef struct Affine {
    double a, b, c, d, e, f;
} Affine;

#define AFFINE_IDENTITY ((Affine){.a = 1, .e = 1})

static inline Point affine_apply(const Affine *m, Point p)
{
    return (Point){m->a * p.x + m->b * p.y + m->c, m->d * p.x + m->e * p.y + m->f};
}

/* `inner` first. */
Affine affine_compose(Affine outer, Affine inner);

static inline Point point_between(Point from, Point to, double share)
{
    return (Point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

typedef enum Verb { VERB_MOVE, VERB_LINE, VERB_CUBIC, VERB_CLOSE } Verb;

typedef struct PathStep {
    Verb verb;
    Point to, controls[2];
} PathStep;

/* Starts as {arena}. */
typedef struct Path {
    Arena *arena;
    LIST(PathStep) steps;
    Point pen, start;
} Path;

void path_move(Path *path, Point to);
/* These start a contour at the pen if none is open. */
void path_line(Path *path, Point to);
void path_quadratic(Path *path, Point control, Point to);
void path_cubic(Path *path, Point first, Point second, Point to);
void path_close(Path *path);
/* Along the image of the unit circle, on which the pen lies at `start` radians. */
void path_arc(Path *path, Affine ellipse, double start, double sweep);
void path_append(Path *path, const Path *other, Affine placing);

/* SVG's path data. An error says where the text is wrong. */
clave_status path_parse(Path *path, const char *text);

typedef struct Vertex {
    Point at;
    bool is_smooth; /* inside a curve, and so no joint */
} Vertex;

/* Neighbouring vertices differ, and so do the ends of a closed one. */
typedef struct Contour {
    LIST(Vertex) vertices;
    bool is_closed;
    Point heading; /* of one that is a single point */
} Contour;

typedef LIST(Contour) Contours;

enum { MAX_EDGES = 1 << 24 };

/* Abandons the arena if there are more. */
void check_edge_count(Arena *arena, size_t count);

/* Leaves out a vertex that repeats the last. */
void contour_add(Arena *arena, Contour *contour, Vertex vertex);

/* No point of the result lies further than `tolerance` from the path. */
Contours path_flatten(Arena *arena, const Path *path, double tolerance);

#endif
