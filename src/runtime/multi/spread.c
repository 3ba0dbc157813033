#include "runtime/multi/spread.h"

#include "backend/transfer.h"
#include "core/integer.h"
#include "runtime/array/mirror.h"
#include "runtime/multi/dispatcher.h"
#include "runtime/multi/ranks.h"

#include <stdlib.h>
#include <string.h>

/* Below these, smaller chunks are not tried: planning them would take too long. */
enum { SMALLEST_TRIED_CHUNK_BYTES = 256, ELEMENTS_FOR_EACH_TRIED_BYTE = 256 };

typedef struct ChunkedStage {
    Dispatcher dispatcher;
    Executor *executor;
    const Request *request;
    clave_cluster *cluster; /* or NULL */
    Terms terms;
    Partition partition;
    Hosted *arrays;
    size_t array_count;
    int64_t spare_memory; /* on the host */
} ChunkedStage;

/* ---- Planning -------------------------------------------------------------------------------- */

static clave_status plan_for(ChunkedStage *stage, const Terms *terms)
{
    partition_free(&stage->partition);
    Catalogue own = stage->request->catalogue;
    return partition_make(&stage->partition,
                          own ? own : stage->dispatcher.placement->engine->plans.catalogue,
                          &terms->target, stage->request, terms->grain);
}

/* The size of the chunks also decides which phases there are, so a smaller one may do where a
 * larger does not. All that a lower limit would have tried are tried, so more memory never
 * fails. */
static bool plan_smaller(ChunkedStage *stage)
{
    Terms *terms = &stage->terms;
    int64_t least = max_i64(SMALLEST_TRIED_CHUNK_BYTES,
                            stage->partition.largest_elements / ELEMENTS_FOR_EACH_TRIED_BYTE);
    while ((terms->grain.chunk_bytes = chunk_size_below(terms->grain.chunk_bytes)) >= least) {
        if (plan_for(stage, terms) == CLAVE_OK)
            return true;
    }
    return false;
}

static clave_status fail_to_cut(const ChunkedStage *stage)
{
    uint64_t whole_bytes = stage->dispatcher.placement->whole_bytes;
    uint64_t smallest = (uint64_t)stage->partition.smallest_bytes / 3 * 4;
    uint64_t needed =
        whole_bytes && whole_bytes < smallest && !stage->cluster ? whole_bytes : smallest;
    needed += needed / 16; /* so that it is still enough once it is rounded */
    return FAIL(CLAVE_ERROR_MEMORY,
                "out of device memory: this cannot be cut into small enough chunks. It needs %s, "
                "and %s is free; %s%s",
                byte_count(needed).text, byte_count(buffer_room(stage->executor)).text,
                stage->executor->memory_limit ? "raise --memory-limit"
                                              : "use smaller arrays or a narrower type",
                clave_last_error());
}

static clave_status plan_smaller_or_refuse(ChunkedStage *stage)
{
    clave_status status = fail_to_cut(stage);
    char *refusal = strdup(clave_last_error());
    if (refusal && placement_needs_chunks(stage->dispatcher.placement))
        status = plan_smaller(stage) ? CLAVE_OK : FAIL(status, "%s", refusal);
    free(refusal);
    return status;
}

/* Not if the work only moves to one device that reads host memory where it lies. */
static bool gains_from_short_chunks(const ChunkedStage *stage)
{
    const Placement *placement = stage->dispatcher.placement;
    const DeviceSet *device_set = placement->engine->device_set;
    return placement_needs_chunks(placement) || placement->is_shared || stage->cluster ||
           !device_set->members[placement->lead].tuning.share_memory;
}

/* Short chunks overlap best. What has none that short gets one worker, and all the memory. */
static clave_status plan_chunks(ChunkedStage *stage)
{
    const Placement *placement = stage->dispatcher.placement;
    Terms *terms = &stage->terms;
    terms->target = placement->engine->device_set->members[placement->lead].tuning.target;
    stage->dispatcher.is_roomy = !gains_from_short_chunks(stage);
    terms->grain =
        (Grain){dispatcher_chunk_bytes(&stage->dispatcher, stage->dispatcher.is_roomy),
                placement->fewest_chunks, stage->dispatcher.is_roomy, placement->is_shared};
    terms->roomiest_bytes = dispatcher_chunk_bytes(&stage->dispatcher, true);
    if (stage->cluster)
        TRY(ranks_settle_terms(stage->cluster, terms));
    clave_status status = plan_for(stage, terms);
    if (status == CLAVE_ERROR_MEMORY) {
        stage->dispatcher.is_roomy = terms->grain.is_roomiest = true;
        terms->grain.chunk_bytes = terms->roomiest_bytes;
        status = plan_for(stage, terms);
    }
    if (status == CLAVE_ERROR_MEMORY && stage->partition.smallest_bytes != INT64_MAX)
        status = plan_smaller_or_refuse(stage);
    TRY(status);
    return stage->cluster ? ranks_compare(stage->cluster, stage->request, &stage->partition)
                          : CLAVE_OK;
}

/* ---- Arrays on the host ---------------------------------------------------------------------- */

/* False if they must go to a file. */
static bool claim_memory(ChunkedStage *stage, int64_t bytes)
{
    bool fits = bytes <= stage->spare_memory;
    stage->spare_memory -= fits ? bytes : 0;
    return fits;
}

static clave_status create(ChunkedStage *stage, clave_type type, const Shape *shape, Hosted *out)
{
    return hosted_create(type, shape,
                         !claim_memory(stage, shape_size(shape) * type_info[type].size), out);
}

/* A rank may fetch as much again as its share, or all of a row for each chunk. */
static clave_status create_store(ChunkedStage *stage, const Phase *phase, size_t index)
{
    const Node *store = phase->stores.items[index];
    Hosted *out = &stage->arrays[store->input];
    if (!stage->cluster)
        return out->first ? CLAVE_OK : create(stage, store->type, &store->shape, out);
    int64_t bytes = shape_size(&store->shape) * type_info[store->type].size;
    if (phase_places(phase, index))
        bytes = min_i64(bytes, 2 * divide_up(bytes, min_i64(stage->cluster->size,
                                                            (int64_t)phase_chunk_count(phase))));
    return ranks_create_store(stage->cluster, phase, index, !claim_memory(stage, bytes), out);
}

/* Its `first` is NULL if the host cannot address the array. */
static Hosted hosted_over(const Array *array)
{
    Hosted hosted = {array->layout, array_host_address(array)};
    hosted.layout.offset = 0;
    return hosted;
}

static clave_status host_input(ChunkedStage *stage, const Array *array, Hosted *out)
{
    *out = hosted_over(array);
    out->shards = shards_retain(shards_of(array));
    if (out->first || array_bytes(array) == 0)
        return CLAVE_OK;
    Layout layout = out->layout;
    Extent extent = layout_extent(&array->layout);
    int64_t size = type_info[layout.type].size;
    TRY(create(stage, layout.type, &(Shape){1, {extent.count}}, out));
    out->layout = layout;
    out->first += (array->layout.offset - extent.first) * size;
    return transfer_download(array->storage->buffer, (size_t)(extent.first * size),
                             out->spill->bytes, out->spill->size);
}

static bool overlap_on_host(const Hosted *a, const Hosted *b)
{
    Extent of_a = layout_extent(&a->layout), of_b = layout_extent(&b->layout);
    int64_t a_size = type_info[a->layout.type].size, b_size = type_info[b->layout.type].size;
    intptr_t a_start = (intptr_t)a->first + (intptr_t)(of_a.first * a_size);
    intptr_t b_start = (intptr_t)b->first + (intptr_t)(of_b.first * b_size);
    return a_start < b_start + of_b.count * b_size && b_start < a_start + of_a.count * a_size;
}

static bool is_also_read(const Request *request, const Array *output)
{
    Hosted place = hosted_over(output);
    for (size_t i = 0; i < request->input_count + request->intermediate_count; i++) {
        if (request->inputs[i].kind != INPUT_ARRAY)
            continue;
        const Array *input = array_of(request->inputs[i].layout);
        Hosted read = hosted_over(input);
        if (place.first && read.first ? overlap_on_host(&place, &read)
                                      : arrays_overlap(output, input))
            return true;
    }
    return false;
}

bool spread_writes_in_place(const Request *request)
{
    for (size_t i = 0; i < request->result_count; i++) {
        if (is_also_read(request, array_of(request->outputs[i])))
            return true;
    }
    return false;
}

/* All at once, so that what cannot fit is refused before any work. */
static clave_status host_arrays(ChunkedStage *stage, bool has_outputs)
{
    const Partition *partition = &stage->partition;
    const Request *request = stage->request;
    for (size_t id = 0; id < partition->whole.graph.nodes.count; id++) {
        const Node *node = partition->whole.graph.nodes.items[id];
        if (node->kind == NODE_INPUT && (size_t)node->input < partition->first_store)
            TRY(host_input(stage, array_of(request->inputs[node->input].layout),
                           &stage->arrays[node->input]));
    }
    for (size_t i = 0; has_outputs && i < partition->whole.output_count; i++) {
        const Node *store = partition->results[i].node;
        const Array *output = array_of(request->outputs[i]);
        /* Chunks write an output where it lies, if the host can reach it. */
        if (shape_size(&store->shape) > 0 && !is_also_read(request, output)) {
            stage->arrays[store->input] = hosted_over(output);
            output->storage->writes_begun++;
        }
    }
    for (size_t i = 0; i < partition->phases.count; i++) {
        const Phase *phase = partition->phases.items[i];
        for (size_t store = 0; store < phase->stores.count; store++)
            TRY(create_store(stage, phase, store));
    }
    return CLAVE_OK;
}

/* ---- Running phases -------------------------------------------------------------------------- */

/* Of this rank's chunks; or, for the next rank, the end of them. */
static size_t first_chunk(const ChunkedStage *stage, const Phase *phase, int32_t ranks_on)
{
    return ranks_first_chunk(stage->cluster, (stage->cluster ? stage->cluster->rank : 0) + ranks_on,
                             phase);
}

/* Moves each chunk's values up to those before, and leaves the total as the first count. */
static clave_status close_gaps(const ChunkedStage *stage, const Phase *phase)
{
    Hosted *counts = &stage->arrays[phase->stores.items[0]->input];
    const Hosted *values = &stage->arrays[phase->stores.items[1]->input];
    if (stage->cluster)
        TRY(ranks_share_counts(stage->cluster, phase, counts, values));
    int64_t *each = (int64_t *)counts->first, total = 0, size = type_info[values->layout.type].size;
    for (size_t i = 0; i < phase_chunk_count(phase); total += each[i++]) {
        if (i >= first_chunk(stage, phase, 0) && i < first_chunk(stage, phase, 1))
            memmove(values->first + total * size, values->first + phase->starts.items[i] * size,
                    (size_t)(each[i] * size));
    }
    each[0] = total;
    counts->layout = layout_dense(CLAVE_I64, &(Shape){1, {1}});
    return CLAVE_OK;
}

static clave_status run_phase(ChunkedStage *stage, const Phase *phase)
{
    const Partition *partition = &stage->partition;
    if (stage->cluster)
        TRY(ranks_fetch_windows(stage->cluster, partition, phase, stage->arrays));
    TRY(dispatcher_phase(&stage->dispatcher, phase, first_chunk(stage, phase, 0),
                         first_chunk(stage, phase, 1)));
    if (stage->cluster)
        TRY(ranks_share_samples(stage->cluster, partition, phase, stage->arrays));
    if (phase->kind == PHASE_PACKED)
        TRY(close_gaps(stage, phase));
    for (size_t store = 0; store < partition->stores.count; store++) {
        if (partition->stores.items[store].last_phase == phase->number)
            hosted_release(&stage->arrays[partition->first_store + store]);
    }
    return CLAVE_OK;
}

static clave_status run_phases(ChunkedStage *stage)
{
    Phase *const *phases = stage->partition.phases.items;
    for (size_t i = 0; i < stage->partition.phases.count; i++)
        stage->dispatcher.chunk_count +=
            first_chunk(stage, phases[i], 1) - first_chunk(stage, phases[i], 0);
    for (size_t i = 0; i < stage->partition.phases.count; i++)
        TRY(run_phase(stage, phases[i]));
    return CLAVE_OK;
}

/* ---- Results --------------------------------------------------------------------------------- */

static clave_status hand_over(ChunkedStage *stage, const Result *result, Array *out)
{
    Executor *executor = stage->executor;
    const Node *node = result->node;
    if (shape_size(&node->shape) == 0) {
        TRY(array_allocate(executor, node->type, &node->shape, out));
    } else if (stage->cluster) {
        const Hosted *store = &stage->arrays[node->input];
        /* It may be a size, which every rank must know. */
        if (shape_size(&store->layout.shape) == 1)
            TRY(shards_fetch_whole(stage->cluster, store));
        TRY(shards_lend(store, out));
    } else {
        Hosted *store = &stage->arrays[node->input];
        TRY(array_borrow(executor, store->layout, store->first,
                         (Lender){spill_release, store->spill}, out));
        store->spill = NULL;
    }
    out->storage->time = result->time;
    return result->categories ? categories_share(result->categories, &out->storage->categories)
                              : CLAVE_OK;
}

/* Fills an output that the chunks could not write. One on the device may have gaps, to keep. */
static clave_status deliver(ChunkedStage *stage, const Node *store, const Array *output)
{
    array_note_written(output, &(DeferredErrors){0});
    output->storage->writes_begun++;
    const Hosted *made = shape_size(&store->shape) ? &stage->arrays[store->input] : NULL;
    if (!made || !made->spill)
        return CLAVE_OK;
    if (layout_is_dense(&output->layout))
        return array_upload(output, made->first);
    Hosted place;
    clave_status status = host_input(stage, output, &place);
    if (status == CLAVE_OK)
        hosted_copy(&place, made);
    size_t start = (size_t)layout_extent(&output->layout).first * clave_type_size(store->type);
    if (status == CLAVE_OK && place.spill)
        status =
            transfer_upload(output->storage->buffer, start, place.spill->bytes, place.spill->size);
    hosted_release(&place);
    return status;
}

/* ---- One stage ------------------------------------------------------------------------------- */

/* Chunks run on other executors, and read the inputs from the host. */
static clave_status settle_inputs(const Placement *placement)
{
    const Request *request = placement->request;
    TRY(executor_finish(&placement->engine->executor));
    for (size_t i = 0; i < request->input_count + request->intermediate_count; i++) {
        if (request->inputs[i].kind != INPUT_ARRAY)
            continue;
        const Array *array = array_of(request->inputs[i].layout);
        TRY(faults_check(&placement->context->faults, &array->storage->deferred));
        mirror_close(array);
    }
    buffer_empty_pool(&placement->engine->executor);
    return CLAVE_OK;
}

static clave_status work_through(ChunkedStage *stage, Array *const *results)
{
    const Partition *partition = &stage->partition;
    TRY(settle_inputs(stage->dispatcher.placement));
    TRY(plan_chunks(stage));
    size_t count = partition->first_store + partition->stores.count;
    stage->dispatcher.arrays = stage->arrays = calloc(count + 1, sizeof *stage->arrays);
    if (!stage->arrays)
        return FAIL_NO_MEMORY();
    stage->array_count = count;
    TRY(host_arrays(stage, !results));
    TRY(run_phases(stage));
    for (size_t i = 0; i < partition->whole.output_count; i++) {
        if (results)
            TRY(hand_over(stage, &partition->results[i], results[i]));
        else
            TRY(deliver(stage, partition->results[i].node, array_of(stage->request->outputs[i])));
    }
    return CLAVE_OK;
}

clave_status spread_stage(const Placement *placement, Array *const *results)
{
    const Request *request = placement->request;
    Executor *executor = &placement->engine->executor;
    ChunkedStage stage = {{placement, &stage.partition}, executor, request, request->cluster};
    int64_t neighbours = request->cluster ? request->cluster->node_size : 1;
    stage.spare_memory =
        min_i64(executor->tuning.host_bytes, (int64_t)(spill_free_memory() / 2) / neighbours);
    dispatcher_begin(&stage.dispatcher);
    clave_status status = work_through(&stage, results);
    dispatcher_end(&stage.dispatcher);
    for (size_t i = 0; i < stage.array_count; i++)
        hosted_release(&stage.arrays[i]);
    free(stage.arrays);
    partition_free(&stage.partition);
    return status;
}
