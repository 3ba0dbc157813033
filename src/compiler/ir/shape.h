/* Shapes, and where an array's elements lie. Unused axes are zero, so that these compare and hash
 * as bytes. */
#ifndef CLAVE_COMPILER_IR_SHAPE_H
#define CLAVE_COMPILER_IR_SHAPE_H

#include "compiler/ir/type.h"

/* Leaves room to count the bytes of any type. */
#define MAX_ELEMENTS (INT64_C(1) << 59)

typedef struct Shape {
    int64_t rank;
    int64_t lengths[CLAVE_MAX_RANK];
} Shape;

typedef struct Layout {
    Shape shape;
    int64_t strides[CLAVE_MAX_RANK], offset; /* in elements, from the start of the buffer */
    clave_type type;
    int32_t alignment; /* of the start of the buffer, in bytes, up to FULL_ALIGNMENT */
    /* A plan then holds for any offset, as for the rows that a loop visits: its kernels are told
     * how far the array has slid since. The alignment is that of an element. */
    int64_t slides;
} Layout;

enum { FULL_ALIGNMENT = 128 };

/* An axis up to this long is like the fields of a struct: kernels unroll it, or shuffle it. */
enum { MAX_FIELDS = 4 };
/* Up to this long, a map unrolls an outer axis if that saves loading its operands again. */
enum { MAX_STACKED = 32 };

/* Saturates at INT64_MAX. */
int64_t shape_size(const Shape *shape);
/* Of the last axis, which there must be. */
static inline int64_t shape_row_length(const Shape *shape)
{
    return shape->lengths[shape->rank - 1];
}

/* Counts an empty axis as 1, so that no product of some of the lengths can overflow. */
bool shape_is_too_large(const Shape *shape);
bool shape_equal(const Shape *a, const Shape *b);
/* The same shape without its axes of length 1. */
Shape shape_squeezed(const Shape *shape);
/* False if they do not broadcast. */
bool shape_broadcast(const Shape *a, const Shape *b, Shape *out);
/* Whether `from` broadcasts to `to`. */
bool shape_spreads_to(const Shape *from, const Shape *to);

/* "(2, 3)", for messages. */
typedef struct ShapeText {
    char text[24 * CLAVE_MAX_RANK];
} ShapeText;

ShapeText shape_text(const Shape *shape);

/* Row-major, in a buffer of its own. */
Layout layout_dense(clave_type type, const Shape *shape);
bool layout_is_dense(const Layout *layout);

/* The elements of the buffer that lie between the layout's lowest and highest. */
typedef struct Extent {
    int64_t first, count;
} Extent;

Extent layout_extent(const Layout *layout);

#endif
