/* Matrices of SIDE rows, one to each of a work-item's LANES. A Number has an element of each, so
 * code chooses with ?: and never branches. */
#if LANES > 1
#define Number T
#define Choice MASK
#define IN_ANY_LANE ANY
#else
#define Number ELEMENT
#define Choice int
#define IN_ANY_LANE(choice) (choice)
#endif

typedef union {
    Number all;
    ELEMENT each[LANES];
} Cell;

#define TINY HOOKS, Index tasks
#define TINY_PASSED HOOKED, tasks

/* `first` is the task of the first lane. Lanes past the last task repeat it. */
#define EACH_LANE_OF_TASKS(first)                                                                  \
    EACH_TASK (vector_, (tasks - 1) / LANES + 1)                                                   \
        for (Index first = vector_ * LANES, once_ = 1; once_; once_ = 0)

/* Over the elements of a lane's matrix. A CPU keeps such loops, so that it has each hook once. */
#if LANES > 1
#define EACH_PLACE(i, count) for (int i = 0; i < (count); i++)
#else
#define EACH_PLACE UNROLLED
#endif

/* Of a symmetric one, only the lower triangle is read. */
INLINE void load_square(TINY, Index first, Index each, bool is_symmetric, Cell a[SIDE][SIDE])
{
    for (int lane = 0; lane < LANES; lane++) {
        const Index matrix = MIN(first + lane, tasks - 1) / each;
        EACH_PLACE (i, SIDE) {
            EACH_PLACE (j, SIDE) {
                const bool is_mirrored = is_symmetric && j > i;
                a[i][j].each[lane] =
                    load_a(HOOKED, matrix, is_mirrored ? j : i, is_mirrored ? i : j);
            }
        }
    }
}

INLINE void store_rows(TINY, Index first, int height, const Cell *cells)
{
    for (int lane = 0; lane < MIN(tasks - first, LANES); lane++) {
        EACH_PLACE (i, height) {
            EACH_PLACE (j, SIDE)
                store(HOOKED, first + lane, i, j, cells[i * SIDE + j].each[lane]);
        }
    }
}

INLINE void exchange_if(Choice must, Cell *a, Cell *b)
{
    const Number first = a->all;
    a->all = must ? b->all : first;
    b->all = must ? first : b->all;
}
