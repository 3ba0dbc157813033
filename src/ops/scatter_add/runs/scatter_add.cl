/* A work-item adds a long run of values to a table of its own. The file before this one defines:
 *
 *   Cell, which starts as zero bits or as EMPTY_CELL, and add_to_cell
 *   Accumulator, accumulator_of(Cell), accumulator_merge and store_accumulator
 *   for floats SETS_ASIDE and sift, which takes some values to a table of Totals instead
 *   Total: a cell that is just as large may use one besides, which starts as anything
 *
 * A small table has several copies of each cell, so that equal neighbours need not wait for each
 * other. A table ends in a spare cell, which takes what is ignored with no branch. */
#include "ops/scatter_add/places.cl"

#ifndef EMPTY_CELL
#define EMPTY_CELL ((Cell){0})
#endif
#define TABLE_SIZE (((size_t)cells + 1) * copies)
/* Vectors between loading values, and maybe asking for their cells, and adding them. */
#define DELAY (FETCHES_AHEAD ? 8 : 2)
#define TOGETHER 8
#define AT(type, start, offset) ((global type *)((global char *)(start) + (offset)))

typedef struct {
    union {
        WIDE(Place) all;
        Place each[WIDTH];
    } offsets; /* in bytes */
    union {
        WIDE(Value) all;
        Value each[WIDTH];
    } values;
} Batch;

INLINE void load_batch(HOOKS, global Cell *table, global Total *aside, Index cells, Index columns,
                       Index copies, Index at, int lanes, Batch *batch)
{
    const WIDE(Place) places = load_places(HOOKED, cells, columns, at, lanes);
    batch->offsets.all = places * (Place)(copies * sizeof(Cell)) +
                         (LANE_NUMBERS(Place, WIDTH) & (Place)(copies - 1)) * (Place)sizeof(Cell);
    batch->values.all = load_values(HOOKED, 0, at, lanes);
#ifdef SETS_ASIDE
    batch->values.all = sift(aside, cells, places, batch->values.all);
#endif
#if FETCHES_AHEAD
#pragma unroll
    for (int lane = 0; lane < WIDTH; lane++)
        PREFETCH(table, batch->offsets.each[lane]);
#endif
}

/* A processor may hold every load back until it knows where the stores before it go. So several
 * places are read first, in an order that `volatile` keeps. */
INLINE void add_batch(global Cell *table, global Total *totals, const volatile Batch *batch)
{
#pragma unroll
    for (int first = 0; first < WIDTH; first += TOGETHER) {
        size_t offsets[TOGETHER];
#pragma unroll
        for (int i = 0; i < TOGETHER; i++)
            offsets[i] = batch->offsets.each[first + i];
#pragma unroll
        for (int i = 0; i < TOGETHER; i++)
            add_to_cell(AT(Cell, table, offsets[i]), AT(Total, totals, offsets[i]),
                        batch->values.each[first + i]);
    }
}

KERNEL(1)
void scatter_add(HOOKS, global Cell *tables, global Total *totals, global Total *aside, Index cells,
                 Index copies, Index columns, Index part_length)
{
    const Index part = get_group_id(0), first = part * part_length;
    const Index stop = first + MIN(part_length, length - first);
    global Cell *table = tables + part * TABLE_SIZE;
    totals += part * TABLE_SIZE;
    for (size_t place = 0; place < TABLE_SIZE; place++)
        table[place] = EMPTY_CELL;
#ifdef SETS_ASIDE
    aside += part * ((size_t)cells + 1);
    aside[cells] = total_of(0);
#endif

    Batch waiting[DELAY];
    for (int i = 0; i < DELAY; i++) {
        waiting[i].offsets.all = (Place)(cells * copies * sizeof(Cell));
        waiting[i].values.all = 0;
    }
    for (Index at = first; at < stop + DELAY * WIDTH; at += WIDTH) {
        Batch *batch = waiting + (size_t)at / WIDTH % DELAY;
        add_batch(table, totals, batch);
        if (LIKELY(at < stop))
            load_batch(HOOKED, table, aside, cells, columns, copies, at, MIN(stop - at, WIDTH),
                       batch);
    }
}

KERNEL(1)
void finish(HOOKS, global const Cell *tables, global const Total *totals, global const Total *aside,
            Index cells, Index copies, Index parts)
{
    EACH_TASK (cell, cells) {
        const size_t first = (size_t)cell * copies;
        Accumulator accumulator = accumulator_of(tables[first], totals + first);
        for (Index part = 0; part < parts; part++) {
            for (Index copy = part == 0; copy < copies; copy++) {
                const size_t place = first + part * TABLE_SIZE + copy;
                accumulator =
                    accumulator_merge(accumulator, accumulator_of(tables[place], totals + place));
            }
#ifdef SETS_ASIDE
            global const Total *own = aside + part * ((size_t)cells + 1);
            if (total_value(own[cells]))
                accumulator.aside = total_add(accumulator.aside, total_value(own[cell]));
#endif
        }
        store_accumulator(HOOKED, cells, cell, accumulator);
    }
}
