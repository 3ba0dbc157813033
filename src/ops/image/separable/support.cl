/* The tables of weights.h. */
#include "ops/image/pixel.cl"

#pragma OPENCL FP_CONTRACT ON

typedef struct {
    int first, count, offset, only;
} Span;

#define TABLES                                                                                     \
    global const Span *restrict down_spans, global const float *restrict down_weights,             \
        global const Span *restrict across_spans, global const float *restrict across_weights

INLINE int end_of(Span span)
{
    return span.first + span.count;
}
