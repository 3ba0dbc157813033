/* One output that ranks write together. Rank 0 makes the draft, and alone gives it its name. */
#include "core/error.h"
#include "io/npy/npy.h"
#include "io/output.h"

#include <clave/image.h>
#include <clave/unstable/cluster.h>
#include <stdlib.h>

clave_status clave_cluster_create_output(const clave_cluster *cluster, const char *path,
                                         clave_output **out)
{
    if (cluster->rank == 0)
        return clave_output_create(path, out);
    *out = calloc(1, sizeof **out);
    clave_status status = *out ? draft_create_guest(path, &(*out)->draft) : FAIL_NO_MEMORY();
    if (status != CLAVE_OK) {
        free(*out);
        *out = NULL;
    }
    return status;
}

typedef struct Invitation {
    char path[DRAFT_PATH_CAPACITY]; /* "" if rank 0 must write it all */
    NpyExtent extent;
} Invitation;

static clave_status invite(clave_cluster *cluster, const clave_output *output,
                           const clave_array *array, Invitation *all)
{
    Invitation own = {0};
    if (cluster->rank == 0 && output->format->kind == CLAVE_FORMAT_NPY && !output->is_compressed &&
        clave_array_rank(array) > 0)
        TRY(draft_share(output->draft, own.path));
    if (*own.path)
        TRY(npy_write_header(output->draft, array, &own.extent));
    return cluster->gather(cluster, &own, sizeof own, all);
}

static clave_status write_own_rows(const clave_cluster *cluster, Draft *draft,
                                   const Invitation *invitation, int64_t first, clave_array *rows)
{
    const NpyExtent *extent = &invitation->extent;
    if (cluster->rank == 0)
        return npy_write_elements(draft, rows);
    TRY(draft_join(draft, invitation->path,
                   extent->header_bytes + (uint64_t)first * extent->row_bytes));
    TRY(npy_write_elements(draft, rows));
    return draft_leave(draft);
}

static clave_status write_whole(clave_output *output, const char *name,
                                const clave_array *scattered, clave_array *whole)
{
    TRY(clave_image_copy_metadata(scattered, whole));
    return clave_output_write(output, 1, &name, &whole);
}

clave_status clave_cluster_write(clave_cluster *cluster, clave_output *output, const char *name,
                                 clave_array *scattered)
{
    Invitation *all = calloc((size_t)cluster->size, sizeof *all);
    clave_status status = all ? invite(cluster, output, scattered, all) : FAIL_NO_MEMORY();
    clave_array *taken = NULL;
    int64_t first = 0;
    if (status == CLAVE_OK)
        status = *all->path
                     ? clave_cluster_take_own(cluster, scattered, &first, &taken)
                     : clave_cluster_take_whole(cluster, scattered, cluster->rank == 0, &taken);
    if (status == CLAVE_OK && *all->path)
        status = write_own_rows(cluster, output->draft, all, first, taken);
    else if (status == CLAVE_OK && cluster->rank == 0)
        status = write_whole(output, name, scattered, taken);
    clave_array_release(taken);
    free(all);
    return status;
}
