#include "runtime/speculation.h"

#include "core/integer.h"
#include "runtime/kernel_load.h"
#include "runtime/pace.h"

#include <math.h>
#include <stdlib.h>

/* About one batch is wasted in the end, so its length weighs that against the waits. None is so
 * long in time that a wait would be negligible beside less. */
enum { SHORTEST_BATCH = 4, LONGEST_BATCH = 64 };
static const double WAIT_SECONDS = 1e-4, BATCH_SECONDS = 3e-3;

/* A checkpoint must leave room for a round's values, before and after, and for its temporaries. */
enum { ROOM_IN_CHECKPOINTS = 4 };

static void drop_checkpoint(Speculation *speculation)
{
    for (size_t i = 0; i < speculation->checkpoint_count; i++)
        evaluation_discard(array_of(speculation->checkpoint[i].layout));
    free(speculation->checkpoint);
    speculation->checkpoint = NULL;
    speculation->checkpoint_count = 0;
    speculation->rounds_left = 0;
}

static size_t record_length(const Speculation *speculation, const Request *request)
{
    return request->input_count + request->intermediate_count - speculation->first;
}

static clave_status take_checkpoint(Speculation *speculation, const Evaluation *evaluation)
{
    size_t count = record_length(speculation, &evaluation->request);
    speculation->checkpoint = calloc(count, sizeof(Input));
    if (!speculation->checkpoint)
        return FAIL_NO_MEMORY();
    for (size_t i = 0; i < count; i++) {
        Input input = evaluation->inputs[speculation->first + i];
        if (input.layout) {
            Array *shared = malloc(sizeof *shared);
            if (!shared)
                return FAIL_NO_MEMORY();
            *shared = *array_of(input.layout);
            shared->storage->references++;
            input.layout = &shared->layout;
        }
        speculation->checkpoint[speculation->checkpoint_count++] = input;
    }
    return CLAVE_OK;
}

/* A patch would change the checkpoint, a loop in a kernel may take any time, and ranks must agree.
 * The host has nothing to wait for. */
static int64_t batch_length(const Run *run, int64_t rounds_before)
{
    const Plan *plan = run->plan;
    uint64_t bytes = (uint64_t)run->executable->own_bytes;
    for (size_t i = 0; i < plan->output_count; i++)
        bytes += (uint64_t)plan_buffer_bytes(plan->buffers.items[i]);
    if (plan->has_patches || plan->halt || run->request->cluster || run->executor->is_lost ||
        run->executor->device->is_host ||
        !buffer_has_room(run->executor,
                         ROOM_IN_CHECKPOINTS * buffers_capacity(bytes, plan->buffers.count)))
        return 1;
    double seconds = fmax(pace_guess_seconds(run), LAUNCH_SECONDS * (double)plan->launches.count);
    double best = sqrt((double)rounds_before * WAIT_SECONDS / seconds);
    return (int64_t)fmin(fmin(fmax(best, SHORTEST_BATCH), LONGEST_BATCH), BATCH_SECONDS / seconds);
}

static void set_count(const Speculation *speculation, Evaluation *evaluation, int64_t count)
{
    evaluation->inputs[speculation->first] =
        (Input){"", INPUT_NUMBER, .number = number_integer(count)};
}

/* The faults of the batch go with it: any that are real will come again. */
static clave_status go_back(Speculation *speculation, Evaluation *evaluation)
{
    for (size_t i = 0; i < speculation->checkpoint_count; i++) {
        Input *now = &evaluation->inputs[speculation->first + i], later = *now;
        *now = speculation->checkpoint[i];
        speculation->checkpoint[i] = later;
    }
    clave_context *context = evaluation->context;
    return faults_dismiss(&context->faults, &evaluation->deferred);
}

static clave_status read_count(Speculation *speculation, Evaluation *evaluation)
{
    clave_context *context = evaluation->context;
    int64_t count, guess = (int64_t)evaluation->inputs[speculation->first].number.magnitude;
    TRY(array_download(speculation->unread, &count));
    if (count < guess - 1) {
        speculation->final_count = count;
        return go_back(speculation, evaluation);
    }
    set_count(speculation, evaluation, count);
    return faults_check(&context->faults, &speculation->unread->storage->deferred);
}

clave_status speculation_settle(Speculation *speculation, Evaluation *evaluation)
{
    clave_status status = speculation->unread ? read_count(speculation, evaluation) : CLAVE_OK;
    evaluation_discard(speculation->unread);
    speculation->unread = NULL;
    drop_checkpoint(speculation);
    return status;
}

clave_status speculation_end_round(Speculation *speculation, const Run *run)
{
    Evaluation *evaluation = run->evaluation;
    const Pause *pause = &run->plan->graph.pause;
    int64_t guess = (int64_t)pause->guess->number.magnitude;
    speculation->executable = run->executable;
    speculation->first = evaluation->request.input_count + pause->kept;
    const Array *counted = array_of(evaluation->inputs[speculation->first].layout);
    if (speculation->final_count) {
        evaluation_discard(counted);
        set_count(speculation, evaluation, min_i64(guess, speculation->final_count));
        speculation->final_count *= guess <= speculation->final_count;
        return CLAVE_OK;
    }
    evaluation_discard(speculation->unread);
    speculation->unread = counted;
    set_count(speculation, evaluation, guess);
    if (--speculation->rounds_left > 0)
        return CLAVE_OK;
    TRY(speculation_settle(speculation, evaluation));
    int64_t length = speculation->final_count ? 1 : batch_length(run, guess);
    speculation->rounds_left = length;
    return length > 1 ? take_checkpoint(speculation, evaluation) : CLAVE_OK;
}

void speculation_release(Speculation *speculation, Evaluation *evaluation)
{
    clave_context *context = evaluation->context;
    if (speculation->unread)
        faults_dismiss(&context->faults, &evaluation->deferred);
    evaluation_discard(speculation->unread);
    drop_checkpoint(speculation);
}
