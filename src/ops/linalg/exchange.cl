/* A panel's exchanges of rows, in all the other columns of a, and in b. A task is a strip of
 * EXCHANGED columns. */
#define EXCHANGES                                                                                  \
    HOOKS, STACK(a), STACK(b), global const int *exchanges, Index first, Index width,              \
        Index a_columns, Index b_columns, Index tasks
#define EXCHANGES_PASSED                                                                           \
    HOOKED, STACK_PASSED(a), STACK_PASSED(b), exchanges, first, width, a_columns, b_columns, tasks

typedef struct {
    global ELEMENT *top;
    global const int *exchanges;
    long pitch;
    Index left, right;
    bool is_of_a;
} Strip;

INLINE Strip strip_of(EXCHANGES, Index task)
{
    const Index of_a = DIVIDE_UP(a_columns, EXCHANGED),
                each = of_a + DIVIDE_UP(b_columns, EXCHANGED);
    const Index matrix = task / each, number = task - matrix * each;
    const bool is_of_a = number < of_a;
    const Index left = (is_of_a ? number : number - of_a) * EXCHANGED;
    return (Strip){is_of_a ? PLACE(a, matrix, first, 0) : PLACE(b, matrix, first, 0),
                   exchanges + (long)matrix * EXCHANGED_ROWS,
                   is_of_a ? a_row_step : b_row_step,
                   left,
                   MIN(left + EXCHANGED, is_of_a ? a_columns : b_columns),
                   is_of_a};
}
