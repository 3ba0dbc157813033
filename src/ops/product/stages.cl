/* What the products on tensor cores share. A group makes a tile of the result. The operands pass
 * through STAGES of local memory, DEPTH terms to each, copied there asynchronously in chunks of 16
 * bytes. b is given transposed, so both have a row for each place and a column for each term, and
 * their tiles lie in lines along one or the other. */
#define TERM_SIZE FACT(Term, SIZE)
#define CHUNK (16 / TERM_SIZE)
#define STAGE (A_CELLS + B_CELLS)
/* A work-item's, for each stage: */
#define COPIES_OF(side) ((side)*DEPTH / CHUNK / TENSOR_GROUP)
#define COPIES COPIES_OF(TILE_ROWS + TILE_COLUMNS)

#define FACTORS HOOKS, STACK_OF(const Term, a), STACK_OF(const Term, b), Index m, Index n, Index k

/* Whoever includes this says where the elements of a line lie. */
INLINE int cell_at(int pitch, int line, int within);

#if INLINE_PTX
#define LOCAL_ADDRESS(place) ((uint)(size_t)(place))

/* The rest of the chunk gets zeros, and need not exist. */
INLINE void start_copy(local Term *to, global const Term *from, int terms)
{
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(LOCAL_ADDRESS(to)),
                     "l"(from), "r"(terms * TERM_SIZE)
                     : "memory");
}

/* Keeps a compiler from working out every address before the loop, and running out of registers. */
#define HIDE(pointer) __asm__ volatile("" : "+l"(pointer))

#define end_batch_of_copies() __asm__ volatile("cp.async.commit_group;" ::: "memory")
#define await_all_batches_but(count)                                                               \
    __asm__ volatile("cp.async.wait_group %0;" ::"n"(count) : "memory")

#else
INLINE void start_copy(local Term *to, global const Term *from, int terms)
{
    for (int term = 0; term < CHUNK; term++)
        to[term] = term < terms ? from[term] : 0;
}

#define HIDE(pointer)
#define end_batch_of_copies()
#define await_all_batches_but(count)
#endif

typedef struct {
    global const Term *from; /* the work-item's first chunk of the next stage */
    long pitch;
    int to, own_pitch;
    int lines;        /* from one of its chunks to the next */
    int places, term; /* from the first to the side's end, and its term within a stage */
    bool is_along_terms;
} Source;

INLINE Source source_of(bool is_along_terms, int pitch, int side, global const Term *matrix,
                        long row_step, long column_step, Index start, Index extent)
{
    const int each = (is_along_terms ? DEPTH : side) / CHUNK;
    const int line = get_local_id(0) / each, within = get_local_id(0) % each * CHUNK;
    const int at = is_along_terms ? line : within, term = is_along_terms ? within : line;
    return (Source){matrix + (start + at) * row_step + term * column_step,
                    is_along_terms ? row_step : column_step,
                    cell_at(pitch, line, within),
                    pitch,
                    TENSOR_GROUP / each,
                    MIN(extent - start - at, side),
                    term,
                    is_along_terms};
}

/* Whatever is past an end gets zeros. */
INLINE void start_chunk(local Term *tile, Source *source, int turn, int turns, int terms)
{
    const int lines = turn * source->lines, rest = terms - source->term;
    const int count = source->is_along_terms ? rest : source->places;
    const bool exists = lines < (source->is_along_terms ? source->places : rest);
    HIDE(source->from);
    start_copy(tile + source->to + lines * source->own_pitch, source->from,
               exists ? clamp(count, 0, CHUNK) : 0);
    source->from += source->lines * source->pitch;
    if (source->is_along_terms && turn == turns - 1)
        source->from += DEPTH - turns * source->lines * source->pitch;
}

/* One of so many shares of a stage's copies. */
INLINE void start_copies(local Term *stage, Source *a, Source *b, Index terms, int share,
                         int shares)
{
    UNROLLED (i, COPIES) {
        if (i * shares / COPIES != share)
            continue;
        if (i < COPIES_OF(TILE_ROWS))
            start_chunk(stage, a, i, COPIES_OF(TILE_ROWS), MIN(terms, DEPTH));
        else
            start_chunk(stage + A_CELLS, b, i - COPIES_OF(TILE_ROWS), COPIES_OF(TILE_COLUMNS),
                        MIN(terms, DEPTH));
    }
    if (share == shares - 1)
        end_batch_of_copies();
}

typedef struct {
    Index matrix, top, left;
    Source a, b;
} Tile;

/* The group's own, with the copies of so many stages under way. */
INLINE Tile start_tile(FACTORS, local Term *stages, int count)
{
    const Index down = DIVIDE_UP(m, TILE_ROWS), across = DIVIDE_UP(n, TILE_COLUMNS);
    const int2 block = block_in_swaths((Index)get_group_id(0) % (down * across), down, across);
    Tile tile = {(Index)get_group_id(0) / (down * across), (Index)block.y * TILE_ROWS,
                 (Index)block.x * TILE_COLUMNS};
    tile.a = source_of(A_IS_ALONG_TERMS, A_PITCH, TILE_ROWS, PLACE(a, tile.matrix, 0, 0),
                       a_row_step, a_column_step, tile.top, m);
    tile.b = source_of(B_IS_ALONG_TERMS, B_PITCH, TILE_COLUMNS, PLACE(b, tile.matrix, 0, 0),
                       b_row_step, b_column_step, tile.left, n);
    UNROLLED (i, STAGES) {
        if (i < count)
            start_copies(stages + i * STAGE, &tile.a, &tile.b, k - i * DEPTH, 0, 1);
    }
    return tile;
}
#define START_TILE(stages, count)                                                                  \
    start_tile(HOOKED, STACK_PASSED(a), STACK_PASSED(b), m, n, k, stages, count)

/* A warp's sums are blocks of 16 rows by 8 columns. Sum i of a lane is in row lane / 4 + 8 (i / 2),
 * and column 2 (lane % 4) + i % 2. */
typedef ELEMENT Sums[WARP_ROWS / 16][WARP_COLUMNS / 8][4];

#define WARP_TOP ((int)get_local_id(0) / 32 % (TILE_ROWS / WARP_ROWS) * WARP_ROWS)
#define WARP_LEFT ((int)get_local_id(0) / 32 / (TILE_ROWS / WARP_ROWS) * WARP_COLUMNS)

INLINE void clear_sums(Sums sums)
{
    UNROLLED (i, WARP_ROWS / 16) {
        UNROLLED (j, WARP_COLUMNS / 2)
            sums[i][j / 4][j % 4] = 0;
    }
}

INLINE void store_sums(HOOKS, Tile tile, Index m, Index n, Sums sums)
{
    const int lane = get_local_id(0) % 32;
    await_all_batches_but(0);
    UNROLLED (i, WARP_ROWS / 8) {
        UNROLLED (j, WARP_COLUMNS / 8) {
            const Index row = tile.top + WARP_TOP + 8 * i + lane / 4;
            const Index column = tile.left + WARP_LEFT + 8 * j + lane % 4 * 2;
            const ELEMENT *pair = sums[i / 2][j] + i % 2 * 2;
            if (row < m && column < n)
                store_c(HOOKED, tile.matrix, row, column, MIN(n - column, 2),
                        (T)(pair[0], pair[1]));
        }
    }
}
