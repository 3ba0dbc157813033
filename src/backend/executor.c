#include "backend/executor.h"

#include "backend/buffer.h"
#include "core/error.h"

clave_status executor_prepare(Executor *executor, const Device *device, uint64_t memory_limit)
{
    *executor = (Executor){device->backend, .device = device, .memory_limit = memory_limit};
    return tuning_find(device, &executor->tuning);
}

clave_status executor_open_device(Executor *executor, const Device *device, uint64_t memory_limit)
{
    TRY(executor_prepare(executor, device, memory_limit));
    return executor->backend->open(executor, NULL);
}

clave_status executor_open_beside(Executor *executor, const Executor *sibling)
{
    TRY(executor_prepare(executor, sibling->device, 0));
    return executor->backend->open(executor, sibling);
}

void executor_close(Executor *executor)
{
    executor_drain(executor);
    buffer_release(executor, executor->halt);
    buffer_release(executor, executor->arrivals);
    buffer_empty_pool(executor);
    executor->backend->close(executor);
}
