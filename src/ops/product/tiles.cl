/* A GPU's product. A team of work-items makes a tile of the result, and each holds ROWS x COLUMNS
 * of its sums. DEPTH terms at a time pass through local memory, in two buffers, and the next are on
 * their way meanwhile. Teams that share a group take the same tile of different matrices. */
#include "ops/product/tasks.cl"

#define DOWN (TILE_ROWS / ROWS)
#define ACROSS (TILE_COLUMNS / COLUMNS)
#define TEAM (DOWN * ACROSS)
/* Both operands lie a term to a row there. The spare vector puts rows in different banks. */
#define PITCH(side) ((side) / WIDTH + 1)
#define STEP_SIZE (DEPTH * (PITCH(TILE_ROWS) + PITCH(TILE_COLUMNS)))
#define A_SHARE DIVIDE_UP(TILE_ROWS *DEPTH / A_LANES, TEAM)
#define B_SHARE DIVIDE_UP(TILE_COLUMNS *DEPTH / B_LANES, TEAM)

#define ROOM Index blocks
#define ROOM_PASSED blocks

/* Of an operand's tile: a term, a place on its side, and how many elements are taken from there. */
typedef struct {
    int term, at, lanes;
    bool exists;
} Spot;

INLINE Spot spot_of(int item, int turn, int side, int lanes, bool is_along_terms)
{
    const int each = (is_along_terms ? DEPTH : side) / lanes, count = side * DEPTH / lanes;
    const int number = turn * TEAM + item;
    const int line = TEAM % each ? number / each : turn * (TEAM / each) + item / each;
    const int within = (TEAM % each ? number : item) % each * lanes;
    const bool exists = (turn + 1) * TEAM <= count || number < count;
    return is_along_terms ? (Spot){within, line, lanes, exists}
                          : (Spot){line, within, lanes, exists};
}

/* Past a side's end it repeats what is there, for sums that nobody stores. Missing terms are 0. */
INLINE T fetch(OPERANDS, bool is_b, bool is_along_terms, Index matrix, Index start, Index extent,
               Index first, int terms, Spot spot)
{
    if (!spot.exists || (terms < DEPTH && spot.term >= terms))
        return 0;
    const Index at = MIN(start + spot.at, is_along_terms ? extent - 1 : (extent - 1) & -spot.lanes);
    const Index term = first + spot.term;
    const int lanes = spot.lanes == 1   ? 1
                      : !is_along_terms ? MIN(extent - at, WIDTH)
                      : terms < DEPTH   ? MIN(terms - spot.term, WIDTH)
                                        : WIDTH;
    const T value = is_b ? load_b(OPERANDS_PASSED, matrix, term, at, lanes)
                         : load_a(OPERANDS_PASSED, matrix, at, term, lanes);
    return is_along_terms && terms < DEPTH ? first_lanes(value, lanes) : value;
}

INLINE void put(local T *tile, int side, bool is_along_terms, Spot spot, T value)
{
    const Lanes lanes = {value};
    const bool is_whole = !is_along_terms && spot.lanes == WIDTH;
    if (spot.exists && is_whole)
        tile[spot.term * PITCH(side) + spot.at / WIDTH] = value;
    UNROLLED (lane, WIDTH) {
        if (spot.exists && !is_whole && lane < spot.lanes)
            ((local ELEMENT *)(tile + (spot.term + lane) * PITCH(side)))[spot.at] =
                lanes.each[lane];
    }
}

typedef struct {
    T a[A_SHARE], b[B_SHARE];
} Fetched;

INLINE Fetched fetch_step(OPERANDS, bool a_runs_down, bool b_runs_down, Index m, Index n, Task task,
                          int item, Index first, int terms)
{
    Fetched fetched;
    UNROLLED (turn, A_SHARE)
        fetched.a[turn] =
            fetch(OPERANDS_PASSED, false, !a_runs_down, task.matrix, task.top, m, first, terms,
                  spot_of(item, turn, TILE_ROWS, A_LANES, !a_runs_down));
    UNROLLED (turn, B_SHARE)
        fetched.b[turn] =
            fetch(OPERANDS_PASSED, true, b_runs_down, task.matrix, task.left, n, first, terms,
                  spot_of(item, turn, TILE_COLUMNS, B_LANES, b_runs_down));
    return fetched;
}

INLINE void put_step(local T *step, bool a_runs_down, bool b_runs_down, int item, Fetched fetched)
{
    UNROLLED (turn, A_SHARE)
        put(step, TILE_ROWS, !a_runs_down, spot_of(item, turn, TILE_ROWS, A_LANES, !a_runs_down),
            fetched.a[turn]);
    UNROLLED (turn, B_SHARE)
        put(step + DEPTH * PITCH(TILE_ROWS), TILE_COLUMNS, b_runs_down,
            spot_of(item, turn, TILE_COLUMNS, B_LANES, b_runs_down), fetched.b[turn]);
}

/* A work-item's vectors are spread over the tile, so that neighbours read neighbouring ones. */
INLINE void multiply_step(local const T *step, int y, int x, T sums[ROWS][COLUMNS / WIDTH])
{
    UNROLLED (term, DEPTH) {
        T b[COLUMNS / WIDTH];
        UNROLLED (j, COLUMNS / WIDTH)
            b[j] = step[DEPTH * PITCH(TILE_ROWS) + term * PITCH(TILE_COLUMNS) + j * ACROSS + x];
        UNROLLED (i, ROWS / WIDTH) {
            const Lanes a = {step[term * PITCH(TILE_ROWS) + i * DOWN + y]};
            UNROLLED (lane, WIDTH) {
                UNROLLED (j, COLUMNS / WIDTH)
                    sums[i * WIDTH + lane][j] =
                        multiply_add(a.each[lane], b[j], sums[i * WIDTH + lane][j]);
            }
        }
    }
}

#define ROW_OF(i) (task.top + ((i) / WIDTH * DOWN + y) * WIDTH + (i) % WIDTH)
#define COLUMN_OF(j) (task.left + ((j)*ACROSS + x) * WIDTH)

INLINE void deliver_sums(OPERANDS, SIZES, Task task, int y, int x, T sums[ROWS][COLUMNS / WIDTH])
{
    UNROLLED (batch, ROWS / 4) {
        UNROLLED (each, 4 * COLUMNS / WIDTH) {
            const int i = 4 * batch + each % 4, j = each / 4;
            if (ROW_OF(i) < m && COLUMN_OF(j) < n)
                sums[i][j] = prepare_delivery(OPERANDS_PASSED, SIZES_PASSED, task, ROW_OF(i),
                                              COLUMN_OF(j), sums[i][j]);
        }
        UNROLLED (each, 4 * COLUMNS / WIDTH) {
            const int i = 4 * batch + each % 4, j = each / 4;
            if (ROW_OF(i) < m && COLUMN_OF(j) < n)
                finish_delivery(OPERANDS_PASSED, SIZES_PASSED, task, ROW_OF(i), COLUMN_OF(j),
                                sums[i][j]);
        }
    }
}

INLINE void multiply_tile(OPERANDS, SIZES, ROOM, bool a_runs_down, bool b_runs_down, local T *steps)
{
    const int team = TEAMS > 1 ? get_local_id(0) / TEAM : 0, item = get_local_id(0) % TEAM;
    const Index matrix = (Index)get_group_id(0) / blocks * TEAMS + team;
    const Task task =
        task_of(SIZES_PASSED, MIN(matrix, matrices - 1), (Index)get_group_id(0) % blocks);
    if (MIRRORS && task.left >= task.bottom)
        return;
    /* A warp takes four rows of eight work-items. */
    const int wide = ACROSS % 8 ? ACROSS : 8, y = item / wide % DOWN,
              x = item / (wide * DOWN) * wide + item % wide;
    T sums[ROWS][COLUMNS / WIDTH];
    UNROLLED (i, ROWS) {
        UNROLLED (j, COLUMNS / WIDTH)
            sums[i][j] = 0;
    }
    /* The last step may be short. It comes first, so that the loop has only whole ones. */
    const Index last = task.first + (task.end - task.first - 1) / DEPTH * DEPTH;
    int buffer = 0;
    steps += team * 2 * STEP_SIZE;
    put_step(steps, a_runs_down, b_runs_down, item,
             fetch_step(OPERANDS_PASSED, a_runs_down, b_runs_down, m, n, task, item, last,
                        task.end - last));
    barrier(CLK_LOCAL_MEM_FENCE);
    for (Index first = task.first; first < last; first += DEPTH) {
        const Fetched next =
            fetch_step(OPERANDS_PASSED, a_runs_down, b_runs_down, m, n, task, item, first, DEPTH);
        multiply_step(steps + buffer, y, x, sums);
        buffer = STEP_SIZE - buffer;
        put_step(steps + buffer, a_runs_down, b_runs_down, item, next);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    multiply_step(steps + buffer, y, x, sums);
    if (matrix < matrices)
        deliver_sums(OPERANDS_PASSED, SIZES_PASSED, task, y, x, sums);
}

#define MULTIPLY(a_runs_down, b_runs_down)                                                         \
    local T steps[TEAMS * 2 * STEP_SIZE];                                                          \
    multiply_tile(OPERANDS_PASSED, SIZES_PASSED, ROOM_PASSED, a_runs_down, b_runs_down, steps)
