/* Along short rows that do not fill whole sectors of a GPU's memory. A group moves all of its rows
 * through local memory as one run, and there each work-item walks one. */
#include "ops/recurrence/walker.cl"

#define LOADS_AHEAD 16

typedef struct {
    int row, at;
} Cursor;

/* GROUP elements further on. */
INLINE Cursor next_turn(Cursor cursor, int length)
{
    const int at = cursor.at + GROUP % length;
    return (Cursor){cursor.row + GROUP / length + (at >= length), at >= length ? at - length : at};
}

KERNEL(GROUP) void resume_stretches(HOOKS, WALK)
{
    local Value held[GROUP * ROW_ROOM];
    const int id = get_local_id(0), pitch = length | 1; /* which spreads rows over the banks */
    const Index top = (Index)get_group_id(0) * GROUP;
    const int own_rows = MIN(rows - top, GROUP);
    const Cursor start = {id / (int)length, id % (int)length};
    for (Cursor cursor = start; cursor.row < own_rows;) {
        Value values[LOADS_AHEAD];
        int places[LOADS_AHEAD];
        UNROLLED (i, LOADS_AHEAD) {
            values[i] = load(HOOKED, top + MIN(cursor.row, own_rows - 1), cursor.at);
            places[i] = cursor.row < own_rows ? cursor.row * pitch + cursor.at : -1;
            cursor = next_turn(cursor, length);
        }
        UNROLLED (i, LOADS_AHEAD) {
            if (places[i] >= 0)
                held[places[i]] = values[i];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    Weights weights;
    read_weights(HOOKED, &weights);
    Walker walker;
    start_walker(&walker, WALK_PASSED, 0, 1, 0, true);
    for (int i = 0; i < (id < own_rows ? length : 0); i++)
        held[id * pitch + i] = take_step(&walker, held[id * pitch + i], &weights, true);
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
    for (Cursor cursor = start; cursor.row < own_rows; cursor = next_turn(cursor, length))
        store(HOOKED, top + cursor.row, cursor.at, held[cursor.row * pitch + cursor.at]);
}
