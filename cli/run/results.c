#include "../print/messages.h"
#include "../system/signals.h"
#include "launch.h"

#include <clave/unstable/core.h>
#include <stdlib.h>

typedef struct LaunchResults {
    const char **names;
    clave_array **arrays;
    size_t count;
} LaunchResults;

static const LaunchParameter *parameter_of(const UserLaunch *launch, const OutputTarget *target)
{
    size_t position = 0;
    clave_kernel_find_parameter(launch->kernel, target->name, &position);
    return &launch->parameters[position];
}

/* `count` slots of each item, from `first` on: either all of them, or one as a column. */
static clave_status add_result(const UserLaunch *launch, const OutputTarget *target, size_t first,
                               size_t count, LaunchResults *results)
{
    const LaunchParameter *parameter = parameter_of(launch, target);
    const ItemLayout *layout = &parameter->layout;
    bool is_whole = count == layout->slot_count;
    OutputElements result = {is_whole ? layout_common_type(layout) : layout->slots[first].type,
                             is_whole ? layout->shape : (ValueShape){1, {layout->item_count}}};
    const void *memory;
    TRY(clave_array_map(parameter->array, &memory));
    result.elements = calloc((size_t)shape_size(&result.shape) + 1, clave_type_size(result.type));
    if (!result.elements)
        return FAIL_NO_MEMORY();
    results->names[results->count] = is_whole ? parameter->info->name : layout->slots[first].name;
    clave_status status = layout_unpack(layout, memory, first, count, result.type, result.elements);
    if (status == CLAVE_OK && clave_format_of(target->path) == CLAVE_FORMAT_IMAGE)
        status = launch_finish_picture(launch, parameter, &result);
    /* The array frees the elements, whatever happens next. */
    TRY(clave_array_adopt(launch->job.context, result.type, result.shape.rank, result.shape.lengths,
                          NULL, result.elements, free, result.elements,
                          &results->arrays[results->count++]));
    return status;
}

/* Structs are saved as they were given. Those that were given nothing follow the others. */
static bool saves_records(const UserLaunch *launch, const LaunchParameter *output)
{
    for (size_t i = 0; i < launch->parameter_count && !output->given_as; i++) {
        const LaunchParameter *other = &launch->parameters[i];
        if (other->given_as && other->array && other->layout.has_fields &&
            !other->layout.has_records)
            return false;
    }
    return output->layout.has_fields && (output->layout.has_records || !output->given_as);
}

static clave_status write_records(const UserLaunch *launch, const OutputTarget *target,
                                  const LaunchParameter *parameter)
{
    const ItemLayout *layout = &parameter->layout;
    ValueShape shape = layout->shape;
    shape.rank += layout->slot_count == 1 && !layout->has_records;
    shape.lengths[shape.rank - 1] = (int64_t)layout->item_bytes;
    const void *memory;
    TRY(clave_array_map(parameter->array, &memory));
    clave_array *bytes;
    TRY(clave_array_borrow(launch->job.context, CLAVE_U8, shape.rank, shape.lengths, NULL,
                           (void *)memory, &bytes));
    clave_status status = clave_output_write_records(target->output, &parameter->info->type, bytes);
    clave_array_release(bytes);
    return status;
}

/* In a table, each field of a struct is a column in its own type. */
static clave_status add_target(const UserLaunch *launch, OutputTarget *target,
                               LaunchResults *results)
{
    const LaunchParameter *parameter = parameter_of(launch, target);
    clave_format format = clave_format_of(target->path);
    if (format == CLAVE_FORMAT_NPY && saves_records(launch, parameter))
        return write_records(launch, target, parameter);
    size_t slots = parameter->layout.slot_count;
    bool has_columns = parameter->layout.has_fields && format == CLAVE_FORMAT_TABLE;
    target->result = results->count;
    target->result_count = has_columns ? slots : 1;
    for (size_t i = 0; i < target->result_count; i++)
        TRY(parameter_explain(parameter,
                              add_result(launch, target, i, has_columns ? 1 : slots, results)));
    return CLAVE_OK;
}

static bool are_columns_alike(clave_array *const *arrays, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (clave_array_rank(arrays[i]) > 1 ||
            clave_array_size(arrays[i]) != clave_array_size(arrays[0]))
            return false;
    return true;
}

/* The printed results come first. They make one table if they can, and else follow one another. */
static clave_status write_results(UserLaunch *launch, LaunchResults *results)
{
    Outputs *outputs = &launch->job.outputs;
    signals_turn_into_write_errors();
    OutputTarget *end = outputs->targets + outputs->count;
    for (OutputTarget *target = outputs->targets; target < end; target++)
        if (target_prints(target))
            TRY(add_target(launch, target, results));
    bool is_one_table = are_columns_alike(results->arrays, results->count);
    size_t printed_count = results->count;
    for (OutputTarget *target = outputs->targets; target < end; target++) {
        if (!target_prints(target))
            TRY(add_target(launch, target, results));
        else if (is_one_table)
            target->result_count = target->result == 0 ? printed_count : 0;
    }
    return outputs_write(outputs, &launch->job.inputs, results->names, results->arrays);
}

clave_status launch_write_results(UserLaunch *launch)
{
    size_t capacity = 1;
    for (size_t i = 0; i < launch->job.outputs.count; i++)
        capacity += parameter_of(launch, &launch->job.outputs.targets[i])->layout.slot_count;
    LaunchResults results = {calloc(capacity, sizeof(char *)),
                             calloc(capacity, sizeof(clave_array *))};
    clave_status status =
        results.names && results.arrays ? write_results(launch, &results) : FAIL_NO_MEMORY();
    for (size_t i = 0; i < results.count; i++)
        clave_array_release(results.arrays[i]);
    free(results.names);
    free(results.arrays);
    return status;
}
