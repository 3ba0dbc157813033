#include "runtime/multi/ranks.h"

#include "compiler/partition/chunk.h"
#include "core/integer.h"
#include "runtime/multi/merge.h"

#include <stdlib.h>
#include <string.h>

/* With so many, a rank fetches about a twentieth more keys than its share. */
enum { SAMPLES_IN_A_RUN_FOR_EACH_RANK = 32, MAX_SAMPLES = 1 << 23 };

/* ---- Agreeing -------------------------------------------------------------------------------- */

clave_status ranks_settle_terms(clave_cluster *cluster, Terms *terms)
{
    Terms *all = calloc((size_t)cluster->size, sizeof *all);
    clave_status status =
        all ? cluster->gather(cluster, terms, sizeof *terms, all) : FAIL_NO_MEMORY();
    for (int32_t rank = 0; status == CLAVE_OK && rank < cluster->size; rank++) {
        Grain *grain = &terms->grain;
        terms->target = all[0].target;
        terms->roomiest_bytes = min_i64(terms->roomiest_bytes, all[rank].roomiest_bytes);
        grain->chunk_bytes = min_i64(grain->chunk_bytes, all[rank].grain.chunk_bytes);
        grain->is_roomiest &= all[rank].grain.is_roomiest;
        grain->fewest_chunks = max_i64(grain->fewest_chunks, all[rank].grain.fewest_chunks);
    }
    terms->grain.fewest_chunks =
        divide_up(terms->grain.fewest_chunks, cluster->size) * cluster->size;
    free(all);
    return status;
}

static void mix(uint64_t *hash, const void *bytes, size_t size)
{
    *hash = hash_bytes((uint64_t[]){*hash, hash_bytes(bytes, size)}, 2 * sizeof *hash);
}

static uint64_t fingerprint(const Request *request, const Partition *partition)
{
    uint64_t hash = hash_bytes(request->text, strlen(request->text));
    for (size_t id = 0; id < partition->whole.graph.nodes.count; id++) {
        const Node *node = partition->whole.graph.nodes.items[id];
        mix(&hash, &node->type, sizeof node->type);
        mix(&hash, &node->shape, sizeof node->shape);
        mix(&hash, &node->number, sizeof node->number);
    }
    for (size_t i = 0; i < partition->phases.count; i++) {
        const Phase *phase = partition->phases.items[i];
        mix(&hash, phase->starts.items, phase->starts.count * sizeof(int64_t));
    }
    return hash;
}

clave_status ranks_compare(clave_cluster *cluster, const Request *request,
                           const Partition *partition)
{
    uint64_t own = fingerprint(request, partition),
             *all = calloc((size_t)cluster->size, sizeof own);
    clave_status status = all ? cluster->gather(cluster, &own, sizeof own, all) : FAIL_NO_MEMORY();
    for (int32_t rank = 1; status == CLAVE_OK && rank < cluster->size; rank++) {
        if (all[rank] != all[0])
            status = FAIL(CLAVE_ERROR_ARGUMENT,
                          "ranks 0 and %d differ in the formula, in a number, or in the type or "
                          "shape of an input; all must see the same files",
                          rank);
    }
    free(all);
    return status;
}

/* ---- Who holds what -------------------------------------------------------------------------- */

size_t ranks_first_chunk(const clave_cluster *cluster, int32_t rank, const Phase *phase)
{
    return (size_t)share_start((int64_t)phase_chunk_count(phase), rank,
                               cluster ? cluster->size : 1);
}

/* `starts` has the place of each chunk along the axis; if it is NULL, each has one row. */
static clave_status give_out_slabs(const clave_cluster *cluster, const Phase *phase,
                                   const int64_t *starts, const Hosted *whole)
{
    for (int32_t rank = 0; rank <= cluster->size; rank++) {
        size_t chunk = ranks_first_chunk(cluster, rank, phase);
        whole->shards->starts[rank] = starts ? starts[chunk] : (int64_t)chunk;
    }
    return shards_reserve_slab(whole, cluster->rank);
}

clave_status ranks_create_store(const clave_cluster *cluster, const Phase *phase, size_t index,
                                bool is_file, Hosted *out)
{
    const Node *store = phase->stores.items[index];
    bool is_placed = phase_places(phase, index);
    TRY(shards_create(cluster, store->type, &store->shape, is_file, out));
    out->shards->axis = is_placed ? phase->axis : 0;
    return give_out_slabs(cluster, phase, is_placed ? phase->starts.items : NULL, out);
}

clave_status ranks_share_counts(clave_cluster *cluster, const Phase *phase, const Hosted *counts,
                                const Hosted *values)
{
    TRY(shards_fetch_whole(cluster, counts));
    int64_t total = 0;
    size_t chunk = 0;
    for (int32_t rank = 0; rank <= cluster->size; rank++) {
        for (; chunk < ranks_first_chunk(cluster, rank, phase); chunk++)
            total += ((const int64_t *)counts->first)[chunk];
        values->shards->starts[rank] = total;
    }
    return shards_reserve_slab(values, cluster->rank);
}

/* ---- Samples --------------------------------------------------------------------------------- */

static bool sorts_runs(const Partition *partition, const Phase *phase)
{
    for (size_t id = 0; id < partition->whole.graph.nodes.count; id++) {
        const Node *node = partition->whole.graph.nodes.items[id];
        if (node->kind == NODE_INPUT && node->variant == FILLED_BY_MERGING &&
            ((const Runs *)node->settings)->phase == phase)
            return true;
    }
    return false;
}

clave_status ranks_share_samples(clave_cluster *cluster, const Partition *partition,
                                 const Phase *phase, Hosted *arrays)
{
    if (!sorts_runs(partition, phase))
        return CLAVE_OK;
    Hosted *keys = &arrays[phase->stores.items[0]->input];
    const int64_t *places = phase->starts.items;
    size_t runs = phase_chunk_count(phase), size = clave_type_size(keys->layout.type);
    Samples *samples = keys->samples = calloc(1, sizeof *samples + (runs + 1) * sizeof(int64_t));
    if (!samples)
        return FAIL_NO_MEMORY();
    int64_t wanted = SAMPLES_IN_A_RUN_FOR_EACH_RANK * (int64_t)runs * cluster->size;
    samples->step = divide_up(places[runs], min_i64(wanted, MAX_SAMPLES));
    for (size_t i = 0; i < runs; i++)
        samples->starts[i + 1] =
            samples->starts[i] + divide_up(places[i + 1] - places[i], samples->step);
    TRY(shards_create(cluster, keys->layout.type, &(Shape){1, {samples->starts[runs]}}, false,
                      &samples->keys));
    TRY(give_out_slabs(cluster, phase, samples->starts, &samples->keys));
    for (size_t i = ranks_first_chunk(cluster, cluster->rank, phase);
         i < ranks_first_chunk(cluster, cluster->rank + 1, phase); i++) {
        char *next = samples->keys.first + (size_t)samples->starts[i] * size;
        for (int64_t place = places[i]; place < places[i + 1]; place += samples->step, next += size)
            memcpy(next, keys->first + (size_t)place * size, size);
    }
    return shards_fetch_whole(cluster, &samples->keys);
}

/* ---- Windows --------------------------------------------------------------------------------- */

typedef struct Needed {
    const Hosted *arrays;
    Chunk chunk;
    Arena arena;
    LIST(Want) wants;
} Needed;

static void want_share_of_runs(Needed *needed, const InputWindow *window, const Runs *runs)
{
    const Shape *shape = &window->input->shape;
    int64_t keys = runs->phase->stores.items[0]->input, first = box_first(&window->box, shape);
    Stretch *stretches = ARENA_NEW(&needed->arena, Stretch, phase_chunk_count(runs->phase));
    clave_status status = merge_bracket(&needed->arrays[keys], runs, first,
                                        first + shape_size(&window->box.shape), stretches);
    if (status != CLAVE_OK)
        arena_abandon(&needed->arena, status);
    for (size_t i = 0; i < phase_chunk_count(runs->phase); i++) {
        Box box = phase_box(runs->phase, stretches[i].low, stretches[i].high);
        LIST_PUSH(&needed->arena, needed->wants, (Want){window->input->input, box});
    }
}

static void want_windows(void *state)
{
    Needed *needed = state;
    for (size_t i = 0; i < needed->chunk.windows.count; i++) {
        const InputWindow *window = &needed->chunk.windows.items[i];
        const Node *source =
            window->input->variant == FILLED_BY_GATHERING ? window->input->settings : NULL;
        if (source && needed->arrays[source->input].shards)
            LIST_PUSH(&needed->arena, needed->wants, (Want){source->input, {source->shape}});
        if (window->input->variant == FILLED_BY_MERGING)
            want_share_of_runs(needed, window, window->input->settings);
        else if (needed->arrays[window->input->input].shards)
            LIST_PUSH(&needed->arena, needed->wants, (Want){window->input->input, window->box});
    }
}

clave_status ranks_fetch_windows(clave_cluster *cluster, const Partition *partition,
                                 const Phase *phase, const Hosted *arrays)
{
    Needed needed = {arrays};
    clave_status status = CLAVE_OK;
    for (size_t i = ranks_first_chunk(cluster, cluster->rank, phase);
         status == CLAVE_OK && i < ranks_first_chunk(cluster, cluster->rank + 1, phase); i++) {
        needed.chunk = chunk_of(partition, phase, i);
        status = chunk_open(&needed.chunk);
        if (status == CLAVE_OK)
            status = arena_attempt(&needed.arena, want_windows, &needed);
        chunk_close(&needed.chunk);
    }
    if (status == CLAVE_OK)
        status = shards_fetch(cluster, arrays, needed.wants.items, needed.wants.count);
    arena_free(&needed.arena);
    return status;
}
