#include "runtime/multi/ranks.h"

#include "compiler/partition/piece.h"
#include "core/integer.h"
#include "runtime/multi/merge.h"

#include <stdlib.h>
#include <string.h>

/* With so many, a rank fetches about a twentieth more keys than its share. */
enum { SAMPLES_IN_A_RUN_FOR_EACH_RANK = 32, MOST_SAMPLES = 1 << 23 };

/* ---- Agreeing -------------------------------------------------------------------------------- */

clave_status ranks_settle_terms(clave_cluster *cluster, Terms *terms)
{
    Terms *all = calloc((size_t)cluster->size, sizeof *all);
    clave_status status =
        all ? cluster->gather(cluster, terms, sizeof *terms, all) : FAIL_NO_MEMORY();
    for (int32_t rank = 0; status == CLAVE_OK && rank < cluster->size; rank++) {
        Grain *grain = &terms->grain;
        terms->target = all[0].target;
        terms->roomiest_bytes = lesser(terms->roomiest_bytes, all[rank].roomiest_bytes);
        grain->piece_bytes = lesser(grain->piece_bytes, all[rank].grain.piece_bytes);
        grain->fewest_pieces = greater(grain->fewest_pieces, all[rank].grain.fewest_pieces);
    }
    terms->grain.fewest_pieces =
        divide_up(terms->grain.fewest_pieces, cluster->size) * cluster->size;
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
    for (size_t i = 0; i < partition->sweeps.count; i++) {
        const Sweep *sweep = partition->sweeps.items[i];
        mix(&hash, sweep->starts.items, sweep->starts.count * sizeof(int64_t));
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

size_t ranks_first_piece(const clave_cluster *cluster, int32_t rank, const Sweep *sweep)
{
    return (size_t)share_start((int64_t)sweep_piece_count(sweep), rank,
                               cluster ? cluster->size : 1);
}

/* `starts` has the place of each piece along the axis; if it is NULL, each has one row. */
static clave_status give_out_slabs(const clave_cluster *cluster, const Sweep *sweep,
                                   const int64_t *starts, const Hosted *whole)
{
    for (int32_t rank = 0; rank <= cluster->size; rank++) {
        size_t piece = ranks_first_piece(cluster, rank, sweep);
        whole->scatter->starts[rank] = starts ? starts[piece] : (int64_t)piece;
    }
    return scatter_reserve_slab(whole, cluster->rank);
}

clave_status ranks_create_store(const clave_cluster *cluster, const Sweep *sweep, size_t index,
                                bool is_file, Hosted *out)
{
    const Node *store = sweep->stores.items[index];
    bool is_placed = sweep_places(sweep, index);
    TRY(scatter_create(cluster, store->type, &store->shape, is_file, out));
    out->scatter->axis = is_placed ? sweep->axis : 0;
    return give_out_slabs(cluster, sweep, is_placed ? sweep->starts.items : NULL, out);
}

clave_status ranks_share_counts(clave_cluster *cluster, const Sweep *sweep, const Hosted *counts,
                                const Hosted *values)
{
    TRY(scatter_fetch_whole(cluster, counts));
    int64_t total = 0;
    size_t piece = 0;
    for (int32_t rank = 0; rank <= cluster->size; rank++) {
        for (; piece < ranks_first_piece(cluster, rank, sweep); piece++)
            total += ((const int64_t *)counts->first)[piece];
        values->scatter->starts[rank] = total;
    }
    return scatter_reserve_slab(values, cluster->rank);
}

/* ---- Samples --------------------------------------------------------------------------------- */

static bool sorts_runs(const Partition *partition, const Sweep *sweep)
{
    for (size_t id = 0; id < partition->whole.graph.nodes.count; id++) {
        const Node *node = partition->whole.graph.nodes.items[id];
        if (node->kind == NODE_INPUT && node->settings &&
            ((const Runs *)node->settings)->sweep == sweep)
            return true;
    }
    return false;
}

clave_status ranks_share_samples(clave_cluster *cluster, const Partition *partition,
                                 const Sweep *sweep, Hosted *arrays)
{
    if (!sorts_runs(partition, sweep))
        return CLAVE_OK;
    Hosted *keys = &arrays[sweep->stores.items[0]->input];
    const int64_t *places = sweep->starts.items;
    size_t runs = sweep_piece_count(sweep), size = clave_type_size(keys->layout.type);
    Samples *samples = keys->samples = calloc(1, sizeof *samples + (runs + 1) * sizeof(int64_t));
    if (!samples)
        return FAIL_NO_MEMORY();
    int64_t wanted = SAMPLES_IN_A_RUN_FOR_EACH_RANK * (int64_t)runs * cluster->size;
    samples->step = divide_up(places[runs], lesser(wanted, MOST_SAMPLES));
    for (size_t i = 0; i < runs; i++)
        samples->starts[i + 1] =
            samples->starts[i] + divide_up(places[i + 1] - places[i], samples->step);
    TRY(scatter_create(cluster, keys->layout.type, &(Shape){1, {samples->starts[runs]}}, false,
                       &samples->keys));
    TRY(give_out_slabs(cluster, sweep, samples->starts, &samples->keys));
    for (size_t i = ranks_first_piece(cluster, cluster->rank, sweep);
         i < ranks_first_piece(cluster, cluster->rank + 1, sweep); i++) {
        char *next = samples->keys.first + (size_t)samples->starts[i] * size;
        for (int64_t place = places[i]; place < places[i + 1]; place += samples->step, next += size)
            memcpy(next, keys->first + (size_t)place * size, size);
    }
    return scatter_fetch_whole(cluster, &samples->keys);
}

/* ---- Windows --------------------------------------------------------------------------------- */

typedef struct Needed {
    const Hosted *arrays;
    Piece piece;
    Arena arena;
    LIST(Want) wants;
} Needed;

static void want_share_of_runs(Needed *needed, const InputWindow *window, const Runs *runs)
{
    const Shape *shape = &window->input->shape;
    int64_t keys = runs->sweep->stores.items[0]->input, first = box_first(&window->box, shape);
    Stretch *stretches = ARENA_NEW(&needed->arena, Stretch, sweep_piece_count(runs->sweep));
    clave_status status = merge_bracket(&needed->arrays[keys], runs, first,
                                        first + shape_size(&window->box.shape), stretches);
    if (status != CLAVE_OK)
        arena_abandon(&needed->arena, status);
    for (size_t i = 0; i < sweep_piece_count(runs->sweep); i++) {
        Box box = sweep_box(runs->sweep, stretches[i].low, stretches[i].high);
        LIST_PUSH(&needed->arena, needed->wants, (Want){window->input->input, box});
    }
}

static void want_windows(void *state)
{
    Needed *needed = state;
    for (size_t i = 0; i < needed->piece.windows.count; i++) {
        const InputWindow *window = &needed->piece.windows.items[i];
        if (window->input->settings)
            want_share_of_runs(needed, window, window->input->settings);
        else if (needed->arrays[window->input->input].scatter)
            LIST_PUSH(&needed->arena, needed->wants, (Want){window->input->input, window->box});
    }
}

clave_status ranks_fetch_windows(clave_cluster *cluster, const Partition *partition,
                                 const Sweep *sweep, const Hosted *arrays)
{
    Needed needed = {arrays};
    clave_status status = CLAVE_OK;
    for (size_t i = ranks_first_piece(cluster, cluster->rank, sweep);
         status == CLAVE_OK && i < ranks_first_piece(cluster, cluster->rank + 1, sweep); i++) {
        needed.piece = piece_of(partition, sweep, i);
        status = piece_open(&needed.piece);
        if (status == CLAVE_OK)
            status = arena_attempt(&needed.arena, want_windows, &needed);
        piece_close(&needed.piece);
    }
    if (status == CLAVE_OK)
        status = scatter_fetch(cluster, arrays, needed.wants.items, needed.wants.count);
    arena_free(&needed.arena);
    return status;
}
