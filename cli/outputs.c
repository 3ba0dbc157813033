#include "outputs.h"

#include "messages.h"
#include "signals.h"

#include <stdlib.h>
#include <string.h>

static clave_status add_target(Outputs *outputs, char *word, bool appends)
{
    char *path = split_name(&word);
    Target target = {.name = path ? word : NULL, .path = path ? path : word};
    if (!*target.path)
        return FAIL(BAD_USAGE, "'-o %s=' needs a file after it", word);
    if (appends && !target.name && clave_format_of(target.path) == CLAVE_FORMAT_NPY)
        return FAIL(BAD_USAGE, "--append writes a table, which '%s' cannot hold; use .csv or .tsv",
                    target.path);
    for (size_t i = 0; i < outputs->count; i++)
        if (strcmp(outputs->targets[i].path, target.path) == 0 && strcmp(target.path, "-") != 0)
            return FAIL(BAD_USAGE, "the output '%s' is given twice", target.path);
    outputs->targets[outputs->count++] = target;
    return CLAVE_OK;
}

clave_status outputs_parse(Outputs *outputs, const Arguments *arguments)
{
    *outputs = (Outputs){.targets = calloc(arguments->output_count + 1, sizeof *outputs->targets)};
    if (!outputs->targets)
        return FAIL_NO_MEMORY();
    bool appends = arguments->flags[FLAG_APPEND], prints = appends || arguments->output_count == 0;
    for (size_t i = 0; i < arguments->output_count; i++) {
        TRY(add_target(outputs, arguments->outputs[i], appends));
        prints = prints && outputs->targets[i].name;
    }
    if (prints)
        outputs->targets[outputs->count++] = (Target){.path = "-"};
    return CLAVE_OK;
}

static const Outputs *open_outputs;

static void abandon_open_outputs(void)
{
    for (size_t i = 0; i < open_outputs->count; i++)
        clave_output_abandon(open_outputs->targets[i].output);
}

clave_status outputs_open(Outputs *outputs)
{
    open_outputs = outputs;
    signals_before_stopping(abandon_open_outputs);
    for (size_t i = 0; i < outputs->count; i++)
        TRY(clave_output_create(outputs->targets[i].path, &outputs->targets[i].output));
    return CLAVE_OK;
}

static clave_status request_named(Target *target, clave_formula *formula)
{
    size_t count = clave_formula_result_count(formula);
    for (target->result = 0; target->result < count; target->result++)
        if (strcmp(clave_formula_result_name(formula, target->result), target->name) == 0)
            return CLAVE_OK;
    return clave_formula_add_result(formula, target->name);
}

clave_status outputs_request(Outputs *outputs, clave_formula *formula)
{
    outputs->statement_results = clave_formula_result_count(formula);
    for (size_t i = 0; i < outputs->count; i++) {
        Target *target = &outputs->targets[i];
        if (target->name)
            TRY(request_named(target, formula));
        else if (outputs->statement_results > 1 &&
                 clave_format_of(target->path) == CLAVE_FORMAT_NPY)
            return FAIL(CLAVE_ERROR_FILE,
                        "the formula has %zu results, but '%s' can hold one; save each with "
                        "-o NAME=FILE, or all as .csv",
                        outputs->statement_results, target->path);
    }
    return CLAVE_OK;
}

static clave_status write_target(const Target *target, size_t statement_results,
                                 const Inputs *inputs, const char *const *names,
                                 clave_array *const *results)
{
    if (target->name)
        return clave_output_write(target->output, 1, &target->name, &results[target->result]);
    if (inputs->appended)
        return clave_output_write_appended(target->output, inputs->appended->table, inputs->keep,
                                           statement_results, names, results);
    return clave_output_write(target->output, statement_results, names, results);
}

clave_status outputs_write(const Outputs *outputs, const Inputs *inputs, const char *const *names,
                           clave_array *const *results)
{
    /* Again, because a driver's compiler may have put in handlers of its own since. */
    signals_turn_into_write_errors();
    /* What is printed cannot be taken back, so it goes last. */
    for (int prints = 0; prints <= 1; prints++)
        for (size_t i = 0; i < outputs->count; i++)
            if ((strcmp(outputs->targets[i].path, "-") == 0) == prints)
                TRY(write_target(&outputs->targets[i], outputs->statement_results, inputs, names,
                                 results));
    signals_ignore_stopping();
    for (size_t i = 0; i < outputs->count; i++)
        TRY(clave_output_commit(outputs->targets[i].output));
    return CLAVE_OK;
}

void outputs_release(Outputs *outputs)
{
    signals_before_stopping(NULL);
    for (size_t i = 0; i < outputs->count; i++)
        clave_output_release(outputs->targets[i].output);
    free(outputs->targets);
}
