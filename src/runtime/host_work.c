#include "runtime/host_work.h"

#include "backend/transfer.h"
#include "core/error.h"
#include "core/system.h"

static size_t bytes_reached(const LaunchArgument *argument)
{
    const Layout *layout = &argument->buffer->layout;
    Extent extent = layout_extent(layout);
    return (size_t)((extent.first + extent.count) * type_info[layout->type].size);
}

static clave_status work_on_copies(Executor *executor, const Launch *step, Buffer *const *buffers,
                                   void **copies)
{
    const LaunchArgument *arguments = step->arguments.items;
    for (size_t i = 0; i < step->arguments.count; i++) {
        copies[i] = system_allocate_pages(bytes_reached(&arguments[i]));
        if (!copies[i])
            return FAIL_NO_MEMORY();
        if (arguments[i].integer & ACCESS_READS)
            TRY(transfer_download(executor, buffers[i], 0, copies[i],
                                  bytes_reached(&arguments[i])));
    }
    TRY(step->host(step->settings, copies));
    for (size_t i = 0; i < step->arguments.count; i++) {
        if (arguments[i].integer & ACCESS_WRITES)
            TRY(transfer_upload(executor, buffers[i], 0, copies[i], bytes_reached(&arguments[i])));
    }
    return CLAVE_OK;
}

clave_status host_work_run(Executor *executor, const Launch *step, Buffer *const *buffers)
{
    void *memory[MAX_HOST_BUFFERS] = {0};
    bool is_shared = true;
    for (size_t i = 0; i < step->arguments.count; i++) {
        memory[i] = buffers[i]->host;
        is_shared &= memory[i] != NULL;
    }
    if (is_shared) {
        TRY(executor_finish(executor));
        return step->host(step->settings, memory);
    }
    void *copies[MAX_HOST_BUFFERS] = {0};
    clave_status status = work_on_copies(executor, step, buffers, copies);
    for (size_t i = 0; i < step->arguments.count; i++)
        system_free_pages(copies[i]);
    return status;
}
