#include "../messages.h"
#include "launch.h"
#include "range.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Sizes ----------------------------------------------------------------------------------- */

/* What the pointer points to, which is more than an item where a struct is given as bytes. */
static size_t element_bytes(const Parameter *parameter)
{
    size_t bytes = parameter->info->type.bytes;
    return bytes ? bytes : parameter->layout.item_bytes;
}

static int64_t element_count(const Parameter *parameter)
{
    return (int64_t)(layout_bytes(&parameter->layout) / element_bytes(parameter));
}

/* The shape of a given array with one place for each element, as far as its numbers' shape tells.
 */
static Shape element_shape(const Parameter *parameter)
{
    Shape shape = parameter->layout.shape;
    if (parameter->info->kind == CLAVE_PARAMETER_IMAGE &&
        shape.rank >= parameter->info->image_axes) {
        shape.rank = parameter->info->image_axes;
        return shape;
    }
    int64_t count = element_count(parameter);
    if (shape.rank > 1 && shape_size(&shape) != count)
        shape.rank--;
    return shape.rank > 0 && shape_size(&shape) == count ? shape : (Shape){1, {count}};
}

/* One item for each work-item, or else for each element of the first array that is given. */
static clave_status find_output_items(const Launch *launch, const Parameter *output, Shape *items)
{
    *items = (Shape){launch->global.rank};
    for (size_t axis = 0; axis < items->rank; axis++)
        items->lengths[axis] = launch->global.lengths[items->rank - 1 - axis];
    for (size_t i = 0; i < launch->parameter_count && items->rank == 0; i++) {
        const Parameter *model = &launch->parameters[i];
        if (model->given_as && parameter_takes_array(model))
            *items = element_shape(model);
    }
    if (items->rank > 0)
        return CLAVE_OK;
    return FAIL(CLAVE_ERROR_ARGUMENT,
                "nothing tells its size; give --global N, or a value such as %s='zeros(100)'",
                output->info->name);
}

static clave_status lay_out(Launch *launch)
{
    Parameter *end = launch->parameters + launch->parameter_count;
    for (Parameter *parameter = launch->parameters; parameter < end; parameter++)
        if (parameter->given_as && !parameter->words)
            TRY(parameter_explain(parameter, layout_for_numbers(&parameter->layout, parameter->info,
                                                                &parameter->numbers)));
    for (Parameter *parameter = launch->parameters; parameter < end; parameter++) {
        Shape items;
        if (parameter->given_as)
            continue;
        TRY(parameter_explain(parameter, find_output_items(launch, parameter, &items)));
        TRY(parameter_explain(parameter,
                              layout_for_items(&parameter->layout, parameter->info, items)));
    }
    return CLAVE_OK;
}

/* ---- Arguments ------------------------------------------------------------------------------- */

static clave_status set_local(clave_kernel *kernel, const Parameter *parameter)
{
    const char *digits = strncmp(parameter->words, "local:", strlen("local:")) == 0
                             ? parameter->words + strlen("local:")
                             : "";
    if (*digits && strspn(digits, "0123456789") == strlen(digits))
        return clave_kernel_set_local(kernel, parameter->info->name, strtoull(digits, NULL, 10));
    return parameter_explain(
        parameter, FAIL(CLAVE_ERROR_ARGUMENT,
                        "local memory takes a size in bytes, as in %s=local:1024, not '%s'",
                        parameter->info->name, parameter->words));
}

static clave_status create_array(const Launch *launch, Parameter *parameter, const char *memory)
{
    const Layout *layout = &parameter->layout;
    size_t bytes = layout_bytes(layout);
    if (parameter->info->kind == CLAVE_PARAMETER_IMAGE)
        return clave_array_create(launch->context, layout->storage, layout->shape.rank,
                                  layout->shape.lengths, memory, &parameter->array);
    if (!launch->checker.context) {
        double reach = (double)shape_size(&launch->global) * (double)element_bytes(parameter);
        return guards_create(&parameter->guards, launch->context, layout->storage, memory, bytes,
                             reach, (uint32_t)(parameter - launch->parameters), &parameter->array);
    }
    /* To the checker, a guard zone would be part of the array. */
    int64_t length = (int64_t)(bytes / clave_type_size(layout->storage));
    TRY(clave_array_create_bare(launch->context, layout->storage, 1, &length, &parameter->array));
    return parameter->given_as ? clave_array_write(parameter->array, memory, bytes) : CLAVE_OK;
}

/* `memory` is zeros, of the size of the parameter's layout. */
static clave_status set_numbers(const Launch *launch, Parameter *parameter, char *memory)
{
    const char *name = parameter->info->name;
    if (parameter->given_as)
        TRY(parameter_explain(parameter,
                              layout_pack(&parameter->layout, &parameter->numbers, memory)));
    numbers_release(&parameter->numbers);
    if (!parameter_takes_array(parameter))
        return clave_kernel_set_bytes(launch->kernel, name, memory,
                                      layout_bytes(&parameter->layout));
    TRY(parameter_explain(parameter, create_array(launch, parameter, memory)));
    return parameter->given_as ? clave_kernel_set_array(launch->kernel, name, parameter->array)
                               : clave_kernel_set_output(launch->kernel, name, parameter->array);
}

static clave_status set_argument(const Launch *launch, Parameter *parameter)
{
    if (parameter->info->kind == CLAVE_PARAMETER_LOCAL)
        return set_local(launch->kernel, parameter);
    if (parameter->info->kind == CLAVE_PARAMETER_SAMPLER)
        return clave_kernel_set_sampler(launch->kernel, parameter->info->name, parameter->words);
    char *memory = calloc((size_t)parameter->layout.item_count + 1, parameter->layout.item_bytes);
    if (!memory)
        return parameter_explain(parameter, FAIL_NO_MEMORY());
    clave_status status = set_numbers(launch, parameter, memory);
    free(memory);
    return status;
}

/* ---- The range ------------------------------------------------------------------------------- */

static bool is_rounded_up(const clave_launch_info *plan)
{
    return memcmp(plan->asked, plan->range, plan->dimensions * sizeof *plan->range) != 0;
}

static clave_status set_range(Launch *launch)
{
    clave_launch_info *plan = &launch->plan;
    TRY(clave_kernel_set_range(launch->kernel, launch->global.rank, launch->global.lengths));
    TRY(clave_kernel_set_group(launch->kernel, launch->local.rank, launch->local.lengths));
    TRY(clave_kernel_set_round_up(launch->kernel, 1));
    TRY(clave_kernel_describe_launch(launch->kernel, plan));
    if (is_rounded_up(plan))
        tell("the global range %s is rounded up to %s, a multiple of the group's %s",
             range_text(plan->dimensions, plan->asked).text,
             range_text(plan->dimensions, plan->range).text,
             range_text(plan->dimensions, plan->group).text);
    return CLAVE_OK;
}

clave_status launch_set_arguments(Launch *launch)
{
    TRY(lay_out(launch));
    for (size_t i = 0; i < launch->parameter_count; i++)
        TRY(set_argument(launch, &launch->parameters[i]));
    return set_range(launch);
}

/* ---- Afterwards ------------------------------------------------------------------------------ */

static void add_overrun_to_error(const Parameter *parameter, size_t bytes, bool is_after)
{
    int64_t count = element_count(parameter);
    int64_t beyond = (int64_t)((bytes - 1) / element_bytes(parameter)) + 1;
    set_error("%s\n  '%s' has %" PRId64 " elements, and was overrun %s, as far as %s[%" PRId64
              "]%s",
              clave_last_error(), parameter->info->name, count,
              is_after ? "past its end" : "before its start", parameter->info->name,
              is_after ? count - 1 + beyond : -beyond,
              bytes == parameter->guards.zone_bytes ? " at least" : "");
}

clave_status launch_check_guards(const Launch *launch)
{
    bool is_overrun = false;
    for (size_t i = 0; i < launch->parameter_count; i++) {
        Overrun overrun;
        TRY(guards_check(&launch->parameters[i].guards, &overrun));
        if (!is_overrun && (overrun.before || overrun.after))
            set_error("the kernel '%s' wrote outside its arrays:",
                      clave_kernel_name(launch->kernel));
        is_overrun |= overrun.before || overrun.after;
        if (overrun.before)
            add_overrun_to_error(&launch->parameters[i], overrun.before, false);
        if (overrun.after)
            add_overrun_to_error(&launch->parameters[i], overrun.after, true);
    }
    if (!is_overrun)
        return CLAVE_OK;
    return FAIL(CLAVE_ERROR_DATA, "%s\n%s", clave_last_error(),
                is_rounded_up(&launch->plan)
                    ? "The range was rounded up, so the kernel needs a test such as 'if (i < n)'; "
                      "or leave out --local."
                    : "Check the sizes of the arrays and of --global; --check finds the line.");
}
