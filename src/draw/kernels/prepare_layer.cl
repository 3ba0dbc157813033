/* The shapes of one call in a formula. Its numbers are the kernel's arguments, and LOAD_ARRAYS has
 * a case for each call that has arrays, which puts their elements in the place of those. */
#include "draw/kernels/prepare.cl"

/* `points` is the number in each path, or 0. The last of an open one starts no segment. */
KERNEL(GROUP)
void prepare_layer(HOOKS, Index width, Index height, Index total, Index first, Index count,
                   Index kind, Index points, Index is_closed, Index arrays, Real x0, Real y0,
                   Real x1, Real y1, Real stroke, Real detail, float red, float green, float blue,
                   float alpha, float opacity)
{
    EACH_TASK (at, count) {
        const Index start = points ? at - at % points : at;
        const bool is_last = at - start == points - 1;
        const Index next = is_last ? start : at + 1;
        Shape shape = {x0,    y0,   x1,    y1,      stroke, detail,       red,
                       green, blue, alpha, opacity, kind,   first + start};
        switch (arrays) {
            LOAD_ARRAYS
        }
        if (is_last && !is_closed)
            shape.opacity = 0;
        store_shape(HOOKED, &shape, first + at, total, width, height);
    }
}
