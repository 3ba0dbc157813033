/* A CPU's exchanges of rows, one after another. */
#include "ops/linalg/exchange.cl"

KERNEL(1)
void exchange_rows(EXCHANGES)
{
    EACH_TASK (task, tasks) {
        const Strip strip = strip_of(EXCHANGES_PASSED, task);
        for (int row = 0; row < width; row++) {
            const int other = strip.exchanges[row];
            for (Index column = strip.left; other != row && column < strip.right; column += WIDTH) {
                if (strip.is_of_a && column >= first && column < first + width)
                    continue;
                global ELEMENT *upper = strip.top + row * strip.pitch + column;
                global ELEMENT *lower = strip.top + other * strip.pitch + column;
                const T own = load_vector(upper);
                store_vector(upper, load_vector(lower));
                store_vector(lower, own);
            }
        }
    }
}
