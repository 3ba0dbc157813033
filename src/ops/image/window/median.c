/* Small windows have a separable sorting network, after Adams (2021). Each row of a window is
 * sorted once, and two results share the merge of all the rows that both have. The kernel's
 * compiler drops whatever no median needs. */
#include "ops/image/window/median.h"

#include "ops/image/window/window.h"

/* LLVM takes minutes over the next larger one. */
enum { LARGEST_NETWORK = 7, ROWS = 4, TAP_ROWS = ROWS + LARGEST_NETWORK - 1 };

/* The numbers of variables, whose values rise. */
typedef LIST(int) Sorted;

typedef struct Network {
    Arena *arena;
    Text text;
    int side, variables;
    Sorted merged[TAP_ROWS][LARGEST_NETWORK]; /* by their first row, and how many */
} Network;

static int assign(Network *network, const char *function, int a, int b)
{
    text_add(&network->text, "\\\n    const Lanes v%d = %s(v%d, v%d); ", network->variables,
             function, a, b);
    return network->variables++;
}

static void push_in_order(Network *network, Sorted *sorted, int a, int b)
{
    int lesser = assign(network, "LESSER", a, b), greater = assign(network, "GREATER", a, b);
    LIST_PUSH(network->arena, *sorted, lesser);
    LIST_PUSH(network->arena, *sorted, greater);
}

static Sorted every_other(Network *network, Sorted all, size_t first)
{
    Sorted some = {0};
    for (size_t i = first; i < all.count; i += 2)
        LIST_PUSH(network->arena, some, all.items[i]);
    return some;
}

/* Batcher's odd-even merge. */
static Sorted merge(Network *network, Sorted a, Sorted b)
{
    Sorted both = {0};
    if (!a.count || !b.count)
        return a.count ? a : b;
    if (a.count + b.count == 2) {
        push_in_order(network, &both, *a.items, *b.items);
        return both;
    }
    Sorted even = merge(network, every_other(network, a, 0), every_other(network, b, 0));
    Sorted odd = merge(network, every_other(network, a, 1), every_other(network, b, 1));
    LIST_PUSH(network->arena, both, *even.items);
    for (size_t i = 0; both.count < a.count + b.count; i++) {
        if (i < odd.count && i + 1 < even.count)
            push_in_order(network, &both, odd.items[i], even.items[i + 1]);
        else
            LIST_PUSH(network->arena, both, i < odd.count ? odd.items[i] : even.items[i + 1]);
    }
    return both;
}

static Sorted sort_taps(Network *network, int y, int first, int count)
{
    if (count > 1) {
        Sorted left = sort_taps(network, y, first, count / 2);
        return merge(network, left, sort_taps(network, y, first + count / 2, count - count / 2));
    }
    Sorted one = {0};
    text_add(&network->text, "\\\n    const Lanes v%d = TAP(plane, %d, %d); ", network->variables,
             y, first);
    LIST_PUSH(network->arena, one, network->variables++);
    return one;
}

/* Rows go in pairs, which the next two results have too. */
static Sorted sort_rows(Network *network, int first, int count)
{
    Sorted *known = &network->merged[first][count];
    int upper = count == 2 ? 1 : count / 4 * 2;
    if (!known->count && count == 1) {
        *known = sort_taps(network, first, 0, network->side);
    } else if (!known->count) {
        Sorted above = sort_rows(network, first, upper);
        *known = merge(network, above, sort_rows(network, first + upper, count - upper));
    }
    return *known;
}

/* The median is the least of the greatest values of any choice of just over half of them. */
static int select_median(Network *network, Sorted shared, Sorted own)
{
    size_t middle = (shared.count + own.count) / 2;
    int median = shared.items[middle];
    for (size_t i = 0; i < own.count; i++)
        median = assign(network, "LESSER", median,
                        assign(network, "GREATER", shared.items[middle - 1 - i], own.items[i]));
    return median;
}

static void define_network(Job *job, const Window *window)
{
    int side = (int)window->width;
    Network network = {job->arena, {job->arena}, side};
    for (int row = 0; row < ROWS; row++) {
        Sorted shared = sort_rows(&network, row | 1, side - 1);
        int median =
            select_median(&network, shared, sort_rows(&network, row % 2 ? row + side - 1 : row, 1));
        text_add(&network.text, "\\\n    made[%d][plane] = v%d; ", row, median);
    }
    job_define_text(job, "NETWORK", text_string(&network.text));
}

Node *median_filter(Builder *builder, Node *pixels, int64_t side)
{
    static const WindowRule selecting = {"ops/image/window/median_network.cl", "medians", true,
                                         ROWS, define_network},
                            counting = {"ops/image/window/median_counting.cl", "medians", true, 1};
    if (side == 1)
        return pixels;
    Window window = window_centred(side <= LARGEST_NETWORK ? &selecting : &counting, side, 0);
    return window_filter(builder, window, pixels, pixels->shape.lengths[AXIS_CHANNEL], NULL);
}
