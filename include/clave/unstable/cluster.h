/* Ranks that run a formula together, whatever carries their messages. No compatibility is promised.
 *
 * Every rank makes each call, in the same order. A rank that fails at anything leaves for the end
 * of the job, and there calls `agree` with its status. That meets whichever call the others have
 * reached, which then fails too. */
#ifndef CLAVE_UNSTABLE_CLUSTER_H
#define CLAVE_UNSTABLE_CLUSTER_H

#include <clave/unstable/io.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clave_parcel {
    void *bytes;
    size_t size;
    int32_t peer;
} clave_parcel;

typedef struct clave_cluster clave_cluster;
struct clave_cluster {
    int32_t rank, size;
    int32_t node_rank, node_size; /* among those on this machine */
    /* Gives all the status and message of the first rank that has failed. From then on it returns
     * `own` and involves no other rank. */
    clave_status (*agree)(clave_cluster *cluster, clave_status own);
    /* `all` gets `size` bytes from each rank. */
    clave_status (*gather)(clave_cluster *cluster, const void *own, size_t size, void *all);
    /* Parcels from one rank to another arrive in order. */
    clave_status (*exchange)(clave_cluster *cluster, const clave_parcel *sent, size_t sent_count,
                             const clave_parcel *received, size_t received_count);
};

/* ---- In clave_mpi, for a program that loads it at run time and has no MPI code ----------------
 */

CLAVE_API clave_status clave_mpi_start_world(clave_cluster **out);
CLAVE_API void clave_mpi_end_world(clave_cluster *cluster);

/* ---- In the core ----------------------------------------------------------------------------- */

/* A machine's ranks take its devices in turn. This one call involves no other rank. */
CLAVE_API clave_status clave_cluster_create_context(const clave_cluster *cluster,
                                                    const char *device,
                                                    const clave_options *options,
                                                    clave_context **out);

/* The results are scattered: each rank holds a part. Beyond its type and shape, a scattered array
 * serves only the calls here, and as an input to a formula that they run. */
CLAVE_API clave_status clave_cluster_run(clave_cluster *cluster, clave_formula *formula,
                                         size_t count, clave_array **results);

/* A scattered copy of the ranks' parts, joined along the first axis. */
CLAVE_API clave_status clave_cluster_join_rows(clave_cluster *cluster, clave_array *part,
                                               clave_array **out);

/* An ordinary array of some rows, which may be none. A single value comes whole. */
CLAVE_API clave_status clave_cluster_take_rows(clave_cluster *cluster, clave_array *scattered,
                                               int64_t first, int64_t end, clave_array **out);

/* The same for all the rows, or else for none. */
CLAVE_API clave_status clave_cluster_take_whole(clave_cluster *cluster, clave_array *scattered,
                                                int32_t is_wanted, clave_array **out);

/* The same for the rows that this rank has already, if the array is scattered by rows, and
 * otherwise for an even share. They begin at `*first`. */
CLAVE_API clave_status clave_cluster_take_own(clave_cluster *cluster, clave_array *scattered,
                                              int64_t *first, clave_array **out);

/* ---- In clave_io ----------------------------------------------------------------------------- */

/* Rank 0 has the output, and the others a handle through which they write their parts of it. Commit
 * and release it only after the ranks have agreed. This one call involves no other rank. */
CLAVE_API clave_status clave_cluster_create_output(const clave_cluster *cluster, const char *path,
                                                   clave_output **out);

/* Into a .npy file each rank writes its own rows. Any other output passes through rank 0. */
CLAVE_API clave_status clave_cluster_write(clave_cluster *cluster, clave_output *output,
                                           const char *name, clave_array *scattered);

#ifdef __cplusplus
}
#endif
#endif
