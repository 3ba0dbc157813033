#include "job.h"

#include "../print/messages.h"
#include "../system/ranks.h"
#include "../system/signals.h"
#include "clock.h"

#include <clave/unstable/evaluation.h>
#include <stdlib.h>
#include <string.h>

clave_status job_make_options(FormulaJob *job)
{
    static const Flag passed_on[] = {FLAG_F32, FLAG_FAST_MATH, FLAG_MEMORY_LIMIT, FLAG_DATE_ORDER};
    TRY(clave_options_create(&job->options));
    for (size_t i = 0; i < COUNT_OF(passed_on); i++) {
        const FlagInfo *info = &flag_infos[passed_on[i]];
        const char *value = job->arguments->flags[passed_on[i]];
        if (value && clave_options_set(job->options, info->name + strlen("--"),
                                       info->value ? value : "true") != CLAVE_OK)
            return BAD_USAGE;
    }
    return CLAVE_OK;
}

clave_status job_read_text(FormulaJob *job)
{
    const Arguments *arguments = job->arguments;
    const char *path = arguments->flags[FLAG_FORMULA_FILE];
    if (!path && arguments->word_count == 0)
        return FAIL(BAD_USAGE, "a formula is needed, as in: clave %s 'sqrt(2)'",
                    arguments->command);
    if (path)
        TRY(ranks_check_input(path));
    if (path)
        TRY(clave_text_read(path, &job->text_from_file));
    job->text = path ? job->text_from_file : arguments->words[0];
    return CLAVE_OK;
}

clave_status job_read_text_and_open_inputs(FormulaJob *job)
{
    TRY(job_read_text(job));
    return inputs_open(&job->inputs, job->arguments, job->text_from_file ? 0 : 1);
}

static clave_status in_mask(clave_status status)
{
    if (status != CLAVE_OK && !strstr(clave_last_error(), "--where"))
        error_format("in --where: %s", clave_last_error());
    return status;
}

/* A command is one evaluation to its user, however many it takes: for --where, for a hint, or for
 * each frame of a scene. */
static clave_status create_formula(const FormulaJob *job, const char *text, clave_formula **out)
{
    TRY(clave_formula_create(job->context, text, NULL, out));
    clave_formula_fix_random_numbers(*out);
    return CLAVE_OK;
}

clave_status job_create_formulas(FormulaJob *job)
{
    const char *mask = job->arguments->flags[FLAG_WHERE];
    TRY(create_formula(job, job->text, &job->readers.formula));
    if (mask)
        TRY(in_mask(create_formula(job, mask, &job->readers.mask)));
    return CLAVE_OK;
}

static clave_status bind_inputs(FormulaJob *job)
{
    Inputs *inputs = &job->inputs;
    TRY(inputs_bind_columns(inputs, job->readers));
    TRY(inputs_bind_alike(inputs, job->readers, job->text));
    if (job->readers.mask)
        TRY(inputs_bind_alike(inputs, job->readers, job->arguments->flags[FLAG_WHERE]));
    for (size_t i = 0; i < inputs->binding_count; i++)
        if (inputs->bindings[i].formula)
            TRY(inputs_bind_alike(inputs, job->readers, inputs->bindings[i].formula));
    return CLAVE_OK;
}

clave_status job_load_inputs(FormulaJob *job)
{
    Inputs *inputs = &job->inputs;
    TRY(bind_inputs(job));
    inputs->appends_arrays =
        inputs->appended && !outputs_copy_text(&job->outputs, inputs->appended->table);
    TRY(inputs_load(inputs, job->readers, job->context,
                    job->arguments->flags[FLAG_F32] ? CLAVE_F32 : CLAVE_F64));
    if (job->readers.mask) {
        clave_status status = inputs_filter(inputs, job->context, job->readers);
        if (status == CLAVE_ERROR_FORMULA)
            inputs_explain_unbound(inputs, job->readers, job->arguments->flags[FLAG_WHERE]);
        TRY(in_mask(status));
        /* It holds the unfiltered arrays. */
        clave_formula_release(job->readers.mask);
        job->readers.mask = NULL;
    }
    return inputs_set_arrays(inputs, job->readers.formula);
}

clave_status job_create_context(FormulaJob *job)
{
    const char *device = job->arguments->flags[FLAG_DEVICE];
    if (ranks_cluster())
        return clave_cluster_create_context(ranks_cluster(), device, job->options, &job->context);
    TRY(clave_context_create_with_options(device, job->options, &job->context));
    clave_context_want_results_on_host(job->context);
    return CLAVE_OK;
}

clave_status job_prepare(FormulaJob *job, bool opens_outputs)
{
    const Arguments *arguments = job->arguments;
    lap_seconds();
    TRY(job_make_options(job));
    TRY(outputs_parse(&job->outputs, arguments, true));
    TRY(job_read_text_and_open_inputs(job));
    if (opens_outputs)
        TRY(outputs_open(&job->outputs));
    job->read_seconds = lap_seconds();
    TRY(job_create_context(job));
    if (!ranks_cluster())
        clave_context_expect_one_run(job->context);
    signals_claim_lost_inputs();
    job->start_seconds = lap_seconds();
    TRY(job_create_formulas(job));
    TRY(outputs_request(&job->outputs, job->readers.formula));
    TRY(job_load_inputs(job));
    job->read_seconds += lap_seconds();
    return CLAVE_OK;
}

clave_status job_check(const FormulaJob *job, clave_status status)
{
    if (status == CLAVE_ERROR_FORMULA)
        inputs_explain_unbound(&job->inputs, job->readers, job->text);
    return status;
}

void job_release(FormulaJob *job)
{
    outputs_release(&job->outputs);
    clave_formula_release(job->readers.formula);
    clave_formula_release(job->readers.mask);
    inputs_release(&job->inputs);
    clave_context_release(job->context);
    clave_options_release(job->options);
    clave_text_release(job->text_from_file);
}

clave_status results_prepare(FormulaResults *results, const clave_formula *formula)
{
    size_t count = clave_formula_result_count(formula);
    results->names = calloc(count, sizeof *results->names);
    results->arrays = calloc(count, sizeof *results->arrays);
    if (!results->names || !results->arrays)
        return FAIL_NO_MEMORY();
    results->count = count;
    for (size_t i = 0; i < count; i++)
        results->names[i] = clave_formula_result_name(formula, i);
    return CLAVE_OK;
}

void results_release(FormulaResults *results)
{
    for (size_t i = 0; i < results->count; i++)
        clave_array_release(results->arrays[i]);
    free(results->arrays);
    free(results->names);
}
