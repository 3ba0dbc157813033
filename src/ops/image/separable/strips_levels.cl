/* Keeps flat areas exact on a CPU, WIDTH sums at a time. They are put right afterwards, so that a
 * picture with none pays only for looking. */
#include "ops/image/separable/strips_lines.cl"

/* The lanes in which all the lines that some sums take are the same, as with a Flatness. */
typedef struct {
    Line values, is_flat;
} Levels;

/* Returns whether there are any. */
INLINE bool find_levels(Levels *levels, Ring ring, Support first, Support last)
{
    int16 in_any = 0;
    UNROLLED (i, CHANNELS * SIDE / 16) {
        levels->values.bits[i] = line_at(ring, first.first)->bits[i];
        in_any |= levels->is_flat.bits[i] =
            levels->values.bits[i] == line_at(ring, end_of(last) - 1)->bits[i];
    }
    if (!ANY(in_any))
        return false;
    UNROLLED (i, CHANNELS * SIDE / 16) {
        if (!ANY(levels->is_flat.bits[i]))
            continue;
        int16 changes = 0;
#pragma unroll 2
        for (int place = first.first + 1; place < end_of(last); place++)
            changes |= line_at(ring, place)->bits[i] ^ levels->values.bits[i];
        levels->is_flat.bits[i] = changes == 0;
    }
    return true;
}

/* For WIDTH columns of the result, whose supports run from `first` to `last`. */
INLINE void keep_levels_across(Ring ring, Support first, Support last, Line *made)
{
    Levels levels;
    if (!find_levels(&levels, ring, first, last))
        return;
    UNROLLED (k, CHANNELS * SIDE / 16) {
        if (!ANY(levels.is_flat.bits[k]))
            continue;
        UNROLLED (i, WIDTH)
            made[i].bits[k] = levels.is_flat.bits[k] ? levels.values.bits[k] : made[i].bits[k];
    }
}

/* The columns of the result from some x on. */
typedef struct {
    global const Support *supports; /* one for each */
    int count, source_width;
} Columns;

/* Weighting by alpha and undoing that may change a colour's last bit, or lose it all at an extreme
 * scale. So the straight colours of a flat column come from row y of the source. */
INLINE void restore_colors(HOOKS, Levels *levels, int column, int y, Columns columns)
{
    const int x = columns.supports[column].first, left = x & -WIDTH;
    union {
        Plane planes[CHANNELS];
        float each[CHANNELS][WIDTH];
    } source;
    load(HOOKED, y, left, MIN(columns.source_width - left, WIDTH), source.planes);
    const float alpha = levels->values.each[CHANNELS - 1][column];
    UNROLLED (c, COLORS) {
        const float color = source.each[c][x - left];
        if (color * alpha == levels->values.each[c][column])
            levels->values.each[c][column] = color;
        else
            levels->is_flat.each[c][column] = 0.0f;
    }
}

/* A weighted colour is a level only where alpha is one too, and not zero. */
INLINE void straighten_levels(HOOKS, Levels *levels, int y, Columns columns)
{
#pragma unroll 1
    for (int plane = 0; plane < PLANES; plane++) {
        const Plane alpha = levels->values.planes[CHANNELS - 1][plane];
        const Bits has_color =
            WIDE(as_int)(levels->is_flat.planes[CHANNELS - 1][plane]) & (alpha != 0.0f);
        Bits needs_restoring = 0;
        UNROLLED (c, COLORS) {
            const Bits is_level = WIDE(as_int)(levels->is_flat.planes[c][plane]) & has_color;
            levels->is_flat.planes[c][plane] = WIDE(as_float)(is_level);
            needs_restoring |= is_level & (alpha != 1.0f);
        }
        const int end = ANY(needs_restoring) ? MIN((plane + 1) * WIDTH, columns.count) : 0;
#pragma unroll 1
        for (int column = plane * WIDTH; column < end; column++)
            restore_colors(HOOKED, levels, column, y, columns);
    }
}

/* For `count` rows of the result, which have these supports. */
INLINE void keep_levels_down(HOOKS, Ring ring, global const Support *supports, int count,
                             Columns columns, Line *made)
{
    Levels levels;
    if (!find_levels(&levels, ring, supports[0], supports[count - 1]))
        return;
    if (HAS_ALPHA)
        straighten_levels(HOOKED, &levels, supports[0].first, columns);
#pragma unroll 1
    for (int plane = 0; plane < PLANES; plane++) {
        EACH_CHANNEL (c) {
            const Bits is_level = WIDE(as_int)(levels.is_flat.planes[c][plane]);
            if (!ANY(is_level))
                continue;
            UNROLLED (i, WIDTH)
                made[i].planes[c][plane] =
                    is_level ? levels.values.planes[c][plane] : made[i].planes[c][plane];
        }
    }
}
