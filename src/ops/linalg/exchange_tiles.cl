/* A GPU's exchanges of rows, all at once: each row that takes part finds where its contents come
 * from. */
#include "ops/linalg/exchange.cl"

#define STRIP_VECTORS (EXCHANGED / WIDTH)
#define MOVES (2 * EXCHANGED_ROWS)
#define TURNS DIVIDE_UP(MOVES *STRIP_VECTORS, EXCHANGE_TEAM)

KERNEL(EXCHANGE_TEAM)
void exchange_rows(EXCHANGES)
{
    local int others[EXCHANGED_ROWS], sources[MOVES];
    const int item = get_local_id(0), team = EXCHANGE_TEAM;
    const Strip strip = strip_of(EXCHANGES_PASSED, get_group_id(0));
    EACH_SHARE (row, 0, width)
        others[row] = strip.exchanges[row];
    barrier(CLK_LOCAL_MEM_FENCE);
    /* The panel's own rows, and then the last exchange with each row that is below those. */
    EACH_SHARE (move, 0, 2 * width) {
        const int target = move < width ? move : others[move - width];
        int source = target, last = -1;
#pragma unroll 8
        for (int row = width - 1; row >= 0; row--) {
            last = max(last, others[row] == target ? row : -1);
            source = source == row ? others[row] : source == others[row] ? row : source;
        }
        const bool is_needed =
            move < width ? source != target : target >= width && last == move - width;
        sources[move] = is_needed ? source : -1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const Index column = strip.left + item % STRIP_VECTORS * WIDTH;
    const bool moves =
        column < strip.right && !(strip.is_of_a && column >= first && column < first + width);
    T moved[TURNS];
    UNROLLED (turn, TURNS) {
        const int move = (turn * team + item) / STRIP_VECTORS;
        const bool is_needed = moves && move < 2 * width && sources[move] >= 0;
        moved[turn] =
            is_needed ? load_vector(strip.top + sources[move] * strip.pitch + column) : (T)0;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    UNROLLED (turn, TURNS) {
        const int move = (turn * team + item) / STRIP_VECTORS;
        if (moves && move < 2 * width && sources[move] >= 0)
            store_vector(strip.top + (move < width ? move : others[move - width]) * strip.pitch +
                             column,
                         moved[turn]);
    }
}
