#include "compiler/ir/plan.h"

#include "core/integer.h"
#include "core/text.h"

PlanBuffer *plan_add_buffer(Plan *plan, BufferRole role, size_t index, Layout layout)
{
    PlanBuffer *buffer = ARENA_NEW(&plan->arena, PlanBuffer, 1);
    *buffer = (PlanBuffer){role, plan->buffers.count, index, layout};
    LIST_PUSH(&plan->arena, plan->buffers, buffer);
    return buffer;
}

PlanBuffer *plan_add_table(Plan *plan, clave_type type, int64_t count, const void *elements)
{
    Node *table = ARENA_NEW(&plan->arena, Node, 1);
    *table = (Node){NODE_TABLE, type, {1, {count}}, .elements = elements};
    PlanBuffer *buffer = plan_add_buffer(plan, BUFFER_TABLE, 0, layout_dense(type, &table->shape));
    buffer->node = table;
    return buffer;
}

size_t plan_add_deferred_error(Plan *plan, const char *message, SourceSpan span)
{
    Arena *arena = &plan->arena;
    LIST_PUSH(arena, plan->deferred_errors,
              text_format(arena, "%s%s", message, source_span_quote(arena, span)));
    if (!plan->faults)
        plan->faults = plan_add_buffer(plan, BUFFER_FAULTS, 0, (Layout){.type = CLAVE_I32});
    return plan->deferred_errors.count;
}

void plan_add_launch(Plan *plan, Launch *launch)
{
    for (size_t i = 0; i < launch->arguments.count; i++) {
        PlanBuffer *buffer = launch->arguments.items[i].buffer;
        if (!buffer)
            continue;
        if (!buffer->is_used)
            buffer->first_launch = plan->launches.count;
        buffer->is_used = true;
        buffer->last_launch = plan->launches.count;
    }
    LIST_PUSH(&plan->arena, plan->launches, launch);
}

int64_t plan_buffer_bytes(const PlanBuffer *buffer)
{
    return layout_extent(&buffer->layout).count * type_info[buffer->layout.type].size;
}

int64_t plan_own_bytes(const Plan *plan)
{
    int64_t most = 0;
    for (size_t launch = 0; launch < plan->launches.count; launch++) {
        int64_t bytes = 0;
        for (size_t i = 0; i < plan->buffers.count && bytes < MAX_ELEMENTS; i++) {
            const PlanBuffer *buffer = plan->buffers.items[i];
            bool is_held =
                buffer->is_used && buffer->first_launch <= launch && launch <= buffer->last_launch;
            if (buffer->role == BUFFER_TABLE || (buffer->role == BUFFER_TEMPORARY && is_held))
                bytes += plan_buffer_bytes(buffer);
        }
        most = max_i64(most, bytes);
    }
    return most + (plan->faults ? FAULT_SLOTS * (int64_t)sizeof(FaultRecord) : 0);
}

void plan_free(Plan *plan)
{
    arena_free(&plan->arena);
}
