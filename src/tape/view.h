/* Views: where the elements of a lazy array lie among those of its variable, which are row-major.
 */
#ifndef CLAVE_TAPE_VIEW_H
#define CLAVE_TAPE_VIEW_H

#include "compiler/ir/shape.h"

#include <clave/lazy.h>

typedef clave_lazy View;

static inline int64_t view_size(const View *view)
{
    int64_t size = 1;
    for (size_t axis = 0; axis < view->rank; axis++)
        size *= view->shape[axis];
    return size;
}

/* Leaves its value to be filled in. */
static inline void view_make_number(View *view, clave_type type)
{
    view->variable = NULL;
    view->type = type;
    view->is_weak = false;
    view->rank = 0;
    view->offset = 0;
}

static inline Shape view_shape(const View *view)
{
    Shape shape;
    shape.rank = (int64_t)view->rank;
    for (size_t axis = 0; axis < CLAVE_MAX_RANK; axis++)
        shape.lengths[axis] = axis < view->rank ? view->shape[axis] : 0;
    return shape;
}

/* Of all the elements, with no variable. Clearing the axes that it lacks would take longer than all
 * the rest. */
static inline void view_make_whole(View *view, clave_type type, const Shape *shape)
{
    view_make_number(view, type);
    view->rank = (size_t)shape->rank;
    for (int64_t axis = shape->rank, stride = 1; axis--; stride *= shape->lengths[axis]) {
        view->shape[axis] = shape->lengths[axis];
        view->strides[axis] = stride;
    }
}

/* Whether it has all of so many elements, in their order. */
bool view_is_whole(const View *view, int64_t size);
bool views_are_equal(const View *a, const View *b);
/* With the alignment of a buffer's start. */
Layout view_layout(const View *view);

clave_status view_index(const View *base, size_t count, const clave_index *indices, View *out);
/* False if no strides give its elements, in their order, that shape. */
bool view_reshape(const View *base, const Shape *shape, View *out);
/* The shape is one that it broadcasts to. */
View view_spread(const View *view, const Shape *shape);
/* Fails unless it can be assigned to that shape, for which it may lose leading axes of length 1. */
clave_status view_fit(View *view, const Shape *shape);
/* These check what a caller passed. The bytes are those of the variable. */
clave_status view_complete_shape(const View *base, size_t rank, const int64_t *shape, Shape *out);
clave_status view_with_layout(const View *base, int64_t bytes, Layout layout, View *out);

/* A view as a formula spells it: reshaped to `whole`, sliced, transposed, and then given its axes
 * of length 1 and of stride 0. */
typedef struct Slicing {
    Shape whole, part;
    int64_t starts[CLAVE_MAX_RANK], steps[CLAVE_MAX_RANK];
    int64_t order[CLAVE_MAX_RANK];
    bool is_sliced, is_transposed;
} Slicing;

/* False unless the view leaves out no more than a narrow border of so many elements, as a stencil's
 * views do. Those are few, so a plan may depend on them; others change as a loop goes on. */
bool view_as_slicing(const View *view, int64_t size, Slicing *out);

#endif
