#include "backend/executor.h"

#include "backend/buffer.h"
#include "backend/verdict.h"
#include "core/error.h"

clave_status executor_prepare(Executor *executor, const Device *device, const char *overrides,
                              uint64_t memory_limit)
{
    *executor = (Executor){device->backend, .device = device, .memory_limit = memory_limit};
    return tuning_find(device, overrides, &executor->tuning);
}

clave_status executor_open_device(Executor *executor, const Device *device, uint64_t memory_limit)
{
    TRY(executor_prepare(executor, device, tuning_overrides(), memory_limit));
    TRY(verdict_admit(executor));
    return executor->backend->open(executor, NULL);
}

clave_status executor_open_beside(Executor *executor, const Executor *sibling)
{
    TRY(executor_prepare(executor, sibling->device, tuning_overrides(), 0));
    return executor->backend->open(executor, sibling);
}

void executor_close(Executor *executor)
{
    if (!executor_is_open(executor))
        return;
    executor_drain(executor);
    buffer_release(executor->halt);
    buffer_release(executor->arrivals);
    buffer_empty_pool(executor);
    executor->backend->close(executor);
}

void statistics_add(clave_statistics *all, const clave_statistics *part)
{
    all->plans_made += part->plans_made;
    all->programs_built += part->programs_built;
    all->programs_from_disk += part->programs_from_disk;
    all->launches += part->launches;
    all->host_launches += part->host_launches;
}
