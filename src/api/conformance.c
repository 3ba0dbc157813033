#include "api/conformance.h"

#include "api/context.h"
#include "backend/discovery/choose.h"
#include "backend/host/device.h"
#include "backend/verdict.h"
#include "conformance/answer.h"
#include "conformance/cases.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double USUAL_TOLERANCE = 2e-4, FINGERPRINT_TOLERANCE = 2e-4;

struct clave_conformance {
    clave_context *device, *host;
    clave_array *inputs[INPUT_COUNT]; /* the host's, made at the first need */
    size_t passed;                    /* the cases before this one are not known to fail */
};

typedef struct Answers {
    Answer each[MAX_CASE_RESULTS];
    size_t count;
} Answers;

const clave_named_formula *clave_conformance_case(size_t index)
{
    return case_at(index) ? &case_at(index)->formula : NULL;
}

const clave_named_formula *clave_conformance_input(size_t index)
{
    return index < INPUT_COUNT ? &case_inputs[index] : NULL;
}

/* ---- Opening --------------------------------------------------------------------------------- */

/* With no verdict asked for. */
static clave_status open_context(const Device *device, const char *overrides, clave_context **out)
{
    TRY(context_start_opening(NULL, out));
    Executor *executor = &(*out)->device.executor;
    clave_status status = executor_prepare(executor, device, overrides, 0);
    if (status == CLAVE_OK)
        status = executor->backend->open(executor, NULL);
    return context_finish_opening(status, NULL, out);
}

static clave_status create_on(const Device *device, clave_conformance **out)
{
    clave_conformance *conformance = *out = calloc(1, sizeof **out);
    if (!conformance)
        return FAIL_NO_MEMORY();
    clave_status status = open_context(host_device(), NULL, &conformance->host);
    if (status == CLAVE_OK && !device->is_host)
        status = open_context(device, tuning_overrides(), &conformance->device);
    if (status != CLAVE_OK) {
        clave_conformance_release(conformance);
        *out = NULL;
    }
    return status;
}

clave_status clave_conformance_create(const char *device, clave_conformance **out)
{
    REQUIRE(out);
    *out = NULL;
    const Device *devices[MAX_DEVICES];
    size_t count;
    TRY(device_choose(device, devices, &count));
    return create_on(devices[0], out);
}

void clave_conformance_release(clave_conformance *conformance)
{
    if (!conformance)
        return;
    for (size_t i = 0; i < INPUT_COUNT; i++)
        clave_array_release(conformance->inputs[i]);
    clave_context_release(conformance->device);
    clave_context_release(conformance->host);
    free(conformance);
}

/* ---- One case on one context ----------------------------------------------------------------- */

static clave_status set_input(clave_conformance *conformance, size_t index, clave_formula *formula)
{
    const clave_named_formula *input = &case_inputs[index];
    clave_array **original = &conformance->inputs[index], *copy;
    if (!*original)
        TRY(clave_eval(conformance->host, input->text, 0, NULL, NULL, original));
    TRY(clave_array_copy(*original, clave_formula_context(formula), &copy));
    clave_status status = clave_formula_set_array(formula, input->name, copy);
    clave_array_release(copy);
    return status;
}

static clave_status create_formula(clave_context *context, const Case *work, clave_formula **out)
{
    clave_options *options;
    TRY(clave_options_create(&options));
    clave_status status = clave_options_set(options, "f32", work->is_f32 ? "true" : "false");
    if (status == CLAVE_OK)
        status = clave_formula_create(context, work->formula.text, options, out);
    clave_options_release(options);
    return status;
}

static clave_status run_formula(clave_conformance *conformance, const Case *work,
                                clave_formula *formula, clave_array **results)
{
    for (size_t i = 0; i < INPUT_COUNT; i++) {
        if (clave_formula_uses(formula, case_inputs[i].name))
            TRY(set_input(conformance, i, formula));
    }
    TRY(clave_formula_run(formula, clave_formula_result_count(formula), results));
    if (!work->follow)
        return CLAVE_OK;
    clave_array *first = results[0];
    results[0] = NULL;
    clave_status status = work->follow(clave_formula_context(formula), first, results);
    clave_array_release(first);
    return status;
}

static clave_status find_answers(clave_conformance *conformance, clave_context *context,
                                 const Case *work, Answers *answers)
{
    clave_formula *formula;
    clave_array *results[MAX_CASE_RESULTS] = {0};
    TRY(create_formula(context, work, &formula));
    clave_status status = run_formula(conformance, work, formula, results);
    answers->count = clave_formula_result_count(formula);
    for (size_t i = 0; i < answers->count; i++) {
        if (status == CLAVE_OK)
            status = answer_read(results[i], &answers->each[i]);
        clave_array_release(results[i]);
    }
    clave_formula_release(formula);
    return status;
}

/* ---- Judging --------------------------------------------------------------------------------- */

static clave_status check_host(clave_conformance *conformance, const Case *work, Answers *answers)
{
    clave_status status = find_answers(conformance, conformance->host, work, answers);
    if (status != CLAVE_OK)
        return isnan(work->fingerprint) && status == CLAVE_ERROR_FORMULA ? CLAVE_ERROR_FILE
                                                                         : status;
    double fingerprint = 0;
    for (size_t i = 0; i < answers->count; i++)
        fingerprint += answer_fingerprint(&answers->each[i]);
    if (isnan(work->fingerprint) || fabs(fingerprint - work->fingerprint) <= FINGERPRINT_TOLERANCE)
        return CLAVE_OK;
    return FAIL(CLAVE_ERROR_DATA, "the host's results have the fingerprint %.5f, not %.5f",
                fingerprint, work->fingerprint);
}

static clave_status compare_device(clave_conformance *conformance, const Case *work,
                                   const Answers *expected, Answers *found)
{
    TRY(find_answers(conformance, conformance->device, work, found));
    double tolerance = work->tolerance > 0 ? work->tolerance : USUAL_TOLERANCE;
    for (size_t i = 0; i < expected->count; i++) {
        if (answer_compare(&found->each[i], &expected->each[i], tolerance) != CLAVE_OK)
            return FAIL(CLAVE_ERROR_DATA, "in result %zu, %s", i, clave_last_error());
    }
    return CLAVE_OK;
}

static clave_status run_case(clave_conformance *conformance, const Case *work)
{
    Answers expected = {0}, found = {0};
    clave_status status = check_host(conformance, work, &expected);
    if (status == CLAVE_OK && conformance->device) {
        status = compare_device(conformance, work, &expected, &found);
        if (status == CLAVE_ERROR_DATA) {
            char failure[PROBLEM_CAPACITY];
            snprintf(failure, sizeof failure, "a wrong answer for '%s': %s", work->formula.name,
                     clave_last_error());
            verdict_record(&conformance->device->device.executor, failure);
        }
    }
    for (size_t i = 0; i < MAX_CASE_RESULTS; i++) {
        free(expected.each[i].values);
        free(found.each[i].values);
    }
    return status;
}

clave_status clave_conformance_run(clave_conformance *conformance, size_t index)
{
    REQUIRE(conformance);
    if (!case_at(index))
        return FAIL(CLAVE_ERROR_ARGUMENT, "the conformance set has no case %zu", index);
    clave_status status = run_case(conformance, case_at(index));
    if (index == conformance->passed && (status == CLAVE_OK || status == CLAVE_ERROR_FILE))
        conformance->passed++;
    if (!case_at(conformance->passed) && conformance->device && status != CLAVE_ERROR_DATA)
        verdict_record(&conformance->device->device.executor, "");
    return status;
}

/* A failure other than a wrong answer is left for the caller's own work to meet. */
void conformance_examine(const Device *device)
{
    clave_conformance *conformance;
    if (create_on(device, &conformance) != CLAVE_OK)
        return;
    size_t passed = 0;
    while (passed < FIRST_USE_CASES && run_case(conformance, case_at(passed)) == CLAVE_OK)
        passed++;
    if (passed == FIRST_USE_CASES)
        verdict_record(&conformance->device->device.executor, "");
    clave_conformance_release(conformance);
}
