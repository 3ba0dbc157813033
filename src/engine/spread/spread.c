#include "engine/spread/spread.h"

#include "array/mirror.h"
#include "base/integer.h"
#include "engine/catalogue.h"
#include "opencl/transfer.h"

#include <stdlib.h>
#include <string.h>

typedef struct Stage {
    Shift shift;
    const Request *request;
    Partition partition;
    Hosted *arrays;
    size_t array_count;
    int64_t spare_memory; /* on the host */
} Stage;

/* ---- Planning -------------------------------------------------------------------------------- */

/* A buffer is a little larger than was asked for, and a piece's layouts differ from the plan's. */
static int64_t usable_part(uint64_t bytes)
{
    return (int64_t)(bytes - bytes / 4);
}

static clave_status plan_for(Stage *stage, size_t workers, int64_t most_bytes)
{
    Queue *queue = &stage->shift.context->queue;
    stage->shift.workers = workers;
    stage->shift.worker_bytes = buffer_room(queue) / workers + 1;
    most_bytes = lesser(most_bytes, (int64_t)queue->device->info.largest_buffer_bytes);
    partition_free(&stage->partition);
    return partition_make(&stage->partition, all_functions, &queue->tuning.target, stage->request,
                          lesser(most_bytes, usable_part(stage->shift.worker_bytes)));
}

/* Short pieces overlap best. What has none that short gets one worker, and all the memory. */
static clave_status plan_pieces(Stage *stage, uint64_t whole_bytes)
{
    const Queue *queue = &stage->shift.context->queue;
    clave_status status = plan_for(stage, (size_t)queue->tuning.workers, queue->tuning.piece_bytes);
    if (status == CLAVE_ERROR_MEMORY)
        status = plan_for(stage, 1, INT64_MAX);
    if (status != CLAVE_ERROR_MEMORY || stage->partition.smallest_bytes == INT64_MAX)
        return status;
    uint64_t smallest = (uint64_t)stage->partition.smallest_bytes / 3 * 4;
    uint64_t needed = smallest < whole_bytes ? smallest : whole_bytes;
    needed += needed / 16; /* so that it is still enough once it is rounded */
    return FAIL(CLAVE_ERROR_MEMORY,
                "out of device memory: this cannot be cut into small enough pieces. It needs %s, "
                "and %s is free; %s%s",
                byte_count(needed).text, byte_count(buffer_room(queue)).text,
                queue->memory_limit ? "raise --memory-limit"
                                    : "use smaller arrays or a narrower type",
                clave_last_error());
}

/* ---- Arrays on the host ---------------------------------------------------------------------- */

static clave_status create(Stage *stage, clave_type type, const Shape *shape, Hosted *out)
{
    int64_t bytes = shape_size(shape) * type_info[type].size;
    bool is_file = bytes > stage->spare_memory;
    stage->spare_memory -= is_file ? 0 : bytes;
    return hosted_create(type, shape, is_file, out);
}

/* Its `first` is NULL if the host cannot address the array. */
static Hosted hosted_over(const Array *array)
{
    Hosted hosted = {array->layout, array_host_address(array)};
    hosted.layout.offset = 0;
    return hosted;
}

static clave_status host_input(Stage *stage, const Array *array, Hosted *out)
{
    *out = hosted_over(array);
    if (out->first || array_bytes(array) == 0)
        return CLAVE_OK;
    Layout layout = out->layout;
    Extent extent = layout_extent(&array->layout);
    int64_t size = type_info[layout.type].size;
    TRY(create(stage, layout.type, &(Shape){1, {extent.count}}, out));
    out->layout = layout;
    out->first += (array->layout.offset - extent.first) * size;
    return transfer_download(&stage->shift.context->queue, array->storage->buffer,
                             (size_t)(extent.first * size), out->spill->bytes, out->spill->size);
}

static bool overlap_on_host(const Hosted *a, const Hosted *b)
{
    Extent of_a = layout_extent(&a->layout), of_b = layout_extent(&b->layout);
    int64_t a_size = type_info[a->layout.type].size, b_size = type_info[b->layout.type].size;
    intptr_t a_start = (intptr_t)a->first + (intptr_t)(of_a.first * a_size);
    intptr_t b_start = (intptr_t)b->first + (intptr_t)(of_b.first * b_size);
    return a_start < b_start + of_b.count * b_size && b_start < a_start + of_a.count * a_size;
}

/* Pieces write an output where it lies, if the host can reach it and they do not read it too. */
static void aim_at_output(const Stage *stage, const Array *output, Hosted *store)
{
    Hosted place = hosted_over(output);
    for (size_t i = 0; place.first && i < stage->partition.first_store; i++) {
        if (stage->arrays[i].first && overlap_on_host(&place, &stage->arrays[i]))
            return;
    }
    *store = place;
}

/* All at once, so that what cannot fit is refused before any work. */
static clave_status host_arrays(Stage *stage, bool has_outputs)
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
        if (shape_size(&store->shape) > 0)
            aim_at_output(stage, array_of(request->outputs[i]), &stage->arrays[store->input]);
    }
    for (size_t i = 0; i < partition->stores.count; i++) {
        const Node *store = partition->stores.items[i].node;
        if (!stage->arrays[store->input].first)
            TRY(create(stage, store->type, &store->shape, &stage->arrays[store->input]));
    }
    return CLAVE_OK;
}

/* ---- Sweeping -------------------------------------------------------------------------------- */

/* Moves each piece's values up to those before, and leaves the total as the first count. */
static void close_gaps(const Stage *stage, const Sweep *sweep)
{
    Hosted *counts = &stage->arrays[sweep->stores.items[0]->input];
    const Hosted *values = &stage->arrays[sweep->stores.items[1]->input];
    int64_t *each = (int64_t *)counts->first, total = 0, size = type_info[values->layout.type].size;
    for (size_t i = 0; i < sweep_piece_count(sweep); total += each[i++])
        memmove(values->first + total * size, values->first + sweep->starts.items[i] * size,
                (size_t)(each[i] * size));
    each[0] = total;
    counts->layout = layout_dense(CLAVE_I64, &(Shape){1, {1}});
}

static clave_status run_sweeps(Stage *stage)
{
    const Partition *partition = &stage->partition;
    for (size_t i = 0; i < partition->sweeps.count; i++)
        stage->shift.piece_count += sweep_piece_count(partition->sweeps.items[i]);
    TRY(crew_begin(&stage->shift));
    for (size_t i = 0; i < partition->sweeps.count; i++) {
        const Sweep *sweep = partition->sweeps.items[i];
        TRY(crew_sweep(&stage->shift, sweep));
        if (sweep->kind == SWEEP_PACKED)
            close_gaps(stage, sweep);
        for (size_t store = 0; store < partition->stores.count; store++) {
            if (partition->stores.items[store].last_sweep == i)
                hosted_release(&stage->arrays[partition->first_store + store]);
        }
    }
    return CLAVE_OK;
}

static clave_status hand_over(Stage *stage, const Result *result, Array *out)
{
    Queue *queue = &stage->shift.context->queue;
    const Node *node = result->node;
    if (shape_size(&node->shape) == 0) {
        TRY(array_allocate(queue, node->type, &node->shape, out));
    } else {
        Hosted *store = &stage->arrays[node->input];
        TRY(array_borrow(queue, store->layout, store->first, (Lender){spill_release, store->spill},
                         out));
        store->spill = NULL;
    }
    return result->categories ? categories_share(result->categories, &out->storage->categories)
                              : CLAVE_OK;
}

/* Fills an output that the pieces could not write. One on the device may have gaps, to keep. */
static clave_status deliver(Stage *stage, const Node *store, const Array *output)
{
    array_note_written(output, &(Taint){0});
    const Hosted *made = shape_size(&store->shape) ? &stage->arrays[store->input] : NULL;
    if (!made || !made->spill)
        return CLAVE_OK;
    Queue *queue = &stage->shift.context->queue;
    if (layout_is_dense(&output->layout))
        return array_upload(queue, output, made->first);
    Hosted place;
    clave_status status = host_input(stage, output, &place);
    if (status == CLAVE_OK)
        hosted_copy(&place, made);
    size_t start = (size_t)layout_extent(&output->layout).first * clave_type_size(store->type);
    if (status == CLAVE_OK && place.spill)
        status = transfer_upload(queue, output->storage->buffer, start, place.spill->bytes,
                                 place.spill->size);
    hosted_release(&place);
    return status;
}

/* Pieces run on other queues, and read the inputs from the host. */
static clave_status settle_inputs(clave_context *context, const Request *request)
{
    TRY(queue_finish(&context->queue));
    for (size_t i = 0; i < request->input_count + request->carried_count; i++) {
        if (request->inputs[i].kind != INPUT_ARRAY)
            continue;
        const Array *array = array_of(request->inputs[i].layout);
        TRY(faults_check(&context->faults, &context->queue, &array->storage->taint));
        mirror_close(&context->queue, array);
    }
    buffer_empty_pool(&context->queue);
    return CLAVE_OK;
}

static clave_status work_through(Stage *stage, uint64_t whole_bytes, Array *const *results)
{
    const Partition *partition = &stage->partition;
    TRY(settle_inputs(stage->shift.context, stage->request));
    TRY(plan_pieces(stage, whole_bytes));
    size_t count = partition->first_store + partition->stores.count;
    stage->shift.arrays = stage->arrays = calloc(count + 1, sizeof *stage->arrays);
    if (!stage->arrays)
        return FAIL_NO_MEMORY();
    stage->array_count = count;
    TRY(host_arrays(stage, !results));
    TRY(run_sweeps(stage));
    for (size_t i = 0; i < partition->whole.output_count; i++) {
        if (results)
            TRY(hand_over(stage, &partition->results[i], results[i]));
        else
            TRY(deliver(stage, partition->results[i].node, array_of(stage->request->outputs[i])));
    }
    return CLAVE_OK;
}

clave_status spread_stage(clave_context *context, const Request *request, uint64_t whole_bytes,
                          Array *const *results)
{
    Stage stage = {{context, &stage.partition}, request};
    stage.spare_memory =
        lesser(context->queue.tuning.host_bytes, (int64_t)(spill_free_memory() / 2));
    mutex_create(&stage.shift.building);
    clave_status status = work_through(&stage, whole_bytes, results);
    mutex_destroy(&stage.shift.building);
    crew_end(&stage.shift);
    for (size_t i = 0; i < stage.array_count; i++)
        hosted_release(&stage.arrays[i]);
    free(stage.arrays);
    partition_free(&stage.partition);
    return status;
}
