#include "ops/image/compositing/placement.h"

#include <math.h>

enum { MARGIN = 4 };

Box placement_window(const Placement *placement, const Shape *source, const Box *box)
{
    Box window = {*source};
    for (int64_t axis = 0; placement->starts[0] && axis < AXIS_CHANNEL; axis++) {
        double length = (double)source->lengths[axis], start = placement->starts[axis]->number.real;
        double step = length / placement->sizes[axis]->number.real, margin = MARGIN * fmax(step, 1);
        if (!isfinite(start) || !isnormal(step) || step < 0)
            continue;
        double first = floor(((double)box->starts[axis] - start) * step - margin);
        double end = ceil(((double)box_end(box, axis) - start) * step + margin);
        window = box_along(window, axis, (int64_t)fmin(fmax(first, 0), length - 1),
                           (int64_t)fmin(fmax(end, 1), length));
    }
    return window;
}
