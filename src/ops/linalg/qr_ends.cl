/* The ends of Householder's QR: the triangle, and what Q is made from. */

/* A task is one element of the result, which is dense. */
KERNEL(GROUP_SIZE)
void gather_triangle(HOOKS, STACK(a), STACK(aside), global ELEMENT *r, Index height, Index width,
                     Index tasks)
{
    EACH_TASK (task, tasks) {
        const Index line = task / width, column = task - line * width;
        const Index matrix = line / height, row = line - matrix * height;
        r[task] = column < row ? 0
                  : column / BLOCK == row / BLOCK && column < DIVIDE_UP(height, PANEL) * PANEL
                      ? *PLACE(aside, matrix, row, column % BLOCK)
                      : *PLACE(a, matrix, row, column);
    }
}

/* A task is one vector. */
KERNEL(GROUP_SIZE)
void fill_identity(HOOKS, STACK(q), Index height, Index across, Index tasks)
{
    EACH_TASK (task, tasks) {
        const Index line = task / across, left = (task - line * across) * WIDTH;
        const Index matrix = line / height, row = line - matrix * height;
        const MASK is_one = LANE_NUMBERS(FACT(ELEMENT, SIGNED), WIDTH) == (MASK)(row - left);
        store_vector(PLACE(q, matrix, row, left), is_one ? (T)1 : (T)0);
    }
}
