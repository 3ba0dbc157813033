#include "draw/vector/stroke.h"

#include "core/error.h"

#include <math.h>

/* A mitre that would be so many times the width is cut off, as in Cairo. */
enum { MITER_LIMIT = 10, MAX_DASHES = 1 << 20, MAX_STEPS_IN_A_TURN = 1024 };

const char *const join_names[] = {"miter", "round", "bevel", NULL};
const char *const cap_names[] = {"butt", "round", "square", NULL};

typedef struct Leg {
    Point heading;
    double length;
} Leg;

static Leg leg_between(Point from, Point to)
{
    Point step = {to.x - from.x, to.y - from.y};
    double length = sqrt(step.x * step.x + step.y * step.y);
    return (Leg){{step.x * (1 / length), step.y * (1 / length)}, length};
}

static size_t leg_count(const Contour *contour)
{
    size_t count = contour->vertices.count;
    return count - (!contour->is_closed || count == 1);
}

/* An index may go round once. */
static size_t wrapped(const Contour *contour, size_t index)
{
    return index < contour->vertices.count ? index : index - contour->vertices.count;
}

static Vertex vertex_at(const Contour *contour, size_t index)
{
    return contour->vertices.items[wrapped(contour, index)];
}

/* ---- Dashes ---------------------------------------------------------------------------------- */

static double period_of(const Dashes *dashes)
{
    double sum = 0;
    for (size_t i = 0; i < dashes->count; i++)
        sum += dashes->lengths[i] >= 0 ? dashes->lengths[i] : NAN;
    return dashes->count % 2 ? 2 * sum : sum;
}

clave_status dashes_check(const Dashes *dashes)
{
    if (dashes->count && !isnormal(period_of(dashes)))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the lengths of dashes must be finite, none negative and not all zero");
    return CLAVE_OK;
}

typedef struct Dasher {
    Arena *arena;
    const Dashes *dashes;
    Contours made;
    size_t index; /* even while it draws */
    double left;
} Dasher;

static void next_length(Dasher *dasher)
{
    dasher->left += dasher->dashes->lengths[++dasher->index % dasher->dashes->count];
}

static void extend_dash(Dasher *dasher, Vertex vertex)
{
    if (dasher->index % 2 == 0)
        contour_add(dasher->arena, &dasher->made.items[dasher->made.count - 1], vertex);
}

static void start_dash(Dasher *dasher, Point at, Point heading)
{
    if (dasher->made.count == MAX_DASHES)
        arena_abandon(dasher->arena,
                      FAIL(CLAVE_ERROR_ARGUMENT,
                           "a shape is past the limit of 2^20 dashes; make them longer"));
    if (dasher->index % 2 == 0)
        LIST_PUSH(dasher->arena, dasher->made, (Contour){.heading = heading});
    extend_dash(dasher, (Vertex){at});
}

/* A dash that runs over the start of a closed contour is one, with a joint there. */
static void join_ends(Dasher *dasher, size_t first)
{
    Contour *opening = &dasher->made.items[first],
            *last = &dasher->made.items[dasher->made.count - 1];
    if (opening == last) {
        last->is_closed = true;
        last->vertices.count -= last->vertices.count > 1;
        return;
    }
    for (size_t i = 0; i < opening->vertices.count; i++)
        contour_add(dasher->arena, last, opening->vertices.items[i]);
    *opening = *last;
    dasher->made.count--;
}

static void dash_contour(Dasher *dasher, const Contour *contour)
{
    double period = period_of(dasher->dashes), offset = dasher->dashes->offset;
    double skipped = isfinite(offset) ? offset - period * floor(offset / period) : 0;
    dasher->index = 0;
    dasher->left = dasher->dashes->lengths[0] - fmin(fmax(skipped, 0), period);
    while (dasher->left < 0 || (dasher->left == 0 && skipped > 0 && dasher->index % 2 == 0))
        next_length(dasher);
    size_t first = dasher->made.count;
    bool starts_drawing = dasher->index % 2 == 0;
    for (size_t i = 0; i < leg_count(contour); i++) {
        Vertex from = vertex_at(contour, i), to = vertex_at(contour, i + 1);
        Leg leg = leg_between(from.at, to.at);
        if (i == 0)
            start_dash(dasher, from.at, leg.heading);
        while (dasher->left < leg.length) {
            Point at = point_between(from.at, to.at, dasher->left / leg.length);
            extend_dash(dasher, (Vertex){at});
            next_length(dasher);
            start_dash(dasher, at, leg.heading);
        }
        dasher->left -= leg.length;
        extend_dash(dasher, to);
    }
    if (contour->is_closed && starts_drawing && dasher->index % 2 == 0 &&
        dasher->made.count > first)
        join_ends(dasher, first);
}

/* ---- Sides ----------------------------------------------------------------------------------- */

typedef struct Stroker {
    Arena *arena;
    const Stroke *stroke;
    double reach, step; /* half the width, and the widest angle of a step round a corner */
    Contour side;
    size_t edges; /* of all sides so far */
} Stroker;

/* So far ahead and to the left, in reaches. */
static void add_beside(Stroker *stroker, Point at, Point heading, double ahead, double left)
{
    Point point = {at.x + stroker->reach * (ahead * heading.x + left * heading.y),
                   at.y + stroker->reach * (ahead * heading.y - left * heading.x)};
    check_edge_count(stroker->arena, ++stroker->edges);
    LIST_PUSH(stroker->arena, stroker->side.vertices, (Vertex){point});
}

/* The points between two sides, where the heading turns right by an angle. */
static void add_round(Stroker *stroker, Point at, Point heading, double angle)
{
    int count = (int)ceil(angle / stroker->step);
    for (int i = 1; i < count; i++)
        add_beside(stroker, at, heading, sin(angle * i / count), cos(angle * i / count));
}

/* Where the sides of two legs meet, if that will do. The inside of a corner between short legs goes
 * by way of the vertex instead, which leaves no gap. */
static void add_joint(Stroker *stroker, Vertex vertex, Leg in, Leg out)
{
    double cosine = in.heading.x * out.heading.x + in.heading.y * out.heading.y;
    double sine = in.heading.x * out.heading.y - in.heading.y * out.heading.x;
    double ahead = cosine > -1 + 1e-9 ? sine / (1 + cosine) : INFINITY;
    Join join = vertex.is_smooth ? JOIN_ROUND : stroker->stroke->join;
    bool meets =
        ahead < 0 ? -2 * ahead * stroker->reach <= (in.length < out.length ? in.length : out.length)
        : join == JOIN_MITER ? 1 + ahead * ahead <= MITER_LIMIT * MITER_LIMIT
                             : ahead <= stroker->step / 2;
    add_beside(stroker, vertex.at, in.heading, meets ? ahead : 0, 1);
    if (meets)
        return;
    if (ahead < 0)
        add_beside(stroker, vertex.at, in.heading, 0, 0);
    else if (join == JOIN_ROUND)
        add_round(stroker, vertex.at, in.heading, atan2(fabs(sine), cosine));
    add_beside(stroker, vertex.at, out.heading, 0, 1);
}

static void add_cap(Stroker *stroker, Point at, Point heading)
{
    double ahead = stroker->stroke->cap == CAP_SQUARE;
    add_beside(stroker, at, heading, ahead, 1);
    if (stroker->stroke->cap == CAP_ROUND)
        add_round(stroker, at, heading, M_PI);
    add_beside(stroker, at, heading, ahead, -1);
}

/* The left side, going forwards or backwards, and the cap at its end. */
static void add_side(Stroker *stroker, const Contour *contour, bool goes_back)
{
    size_t count = contour->vertices.count, legs = leg_count(contour);
    size_t index = goes_back ? count - 1 : 0, step = goes_back ? count - 1 : 1;
    Leg in = {goes_back ? (Point){-contour->heading.x, -contour->heading.y} : contour->heading};
    bool is_ring = contour->is_closed && legs;
    for (size_t i = 0; i < legs + is_ring; i++, index = wrapped(contour, index + step)) {
        Vertex from = vertex_at(contour, index);
        Leg out = leg_between(from.at, vertex_at(contour, index + step).at);
        if (i)
            add_joint(stroker, from, in, out);
        in = out;
    }
    if (!is_ring)
        add_cap(stroker, vertex_at(contour, index).at, in.heading);
}

Contours stroke_outline(Arena *arena, Contours lines, const Stroke *stroke, double tolerance)
{
    Dasher dasher = {arena, &stroke->dashes};
    for (size_t i = 0; stroke->dashes.count && i < lines.count; i++)
        dash_contour(&dasher, &lines.items[i]);
    lines = stroke->dashes.count ? dasher.made : lines;
    double reach = stroke->width / 2;
    Stroker stroker = {
        arena, stroke, reach,
        fmin(fmax(sqrt(8 * tolerance / reach), 2 * M_PI / MAX_STEPS_IN_A_TURN), M_PI / 4)};
    Contours outline = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const Contour *line = &lines.items[i];
        for (int goes_back = 0; goes_back < 2; goes_back++) {
            add_side(&stroker, line, goes_back);
            if (!goes_back && !(line->is_closed && leg_count(line)))
                continue;
            LIST_PUSH(arena, outline, stroker.side);
            stroker.side = (Contour){0};
        }
    }
    return outline;
}
