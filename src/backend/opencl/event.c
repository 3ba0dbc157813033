#include "backend/opencl/event.h"

#include "core/error.h"

clave_status event_mark(Executor *executor, cl_event *out)
{
    TRY(queues_join(executor));
    return opencl_check(
        executor->driver->clEnqueueMarkerWithWaitList(executor->commands, 0, NULL, out),
        "make an event");
}

/* Negative after a failure. */
static cl_int progress_of(const Executor *executor, cl_event event)
{
    cl_int progress = CL_COMPLETE;
    cl_int status = executor->driver->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                     sizeof progress, &progress, NULL);
    return status == CL_SUCCESS ? progress : status;
}

clave_status event_wait(const Executor *executor, cl_event event)
{
    cl_int status = executor->driver->clWaitForEvents(1, &event);
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST && progress_of(executor, event) < 0)
        status = progress_of(executor, event);
    return opencl_check(status, "finish a launch");
}

/* A driver need not start work until its queue is flushed, which asking does not do. */
bool event_is_done(const Executor *executor, cl_event event)
{
    cl_command_queue commands = NULL;
    if (progress_of(executor, event) == CL_QUEUED &&
        executor->driver->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof commands, &commands,
                                         NULL) == CL_SUCCESS)
        executor->driver->clFlush(commands);
    return progress_of(executor, event) <= CL_COMPLETE;
}

void event_release(const Executor *executor, cl_event event)
{
    if (event)
        executor->driver->clReleaseEvent(event);
}
