/* An algorithm's memory and its launches. emit_hook.c writes its program. */
#include "compiler/codegen/hooks.h"

#include "core/integer.h"

#include <string.h>

enum { SCRATCH_ALIGNMENT = 16 };

/* ---- Memory ---------------------------------------------------------------------------------- */

PlanBuffer *job_scratch(Job *job, clave_type type, int64_t count)
{
    return plan_add_buffer(job->hooks->emitter.program->plan, BUFFER_TEMPORARY, 0,
                           layout_dense(type, &(Shape){1, {count}}));
}

PlanBuffer *job_table(Job *job, clave_type type, int64_t count, const void *elements)
{
    return plan_add_table(job->hooks->emitter.program->plan, type, count, elements);
}

bool job_stores_result(const Job *job)
{
    return job->hooks->store->instructions.count > 0;
}

PlanBuffer *job_byproduct(Job *job, size_t number)
{
    const Decision *byproduct = job->hooks->group->byproducts[number];
    return byproduct ? byproduct->buffer : NULL;
}

static Plain plain_of(const Instruction *access, const Node *node)
{
    if (!instruction_accesses_memory(access) || access->buffer->layout.type != node->type ||
        access->buffer->layout.slides)
        return (Plain){0};
    Plain plain = {access->buffer, access->buffer->layout};
    plain.layout.shape = node->shape;
    plain.layout.offset = access->affine.offset;
    memcpy(plain.layout.strides, access->affine.strides, sizeof plain.layout.strides);
    return plain;
}

Plain job_plain_operand(const Job *job, size_t operand)
{
    const Node *node = job->node->operands[operand];
    const Nest *nest = &job->hooks->loads[operand];
    size_t decodings = node->type == CLAVE_F16 || node->type == CLAVE_UNORM8;
    return nest->instructions.count == 1 + decodings ? plain_of(nest->instructions.items[0], node)
                                                     : (Plain){0};
}

Plain job_plain_result(const Job *job)
{
    const Nest *nest = job->hooks->store;
    Instruction *const *all = nest->instructions.items;
    size_t last = nest->instructions.count - 1;
    if (nest->instructions.count < 2 || all[0]->kind != INSTRUCTION_GIVEN ||
        all[last]->kind != INSTRUCTION_STORE)
        return (Plain){0};
    bool is_copy = job->node->type == CLAVE_UNORM8
                       ? last == 4 && nest_rounded_to_unorm8(all[last - 1]) == all[0]
                       : last == 1;
    return is_copy ? plain_of(all[last], job->node) : (Plain){0};
}

static bool is_lendable(const PlanBuffer *buffer)
{
    const Layout *layout = &buffer->layout;
    return layout_is_dense(layout) && layout->offset == 0 && !layout->slides &&
           layout->alignment >= SCRATCH_ALIGNMENT;
}

static PlanBuffer *largest_lendable(const Nest *store_hook)
{
    PlanBuffer *largest = NULL;
    EACH_INSTRUCTION (store, store_hook) {
        if (store->kind == INSTRUCTION_STORE && is_lendable(store->buffer) &&
            (!largest || plan_buffer_bytes(store->buffer) > plan_buffer_bytes(largest)))
            largest = store->buffer;
    }
    return largest;
}

Region job_borrow(Job *job, clave_type type, int64_t count)
{
    PlanBuffer *lender = largest_lendable(job->hooks->store);
    int64_t size = type_info[type].size, first = divide_up(job->hooks->bytes_lent, size);
    if (!lender || (first + count) * size > plan_buffer_bytes(lender))
        return (Region){job_scratch(job, type, count), 0};
    job->hooks->bytes_lent = (first + count) * size;
    return (Region){lender, first};
}

static bool stores_row_by_row(const Nest *store_hook, const Affine *address)
{
    int64_t stride = 1;
    for (int axis = store_hook->axis_count - 1; axis >= 0; axis--) {
        if (store_hook->lengths[axis] > 1 && address->strides[axis] != stride)
            return false;
        stride *= store_hook->lengths[axis];
    }
    return address->offset == 0;
}

PlanBuffer *job_borrow_in_place(Job *job, clave_type type)
{
    EACH_INSTRUCTION (store, job->hooks->store) {
        if (store->kind == INSTRUCTION_STORE && is_lendable(store->buffer) &&
            type_info[store->type].size == type_info[type].size &&
            stores_row_by_row(job->hooks->store, &store->affine))
            return store->buffer;
    }
    return NULL;
}

/* ---- Launches -------------------------------------------------------------------------------- */

int64_t job_busy_groups(const Job *job)
{
    return job->target->compute_units * job->target->reduce_groups;
}

int64_t job_groups(const Job *job, int64_t tasks, int64_t grain)
{
    return job->target->long_runs ? min_i64(job_busy_groups(job), divide_up(tasks, grain))
                                  : divide_up(tasks, job->target->group_size);
}

void job_launch(Job *job, Step step, const LaunchArgument *arguments)
{
    const Hooks *hooks = job->hooks;
    Plan *plan = hooks->emitter.program->plan;
    Launch *launch = ARENA_NEW(job->arena, Launch, 1);
    *launch = (Launch){step.kernel,
                       plan->programs.count,
                       step.groups,
                       step.group_size,
                       .summary = step.summary,
                       .bytes_read = step.bytes_read,
                       .bytes_written = step.bytes_written};
    const Launch *shared = hooks->emitter.launch;
    for (size_t i = 0; i < shared->arguments.count; i++)
        LIST_PUSH(job->arena, launch->arguments, shared->arguments.items[i]);
    if (step.loads)
        nest_count_traffic(hooks->loads, job->node->operand_count, launch);
    if (step.stores)
        nest_count_traffic(hooks->store, 1, launch);
    for (; arguments->name; arguments++) {
        LaunchArgument argument = *arguments;
        if (argument.kind != ARGUMENT_NUMBER && argument.type != CLAVE_I64)
            argument.type = job->index_type;
        LIST_PUSH(job->arena, launch->arguments, argument);
    }
    plan_add_launch(plan, launch);
}

const LaunchArgument *job_join(Job *job, const LaunchArgument *first, const LaunchArgument *second)
{
    LIST(LaunchArgument) all = {0};
    for (; first->name; first++)
        LIST_PUSH(job->arena, all, *first);
    for (; second->name; second++)
        LIST_PUSH(job->arena, all, *second);
    LIST_PUSH(job->arena, all, *second);
    return all.items;
}

void job_call_host(Job *job, Step step, HostWork work, const void *settings, size_t bytes,
                   const LaunchArgument *buffers)
{
    Launch *launch = ARENA_NEW(job->arena, Launch, 1);
    *launch = (Launch){step.kernel,
                       .summary = step.summary,
                       .bytes_read = step.bytes_read,
                       .bytes_written = step.bytes_written,
                       .host = work,
                       .settings = memcpy(arena_allocate(job->arena, 1, bytes), settings, bytes)};
    for (; buffers->name; buffers++)
        LIST_PUSH(job->arena, launch->arguments, *buffers);
    plan_add_launch(job->hooks->emitter.program->plan, launch);
}
