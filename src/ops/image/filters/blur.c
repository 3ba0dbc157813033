#include "ops/image/filters/blur.h"

#include "ops/image/filters/stencil.h"
#include "ops/image/separable/separable.h"

#include <math.h>

/* In sigmas, as SciPy has it. */
#define GAUSSIAN_REACH 4.0
#define LARGEST_DIRECT_SIGMA 4.0
/* Any image is one colour long before this. */
#define LARGEST_SIGMA 1e15
/* On a grid this coarse, aliasing costs 2 exp(-(pi * this)^2 / 2) of the contrast: under 1e-5. */
#define SIGMAS_PER_STEP 1.6
/* A grid with longer steps has too few points to keep a GPU busy. */
#define LONGEST_STEP 10.0

static Node *blur_directly(Graph *graph, Node *pixels, Curve curve, double stretch, double radius)
{
    AxisFilter down = {curve, true, 0, 1, radius + 0.5, stretch, pixels->shape.lengths[AXIS_Y]};
    AxisFilter across = down;
    across.outputs = pixels->shape.lengths[AXIS_X];
    return filter_separably(graph, pixels, (Separable){down, across});
}

/* Gaussians in turn make a wider one, and what the first leaves is so smooth that a coarse grid
 * holds all of it. So the first shrinks the image and the last enlarges it again, at a cost for
 * each pixel that does not depend on sigma. A step that is held short leaves the rest to a blur of
 * the grid. */
static Node *blur_by_way_of_grid(Graph *graph, Node *pixels, double sigma, bool is_of_grid)
{
    bool is_held = !is_of_grid && sigma > 2 * SIGMAS_PER_STEP * LONGEST_STEP;
    double step = is_held ? LONGEST_STEP : sigma / SIGMAS_PER_STEP,
           each = step * SIGMAS_PER_STEP / M_SQRT2;
    double reach = (GAUSSIAN_REACH + 0.25) * each, margin = ceil(reach / step);
    AxisFilter shrinks[2], enlarges[2];
    for (int axis = AXIS_Y; axis <= AXIS_X; axis++) {
        int64_t length = pixels->shape.lengths[axis];
        int64_t points = (int64_t)((double)(length - 1) / step + 2 * margin) + 2;
        shrinks[axis] =
            (AxisFilter){CURVE_GAUSSIAN, true, -margin * step, step, reach, each, points};
        enlarges[axis] =
            (AxisFilter){CURVE_GAUSSIAN, true, margin, 1 / step, reach / step, each / step, length};
    }
    Node *grid = filter_separably(graph, pixels, (Separable){shrinks[AXIS_Y], shrinks[AXIS_X]});
    if (is_held)
        grid = blur_by_way_of_grid(graph, grid, sqrt(sigma * sigma - 2 * each * each) / step, true);
    return filter_separably(graph, grid, (Separable){enlarges[AXIS_Y], enlarges[AXIS_X]});
}

Node *gaussian_blur(Graph *graph, Node *pixels, double sigma)
{
    if (sigma > LARGEST_DIRECT_SIGMA)
        return blur_by_way_of_grid(graph, pixels, fmin(sigma, LARGEST_SIGMA), false);
    double radius = floor(GAUSSIAN_REACH * sigma + 0.5);
    return radius > 0 ? blur_directly(graph, pixels, CURVE_GAUSSIAN, sigma, radius) : pixels;
}

Node *box_blur(Graph *graph, Node *pixels, double radius)
{
    return radius > 0 ? blur_directly(graph, pixels, CURVE_BOX, radius, ceil(radius)) : pixels;
}

/* ---- Motion ---------------------------------------------------------------------------------- */

typedef struct Streak {
    LIST(Offset) offsets;
    LIST(float) weights;
} Streak;

static void add_tap(Graph *graph, Streak *streak, bool is_steep, double along, double aside,
                    double weight)
{
    if (weight < 1e-9)
        return;
    Offset offset = {(int32_t)(is_steep ? along : aside), (int32_t)(is_steep ? aside : along)};
    LIST_PUSH(graph->arena, streak->offsets, offset);
    LIST_PUSH(graph->arena, streak->weights, (float)weight);
}

/* The line is followed a pixel at a time along its longer direction, and in the other it shares
 * each step between the two pixels that it passes. */
Node *motion_blur(Graph *graph, Node *pixels, double length, double degrees)
{
    double angle = fmod(degrees, 180) * M_PI / 180, right = cos(angle), down = -sin(angle);
    bool is_steep = fabs(down) > fabs(right);
    double slope = is_steep ? right / down : down / right;
    double extent = length * fmax(fabs(down), fabs(right));
    if (extent <= 1)
        return pixels;
    Streak streak = {0};
    for (int64_t last = (int64_t)(extent / 2 + 0.5), step = -last; step <= last; step++) {
        double along = (double)step, share = fmin(extent / 2 + 0.5 - fabs(along), 1) / extent;
        double before = floor(along * slope), past = along * slope - before;
        add_tap(graph, &streak, is_steep, along, before, share * (1 - past));
        add_tap(graph, &streak, is_steep, along, before + 1, share * past);
    }
    size_t count = streak.weights.count;
    const void *elements = graph_intern(graph, streak.weights.items, count * sizeof(float));
    Node *weights = graph_add(
        graph, (Node){NODE_TABLE, CLAVE_F32, {1, {(int64_t)count}}, .elements = elements});
    Node *total = graph_literal(graph, number_integer(1));
    return stencil_filter(graph, pixels, weights, total, streak.offsets.items);
}
