#include "runtime/multi/hosted.h"

#include "runtime/multi/merge.h"
#include "runtime/multi/shards.h"

#include <stdlib.h>
#include <string.h>

clave_status hosted_create(clave_type type, const Shape *shape, bool is_file, Hosted *out)
{
    *out = (Hosted){layout_dense(type, shape)};
    TRY(spill_create((uint64_t)(shape_size(shape) * type_info[type].size), is_file, &out->spill));
    out->first = out->spill->bytes;
    return CLAVE_OK;
}

void hosted_release(Hosted *hosted)
{
    spill_release(hosted->spill);
    shards_release(hosted->shards);
    if (hosted->samples)
        hosted_release(&hosted->samples->keys);
    free(hosted->samples);
    *hosted = (Hosted){hosted->layout, hosted->first};
}

Hosted hosted_part(const Hosted *whole, const Box *box)
{
    Hosted part = {layout_dense(whole->layout.type, &box->shape), whole->first};
    for (int64_t axis = 0; axis < box->shape.rank; axis++) {
        int64_t stride = whole->layout.strides[axis];
        part.first += box->starts[axis] * stride * type_info[part.layout.type].size;
        if (box->shape.lengths[axis] > 1)
            part.layout.strides[axis] = stride;
    }
    return part;
}

bool hosted_is_solid(const Hosted *hosted)
{
    return layout_extent(&hosted->layout).count <= shape_size(&hosted->layout.shape);
}

/* A constant size lets the compiler turn each copy into one move. */
static inline void copy_each(char *to, int64_t to_step, const char *from, int64_t from_step,
                             int64_t count, size_t size)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, size);
}

static void copy_axis(const Layout *to_layout, char *to, const Layout *from_layout,
                      const char *from, int64_t axis)
{
    int64_t size = type_info[to_layout->type].size, count = to_layout->shape.lengths[axis];
    int64_t to_step = to_layout->strides[axis] * size,
            from_step = from_layout->strides[axis] * size;
    if (axis + 1 < to_layout->shape.rank) {
        for (int64_t i = 0; i < count; i++)
            copy_axis(to_layout, to + i * to_step, from_layout, from + i * from_step, axis + 1);
    } else if (to_step == size && from_step == size) {
        memcpy(to, from, (size_t)(count * size));
    } else if (size == 4) {
        copy_each(to, to_step, from, from_step, count, 4);
    } else if (size == 8) {
        copy_each(to, to_step, from, from_step, count, 8);
    } else {
        copy_each(to, to_step, from, from_step, count, (size_t)size);
    }
}

void hosted_copy(const Hosted *to, const Hosted *from)
{
    if (to->layout.shape.rank)
        copy_axis(&to->layout, to->first, &from->layout, from->first, 0);
    else
        memcpy(to->first, from->first, clave_type_size(to->layout.type));
}

static int64_t offset_of(const Layout *layout, int64_t position)
{
    int64_t offset = 0;
    for (int64_t axis = layout->shape.rank; --axis > 0; position /= layout->shape.lengths[axis])
        offset += position % layout->shape.lengths[axis] * layout->strides[axis];
    return offset + position * layout->strides[0];
}

static inline void gather_each(const Hosted *to, const Hosted *from, const int64_t *positions,
                               int64_t size)
{
    for (int64_t i = 0, count = shape_size(&to->layout.shape); i < count; i++)
        memcpy(to->first + i * size, from->first + offset_of(&from->layout, positions[i]) * size,
               (size_t)size);
}

void hosted_gather(const Hosted *to, const Hosted *from, const int64_t *positions)
{
    int64_t size = type_info[to->layout.type].size;
    if (size == 4)
        gather_each(to, from, positions, 4);
    else if (size == 8)
        gather_each(to, from, positions, 8);
    else
        gather_each(to, from, positions, size);
}
