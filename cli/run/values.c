#include "../print/messages.h"
#include "launch.h"
#include "records.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Who is given what ----------------------------------------------------------------------- */

static bool takes_words(const LaunchParameter *parameter)
{
    return parameter->info->kind == CLAVE_PARAMETER_LOCAL ||
           parameter->info->kind == CLAVE_PARAMETER_SAMPLER;
}

/* What follows "local:"; NULL for any other value. */
static const char *local_size_in(const Binding *binding)
{
    static const char prefix[] = "local:";
    bool has_prefix = binding->formula && strncmp(binding->formula, prefix, strlen(prefix)) == 0;
    return has_prefix ? binding->formula + strlen(prefix) : NULL;
}

static bool means_null(const char *formula)
{
    return formula && (strcmp(formula, "null") == 0 || strcmp(formula, "NULL") == 0 ||
                       strcmp(formula, "None") == 0);
}

static clave_status check_address_space(const LaunchParameter *parameter, const Binding *binding)
{
    const char *size = local_size_in(binding);
    if (parameter->info->kind == CLAVE_PARAMETER_LOCAL && (!size || !*size))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "local memory takes a size in bytes, as in %s=local:1024, not '%s'",
                    parameter->info->name,
                    binding->formula ? binding->formula : binding->source->path);
    if (parameter->info->kind != CLAVE_PARAMETER_LOCAL && size)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "it is not in the local address space, so it takes a value, not %s",
                    binding->formula);
    return CLAVE_OK;
}

static clave_status give(LaunchParameter *parameter, Binding *binding)
{
    if (parameter->given_as)
        return FAIL(BAD_USAGE, "the argument '%s' is given twice, by name and by position",
                    parameter->info->name);
    TRY(parameter_explain(parameter, check_address_space(parameter, binding)));
    parameter->given_as = binding->name;
    parameter->source = binding->source;
    parameter->is_null = means_null(binding->formula);
    if (parameter->info->kind == CLAVE_PARAMETER_SAMPLER)
        parameter->words = binding->formula ? binding->formula : binding->source->path;
    if (parameter->words || parameter->is_null)
        binding->formula = NULL; /* it is none */
    if (local_size_in(binding))
        binding->formula = local_size_in(binding);
    if (binding->formula)
        numbers_parse(&parameter->numbers, binding->formula);
    return CLAVE_OK;
}

static bool is_column(const Inputs *inputs, const char *name)
{
    for (const InputFile *source = inputs->sources; source < inputs->sources + inputs->source_count;
         source++)
        if (source->binds_by_header && clave_table_find(source->table, name, &(size_t){0}))
            return true;
    return false;
}

static clave_status match_inputs(UserLaunch *launch)
{
    Inputs *inputs = &launch->job.inputs;
    for (size_t i = 0, position; i < inputs->binding_count; i++)
        if (clave_kernel_find_parameter(launch->kernel, inputs->bindings[i].name, &position) ==
            CLAVE_OK)
            TRY(give(&launch->parameters[position], &inputs->bindings[i]));
    for (size_t i = 0; i < launch->parameter_count; i++) {
        LaunchParameter *parameter = &launch->parameters[i];
        if (!parameter->given_as && !takes_words(parameter) &&
            is_column(inputs, parameter->info->name))
            parameter->given_as = parameter->info->name;
    }
    return CLAVE_OK;
}

static clave_status match_outputs(UserLaunch *launch)
{
    const Outputs *outputs = &launch->job.outputs;
    for (size_t i = 0, position; i < outputs->count; i++) {
        const char *name = outputs->targets[i].name;
        clave_status status = clave_kernel_find_parameter(launch->kernel, name, &position);
        if (status != CLAVE_OK && strchr(name, '.'))
            return FAIL(BAD_USAGE, "-o needs the name of an argument, as in -o NAME=%s", name);
        TRY(status);
        LaunchParameter *parameter = &launch->parameters[position];
        if (!parameter_takes_array(parameter) || parameter->is_null)
            return parameter_explain(
                parameter,
                FAIL(CLAVE_ERROR_ARGUMENT, "only a global array or an image can be an output"));
        parameter->is_output = true;
    }
    return CLAVE_OK;
}

/* A name that is no parameter must serve another value, as n does in a='arange(n)'. */
static clave_status refuse_unknown(const UserLaunch *launch)
{
    const FormulaJob *job = &launch->job;
    for (size_t i = 0; i < job->inputs.binding_count; i++) {
        const char *name = job->inputs.bindings[i].name;
        if (!job->readers.formula || !clave_formula_uses(job->readers.formula, name))
            TRY(clave_kernel_find_parameter(launch->kernel, name, &(size_t){0}));
    }
    return CLAVE_OK;
}

static const char *example_value(const LaunchParameter *parameter)
{
    if (takes_words(parameter))
        return parameter->info->kind == CLAVE_PARAMETER_LOCAL ? "local:BYTES" : "nearest";
    if (parameter_takes_array(parameter))
        return "FILE or a formula";
    return parameter->info->type.width == 1 && parameter->info->type.element >= 0 ? "NUMBER"
                                                                                  : "[A,B,...]";
}

static clave_status refuse_missing(const UserLaunch *launch)
{
    clave_status status = CLAVE_OK;
    for (size_t i = 0; i < launch->parameter_count; i++) {
        const LaunchParameter *parameter = &launch->parameters[i];
        const clave_parameter_info *info = parameter->info;
        bool is_writable = parameter_takes_array(parameter) && !info->is_read_only;
        if (parameter->given_as || (is_writable && parameter->is_output))
            continue;
        if (status == CLAVE_OK)
            status =
                FAIL(CLAVE_ERROR_ARGUMENT,
                     "the kernel '%s' is missing a value for:", clave_kernel_name(launch->kernel));
        error_format("%s\n  '%s' (%s): give %s=%s%s%s", clave_last_error(), info->name,
                     info->declaration, info->name, example_value(parameter),
                     is_writable ? ", or make it an output with -o " : "",
                     is_writable ? info->name : "");
    }
    return status;
}

/* ---- Records --------------------------------------------------------------------------------- */

/* Records are kept from the formula's loading, which would refuse them. */
static clave_status read_records(UserLaunch *launch, LaunchParameter *parameter)
{
    InputFile *source = parameter->source;
    clave_records **records = &launch->records[source - launch->job.inputs.sources];
    if (!*records)
        TRY(clave_file_read_records(source->file, launch->job.context, records));
    if (!*records)
        return CLAVE_OK;
    parameter->numbers = (GivenNumbers){.shape.rank = (*records)->rank, .records = *records};
    memcpy(parameter->numbers.shape.lengths, (*records)->shape, sizeof(*records)->shape);
    return CLAVE_OK;
}

static clave_status find_records(UserLaunch *launch)
{
    launch->records = calloc(launch->job.inputs.source_count + 1, sizeof *launch->records);
    if (!launch->records)
        return FAIL_NO_MEMORY();
    for (size_t i = 0; i < launch->parameter_count; i++) {
        LaunchParameter *parameter = &launch->parameters[i];
        if (parameter->source && parameter->info->type.field_count &&
            clave_file_format(parameter->source->file) == CLAVE_FORMAT_NPY)
            TRY(read_records(launch, parameter));
    }
    return CLAVE_OK;
}

static clave_status stand_in_for_records(UserLaunch *launch)
{
    Inputs *inputs = &launch->job.inputs;
    for (size_t i = 0; i < inputs->binding_count; i++) {
        Binding *binding = &inputs->bindings[i];
        InputFile *source = binding->source;
        const clave_records *records = source ? launch->records[source - inputs->sources] : NULL;
        if (!records)
            continue;
        if (!*source->arrays)
            TRY(records_stand_in(records, launch->job.context, source->path, source->arrays));
        TRY(clave_formula_set_array(launch->job.readers.formula, binding->name, *source->arrays));
        binding->source = NULL;
    }
    return CLAVE_OK;
}

/* ---- Computing ------------------------------------------------------------------------------- */

/* A name in the formula, and where its result goes. */
typedef struct Wanted {
    const char *name;
    GivenNumbers *numbers;
} Wanted;

/* Counts through the parameters and then the ranges. It has no name if it needs no computing. */
static Wanted wanted_at(UserLaunch *launch, size_t index)
{
    if (index >= launch->parameter_count) {
        RangeOption *range = &launch->ranges[index - launch->parameter_count];
        bool is_open = range->formula && !range->numbers.literals;
        return (Wanted){is_open ? flag_infos[range->flag].name : NULL, &range->numbers};
    }
    LaunchParameter *parameter = &launch->parameters[index];
    bool is_known = parameter->words || parameter->is_null || parameter->numbers.literals ||
                    parameter->numbers.records;
    return (Wanted){is_known ? NULL : parameter->given_as, &parameter->numbers};
}

/* "+`a`, +`b`", in which each name stands for its input, and the sign refuses text. Empty if there
 * is nothing to compute. */
static clave_status write_formula(UserLaunch *launch)
{
    size_t count = launch->parameter_count + RANGE_COUNT, capacity = 1, length = 0;
    for (size_t i = 0; i < count; i++)
        if (wanted_at(launch, i).name)
            capacity += strlen(wanted_at(launch, i).name) + strlen(", +``");
    launch->job.text = launch->formula = calloc(capacity, 1);
    if (!launch->formula)
        return FAIL_NO_MEMORY();
    for (size_t i = 0; i < count; i++)
        if (wanted_at(launch, i).name)
            length += (size_t)snprintf(launch->formula + length, capacity - length, "%s+`%s`",
                                       length ? ", " : "", wanted_at(launch, i).name);
    return CLAVE_OK;
}

static clave_status compute(UserLaunch *launch)
{
    clave_formula *formula = launch->job.readers.formula;
    size_t count = clave_formula_result_count(formula), taken = 0;
    clave_array **results = calloc(count, sizeof *results);
    if (!results)
        return FAIL_NO_MEMORY();
    clave_status status = job_check(&launch->job, clave_formula_run(formula, count, results));
    for (size_t i = 0; i < launch->parameter_count + RANGE_COUNT && status == CLAVE_OK; i++)
        if (wanted_at(launch, i).name)
            status = numbers_adopt(wanted_at(launch, i).numbers, results[taken++]);
    while (taken < count)
        clave_array_release(results[taken++]);
    free(results);
    return status;
}

/* A pointer to integers takes a picture's levels, and not its values from 0 to 1. */
static void take_levels(LaunchParameter *parameter)
{
    GivenNumbers *numbers = &parameter->numbers;
    clave_type element = parameter->info->type.element;
    if (numbers->is_picture && parameter_takes_array(parameter) && element >= CLAVE_I8 &&
        element <= CLAVE_U64)
        numbers->type = numbers->type == CLAVE_UNORM8 ? CLAVE_U8 : CLAVE_U16;
}

clave_status launch_find_values(UserLaunch *launch)
{
    TRY(match_inputs(launch));
    TRY(match_outputs(launch));
    TRY(find_records(launch));
    TRY(write_formula(launch));
    if (*launch->formula) {
        TRY(job_create_formulas(&launch->job));
        TRY(stand_in_for_records(launch));
        TRY(job_load_inputs(&launch->job));
    }
    TRY(refuse_unknown(launch));
    TRY(refuse_missing(launch));
    if (*launch->formula)
        TRY(compute(launch));
    for (size_t i = 0; i < launch->parameter_count; i++)
        take_levels(&launch->parameters[i]);
    for (size_t i = 0; i < RANGE_COUNT; i++)
        if (launch->ranges[i].formula)
            TRY(range_settle(&launch->ranges[i], launch->job.arguments));
    return CLAVE_OK;
}
