#include "tape/view.h"

#include "core/error.h"
#include "core/integer.h"
#include "runtime/array/array.h"

#include <inttypes.h>
#include <string.h>

enum { WIDEST_BORDER = 8 };

bool view_is_whole(const View *view, int64_t size)
{
    int64_t stride = 1;
    for (size_t axis = view->rank; axis--; stride *= view->shape[axis]) {
        if (view->shape[axis] != 1 && view->strides[axis] != stride)
            return false;
    }
    return stride == size;
}

bool views_are_equal(const View *a, const View *b)
{
    bool are_equal = a->type == b->type && a->rank == b->rank && a->offset == b->offset;
    for (size_t axis = 0; are_equal && axis < a->rank; axis++)
        are_equal = a->shape[axis] == b->shape[axis] && a->strides[axis] == b->strides[axis];
    return are_equal;
}

Layout view_layout(const View *view)
{
    Shape shape = view_shape(view);
    Layout layout = layout_dense(view->type, &shape);
    if (shape_size(&shape) == 0)
        return layout;
    for (size_t axis = 0; axis < view->rank; axis++) {
        if (view->shape[axis] > 1)
            layout.strides[axis] = view->strides[axis];
    }
    layout.offset = view->offset;
    return layout;
}

/* ---- Indexing -------------------------------------------------------------------------------- */

static void add_axis(View *view, int64_t length, int64_t stride)
{
    view->shape[view->rank] = length;
    view->strides[view->rank++] = stride;
}

static int64_t clip_end(int64_t end, int64_t length, bool is_reversed)
{
    return end < 0 ? max_i64(end + length, -is_reversed) : min_i64(end, length - is_reversed);
}

static void add_slice(View *view, const clave_index *slice, int64_t length, int64_t stride)
{
    int64_t step = max_i64(slice->step, -INT64_MAX);
    int64_t start = clip_end(slice->start, length, step < 0);
    int64_t stop = clip_end(slice->stop, length, step < 0);
    int64_t reach = step < 0 ? start - stop : stop - start;
    int64_t count = reach <= 0 ? 0 : step == 1 ? reach : (reach - 1) / magnitude(step) + 1;
    view->offset += count ? start * stride : 0;
    add_axis(view, count, count > 1 ? stride * step : stride);
}

static bool are_plain(const View *base, size_t count, const clave_index *indices)
{
    for (size_t i = 0; i < count; i++) {
        if (indices[i].kind != CLAVE_INDEX_AT &&
            (indices[i].kind != CLAVE_INDEX_SLICE || !indices[i].step))
            return false;
    }
    return count <= base->rank;
}

static clave_status count_skipped_axes(const View *base, size_t count, const clave_index *indices,
                                       size_t *skipped)
{
    size_t counts[CLAVE_INDEX_ELLIPSIS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        if ((uint64_t)indices[i].kind > CLAVE_INDEX_ELLIPSIS ||
            (indices[i].kind == CLAVE_INDEX_SLICE && !indices[i].step))
            return FAIL(CLAVE_ERROR_ARGUMENT, "index %zu is of no kind, or has a step of 0", i);
        counts[indices[i].kind]++;
    }
    size_t taken = counts[CLAVE_INDEX_AT] + counts[CLAVE_INDEX_SLICE];
    if (taken > base->rank || counts[CLAVE_INDEX_ELLIPSIS] > 1)
        return FAIL(CLAVE_ERROR_ARGUMENT, "too many indices for an array of %zu dimensions",
                    base->rank);
    size_t most = CLAVE_MAX_RANK - type_is_complex(base->type);
    if (base->rank - counts[CLAVE_INDEX_AT] + counts[CLAVE_INDEX_NEW_AXIS] > most)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the view is past the limit of %zu dimensions", most);
    *skipped = base->rank - taken;
    return CLAVE_OK;
}

clave_status view_index(const View *base, size_t count, const clave_index *indices, View *out)
{
    size_t axis = 0, skipped = 0;
    if (count && !indices)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the indices are NULL");
    if (!are_plain(base, count, indices))
        TRY(count_skipped_axes(base, count, indices, &skipped));
    out->type = base->type;
    out->offset = base->offset;
    out->rank = 0;
    for (size_t i = 0; i < count; i++) {
        const clave_index *index = &indices[i];
        if (index->kind == CLAVE_INDEX_AT) {
            int64_t length = base->shape[axis];
            if (index->start < -length || index->start >= length)
                return FAIL(CLAVE_ERROR_ARGUMENT,
                            "index %" PRId64 " is out of range for axis %zu, of length %" PRId64,
                            index->start, axis, length);
            out->offset += (index->start + (index->start < 0 ? length : 0)) * base->strides[axis++];
        } else if (index->kind == CLAVE_INDEX_SLICE) {
            add_slice(out, index, base->shape[axis], base->strides[axis]);
            axis++;
        } else if (index->kind == CLAVE_INDEX_NEW_AXIS) {
            add_axis(out, 1, 0);
        } else {
            for (size_t end = axis + skipped; axis < end; axis++)
                add_axis(out, base->shape[axis], base->strides[axis]);
        }
    }
    for (; axis < base->rank; axis++)
        add_axis(out, base->shape[axis], base->strides[axis]);
    return CLAVE_OK;
}

/* ---- Other shapes ---------------------------------------------------------------------------- */

/* From the last axis, each new one is cut from a run of evenly spaced elements. */
bool view_reshape(const View *base, const Shape *shape, View *out)
{
    view_make_whole(out, base->type, shape);
    if (view_size(base) == 0)
        return true;
    out->offset = base->offset;
    int64_t left = 1, stride = 1;
    for (size_t axis = out->rank, old = base->rank; axis--;) {
        for (; left % out->shape[axis]; left *= base->shape[old]) {
            old--;
            if (left == 1)
                stride = base->strides[old];
            else if (base->shape[old] != 1 && base->strides[old] != stride * left)
                return false;
        }
        out->strides[axis] = stride;
        stride *= out->shape[axis];
        left /= out->shape[axis];
    }
    return true;
}

View view_spread(const View *view, const Shape *shape)
{
    View spread = *view;
    spread.rank = (size_t)shape->rank;
    for (size_t axis = spread.rank, own = view->rank; axis--;) {
        spread.shape[axis] = shape->lengths[axis];
        spread.strides[axis] = own && view->shape[--own] != 1 ? view->strides[own] : 0;
    }
    return spread;
}

clave_status view_fit(View *view, const Shape *shape)
{
    while ((int64_t)view->rank > shape->rank && view->shape[0] == 1) {
        View old = *view;
        TRY(view_index(&old, 1, &(clave_index){CLAVE_INDEX_AT}, view));
    }
    Shape own = view_shape(view);
    if (own.rank && !shape_spreads_to(&own, shape))
        return FAIL(CLAVE_ERROR_FORMULA, "the shape %s does not broadcast to %s",
                    shape_text(&own).text, shape_text(shape).text);
    return CLAVE_OK;
}

clave_status view_complete_shape(const View *base, size_t rank, const int64_t *shape, Shape *out)
{
    int64_t lengths[CLAVE_MAX_RANK], known = 1, size = view_size(base);
    int64_t *unknown = NULL;
    for (size_t axis = 0; shape && axis < rank && axis < CLAVE_MAX_RANK; axis++) {
        lengths[axis] = shape[axis];
        if (shape[axis] == -1 && !unknown)
            unknown = &lengths[axis];
        else
            known = saturated_product(known, max_i64(shape[axis], 0));
    }
    if (unknown && known)
        *unknown = size / known;
    Layout layout;
    TRY(layout_from_caller(base->type, rank, shape ? lengths : NULL, NULL, &layout));
    *out = layout.shape;
    if (shape_size(out) != size)
        return FAIL(CLAVE_ERROR_ARGUMENT, "%" PRId64 " elements cannot have that shape", size);
    return CLAVE_OK;
}

clave_status view_with_layout(const View *base, int64_t bytes, Layout layout, View *out)
{
    int64_t size = type_info[layout.type].size, start = base->offset * type_info[base->type].size;
    layout.offset = start / size + max_i64(-MAX_ELEMENTS, min_i64(layout.offset, MAX_ELEMENTS));
    Extent extent = layout_extent(&layout);
    if (extent.count &&
        (start % size || extent.first < 0 || extent.first + extent.count > bytes / size))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "a view of shape %s with these strides and this offset reaches outside its "
                    "array, or is not aligned",
                    shape_text(&layout.shape).text);
    view_make_whole(out, layout.type, &layout.shape);
    out->offset = extent.count ? layout.offset : 0;
    memcpy(out->strides, layout.strides, sizeof out->strides);
    return CLAVE_OK;
}

/* ---- Slicings -------------------------------------------------------------------------------- */

static bool moves_along(const View *view, size_t axis)
{
    return view->shape[axis] > 1 && view->strides[axis];
}

bool view_as_slicing(const View *view, int64_t size, Slicing *out)
{
    int64_t axes[CLAVE_MAX_RANK], rank = 0; /* of the view, from the longest stride down */
    memset(out, 0, sizeof *out);
    for (size_t axis = 0; axis < view->rank; axis++) {
        if (!moves_along(view, axis))
            continue;
        int64_t place = rank++;
        for (; place && magnitude(view->strides[axes[place - 1]]) < magnitude(view->strides[axis]);
             place--)
            axes[place] = axes[place - 1];
        axes[place] = (int64_t)axis;
    }
    out->whole.rank = out->part.rank = rank;
    int64_t outer = size, offset = view->offset;
    for (int64_t k = 0; k < rank; k++) {
        int64_t stride = magnitude(view->strides[axes[k]]), count = view->shape[axes[k]];
        int64_t length = outer / stride, start = offset / stride, place = 0;
        int64_t step = view->strides[axes[k]] / stride, last = start + step * (count - 1);
        if (outer % stride || last < 0 || last >= length ||
            length - count > min_i64(count, WIDEST_BORDER))
            return false;
        for (int64_t other = 0; other < rank; other++)
            place += axes[other] < axes[k];
        out->whole.lengths[k] = length;
        out->part.lengths[k] = count;
        out->starts[k] = start;
        out->steps[k] = step;
        out->order[place] = k;
        out->is_sliced |= count < length || step < 0;
        out->is_transposed |= place != k;
        offset %= stride;
        outer = stride;
    }
    return outer == 1 && view_size(view) > 0;
}
