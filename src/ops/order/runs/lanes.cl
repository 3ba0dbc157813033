/* What the kernels for CPUs share: vectors whose lanes can be reached one by one, and fair shares.
 */
#include "ops/order/key.cl"

typedef WIDE(Key) Keys;

typedef union {
    Keys all;
    Key each[WIDTH];
} Lanes;

/* What the store hook takes. */
typedef union {
    WIDE(Result) all;
    Result each[WIDTH];
} Results;

/* Where the part with this number starts. */
INLINE Index share(Index total, Index part, Index parts)
{
    return (Index)((long)total * part / parts);
}
