/* What a stage does only when ranks run it together. Each makes the same partition, takes a stretch
 * of every sweep's pieces, and keeps what those write. */
#ifndef CLAVE_RUNTIME_MULTI_RANKS_H
#define CLAVE_RUNTIME_MULTI_RANKS_H

#include "runtime/multi/scatter.h"

/* All that a partition depends on, beside the request. */
typedef struct Terms {
    Target target;
    Grain grain;
    int64_t roomiest_bytes; /* for a piece, if there are none as short as the grain's */
} Terms;

/* Changes them to ones that suit every rank. */
clave_status ranks_settle_terms(clave_cluster *cluster, Terms *terms);
/* Fails unless all have the same formula, inputs and pieces. */
clave_status ranks_compare(clave_cluster *cluster, const Request *request,
                           const Partition *partition);

/* A rank's first piece. The cluster may be NULL, for one rank of one. */
size_t ranks_first_piece(const clave_cluster *cluster, int32_t rank, const Sweep *sweep);

clave_status ranks_create_store(const clave_cluster *cluster, const Sweep *sweep, size_t index,
                                bool is_file, Hosted *out);

/* Before a sweep: fetches what this rank's pieces read from the others. */
clave_status ranks_fetch_windows(clave_cluster *cluster, const Partition *partition,
                                 const Sweep *sweep, const Hosted *arrays);
/* After one: gives every rank the samples, if it has sorted runs. */
clave_status ranks_share_samples(clave_cluster *cluster, const Partition *partition,
                                 const Sweep *sweep, Hosted *arrays);
/* After a selection: gives every rank the counts, and moves the slabs to where the values go. */
clave_status ranks_share_counts(clave_cluster *cluster, const Sweep *sweep, const Hosted *counts,
                                const Hosted *values);

#endif
