/* A GPU's Cholesky factors of blocks of up to LEAF rows. A group is a square of work-items, each
 * with four by four elements that are spread over a block. A column is divided by its root only at
 * the end.
 *
 * Each group that takes rows below a diagonal block factors that block for itself, so one launch
 * does a whole panel. Nothing else needs the diagonal blocks' factors, so a last launch stores them
 * all. */
#include "ops/linalg/triangle.cl"

#define X ((int)get_local_id(0) % LEAF_SIDE)
#define Y ((int)get_local_id(0) / LEAF_SIDE)

typedef struct {
    ELEMENT diagonal[4][4], below[4][4];
} Share;

typedef struct {
    ELEMENT columns[2][2 * LEAF], squares[LEAF];
} Exchange;

INLINE void load_diagonal(STACK(a), Index matrix, Index corner, int side, Share *own)
{
    UNROLLED (i, 4) {
        UNROLLED (j, i + 1) {
            const int row = i * LEAF_SIDE + Y, column = j * LEAF_SIDE + X;
            own->diagonal[i][j] =
                row < side && column <= row ? *PLACE(a, matrix, corner + row, corner + column) : 0;
        }
    }
}

INLINE void take_column(Share *own, local const ELEMENT *column, int known, int quarter,
                        bool has_below)
{
    const ELEMENT square = column[known], inverse = 1 / square;
    UNROLLED (j, 4) {
        if (j < quarter || j * LEAF_SIDE + X <= known)
            continue;
        const ELEMENT ratio = isinf(inverse) ? column[j * LEAF_SIDE + X] / square
                                             : column[j * LEAF_SIDE + X] * inverse;
        UNROLLED (i, 4) {
            const int row = i * LEAF_SIDE + Y;
            if (i >= j)
                own->diagonal[i][j] = less_product(own->diagonal[i][j], column[row], ratio);
            if (has_below)
                own->below[i][j] = less_product(own->below[i][j], column[LEAF + row], ratio);
        }
    }
}

INLINE void eliminate(Share *own, local Exchange *exchange, int side, bool has_below)
{
    UNROLLED (quarter, 4) {
        const int first = quarter * LEAF_SIDE;
        for (int known = first; known < MIN(first + LEAF_SIDE, side); known++) {
            local ELEMENT *column = exchange->columns[known % 2];
            UNROLLED (i, 4) {
                if (i >= quarter && first + X == known)
                    column[i * LEAF_SIDE + Y] = own->diagonal[i][quarter];
                if (has_below && first + X == known)
                    column[LEAF + i * LEAF_SIDE + Y] = own->below[i][quarter];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            if (get_local_id(0) == 0)
                exchange->squares[known] = column[known];
            take_column(own, column, known, quarter, has_below);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* The panel has LEAF columns, and `height` rows in all. */
KERNEL(LEAF_SIDE *LEAF_SIDE)
void factor_below(HOOKS, STACK(a), Index height)
{
    local Exchange exchange;
    const Index each = DIVIDE_UP(height - LEAF, LEAF), matrix = get_group_id(0) / each;
    const Index top = LEAF + (get_group_id(0) - matrix * each) * LEAF + Y;
    Share own;
    load_diagonal(STACK_PASSED(a), matrix, 0, LEAF, &own);
    UNROLLED (i, 16) {
        const Index row = top + i / 4 * LEAF_SIDE;
        own.below[i / 4][i % 4] = row < height ? *PLACE(a, matrix, row, i % 4 * LEAF_SIDE + X) : 0;
    }
    eliminate(&own, &exchange, LEAF, true);
    UNROLLED (j, 4) {
        const ELEMENT root = sqrt(exchange.squares[j * LEAF_SIDE + X]);
        UNROLLED (i, 4) {
            if (top + i * LEAF_SIDE < height)
                *PLACE(a, matrix, top + i * LEAF_SIDE, j * LEAF_SIDE + X) = own.below[i][j] / root;
        }
    }
}

KERNEL(LEAF_SIDE *LEAF_SIDE)
void factor_diagonal(HOOKS, STACK(a), Index height)
{
    local Exchange exchange;
    const Index each = DIVIDE_UP(height, LEAF), matrix = get_group_id(0) / each;
    const Index corner = (get_group_id(0) - matrix * each) * LEAF;
    const int side = MIN(LEAF, height - corner);
    Share own;
    load_diagonal(STACK_PASSED(a), matrix, corner, side, &own);
    eliminate(&own, &exchange, side, false);
    UNROLLED (j, 4) {
        const int column = j * LEAF_SIDE + X;
        const ELEMENT square = column < side ? exchange.squares[column] : 1, root = sqrt(square);
        if (Y == 0 && square <= 0)
            REFUSE_INDEFINITE();
        UNROLLED (i, 4) {
            const int row = i * LEAF_SIDE + Y;
            if (i >= j && row < side && column <= row)
                *PLACE(a, matrix, corner + row, corner + column) =
                    row == column ? root : own.diagonal[i][j] / root;
        }
    }
}
