#include "runtime/multi/scatter.h"

#include "core/integer.h"

#include <stdlib.h>

/* ---- Memory ---------------------------------------------------------------------------------- */

clave_status scatter_create(const clave_cluster *cluster, clave_type type, const Shape *shape,
                            bool is_file, Hosted *out)
{
    Scatter *scatter = calloc(1, sizeof *scatter + ((size_t)cluster->size + 1) * sizeof(int64_t));
    if (!scatter)
        return FAIL_NO_MEMORY();
    *out = (Hosted){layout_dense(type, shape), .scatter = scatter_retain(scatter)};
    TRY(spill_create_sparse((uint64_t)(shape_size(shape) * type_info[type].size), is_file,
                            &scatter->spill));
    out->first = scatter->spill->bytes;
    return CLAVE_OK;
}

Scatter *scatter_retain(Scatter *scatter)
{
    if (scatter)
        scatter->references++;
    return scatter;
}

void scatter_release(void *scatter)
{
    Scatter *own = scatter;
    if (!own || --own->references)
        return;
    spill_release(own->spill);
    free(own);
}

clave_status scatter_lend(const Hosted *whole, Array *out)
{
    TRY(array_borrow_remote(whole->layout, whole->first, (Lender){scatter_release, whole->scatter},
                            out));
    scatter_retain(whole->scatter);
    return CLAVE_OK;
}

Scatter *scatter_of(const Array *array)
{
    const Lender *lender = &array->storage->lender;
    return lender->release == scatter_release ? lender->owner : NULL;
}

/* Leaves what of the box is in the rank's slab, and is false if that is nothing. */
static bool clip_to_slab(const Hosted *whole, int32_t rank, Box *box)
{
    const Scatter *scatter = whole->scatter;
    int64_t start = scatter->starts[rank], end = scatter->starts[rank + 1];
    if (box->shape.rank == 0)
        return start < end;
    start = greater(start, box->starts[scatter->axis]);
    end = lesser(end, box_end(box, scatter->axis));
    *box = box_along(*box, scatter->axis, start, greater(start, end));
    return shape_size(&box->shape) > 0;
}

/* Huge pages would fill the gaps in a box, so only a file needs those reserved. */
static clave_status reserve(const Hosted *whole, const Box *box)
{
    const Spill *spill = whole->scatter->spill;
    Hosted part = hosted_part(whole, box);
    size_t bytes = (size_t)layout_extent(&part.layout).count * clave_type_size(part.layout.type);
    return hosted_is_solid(&part) || spill->sparse_file != NO_HANDLE
               ? spill_reserve(spill, part.first, bytes)
               : CLAVE_OK;
}

clave_status scatter_reserve_slab(const Hosted *whole, int32_t rank)
{
    Box slab = {whole->layout.shape};
    return clip_to_slab(whole, rank, &slab) ? reserve(whole, &slab) : CLAVE_OK;
}

/* ---- Fetching -------------------------------------------------------------------------------- */

typedef LIST(Want) Wants;
typedef LIST(clave_parcel) Parcels;

typedef struct Fetch {
    clave_cluster *cluster;
    const Hosted *arrays;
    const Want *wants;
    size_t want_count;
    Arena arena;
    Wants *asked, *owed; /* by rank */
} Fetch;

static void insist(Fetch *fetch, clave_status status)
{
    if (status != CLAVE_OK)
        arena_abandon(&fetch->arena, status);
}

static bool overlap(const Want *a, const Want *b)
{
    for (int64_t axis = 0; a->array == b->array && axis < a->box.shape.rank; axis++) {
        if (box_end(&a->box, axis) <= b->box.starts[axis] ||
            box_end(&b->box, axis) <= a->box.starts[axis])
            return false;
    }
    return a->array == b->array;
}

/* Two parcels must not land on the same bytes. */
static void ask(Fetch *fetch, Wants *asked, Want want)
{
    for (size_t i = 0; i < asked->count;) {
        if (!overlap(&asked->items[i++], &want))
            continue;
        want.box = box_around(&want.box, &asked->items[i - 1].box);
        asked->items[i - 1] = asked->items[--asked->count];
        i = 0;
    }
    LIST_PUSH(&fetch->arena, *asked, want);
}

static void swap_wants(Fetch *fetch)
{
    clave_cluster *cluster = fetch->cluster;
    size_t size = (size_t)cluster->size;
    uint64_t *counts = ARENA_NEW(&fetch->arena, uint64_t, size);
    uint64_t *all_counts = ARENA_NEW(&fetch->arena, uint64_t, size * size);
    for (size_t peer = 0; peer < size; peer++)
        counts[peer] = fetch->asked[peer].count;
    insist(fetch, cluster->gather(cluster, counts, size * sizeof *counts, all_counts));
    clave_parcel *sent = ARENA_NEW(&fetch->arena, clave_parcel, 2 * size), *received = sent + size;
    for (int32_t peer = 0; peer < cluster->size; peer++) {
        Wants *asked = &fetch->asked[peer], *owed = &fetch->owed[peer];
        owed->count = (size_t)all_counts[(size_t)peer * size + (size_t)cluster->rank];
        owed->items = ARENA_NEW(&fetch->arena, Want, owed->count);
        sent[peer] = (clave_parcel){asked->items, asked->count * sizeof(Want), peer};
        received[peer] = (clave_parcel){owed->items, owed->count * sizeof(Want), peer};
    }
    insist(fetch, cluster->exchange(cluster, sent, size, received, size));
}

static Hosted part_for(const Fetch *fetch, const Want *want)
{
    return hosted_part(&fetch->arrays[want->array], &want->box);
}

/* A box travels from and to where it lies, unless it has gaps. */
static Parcels make_parcels(Fetch *fetch, const Wants *by_rank)
{
    Parcels parcels = {0};
    for (int32_t peer = 0; peer < fetch->cluster->size; peer++) {
        for (size_t i = 0; i < by_rank[peer].count; i++) {
            Hosted part = part_for(fetch, &by_rank[peer].items[i]);
            size_t bytes =
                (size_t)shape_size(&part.layout.shape) * clave_type_size(part.layout.type);
            char *first =
                hosted_is_solid(&part) ? part.first : ARENA_NEW(&fetch->arena, char, bytes);
            LIST_PUSH(&fetch->arena, parcels, (clave_parcel){first, bytes, peer});
        }
    }
    return parcels;
}

static void repack(const Fetch *fetch, const Wants *by_rank, Parcels parcels, bool packs)
{
    size_t next = 0;
    for (int32_t peer = 0; peer < fetch->cluster->size; peer++) {
        for (size_t i = 0; i < by_rank[peer].count && next < parcels.count; i++, next++) {
            Hosted part = part_for(fetch, &by_rank[peer].items[i]);
            Hosted packed = {layout_dense(part.layout.type, &part.layout.shape),
                             parcels.items[next].bytes};
            if (packed.first != part.first)
                hosted_copy(packs ? &packed : &part, packs ? &part : &packed);
        }
    }
}

static void fetch_all(void *state)
{
    Fetch *fetch = state;
    clave_cluster *cluster = fetch->cluster;
    fetch->asked = ARENA_NEW(&fetch->arena, Wants, (size_t)cluster->size);
    fetch->owed = ARENA_NEW(&fetch->arena, Wants, (size_t)cluster->size);
    for (int32_t peer = 0; peer < cluster->size; peer++) {
        Wants *asked = &fetch->asked[peer];
        for (size_t i = 0; peer != cluster->rank && i < fetch->want_count; i++) {
            Want want = fetch->wants[i];
            if (clip_to_slab(&fetch->arrays[want.array], peer, &want.box))
                ask(fetch, asked, want);
        }
        for (size_t i = 0; i < asked->count; i++)
            insist(fetch, reserve(&fetch->arrays[asked->items[i].array], &asked->items[i].box));
    }
    swap_wants(fetch);
    Parcels sent = make_parcels(fetch, fetch->owed), received = make_parcels(fetch, fetch->asked);
    repack(fetch, fetch->owed, sent, true);
    insist(fetch,
           cluster->exchange(cluster, sent.items, sent.count, received.items, received.count));
    repack(fetch, fetch->asked, received, false);
}

clave_status scatter_fetch(clave_cluster *cluster, const Hosted *arrays, const Want *wants,
                           size_t count)
{
    Fetch fetch = {cluster, arrays, wants, count};
    clave_status status = arena_attempt(&fetch.arena, fetch_all, &fetch);
    arena_free(&fetch.arena);
    return status;
}

clave_status scatter_fetch_whole(clave_cluster *cluster, const Hosted *whole)
{
    return scatter_fetch(cluster, whole, &(Want){0, {whole->layout.shape}}, 1);
}
