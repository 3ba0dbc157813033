#include "compiler/explain.h"

#include <inttypes.h>

static const char *describe_buffer(const PlanBuffer *buffer, const Request *request, Arena *arena)
{
    switch (buffer->role) {
    case BUFFER_INPUT:
        if (buffer->index >= request->input_count)
            return "kept from an earlier stage";
        return text_format(arena, "input %s", request->inputs[buffer->index].name);
    case BUFFER_OUTPUT:
        return text_format(arena, "result %zu%s", buffer->index + 1,
                           buffer->same_as ? ", in place" : "");
    case BUFFER_TABLE:
        return "list";
    default:
        return "temporary";
    }
}

/* Said once, where the array is made. */
static void explain_storing(const PlanBuffer *buffer, Text *text)
{
    text_add(text, "     stored because %s", buffer->reason);
    const char *quote = buffer->node ? source_span_quote(text->arena, buffer->node->span) : "";
    for (; *quote; quote++)
        text_add(text, "%c%s", *quote, *quote == '\n' ? "     " : "");
    text_add(text, "\n");
}

static void explain_launch(const Plan *plan, const Request *request, size_t number, Text *text)
{
    const Launch *launch = plan->launches.items[number];
    size_t last = number;
    while (last + 1 < plan->launches.count && !plan->launches.items[last + 1]->summary)
        last++;
    text_add(text, "\n%zu. %s: %s\n   reads %s and writes %s, ", number + 1, launch->name,
             launch->summary, byte_count((uint64_t)launch->bytes_read).text,
             byte_count((uint64_t)launch->bytes_written).text);
    if (launch->host || launch->is_on_host)
        text_add(text, "on the host%s\n", launch->host ? "" : ", since the device has no f64");
    else
        text_add(text, "in %" PRId64 " group%s of %" PRId64 "\n", launch->groups,
                 launch->groups == 1 ? "" : "s", launch->group_size);
    if (last > number)
        text_add(text, "   and goes on up to launch %zu\n", last + 1);
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const LaunchArgument *argument = &launch->arguments.items[i];
        const PlanBuffer *buffer = argument->buffer;
        if (buffer && buffer->role <= BUFFER_TABLE)
            text_add(text, "   %s is %s, %s %s\n", argument->name,
                     describe_buffer(buffer, request, text->arena),
                     type_info[buffer->layout.type].name, shape_text(&buffer->layout.shape).text);
        if (buffer && buffer->reason && buffer->first_launch == number)
            explain_storing(buffer, text);
    }
}

static void explain_program(const Plan *plan, size_t number, Map *shown, Text *text)
{
    void **known = map_place_of_name(shown, plan->programs.items[number]);
    text_add(text, "\n// ---- Program %zu of %zu%s ----\n%s", number + 1, plan->programs.count,
             *known ? " is one above" : "", *known ? "" : plan->programs.items[number]);
    *known = shown;
}

void plan_explain(const Plan *plan, const Request *request, const char *device, Map *shown,
                  Text *text)
{
    if (plan_pauses(plan) && plan->launches.count == 0)
        return;
    uint64_t bytes = 0;
    for (size_t i = 0; i < plan->launches.count; i++)
        bytes += (uint64_t)(plan->launches.items[i]->bytes_read +
                            plan->launches.items[i]->bytes_written);
    text_add(text, "%zu kernel%s, moving %" PRIu64 " bytes\nplanned for %s\n", plan->launches.count,
             plan->launches.count == 1 ? "" : "s", bytes, device);
    for (size_t i = 0; i < plan->launches.count; i++) {
        if (plan->launches.items[i]->summary)
            explain_launch(plan, request, i, text);
    }
    for (size_t i = 0; i < plan->programs.count; i++)
        explain_program(plan, i, shown, text);
    if (plan_pauses(plan))
        text_add(
            text, "\n// ---- %s ----\n\n",
            plan->graph.pause.guess ? "Rounds follow until the condition fails, which is read from "
                                      "the device now and then"
            : plan->graph.pause.has_size
                ? "The rest depends on a size, which is read from the device"
                : "A round of a loop follows, with no wait; rounds that share a plan are shown "
                  "once");
}
