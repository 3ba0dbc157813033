/* Shapes that the host has collected. */
#include "draw/kernels/prepare.cl"

KERNEL(GROUP)
void prepare_records(HOOKS, FRAME, Index total, global const Record *records)
{
    EACH_TASK (at, total) {
        const Record given = records[at];
        const Shape shape = {given.x0,     given.y0,   given.x1,    given.y1,   given.stroke,
                             given.detail, given.red,  given.green, given.blue, given.alpha,
                             1.0f,         given.kind, given.path};
        store_shape(HOOKED, &shape, at, total, FRAMED);
    }
}
