/* A chunk borrows its windows and its parts of the stores. So a CPU works on them where they lie,
 * and any other device moves them as it does all borrowed memory. */
#include "runtime/multi/worker.h"

#include "compiler/partition/chunk.h"
#include "runtime/multi/merge.h"
#include "runtime/run.h"

#include <stdlib.h>

/* One of a chunk's inputs or results. */
typedef struct Loan {
    Hosted place;
    Hosted packed; /* a dense copy, where the place has gaps */
    Array array;
} Loan;

typedef struct Task {
    clave_context *worker;
    Chunk chunk;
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
    return array_borrow(&task->worker->device.executor, lent->layout, lent->first, (Lender){0},
                        &loan->array);
}

/* The loan's place has the positions. */
static clave_status gather(Loan *loan, const Hosted *source)
{
    const Shape *shape = &loan->place.layout.shape;
    Hosted positions;
    TRY(hosted_create(source->layout.type, shape, false, &loan->packed));
    TRY(hosted_create(CLAVE_I64, shape, false, &positions));
    hosted_copy(&positions, &loan->place);
    hosted_gather(&loan->packed, source, (const int64_t *)positions.first);
    hosted_release(&positions);
    return CLAVE_OK;
}

static clave_status lend_window(Task *task, size_t index)
{
    const InputWindow *window = &task->chunk.windows.items[index];
    const Hosted *whole = &task->arrays[window->input->input];
    const Runs *runs = window->input->variant == FILLED_BY_MERGING ? window->input->settings : NULL;
    Loan *loan = &task->inputs[index];
    loan->place = hosted_part(whole, &window->box);
    task->chunk.inputs[index].layout = &loan->array.layout;
    if (window->input->variant == FILLED_BY_GATHERING) {
        TRY(gather(loan, &task->arrays[((const Node *)window->input->settings)->input]));
        return lend(task, loan);
    }
    if (runs || !hosted_is_solid(&loan->place))
        TRY(pack(loan));
    if (runs)
        TRY(merge_collect(&loan->packed, whole, &task->arrays[runs->phase->stores.items[0]->input],
                          runs, box_first(&window->box, &whole->layout.shape)));
    else if (loan->packed.spill)
        hosted_copy(&loan->packed, &loan->place);
    return lend(task, loan);
}

static Hosted place_of_result(const Task *task, size_t index)
{
    const Phase *phase = task->chunk.phase;
    const Hosted *store = &task->arrays[phase->stores.items[index]->input];
    if (phase_places(phase, index))
        return hosted_part(store, &task->chunk.box);
    const Node *result = task->chunk.results[index].node;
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
    clave_status status = plan_cache_find(&worker->device.plans, &worker->device.executor,
                                          &task->chunk.request, &executable);
    mutex_unlock(task->building);
    task->build_seconds = system_seconds() - start;
    return status;
}

static clave_status finish(const Task *task)
{
    clave_context *worker = task->worker;
    TRY(executor_finish(&worker->device.executor));
    return faults_check_all(&worker->faults);
}

static clave_status run_in_place(Task *task)
{
    Request *request = &task->chunk.request;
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
    Loan *count = &task->results[0], *values = &task->results[1];
    TRY(prepare(task));
    TRY(run_to_new(task->worker, &task->chunk.request, NULL,
                   (Array *[]){&count->array, &values->array}));
    TRY(finish(task));
    TRY(array_download(&count->array, count->place.first));
    values->array.layout.shape.lengths[0] = *(const int64_t *)count->place.first;
    return array_download(&values->array, values->place.first);
}

static clave_status run_task(Task *task)
{
    for (size_t i = 0; i < task->chunk.windows.count; i++)
        TRY(lend_window(task, i));
    for (size_t i = 0; i < task->chunk.request.result_count; i++)
        task->results[i].place = place_of_result(task, i);
    return task->chunk.phase->kind == PHASE_PACKED ? run_selection(task) : run_in_place(task);
}

static clave_status run_with_loans(Task *task)
{
    Executor *executor = &task->worker->device.executor;
    size_t results = task->chunk.request.result_count, count = task->chunk.windows.count + results;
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
        executor_drain(executor);
    for (size_t i = 0; loans && i < count; i++) {
        array_release(&loans[i].array);
        hosted_release(&loans[i].packed);
    }
    free(loans);
    free(task->outputs);
    return status;
}

clave_status worker_run_chunk(const Assignment *assignment, const Partition *partition,
                              const Phase *phase, size_t number, double *seconds)
{
    double start = system_seconds();
    clave_context *worker = assignment->worker;
    Task task = {worker, chunk_of(partition, phase, number), number, assignment->arrays,
                 assignment->building};
    clave_status status = chunk_open(&task.chunk);
    if (status == CLAVE_OK)
        status = run_with_loans(&task);
    /* Its key does not tell one chunk from another. */
    plan_cache_close(&worker->device.plans, &worker->device.executor);
    chunk_close(&task.chunk);
    *seconds = system_seconds() - start - task.build_seconds;
    return status;
}
