/* A piece borrows its windows and its parts of the stores. So a CPU works on them where they lie,
 * and any other device moves them as it does all borrowed memory. */
#include "runtime/multi/worker.h"

#include "compiler/partition/piece.h"
#include "runtime/multi/merge.h"
#include "runtime/run.h"

#include <stdlib.h>

/* One of a piece's inputs or results. */
typedef struct Loan {
    Hosted place;
    Hosted packed; /* a dense copy, where the place has gaps */
    Array array;
} Loan;

typedef struct Task {
    clave_context *worker;
    Piece piece;
    size_t number;
    const Hosted *arrays;
    Mutex *building;
    Loan *inputs, *results;
    const Layout **outputs;
    double build_seconds;
} Task;

static clave_status pack(Loan *loan)
{
    const Layout *layout = &loan->place.layout;
    return hosted_create(layout->type, &layout->shape, false, &loan->packed);
}

static clave_status lend(const Task *task, Loan *loan)
{
    const Hosted *lent = loan->packed.spill ? &loan->packed : &loan->place;
    return array_borrow(&task->worker->queue, lent->layout, lent->first, (Lender){0}, &loan->array);
}

static clave_status lend_window(Task *task, size_t index)
{
    const InputWindow *window = &task->piece.windows.items[index];
    const Hosted *whole = &task->arrays[window->input->input];
    const Runs *runs = window->input->settings;
    Loan *loan = &task->inputs[index];
    loan->place = hosted_part(whole, &window->box);
    if (runs || !hosted_is_solid(&loan->place))
        TRY(pack(loan));
    if (runs)
        TRY(merge_collect(&loan->packed, whole, &task->arrays[runs->sweep->stores.items[0]->input],
                          runs, box_first(&window->box, &whole->layout.shape)));
    else if (loan->packed.spill)
        hosted_copy(&loan->packed, &loan->place);
    task->piece.inputs[index].layout = &loan->array.layout;
    return lend(task, loan);
}

static Hosted place_of_result(const Task *task, size_t index)
{
    const Sweep *sweep = task->piece.sweep;
    const Hosted *store = &task->arrays[sweep->stores.items[index]->input];
    if (sweep_places(sweep, index))
        return hosted_part(store, &task->piece.box);
    const Node *result = task->piece.results[index].node;
    size_t bytes = (size_t)shape_size(&result->shape) * clave_type_size(result->type);
    return (Hosted){layout_dense(result->type, &result->shape),
                    store->first + task->number * bytes};
}

/* One worker builds a program, and the others then find it on disk. */
static clave_status prepare(Task *task)
{
    clave_context *worker = task->worker;
    Executable *executable;
    double start = system_seconds();
    mutex_lock(task->building);
    clave_status status =
        plan_cache_find(&worker->plans, &worker->queue, &task->piece.request, &executable);
    mutex_unlock(task->building);
    task->build_seconds = system_seconds() - start;
    return status;
}

static clave_status finish(const Task *task)
{
    clave_context *worker = task->worker;
    TRY(queue_finish(&worker->queue));
    return faults_check_all(&worker->faults, &worker->queue);
}

static clave_status run_in_place(Task *task)
{
    Request *request = &task->piece.request;
    for (size_t i = 0; i < request->result_count; i++) {
        Loan *loan = &task->results[i];
        if (!hosted_is_solid(&loan->place))
            TRY(pack(loan));
        TRY(lend(task, loan));
        task->outputs[i] = &loan->array.layout;
    }
    request->outputs = task->outputs;
    TRY(prepare(task));
    TRY(run_to_outputs(task->worker, request));
    TRY(finish(task));
    for (const Loan *loan = task->results; loan < task->results + request->result_count; loan++) {
        if (loan->packed.spill)
            hosted_copy(&loan->place, &loan->packed);
    }
    return CLAVE_OK;
}

/* Only the values that were chosen come back. */
static clave_status run_selection(Task *task)
{
    Queue *queue = &task->worker->queue;
    Loan *count = &task->results[0], *values = &task->results[1];
    TRY(prepare(task));
    TRY(run_to_new(task->worker, &task->piece.request, NULL,
                   (Array *[]){&count->array, &values->array}));
    TRY(finish(task));
    TRY(array_download(queue, &count->array, count->place.first));
    values->array.layout.shape.lengths[0] = *(const int64_t *)count->place.first;
    return array_download(queue, &values->array, values->place.first);
}

static clave_status run_task(Task *task)
{
    for (size_t i = 0; i < task->piece.windows.count; i++)
        TRY(lend_window(task, i));
    for (size_t i = 0; i < task->piece.request.result_count; i++)
        task->results[i].place = place_of_result(task, i);
    return task->piece.sweep->kind == SWEEP_PACKED ? run_selection(task) : run_in_place(task);
}

static clave_status run_with_loans(Task *task)
{
    Queue *queue = &task->worker->queue;
    size_t results = task->piece.request.result_count, count = task->piece.windows.count + results;
    Loan *loans = calloc(count, sizeof *loans);
    task->outputs = calloc(results, sizeof *task->outputs);
    clave_status status = loans && task->outputs ? CLAVE_OK : FAIL_NO_MEMORY();
    if (status == CLAVE_OK) {
        task->results = loans;
        task->inputs = loans + results;
        status = run_task(task);
    }
    /* No queued work may outlast the memory that it borrows. */
    if (status != CLAVE_OK)
        queue->driver->clFinish(queue->commands);
    for (size_t i = 0; loans && i < count; i++) {
        array_release(queue, &loans[i].array);
        hosted_release(&loans[i].packed);
    }
    free(loans);
    free(task->outputs);
    return status;
}

clave_status worker_run_piece(const Duty *duty, const Partition *partition, const Sweep *sweep,
                              size_t number, double *seconds)
{
    double start = system_seconds();
    clave_context *worker = duty->worker;
    Task task = {worker, piece_of(partition, sweep, number), number, duty->arrays, duty->building};
    clave_status status = piece_open(&task.piece);
    if (status == CLAVE_OK)
        status = run_with_loans(&task);
    /* Its key does not tell one piece from another. */
    plan_cache_close(&worker->plans, &worker->queue);
    piece_close(&task.piece);
    *seconds = system_seconds() - start - task.build_seconds;
    return status;
}
