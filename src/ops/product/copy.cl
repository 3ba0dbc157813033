/* Between a stack and a hook. A task is a vector of each of a BAND of rows. */
#if COPIES_HALVES
#define COPY(name) STACK_OF(ushort, name)
#define store_copy(to, value) WIDE(vstore_half)(value, 0, (global half *)(to))
#else
#define COPY STACK
#define store_copy store_vector
#endif
#define COPY_PASSED STACK_PASSED

KERNEL(GROUP_SIZE)
void copy(HOOKS, COPY(stack), Index height, Index width, Index tasks)
{
    const Index vectors = DIVIDE_UP(width, WIDTH), bands = DIVIDE_UP(height, BAND);
    EACH_TASK (task, tasks) {
        const Index band = task / vectors, matrix = band / bands;
        const Index top = (band - matrix * bands) * BAND, left = (task - band * vectors) * WIDTH;
        const int lanes = MIN(width - left, WIDTH);
        for (Index row = top; row < MIN(top + BAND, height); row++) {
#if COPIES_IN
            store_copy(PLACE(stack, matrix, row, left),
                       first_lanes(load(HOOKED, matrix, row, left, lanes), lanes));
#else
            store(HOOKED, matrix, row, left, lanes, load_vector(PLACE(stack, matrix, row, left)));
#endif
        }
    }
}
