#include "ops/image/weights.h"

#include "core/integer.h"

#include <math.h>

/* A longer tail than this, beyond an edge, is summed by the midpoint rule. */
enum { MAX_TAIL_TERMS = 4096 };

/* More than a centre's rounding error, and less than resizing can truly miss a pixel's centre by.
 */
#define CENTRE_ROUNDING 0x1p-26

static double sinc(double x)
{
    return x == floor(x) ? x == 0 : sin(M_PI * x) / (M_PI * x);
}

static double weight_at(const AxisFilter *filter, double offset)
{
    double x = fabs(offset) / filter->stretch;
    switch (filter->curve) {
    case CURVE_TRIANGLE:
        return fmax(1 - x, 0);
    case CURVE_CUBIC: /* Catmull and Rom's */
        return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? 0.5 * (1 - x) * (2 - x) * (2 - x) : 0;
    case CURVE_LANCZOS:
        return x < 3 ? sinc(x) * sinc(x / 3) : 0;
    case CURVE_GAUSSIAN:
        return exp(-0.5 * x * x);
    case CURVE_BOX:
        return fmin(filter->stretch + 1 - fabs(offset), 1);
    default:
        return 1;
    }
}

double curve_reach(Curve curve)
{
    static const double reaches[] = {
        [CURVE_NEAREST] = 0.5, [CURVE_TRIANGLE] = 1, [CURVE_CUBIC] = 2, [CURVE_LANCZOS] = 3};
    return reaches[curve];
}

AxisFilter filter_for_resizing(Curve curve, int64_t inputs, int64_t outputs)
{
    if (inputs == outputs)
        curve = CURVE_NEAREST;
    double step = (double)inputs / (double)outputs;
    double stretch = curve == CURVE_NEAREST ? 1 : fmax(step, 1);
    return (AxisFilter){curve,   false,  (step - 1) / 2, step, curve_reach(curve) * stretch,
                        stretch, outputs};
}

/* The inputs of one output, which may lie outside the image. */
typedef struct Window {
    double centre;
    int64_t low, high; /* both belong to it */
} Window;

static Window *find_windows(Arena *arena, const AxisFilter *filter)
{
    Window *windows = ARENA_NEW(arena, Window, (size_t)filter->outputs);
    /* From the image's edge. Pillow adds up the steps, which decides what is nearest in a tie. */
    double distance = filter->step / 2;
    for (int64_t i = 0; i < filter->outputs; i++) {
        double centre = filter->origin + (double)i * filter->step;
        centre = fabs(centre - round(centre)) < CENTRE_ROUNDING ? round(centre) : centre;
        windows[i] = filter->curve == CURVE_NEAREST
                         ? (Window){centre, (int64_t)distance, (int64_t)distance}
                         : (Window){centre, (int64_t)floor(centre - filter->reach) + 1,
                                    (int64_t)floor(centre + filter->reach)};
        distance += filter->step;
    }
    return windows;
}

static double tail_weight(const AxisFilter *filter, double centre, int64_t low, int64_t high)
{
    int64_t terms = filter->repeats_edge ? min_i64(high - low + 1, MAX_TAIL_TERMS) : 0;
    double sum = 0;
    for (int64_t i = 0; i < terms; i++) {
        double stride = (double)(high - low + 1) / (double)terms;
        sum += stride * weight_at(filter, (double)low - 0.5 + ((double)i + 0.5) * stride - centre);
    }
    return sum;
}

static int64_t held_within(int64_t place, int64_t inputs)
{
    return max_i64(0, min_i64(place, inputs - 1));
}

/* Sets column[i * block] for input `first + i`. */
static void fill_column(const AxisFilter *filter, Window window, int64_t inputs, int64_t first,
                        float *column, int block)
{
    int64_t low = held_within(window.low, inputs), high = held_within(window.high, inputs);
    double total = 0;
    for (int64_t place = low; place <= high; place++) {
        double weight = weight_at(filter, (double)place - window.centre);
        if (place == 0)
            weight += tail_weight(filter, window.centre, window.low, -1);
        if (place == inputs - 1)
            weight += tail_weight(filter, window.centre, inputs, window.high);
        column[(place - first) * block] = (float)weight;
        total += weight;
    }
    for (int64_t place = low; place <= high; place++) {
        float *weight = &column[(place - first) * block];
        *weight = low == high ? 1 : (float)(*weight / total);
    }
}

/* Away from the edges, a blur's blocks are all alike. */
static bool repeats_block(const Window *windows, int64_t start, int64_t count, int64_t inputs)
{
    if (start < count || windows[start - count].low < 0 ||
        windows[start + count - 1].high >= inputs)
        return false;
    int64_t shift = windows[start].low - windows[start - count].low;
    for (const Window *own = windows + start; own < windows + start + count; own++) {
        const Window *other = own - count;
        if (own->centre - other->centre != (double)shift || own->low - other->low != shift ||
            own->high - other->high != shift)
            return false;
    }
    return true;
}

static int32_t only_input(Support support, const float *weights)
{
    int32_t only = SEVERAL_INPUTS;
    for (int32_t i = 0; i < support.count; i++) {
        if (weights[i] != 0 && only != SEVERAL_INPUTS)
            return SEVERAL_INPUTS;
        if (weights[i] != 0)
            only = support.first + i;
    }
    return only;
}

WeightTable weights_tabulate(Arena *arena, const AxisFilter *filter, int64_t inputs, int block)
{
    const Window *windows = find_windows(arena, filter);
    WeightTable table = {.support_count = divide_up(filter->outputs, block)};
    table.supports = ARENA_NEW(arena, Support, (size_t)table.support_count);
    for (int64_t start = 0; start < filter->outputs; start += block) {
        int64_t count = min_i64(block, filter->outputs - start);
        int64_t first = held_within(windows[start].low, inputs);
        int64_t end = held_within(windows[start + count - 1].high, inputs) + 1;
        Support *support = &table.supports[start / block];
        *support = (Support){(int32_t)first, (int32_t)(end - first), (int32_t)table.weights.count,
                             SEVERAL_INPUTS};
        if (count == block && repeats_block(windows, start, count, inputs)) {
            support->offset = support[-1].offset;
            if (support[-1].only != SEVERAL_INPUTS)
                support->only = support[-1].only + support->first - support[-1].first;
            continue;
        }
        do
            LIST_PUSH(arena, table.weights, 0);
        while ((int64_t)table.weights.count < support->offset + (end - first) * block);
        for (int64_t i = 0; i < count; i++)
            fill_column(filter, windows[start + i], inputs, first,
                        table.weights.items + support->offset + i, block);
        if (block == 1)
            support->only = only_input(*support, table.weights.items + support->offset);
    }
    return table;
}

int64_t weights_widest(const WeightTable *table, int64_t count)
{
    int64_t widest = 0;
    for (int64_t start = 0; start < table->support_count; start += count) {
        const Support *last = &table->supports[min_i64(start + count, table->support_count) - 1];
        widest = max_i64(widest, last->first + last->count - table->supports[start].first);
    }
    return widest;
}
