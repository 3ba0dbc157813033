/* The calls of <clave/unstable/cluster.h> on devices and on scattered arrays. */
#include "api/context.h"
#include "backend/discovery/choose.h"
#include "backend/host/device.h"
#include "core/integer.h"
#include "runtime/handle.h"
#include "runtime/multi/shards.h"

#include <stdlib.h>
#include <string.h>

/* Ranks get equal shares, so they take only devices of the fastest one's kind. */
clave_status clave_cluster_create_context(const clave_cluster *cluster, const char *device,
                                          const clave_options *options, clave_context **out)
{
    const Device *devices[MAX_DEVICES];
    size_t count, alike = 1;
    *out = NULL;
    TRY(device_choose(device, devices, &count));
    if (context_would_choose(device) && !device_beats_host(devices[0]))
        return context_create_on(host_device(), options, out);
    while (alike < count && strcmp(devices[alike]->info.kind, devices[0]->info.kind) == 0 &&
           2 * device_speed(devices[alike]) >= device_speed(devices[0]))
        alike++;
    return context_create_on(devices[(size_t)cluster->node_rank % alike], options, out);
}

static clave_status keep_if_made(clave_status status, clave_array **out)
{
    if (status != CLAVE_OK) {
        clave_array_release(*out);
        *out = NULL;
    }
    return status;
}

/* ---- Joining --------------------------------------------------------------------------------- */

static clave_status check_parts(const clave_cluster *cluster, const Layout *parts, Shape *whole)
{
    *whole = parts[0].shape;
    if (whole->rank == 0)
        return FAIL(CLAVE_ERROR_ARGUMENT, "parts are joined along their first axis, so need one");
    for (int32_t rank = 1; rank < cluster->size; rank++) {
        Shape alike = parts[rank].shape;
        alike.lengths[0] = whole->lengths[0];
        if (parts[rank].type != parts[0].type || !shape_equal(&alike, whole))
            return FAIL(CLAVE_ERROR_ARGUMENT,
                        "parts may differ only along their first axis, but rank 0 has %s of shape "
                        "%s, and rank %d has %s of shape %s",
                        type_info[parts[0].type].name, shape_text(&parts[0].shape).text, rank,
                        type_info[parts[rank].type].name, shape_text(&parts[rank].shape).text);
        whole->lengths[0] += parts[rank].shape.lengths[0];
    }
    return CLAVE_OK;
}

static clave_status join(clave_cluster *cluster, clave_array *part, Layout *parts, Hosted *whole)
{
    Shape shape;
    const char *held = storage_other_than_numbers(part->array.storage);
    if (held)
        return FAIL(CLAVE_ERROR_ARGUMENT, "%s cannot be joined across ranks", held);
    TRY(cluster->gather(cluster, &part->array.layout, sizeof *parts, parts));
    TRY(check_parts(cluster, parts, &shape));
    TRY(shards_create(cluster, parts[0].type, &shape, false, whole));
    int64_t *starts = whole->shards->starts;
    for (int32_t rank = 0; rank < cluster->size; rank++)
        starts[rank + 1] = starts[rank] + parts[rank].shape.lengths[0];
    TRY(shards_reserve_slab(whole, cluster->rank));
    Box slab = box_along((Box){shape}, 0, starts[cluster->rank], starts[cluster->rank + 1]);
    return clave_array_read(part, hosted_part(whole, &slab).first, array_bytes(&part->array));
}

clave_status clave_cluster_join_rows(clave_cluster *cluster, clave_array *part, clave_array **out)
{
    *out = NULL;
    REQUIRE(part);
    Hosted whole = {0};
    Layout *parts = calloc((size_t)cluster->size, sizeof *parts);
    *out = handle_create(part->context);
    clave_status status = parts && *out ? join(cluster, part, parts, &whole) : FAIL_NO_MEMORY();
    if (status == CLAVE_OK)
        status = shards_lend(&whole, &(*out)->array);
    hosted_release(&whole);
    free(parts);
    return keep_if_made(status, out);
}

/* ---- Taking ---------------------------------------------------------------------------------- */

/* By its lender, an array over some of the shards is not taken for the scattered whole. */
static void release_taken(void *handle)
{
    shards_release(handle);
}

clave_status clave_cluster_take_rows(clave_cluster *cluster, clave_array *scattered, int64_t first,
                                     int64_t end, clave_array **out)
{
    const Array *array = &scattered->array;
    Hosted whole = {array->layout, array_host_address(array), .shards = shards_of(array)};
    Want want = {0, {whole.layout.shape}};
    if (want.box.shape.rank)
        want.box = box_along(want.box, 0, first, end);
    *out = NULL;
    if (whole.shards)
        TRY(shards_fetch(cluster, &whole, &want, 1));
    const Shape *shape = &want.box.shape;
    TRY(clave_array_adopt(scattered->context, whole.layout.type, (size_t)shape->rank,
                          shape->lengths, NULL,
                          shape_size(shape) ? hosted_part(&whole, &want.box).first : NULL,
                          release_taken, shards_retain(whole.shards), out));
    return keep_if_made(clave_array_share_meaning(*out, scattered), out);
}

clave_status clave_cluster_take_whole(clave_cluster *cluster, clave_array *scattered,
                                      int32_t is_wanted, clave_array **out)
{
    int64_t rows = scattered->array.layout.shape.lengths[0];
    return clave_cluster_take_rows(cluster, scattered, 0, is_wanted ? rows : 0, out);
}

clave_status clave_cluster_take_own(clave_cluster *cluster, clave_array *scattered, int64_t *first,
                                    clave_array **out)
{
    const Shards *shards = shards_of(&scattered->array);
    int64_t rows = scattered->array.layout.shape.lengths[0], ends[2];
    for (int32_t i = 0; i < 2; i++)
        ends[i] = shards && shards->axis == 0 ? min_i64(rows, shards->starts[cluster->rank + i])
                                              : share_start(rows, cluster->rank + i, cluster->size);
    *first = ends[0];
    return clave_cluster_take_rows(cluster, scattered, ends[0], ends[1], out);
}
