#include "trial.h"

#include "../print/messages.h"
#include "core/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- The data -------------------------------------------------------------------------------- */

static float next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (float)(*state >> 40) * 0x1p-24F;
}

clave_status bench_fill(Bench *bench, size_t length)
{
    size_t bytes = length * sizeof(float), result_bytes = length * sizeof(int64_t);
    *bench = (Bench){{length, malloc(bytes), malloc(bytes), malloc(bytes), malloc(bytes)},
                     malloc(result_bytes),
                     malloc(result_bytes)};
    const Operands *operands = &bench->operands;
    if (!operands->a || !operands->b || !operands->sorted || !operands->scratch ||
        !bench->expected || !bench->found)
        return FAIL_NO_MEMORY();
    uint64_t state = length;
    for (size_t i = 0; i < length; i++) {
        operands->a[i] = next_random(&state);
        operands->b[i] = next_random(&state);
        operands->sorted[i] = (float)(((double)i + next_random(&state)) / (double)length);
    }
    return CLAVE_OK;
}

void bench_release(Bench *bench)
{
    free(bench->operands.a);
    free(bench->operands.b);
    free(bench->operands.sorted);
    free(bench->operands.scratch);
    free(bench->expected);
    free(bench->found);
}

/* ---- Timing ---------------------------------------------------------------------------------- */

typedef struct WorkTrial {
    const Bench *bench;
    const Work *work;
    clave_context *context; /* NULL for the host */
    clave_formula *formula;
    clave_array *result;
} WorkTrial;

static clave_status run_trial_once(const WorkTrial *trial)
{
    if (!trial->context) {
        trial->work->on_host(&trial->bench->operands, trial->bench->expected);
        return CLAVE_OK;
    }
    TRY(clave_formula_run_into(trial->formula, 1, &trial->result));
    return clave_context_wait(trial->context);
}

static int compare_seconds(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* A sample is a batch of runs, long enough for the clock to time. Slow work gets fewer samples. */
static clave_status time_warm_runs(const WorkTrial *trial, double *median)
{
    enum { MIN_SAMPLES = 5, MAX_SAMPLES = 201 };
    static const double min_sample_seconds = 10e-6, enough_seconds = 0.02, max_seconds = 0.3;
    double samples[MAX_SAMPLES], spent = 0;
    size_t count = 0, batch = 1;
    while (count < MAX_SAMPLES && spent < (count < MIN_SAMPLES ? max_seconds : enough_seconds)) {
        double start = system_seconds();
        for (size_t i = 0; i < batch; i++)
            TRY(run_trial_once(trial));
        double seconds = system_seconds() - start;
        spent += seconds;
        if (seconds < min_sample_seconds)
            batch *= 2;
        else
            samples[count++] = seconds / (double)batch;
    }
    qsort(samples, count, sizeof *samples, compare_seconds);
    *median = samples[(count - 1) / 2];
    return CLAVE_OK;
}

double trial_on_host(const Bench *bench, const Work *work)
{
    WorkTrial trial = {bench, work};
    double seconds = 0;
    run_trial_once(&trial);
    time_warm_runs(&trial, &seconds);
    return seconds;
}

/* ---- On a device ----------------------------------------------------------------------------- */

static clave_status set_operand(const WorkTrial *trial, const char *name, float *data, bool borrows)
{
    if (!clave_formula_uses(trial->formula, name))
        return CLAVE_OK;
    int64_t length = (int64_t)trial->bench->operands.length;
    clave_array *array;
    TRY(borrows ? clave_array_borrow(trial->context, CLAVE_F32, 1, &length, NULL, data, &array)
                : clave_array_create(trial->context, CLAVE_F32, 1, &length, data, &array));
    clave_status status = clave_formula_set_array(trial->formula, name, array);
    clave_array_release(array);
    return status;
}

static clave_status check_result(const Bench *bench, const Work *work, size_t count)
{
    size_t size = clave_type_size(work->result_type);
    if (memcmp(bench->expected, bench->found, count * size) == 0)
        return CLAVE_OK;
    const float *expected = bench->expected, *found = bench->found;
    bool agrees = work->tolerance > 0;
    for (size_t i = 0; agrees && i < count; i++)
        agrees = fabsf(found[i] - expected[i]) <= work->tolerance * (fabsf(expected[i]) + 1);
    return agrees ? CLAVE_OK : FAIL(CLAVE_ERROR_DATA, "its result is wrong");
}

static clave_status try_device(WorkTrial *trial, bool borrows, double *seconds)
{
    const Work *work = trial->work;
    const Operands *operands = &trial->bench->operands;
    TRY(clave_formula_create(trial->context, work->formula, NULL, &trial->formula));
    TRY(set_operand(trial, "a", operands->a, borrows));
    TRY(set_operand(trial, "b", operands->b, borrows));
    TRY(set_operand(trial, "sorted", operands->sorted, borrows));
    size_t rank = work->is_reduction ? 0 : 1;
    int64_t length = rank ? (int64_t)operands->length : 1;
    size_t bytes = (size_t)length * clave_type_size(work->result_type);
    /* So that an earlier result cannot pass for this one. */
    void *found = memset(trial->bench->found, 0xFF, bytes);
    TRY(borrows ? clave_array_borrow(trial->context, work->result_type, rank, &length, NULL, found,
                                     &trial->result)
                : clave_array_create(trial->context, work->result_type, rank, &length, found,
                                     &trial->result));
    TRY(run_trial_once(trial));
    TRY(time_warm_runs(trial, seconds));
    if (!borrows)
        TRY(clave_array_read(trial->result, found, bytes));
    return check_result(trial->bench, work, (size_t)length);
}

clave_status trial_on_device(const Bench *bench, const Work *work, clave_context *context,
                             bool has_transfers, double *seconds)
{
    WorkTrial trial = {bench, work, context};
    clave_status status = try_device(&trial, has_transfers, seconds);
    clave_array_release(trial.result);
    clave_formula_release(trial.formula);
    return status;
}
