#include "../print/messages.h"
#include "launch.h"

#include <stdlib.h>
#include <string.h>

/* ---- Sizes ----------------------------------------------------------------------------------- */

/* What the pointer points to, which is more than an item where a struct is given as bytes. */
static size_t element_bytes(const LaunchParameter *parameter)
{
    size_t bytes = parameter->info->type.bytes;
    return bytes ? bytes : parameter->layout.item_bytes;
}

static int64_t element_count(const LaunchParameter *parameter)
{
    return (int64_t)(layout_bytes(&parameter->layout) / element_bytes(parameter));
}

/* The shape of a given array with one place for each element, as far as its numbers' shape tells.
 */
static ValueShape element_shape(const LaunchParameter *parameter)
{
    ValueShape shape = parameter->layout.shape;
    if (parameter->info->kind == CLAVE_PARAMETER_IMAGE &&
        shape.rank >= parameter->info->image_axes) {
        shape.rank = parameter->info->image_axes;
        return shape;
    }
    int64_t count = element_count(parameter);
    if (shape.rank > 1 && shape_size(&shape) != count)
        shape.rank--;
    return shape.rank > 0 && shape_size(&shape) == count ? shape : (ValueShape){1, {count}};
}

/* The shape of the array that the kernel gets, whose axes the range may follow. */
static ValueShape stored_shape(const LaunchParameter *parameter)
{
    const ItemLayout *layout = &parameter->layout;
    size_t size = clave_type_size(layout->storage);
    int64_t length = (int64_t)(layout_bytes(layout) / size);
    ValueShape shape = layout->shape;
    if (shape_size(&shape) != length || layout->has_fields) {
        shape = element_shape(parameter);
        shape.lengths[shape.rank++] = (int64_t)(element_bytes(parameter) / size);
    }
    return shape.rank <= CLAVE_MAX_RANK ? shape : (ValueShape){1, {length}};
}

static bool is_given_array(const LaunchParameter *parameter)
{
    return parameter->given_as && !parameter->is_null && parameter_takes_array(parameter);
}

/* NULL if there is none. */
static const LaunchParameter *first_given_array(const UserLaunch *launch)
{
    for (size_t i = 0; i < launch->parameter_count; i++)
        if (is_given_array(&launch->parameters[i]))
            return &launch->parameters[i];
    return NULL;
}

/* One item for each work-item. Without --global, an output that the kernel is not seen to index so
 * is like the first array that is given, and so is one that is that array's size. */
static ValueShape find_output_items(const UserLaunch *launch, size_t position)
{
    ValueShape items = {0};
    bool is_plain =
        clave_kernel_suggest_shape(launch->kernel, position, &items.rank, items.lengths);
    if (launch->ranges[RANGE_GLOBAL].formula)
        return items;
    if (launch->parameters[position].info->image_axes == items.rank)
        return items;
    ValueShape model = element_shape(first_given_array(launch));
    return !is_plain || (items.rank == 1 && shape_size(&model) == items.lengths[0]) ? model : items;
}

/* ---- Arguments ------------------------------------------------------------------------------- */

static clave_status set_local(clave_kernel *kernel, const LaunchParameter *parameter)
{
    uint64_t bytes;
    if (shape_size(&parameter->numbers.shape) == 1 &&
        numbers_convert(&parameter->numbers, 0, CLAVE_U64, &bytes) == CLAVE_OK)
        return clave_kernel_set_local(kernel, parameter->info->name, (size_t)bytes);
    return parameter_explain(
        parameter, FAIL(CLAVE_ERROR_ARGUMENT, "its size must be one whole number of bytes"));
}

/* The array takes over the memory. To be timed, a kernel needs it in the device's own pages. */
static clave_status create_array(const UserLaunch *launch, LaunchParameter *parameter, char *memory)
{
    ValueShape shape = stored_shape(parameter);
    clave_type type = parameter->layout.storage;
    if (!launch->job.arguments->flags[FLAG_TIME] || launch->checker)
        return clave_array_adopt(launch->context, type, shape.rank, shape.lengths, NULL, memory,
                                 free, memory, &parameter->array);
    clave_status status = clave_array_create(launch->context, type, shape.rank, shape.lengths,
                                             memory, &parameter->array);
    free(memory);
    return status;
}

/* An output that is given no numbers is zeros. */
static clave_status set_numbers(const UserLaunch *launch, LaunchParameter *parameter)
{
    const ItemLayout *layout = &parameter->layout;
    const char *name = parameter->info->name;
    char *memory = calloc((size_t)layout->item_count + 1, layout->item_bytes);
    clave_status status = !memory               ? FAIL_NO_MEMORY()
                          : parameter->given_as ? layout_pack(layout, &parameter->numbers, memory)
                                                : CLAVE_OK;
    numbers_release(&parameter->numbers);
    if (status != CLAVE_OK || !parameter_takes_array(parameter)) {
        status = status != CLAVE_OK
                     ? parameter_explain(parameter, status)
                     : clave_kernel_set_bytes(launch->kernel, name, memory, layout_bytes(layout));
        free(memory);
        return status;
    }
    TRY(parameter_explain(parameter, create_array(launch, parameter, memory)));
    return parameter->given_as ? clave_kernel_set_array(launch->kernel, name, parameter->array)
                               : clave_kernel_set_output(launch->kernel, name, parameter->array);
}

static clave_status explain_pixels(clave_type pixel_type, const LaunchParameter *parameter,
                                   clave_status status)
{
    if (status == CLAVE_ERROR_ARGUMENT && (pixel_type == CLAVE_U32 || pixel_type == CLAVE_I32) &&
        !parameter->array)
        error_format("%s\nThe kernel takes this image as integers. For values from 0 to 1, give "
                     "u8(round(255 * ...)).",
                     clave_last_error());
    return status;
}

static clave_status set_given(const UserLaunch *launch, size_t position)
{
    LaunchParameter *parameter = &launch->parameters[position];
    if (parameter->is_null)
        return clave_kernel_set_null(launch->kernel, parameter->info->name);
    if (parameter->info->kind == CLAVE_PARAMETER_LOCAL)
        return set_local(launch->kernel, parameter);
    if (parameter->info->kind == CLAVE_PARAMETER_SAMPLER)
        return clave_kernel_set_sampler(launch->kernel, parameter->info->name, parameter->words);
    clave_type pixel_type = clave_kernel_pixel_type(launch->kernel, position);
    TRY(parameter_explain(parameter, layout_for_numbers(&parameter->layout, parameter->info,
                                                        pixel_type, &parameter->numbers)));
    return explain_pixels(pixel_type, parameter, set_numbers(launch, parameter));
}

static clave_status set_output(const UserLaunch *launch, size_t position)
{
    LaunchParameter *parameter = &launch->parameters[position];
    TRY(parameter_explain(parameter,
                          layout_for_items(&parameter->layout, parameter->info,
                                           clave_kernel_pixel_type(launch->kernel, position),
                                           find_output_items(launch, position))));
    return set_numbers(launch, parameter);
}

/* ---- The range ------------------------------------------------------------------------------- */

/* The library's advice ends with the name of a call, for which the command has a flag. */
static clave_status name_flag(clave_status status, const char *call, Flag flag)
{
    const char *found = strstr(clave_last_error(), call);
    if (status != CLAVE_OK && found)
        error_format("%.*s%s", (int)(found - clave_last_error()), clave_last_error(),
                     flag_infos[flag].name);
    return status;
}

/* From the arrays that are given, since the outputs' shapes follow from it. */
static clave_status set_range(const UserLaunch *launch)
{
    const ValueShape *global = &launch->ranges[RANGE_GLOBAL].sizes;
    const ValueShape *local = &launch->ranges[RANGE_LOCAL].sizes;
    const ValueShape *offset = &launch->ranges[RANGE_OFFSET].sizes;
    for (size_t i = 0; i < launch->parameter_count && !global->rank; i++) {
        const LaunchParameter *output = &launch->parameters[i];
        if (!output->given_as && !first_given_array(launch))
            return parameter_explain(output,
                                     FAIL(CLAVE_ERROR_ARGUMENT,
                                          "nothing tells its size; give --global N, or a value "
                                          "such as %s='zeros(100)'",
                                          output->info->name));
    }
    TRY(clave_kernel_set_range(launch->kernel, global->rank, global->lengths));
    TRY(clave_kernel_set_group(launch->kernel, local->rank, local->lengths));
    TRY(clave_kernel_set_offset(launch->kernel, offset->rank, offset->lengths));
    TRY(clave_kernel_set_round_up(launch->kernel, 1));
    return name_flag(clave_kernel_settle_range(launch->kernel), "clave_kernel_set_range",
                     FLAG_GLOBAL);
}

bool launch_is_rounded_up(const UserLaunch *launch)
{
    const clave_launch_info *plan = &launch->plan;
    return memcmp(plan->asked, plan->range, plan->dimensions * sizeof *plan->range) != 0;
}

clave_status launch_set_arguments(UserLaunch *launch)
{
    for (size_t i = 0; i < launch->parameter_count; i++)
        if (launch->parameters[i].given_as)
            TRY(set_given(launch, i));
    TRY(set_range(launch));
    for (size_t i = 0; i < launch->parameter_count; i++)
        if (!launch->parameters[i].given_as)
            TRY(set_output(launch, i));
    clave_launch_info *plan = &launch->plan;
    TRY(clave_kernel_set_guards(launch->kernel, 1));
    TRY(name_flag(clave_kernel_describe_launch(launch->kernel, plan), "clave_kernel_set_group",
                  FLAG_LOCAL));
    if (launch_is_rounded_up(launch))
        tell("the global range %s is rounded up to %s, a multiple of the group's %s",
             range_text(plan->dimensions, plan->asked).text,
             range_text(plan->dimensions, plan->range).text,
             range_text(plan->dimensions, plan->group).text);
    return CLAVE_OK;
}
