/* The shapes of one call in a formula. Its numbers are the kernel's arguments, and LOAD_ARRAYS has
 * a case for each call that has arrays, which puts their elements in the place of those. */
#include "draw/kernels/prepare.cl"

/* `points` is the number in each path, or 0. The last of an open one starts no segment. With -1 the
 * places are those of `edges`, in each of which `stroke` says whose colour it has. */
KERNEL(GROUP)
void prepare_layer(HOOKS, FRAME, Index total, Index first, Index count, Index kind, Index points,
                   Index is_closed, Index arrays, global const Record *edges, Real x0, Real y0,
                   Real x1, Real y1, Real stroke, Real detail, float red, float green, float blue,
                   float alpha, float opacity)
{
    EACH_TASK (place, count) {
        const Index start = points > 0 ? place - place % points : place;
        const bool is_last = place - start == points - 1;
        const Index next = is_last ? start : place + 1;
        Index at = place;
        Shape shape = {x0,    y0,   x1,    y1,      stroke, detail,       red,
                       green, blue, alpha, opacity, kind,   first + start};
        if (points < 0) {
            const Record edge = edges[place];
            at = edge.stroke;
            shape = (Shape){edge.x0, edge.y0, edge.x1, edge.y1, 0,         edge.detail,      red,
                            green,   blue,    alpha,   opacity, edge.kind, first + edge.path};
        }
        switch (arrays) {
            LOAD_ARRAYS
        }
        if (is_last && !is_closed)
            shape.opacity = 0;
        store_shape(HOOKED, &shape, first + place, total, FRAMED);
    }
}
