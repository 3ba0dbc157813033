/* The tables of weights.h. */
#include "ops/image/pixel.cl"

#pragma OPENCL FP_CONTRACT ON

typedef struct {
    int first, count, offset, only;
} Support;

#define TABLES                                                                                     \
    global const Support *restrict down_supports, global const float *restrict down_weights,       \
        global const Support *restrict across_supports,                                            \
        global const float *restrict across_weights
#define TABLES_PASSED down_supports, down_weights, across_supports, across_weights

INLINE int end_of(Support support)
{
    return support.first + support.count;
}
