/* Sums of boxes, in a time that hardly grows with their length (after van Herk). Neighbouring boxes
 * are split at a line that they share, and sums run outwards from it. Nothing is ever subtracted,
 * so a NaN or a huge value stays in its own boxes. */
#include "ops/image/separable/strips_lines.cl"

/* Of the WIDTH lines from `place` on. */
INLINE global Line *block_mean(Ring ring, uint place)
{
    return ring.lines + ring.mask + 1 + (place & ring.mask) / WIDTH;
}

INLINE void note_block(Ring ring, uint place)
{
    if (!HAS_BLOCK_MEANS)
        return;
    Line mean = {0};
#pragma unroll 1
    for (int i = 0; i < WIDTH; i++)
        add_line(&mean, line_at(ring, place + i), 1.0f / WIDTH);
    *block_mean(ring, place) = mean;
}

/* Gives each box what lies before `shared`. All but a box's two ends have one weight. */
INLINE void sum_heads(Ring ring, global const Support *boxes, int count,
                      global const float *weights, int shared, Line *made)
{
    Line head = {0};
#pragma unroll 1
    for (int i = count - 1, place = shared; i >= 0; i--) {
        const Support box = boxes[i];
#pragma unroll 1
        while (place > box.first + 1) {
            const bool is_block =
                HAS_BLOCK_MEANS && place % WIDTH == 0 && place - WIDTH > box.first;
            const int length = is_block ? WIDTH : 1;
            place -= length;
            add_line(&head, is_block ? block_mean(ring, place) : line_at(ring, place),
                     length * weights[box.offset + 1]);
        }
        UNROLLED (k, CHANNELS * SIDE / 16)
            made[i].wide[k] =
                weights[box.offset] * line_at(ring, box.first)->wide[k] + head.wide[k];
    }
}

INLINE void add_tails(Ring ring, global const Support *boxes, int count,
                      global const float *weights, int shared, Line *made)
{
    Line tail = {0};
#pragma unroll 1
    for (int i = 0, place = shared; i < count; i++) {
        const Support box = boxes[i];
#pragma unroll 1
        for (; place < end_of(box) - 1; place++)
            add_line(&tail, line_at(ring, place), weights[box.offset + 1]);
        const float weight = weights[box.offset + box.count - 1];
        UNROLLED (k, CHANNELS * SIDE / 16)
            made[i].wide[k] += weight * line_at(ring, place)->wide[k] + tail.wide[k];
    }
}

INLINE void sum_boxes(Ring ring, global const Support *boxes, int count,
                      global const float *weights, Line *made)
{
#pragma unroll 1
    for (int start = 0, stop; start < count; start = stop) {
        stop = start + 1;
        if (boxes[start].only >= 0) {
            made[start] = *line_at(ring, boxes[start].only);
            continue;
        }
        const int shared = end_of(boxes[start]) - 1;
        while (stop < count && boxes[stop].first < shared)
            stop++;
        sum_heads(ring, boxes + start, stop - start, weights, shared, made + start);
        add_tails(ring, boxes + start, stop - start, weights, shared, made + start);
    }
}
