#include "outputs.h"

#include "../print/messages.h"
#include "../system/ranks.h"
#include "../system/signals.h"

#include <clave/image.h>
#include <clave/unstable/file_safety.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool holds_one_array(const OutputTarget *target)
{
    clave_format format = clave_format_of(target->path);
    return format == CLAVE_FORMAT_NPY || format == CLAVE_FORMAT_IMAGE ||
           format == CLAVE_FORMAT_SOUND;
}

static clave_status add_target(Outputs *outputs, RepeatedFlag flag, bool appends)
{
    char *word = flag.value, *path = split_name(&word);
    OutputTarget target = {.name = word, .path = path ? path : "-"};
    if (!path && flag.flag == FLAG_OUTPUT)
        target = (OutputTarget){.path = word};
    if (!*target.path)
        return FAIL(BAD_USAGE, "'-o %s=' needs a file after it", word);
    if (appends && !target.name && holds_one_array(&target))
        return FAIL(BAD_USAGE, "--append writes a table, which '%s' cannot hold; use .csv or .tsv",
                    target.path);
    for (size_t i = 0; i < outputs->count; i++)
        if (strcmp(outputs->targets[i].path, target.path) == 0 && !target_prints(&target))
            return FAIL(BAD_USAGE, "the output '%s' is given twice", target.path);
    outputs->targets[outputs->count++] = target;
    return CLAVE_OK;
}

static clave_status parse_setting(const char *flag, const char *text, int32_t most,
                                  int32_t *setting)
{
    if (!text)
        return CLAVE_OK;
    char *end;
    long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > most)
        return FAIL(BAD_USAGE, "%s takes a whole number from 1 to %d, not '%s'", flag, most, text);
    *setting = (int32_t)number;
    return CLAVE_OK;
}

clave_status outputs_parse(Outputs *outputs, const Arguments *arguments, bool has_statement)
{
    *outputs = (Outputs){.targets = calloc(arguments->repeat_count + 1, sizeof *outputs->targets)};
    if (!outputs->targets)
        return FAIL_NO_MEMORY();
    TRY(parse_setting("--quality", arguments->flags[FLAG_QUALITY], 100, &outputs->quality));
    TRY(parse_setting("--rate", arguments->flags[FLAG_RATE], 100000000, &outputs->rate));
    bool appends = arguments->flags[FLAG_APPEND];
    bool prints = has_statement && (appends || !arguments->flags[FLAG_OUTPUT]);
    for (size_t i = 0; i < arguments->repeat_count; i++) {
        RepeatedFlag flag = arguments->repeats[i];
        if (flag.flag != FLAG_OUTPUT && flag.flag != FLAG_ARGUMENT_OUTPUT)
            continue;
        TRY(add_target(outputs, flag, appends));
        prints = prints && outputs->targets[outputs->count - 1].name;
    }
    if (prints)
        outputs->targets[outputs->count++] = (OutputTarget){.path = "-"};
    return CLAVE_OK;
}

bool target_prints(const OutputTarget *target)
{
    return strcmp(target->path, "-") == 0;
}

static const Outputs *open_outputs;

static void abandon_open_outputs(void)
{
    for (size_t i = 0; i < open_outputs->count; i++)
        clave_output_abandon(open_outputs->targets[i].output);
}

static const char *target_name(const OutputTarget *target)
{
    return target_prints(target) ? "standard output" : target->path;
}

static clave_status check_apart_from_earlier(const Outputs *outputs, const OutputTarget *target)
{
    for (const OutputTarget *other = outputs->targets; other < target; other++)
        if (clave_outputs_collide(other->output, target->output))
            return FAIL(BAD_USAGE,
                        "the outputs '%s' and '%s' are the same file; give each a file of its own",
                        target_name(other), target_name(target));
    return CLAVE_OK;
}

clave_status outputs_open(Outputs *outputs)
{
    if (!outputs->is_one_of_many) {
        open_outputs = outputs;
        signals_before_stopping(abandon_open_outputs);
    }
    for (size_t i = 0; i < outputs->count; i++) {
        OutputTarget *target = &outputs->targets[i];
        TRY(ranks_cluster()
                ? clave_cluster_create_output(ranks_cluster(), target->path, &target->output)
                : clave_output_create(target->path, &target->output));
        clave_output_set_quality(target->output, outputs->quality);
        TRY(check_apart_from_earlier(outputs, target));
    }
    return CLAVE_OK;
}

static clave_status request_named(OutputTarget *target, clave_formula *formula)
{
    size_t count = clave_formula_result_count(formula);
    for (target->result = 0; target->result < count; target->result++)
        if (strcmp(clave_formula_result_name(formula, target->result), target->name) == 0)
            return CLAVE_OK;
    return clave_formula_add_result(formula, target->name);
}

/* NULL if the result goes elsewhere too, and is needed as it is. Writing then converts it. */
static clave_conversion sole_conversion(const Outputs *outputs, const OutputTarget *target)
{
    clave_conversion conversion = clave_output_conversion(target->path);
    for (const OutputTarget *other = outputs->targets; other < outputs->targets + outputs->count;
         other++)
        if (target->result >= other->result &&
            target->result < other->result + other->result_count &&
            clave_output_conversion(other->path) != conversion)
            return NULL;
    return conversion;
}

clave_status outputs_request(Outputs *outputs, clave_formula *formula)
{
    size_t statement_results = clave_formula_result_count(formula);
    for (size_t i = 0; i < outputs->count; i++) {
        OutputTarget *target = &outputs->targets[i];
        target->result_count = target->name ? 1 : statement_results;
        if (target->name)
            TRY(request_named(target, formula));
        else if (statement_results > 1 && holds_one_array(target))
            return FAIL(CLAVE_ERROR_FILE,
                        "the formula has %zu results, but '%s' can hold one; save each with "
                        "-o NAME=FILE, or all as .npz or .csv",
                        statement_results, target->path);
    }
    for (const OutputTarget *target = outputs->targets; target < outputs->targets + outputs->count;
         target++)
        TRY(clave_formula_convert_result(formula, target->result,
                                         sole_conversion(outputs, target)));
    return CLAVE_OK;
}

/* The names and the arrays are the target's own. */
static bool copies_text(const OutputTarget *target, const clave_table *table)
{
    return clave_table_is_text(table) && (!target->output || clave_output_is_text(target->output));
}

bool outputs_copy_text(const Outputs *outputs, const clave_table *table)
{
    for (size_t i = 0; i < outputs->count; i++)
        if (!outputs->targets[i].name && !copies_text(&outputs->targets[i], table))
            return false;
    return true;
}

static bool is_among(const char *name, const char *const *names, size_t count)
{
    while (count && strcmp(names[count - 1], name) != 0)
        count--;
    return count > 0;
}

/* As in a table of text, a result with the name of a column gets a number after it. */
static clave_status write_after_columns(const OutputTarget *target, const InputFile *source,
                                        const char *const *names, clave_array *const *arrays)
{
    enum { HEADING_CAPACITY = 1024 };
    size_t own = source->array_count, count = own + target->result_count;
    const char **headings = calloc(count, sizeof *headings);
    clave_array **all = calloc(count, sizeof *all);
    char(*numbered)[HEADING_CAPACITY] = calloc(target->result_count, sizeof *numbered);
    clave_status status = headings && all && numbered ? CLAVE_OK : FAIL_NO_MEMORY();
    for (size_t i = 0; status == CLAVE_OK && i < count; i++) {
        all[i] = i < own ? source->arrays[i] : arrays[i - own];
        headings[i] = i < own ? clave_table_column_name(source->table, i) : names[i - own];
        for (size_t copy = 2; i >= own && is_among(headings[i], headings, own); copy++) {
            snprintf(numbered[i - own], HEADING_CAPACITY, "%.1000s_%zu", names[i - own], copy);
            headings[i] = numbered[i - own];
        }
    }
    if (status == CLAVE_OK)
        status = clave_output_write(target->output, count, headings, all);
    free(headings);
    free(all);
    free(numbered);
    return status;
}

static clave_status write_whole(const OutputTarget *target, const Inputs *inputs,
                                const char *const *names, clave_array *const *arrays)
{
    if (inputs->appended && !target->name && !copies_text(target, inputs->appended->table))
        return write_after_columns(target, inputs->appended, names, arrays);
    if (inputs->appended && !target->name)
        return clave_output_write_appended(target->output, inputs->appended->table, inputs->keep,
                                           target->result_count, names, arrays);
    return clave_output_write(target->output, target->result_count, names, arrays);
}

static clave_status write_scattered(const OutputTarget *target, const Inputs *inputs,
                                    const char *const *names, clave_array *const *arrays)
{
    if (holds_one_array(target))
        return clave_cluster_write(ranks_cluster(), target->output, names[0], arrays[0]);
    clave_array **wholes = calloc(target->result_count, sizeof *wholes);
    clave_status status = wholes ? CLAVE_OK : FAIL_NO_MEMORY();
    for (size_t i = 0; status == CLAVE_OK && i < target->result_count; i++)
        status = clave_cluster_take_whole(ranks_cluster(), arrays[i], ranks_is_first(), &wholes[i]);
    if (status == CLAVE_OK && ranks_is_first())
        status = write_whole(target, inputs, names, wholes);
    for (size_t i = 0; wholes && i < target->result_count; i++)
        clave_array_release(wholes[i]);
    free(wholes);
    return status;
}

static clave_status write_target(const OutputTarget *target, const Inputs *inputs,
                                 const char *const *names, clave_array *const *results)
{
    if (target->result_count == 0)
        return CLAVE_OK;
    return (ranks_cluster() ? write_scattered : write_whole)(target, inputs, names + target->result,
                                                             results + target->result);
}

/* The first input's encoding, and the rate that they all have, if any. */
static void pass_on_sound(const Outputs *outputs, const Inputs *inputs)
{
    clave_sound sound = {0};
    for (size_t i = 0; i < inputs->source_count; i++) {
        const clave_sound *own = clave_file_sound(inputs->sources[i].file);
        if (!sound.encoding)
            sound = *own;
        else if (own->rate && own->rate != sound.rate)
            sound.rate = 0;
    }
    sound.rate = outputs->rate ? outputs->rate : sound.rate;
    for (size_t i = 0; i < outputs->count; i++)
        clave_output_set_sound(outputs->targets[i].output, &sound);
}

clave_status outputs_draft(const Outputs *outputs, const Inputs *inputs, const char *const *names,
                           clave_array *const *results)
{
    /* Again, because a driver's compiler may have put in handlers of its own since. */
    signals_turn_into_write_errors();
    pass_on_sound(outputs, inputs);
    /* What is printed cannot be taken back, so it goes last. */
    for (int prints = 0; prints <= 1; prints++) {
        TRY(ranks_agree(clave_inputs_check(NULL)));
        for (size_t i = 0; i < outputs->count; i++)
            if (target_prints(&outputs->targets[i]) == prints)
                TRY(write_target(&outputs->targets[i], inputs, names, results));
    }
    return CLAVE_OK;
}

clave_status outputs_commit(const Outputs *outputs)
{
    TRY(ranks_agree(clave_inputs_check(NULL)));
    if (!outputs->is_one_of_many)
        signals_ignore_stopping();
    for (const OutputTarget *target = outputs->targets; target < outputs->targets + outputs->count;
         target++) {
        /* Again, since only a file that exists shows which spellings its folder takes for one. */
        TRY(check_apart_from_earlier(outputs, target));
        TRY(clave_output_commit(target->output));
    }
    return ranks_agree(CLAVE_OK);
}

static bool is_in_color(const clave_array *array)
{
    return clave_array_rank(array) == 3 && clave_array_shape(array)[2] >= 3;
}

/* The first that is in use, though for a result in colour those in colour come first; or NULL. */
static const clave_array *first_picture(const Inputs *inputs, const clave_array *result)
{
    const clave_array *first = NULL;
    for (size_t i = 0; i < inputs->source_count; i++) {
        const InputFile *source = &inputs->sources[i];
        if (clave_file_format(source->file) != CLAVE_FORMAT_IMAGE || !source->arrays[0])
            continue;
        if (!first ||
            (is_in_color(result) && is_in_color(source->arrays[0]) && !is_in_color(first)))
            first = source->arrays[0];
    }
    return first;
}

clave_status outputs_write(const Outputs *outputs, const Inputs *inputs, const char *const *names,
                           clave_array *const *results)
{
    for (const OutputTarget *target = outputs->targets; target < outputs->targets + outputs->count;
         target++)
        if (clave_format_of(target->path) == CLAVE_FORMAT_IMAGE)
            TRY(clave_image_copy_metadata(first_picture(inputs, results[target->result]),
                                          results[target->result]));
    TRY(outputs_draft(outputs, inputs, names, results));
    return outputs_commit(outputs);
}

void outputs_release(Outputs *outputs)
{
    signals_before_stopping(NULL);
    for (size_t i = 0; i < outputs->count; i++)
        clave_output_release(outputs->targets[i].output);
    free(outputs->targets);
}
