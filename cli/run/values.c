#include "../messages.h"
#include "launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Who is given what ----------------------------------------------------------------------- */

static bool takes_words(const Parameter *parameter)
{
    return parameter->info->kind == CLAVE_PARAMETER_LOCAL ||
           parameter->info->kind == CLAVE_PARAMETER_SAMPLER;
}

static clave_status give(Parameter *parameter, Binding *binding)
{
    if (parameter->given_as)
        return FAIL(BAD_USAGE, "the argument '%s' is given twice, by name and by position",
                    parameter->info->name);
    parameter->given_as = binding->name;
    if (takes_words(parameter)) {
        parameter->words = binding->formula ? binding->formula : binding->source->path;
        binding->formula = NULL; /* it is none */
    } else if (binding->formula && strncmp(binding->formula, "local:", strlen("local:")) == 0) {
        return parameter_explain(
            parameter, FAIL(CLAVE_ERROR_ARGUMENT,
                            "it is not in the local address space, so it takes a value, not %s",
                            binding->formula));
    } else if (binding->formula) {
        numbers_parse(&parameter->numbers, binding->formula);
    }
    return CLAVE_OK;
}

static bool is_column(const Inputs *inputs, const char *name)
{
    for (const Source *source = inputs->sources; source < inputs->sources + inputs->source_count;
         source++)
        if (source->binds_by_header && clave_table_find(source->table, name, &(size_t){0}))
            return true;
    return false;
}

static clave_status match_inputs(Launch *launch)
{
    Inputs *inputs = &launch->job.inputs;
    for (size_t i = 0, position; i < inputs->binding_count; i++)
        if (clave_kernel_find_parameter(launch->kernel, inputs->bindings[i].name, &position) ==
            CLAVE_OK)
            TRY(give(&launch->parameters[position], &inputs->bindings[i]));
    for (size_t i = 0; i < launch->parameter_count; i++) {
        Parameter *parameter = &launch->parameters[i];
        if (!parameter->given_as && !takes_words(parameter) &&
            is_column(inputs, parameter->info->name))
            parameter->given_as = parameter->info->name;
    }
    return CLAVE_OK;
}

static clave_status match_outputs(Launch *launch)
{
    const Outputs *outputs = &launch->job.outputs;
    for (size_t i = 0, position; i < outputs->count; i++) {
        const char *name = outputs->targets[i].name;
        clave_status status = clave_kernel_find_parameter(launch->kernel, name, &position);
        if (status != CLAVE_OK && strchr(name, '.'))
            return FAIL(BAD_USAGE, "-o needs the name of an argument, as in -o NAME=%s", name);
        TRY(status);
        Parameter *parameter = &launch->parameters[position];
        if (!parameter_takes_array(parameter))
            return parameter_explain(
                parameter,
                FAIL(CLAVE_ERROR_ARGUMENT, "only a global pointer or an image can be an output"));
        parameter->is_output = true;
    }
    return CLAVE_OK;
}

/* A name that is no parameter must serve another value, as n does in a='arange(n)'. */
static clave_status refuse_unknown(const Launch *launch)
{
    const Job *job = &launch->job;
    for (size_t i = 0; i < job->inputs.binding_count; i++) {
        const char *name = job->inputs.bindings[i].name;
        if (!job->readers.formula || !clave_formula_uses(job->readers.formula, name))
            TRY(clave_kernel_find_parameter(launch->kernel, name, &(size_t){0}));
    }
    return CLAVE_OK;
}

static const char *example_value(const Parameter *parameter)
{
    if (takes_words(parameter))
        return parameter->info->kind == CLAVE_PARAMETER_LOCAL ? "local:BYTES" : "nearest";
    if (parameter_takes_array(parameter))
        return "FILE or a formula";
    return parameter->info->type.width == 1 && parameter->info->type.element >= 0 ? "NUMBER"
                                                                                  : "[A,B,...]";
}

static clave_status refuse_missing(const Launch *launch)
{
    clave_status status = CLAVE_OK;
    for (size_t i = 0; i < launch->parameter_count; i++) {
        const Parameter *parameter = &launch->parameters[i];
        const clave_parameter_info *info = parameter->info;
        bool is_writable = parameter_takes_array(parameter) && !info->is_read_only;
        if (parameter->given_as || (is_writable && parameter->is_output))
            continue;
        if (status == CLAVE_OK)
            status =
                FAIL(CLAVE_ERROR_ARGUMENT,
                     "the kernel '%s' is missing a value for:", clave_kernel_name(launch->kernel));
        set_error("%s\n  '%s' (%s): give %s=%s%s%s", clave_last_error(), info->name,
                  info->declaration, info->name, example_value(parameter),
                  is_writable ? ", or make it an output with -o " : "",
                  is_writable ? info->name : "");
    }
    return status;
}

/* ---- Computing ------------------------------------------------------------------------------- */

static bool needs_computing(const Parameter *parameter)
{
    return parameter->given_as && !parameter->words && !parameter->numbers.literals;
}

/* "+`a`, +`b`", in which each name stands for its input, and the sign refuses text. Empty if there
 * is nothing to compute. */
static clave_status write_formula(Launch *launch)
{
    size_t capacity = 1, length = 0;
    for (size_t i = 0; i < launch->parameter_count; i++)
        if (needs_computing(&launch->parameters[i]))
            capacity += strlen(launch->parameters[i].given_as) + strlen(", +``");
    launch->job.text = launch->formula = calloc(capacity, 1);
    if (!launch->formula)
        return FAIL_NO_MEMORY();
    for (size_t i = 0; i < launch->parameter_count; i++)
        if (needs_computing(&launch->parameters[i]))
            length += (size_t)snprintf(launch->formula + length, capacity - length, "%s+`%s`",
                                       length ? ", " : "", launch->parameters[i].given_as);
    return CLAVE_OK;
}

static clave_status compute(Launch *launch)
{
    clave_formula *formula = launch->job.readers.formula;
    size_t count = clave_formula_result_count(formula), taken = 0;
    clave_array **results = calloc(count, sizeof *results);
    if (!results)
        return FAIL_NO_MEMORY();
    clave_status status = job_check(&launch->job, clave_formula_run(formula, count, results));
    for (size_t i = 0; i < launch->parameter_count && status == CLAVE_OK; i++)
        if (needs_computing(&launch->parameters[i]))
            status = numbers_adopt(&launch->parameters[i].numbers, results[taken++]);
    while (taken < count)
        clave_array_release(results[taken++]);
    free(results);
    return status;
}

clave_status launch_find_values(Launch *launch)
{
    TRY(match_inputs(launch));
    TRY(match_outputs(launch));
    TRY(write_formula(launch));
    if (*launch->formula) {
        TRY(job_create_formulas(&launch->job));
        TRY(job_load_inputs(&launch->job));
    }
    TRY(refuse_unknown(launch));
    TRY(refuse_missing(launch));
    return *launch->formula ? compute(launch) : CLAVE_OK;
}
