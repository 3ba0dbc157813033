#include "backend/opencl/event.h"

#include "core/error.h"

clave_status event_mark(Queue *queue, cl_event *out)
{
    TRY(lanes_join(queue));
    return opencl_check(queue->driver->clEnqueueMarkerWithWaitList(queue->commands, 0, NULL, out),
                        "make an event");
}

/* Negative after a failure. */
static cl_int progress_of(const Queue *queue, cl_event event)
{
    cl_int progress = CL_COMPLETE;
    cl_int status = queue->driver->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                  sizeof progress, &progress, NULL);
    return status == CL_SUCCESS ? progress : status;
}

clave_status event_wait(const Queue *queue, cl_event event)
{
    cl_int status = queue->driver->clWaitForEvents(1, &event);
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST && progress_of(queue, event) < 0)
        status = progress_of(queue, event);
    return opencl_check(status, "finish a launch");
}

/* A driver need not start work until its queue is flushed, which asking does not do. */
bool event_is_done(const Queue *queue, cl_event event)
{
    cl_command_queue commands = NULL;
    if (progress_of(queue, event) == CL_QUEUED &&
        queue->driver->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof commands, &commands,
                                      NULL) == CL_SUCCESS)
        queue->driver->clFlush(commands);
    return progress_of(queue, event) <= CL_COMPLETE;
}

void event_release(const Queue *queue, cl_event event)
{
    if (event)
        queue->driver->clReleaseEvent(event);
}
