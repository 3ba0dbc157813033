/* A panel: up to PANEL columns of a matrix, from its diagonal down, which one group factors. It
 * works on a transposed copy, so that vectors run down the columns. A row that is finished leaves
 * the copy, and zeros take its place, so no loop needs a mask. */
#include "ops/linalg/team.cl"
#include "ops/linalg/warps.cl"

#define WARPS (PANEL_TEAM / WARP)

typedef struct {
    global ELEMENT *corner, *copy; /* in the matrix, and apart from it */
    long pitch, copy_pitch;
    int height, width;
} Panel;

#define PANEL_OF(a, copy, matrix, first, height, width)                                            \
    ((Panel){PLACE(a, matrix, first, first), PLACE(copy, matrix, 0, 0), a##_row_step,              \
             copy##_row_step, height, width})

#define CELL(panel, row, column) ((panel).copy + (column) * (panel).copy_pitch + (row))
#define EACH_STRETCH(row, panel)                                                                   \
    for (int row = get_local_id(0) * WIDTH; row < (panel).height; row += PANEL_TEAM * WIDTH)

INLINE void copy_panel(Panel panel)
{
    EACH_STRETCH (top, panel) {
        for (int left = 0; left < panel.width; left += WIDTH) {
            T square[WIDTH];
            UNROLLED (i, WIDTH)
                square[i] = top + i < panel.height
                                ? load_vector(panel.corner + (top + i) * panel.pitch + left)
                                : (T)0;
            transpose(square);
            UNROLLED (i, WIDTH) {
                if (left + i < panel.width)
                    store_vector(CELL(panel, top, left + i), square[i]);
            }
        }
    }
}

/* A column takes these values, and each later one loses its own multiple of them. */
INLINE void update_stretch(Panel panel, int top, int column, T values,
                           local const ELEMENT *multiples)
{
    T rest[PANEL];
    UNROLLED (i, PANEL) {
        if (i > column && i < panel.width)
            rest[i] = multiply_add(-multiples[i], values, load_vector(CELL(panel, top, i)));
    }
    store_vector(CELL(panel, top, column), values);
    UNROLLED (i, PANEL) {
        if (i > column && i < panel.width)
            store_vector(CELL(panel, top, i), rest[i]);
    }
}

/* From one row on. */
INLINE void return_panel(Panel panel, int first)
{
    EACH_STRETCH (top, panel) {
        for (int left = 0; left < panel.width; left += WIDTH) {
            T square[WIDTH];
            UNROLLED (i, WIDTH)
                square[i] = left + i < panel.width ? load_vector(CELL(panel, top, left + i)) : (T)0;
            transpose(square);
            UNROLLED (i, WIDTH) {
                if (top + i >= first && top + i < panel.height)
                    store_vector(panel.corner + (top + i) * panel.pitch + left, square[i]);
            }
        }
    }
}
