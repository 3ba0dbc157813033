/* An array of which each rank holds a slab. Every rank has addresses for the whole, and memory only
 * behind its own slab and what it has fetched. So pieces find their windows as on one machine. */
#ifndef CLAVE_RUNTIME_MULTI_SCATTER_H
#define CLAVE_RUNTIME_MULTI_SCATTER_H

#include "runtime/array/array.h"
#include "runtime/multi/hosted.h"

#include <clave/unstable/cluster.h>
#include <stdatomic.h>

struct Scatter {
    atomic_size_t references;
    Spill *spill;
    int64_t axis;
    int64_t starts[]; /* of each rank's slab, and then the end */
};

/* The caller fills in the axis and the starts, and then reserves its slab. */
clave_status scatter_create(const clave_cluster *cluster, clave_type type, const Shape *shape,
                            bool is_file, Hosted *out);
clave_status scatter_reserve_slab(const Hosted *whole, int32_t rank);
Scatter *scatter_retain(Scatter *scatter);
/* Takes a Scatter, or NULL, as a lender's release does. */
void scatter_release(void *scatter);

/* An array that shares the scatter; and the way back, which gives NULL for any other array. */
clave_status scatter_lend(const Hosted *whole, Array *out);
Scatter *scatter_of(const Array *array);

typedef struct Want {
    int64_t array; /* an index that means the same on every rank */
    Box box;
} Want;

/* Brings the boxes from the ranks that hold them, and serves those ranks' own wants. */
clave_status scatter_fetch(clave_cluster *cluster, const Hosted *arrays, const Want *wants,
                           size_t count);
clave_status scatter_fetch_whole(clave_cluster *cluster, const Hosted *whole);

#endif
