#include "backend/opencl/state.h"

#include "core/error.h"

clave_status opencl_mark(Executor *executor, Event **out)
{
    TRY(queues_join(executor));
    cl_event event = NULL;
    cl_int status = driver_of(executor)->clEnqueueMarkerWithWaitList(opencl_of(executor)->commands,
                                                                     0, NULL, &event);
    *out = (Event *)event;
    return opencl_check(status, "make an event");
}

/* Negative after a failure. */
static cl_int progress_of(const Executor *executor, Event *event)
{
    cl_int progress = CL_COMPLETE;
    cl_int status = driver_of(executor)->clGetEventInfo(
        (cl_event)event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL);
    return status == CL_SUCCESS ? progress : status;
}

clave_status opencl_wait(const Executor *executor, Event *event)
{
    cl_int status = driver_of(executor)->clWaitForEvents(1, &(cl_event){(cl_event)event});
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST && progress_of(executor, event) < 0)
        status = progress_of(executor, event);
    return opencl_check(status, "finish a launch");
}

/* A driver need not start work until its queue is flushed, which asking does not do. */
bool opencl_is_done(const Executor *executor, Event *event)
{
    cl_command_queue commands = NULL;
    if (progress_of(executor, event) == CL_QUEUED &&
        driver_of(executor)->clGetEventInfo((cl_event)event, CL_EVENT_COMMAND_QUEUE,
                                            sizeof commands, &commands, NULL) == CL_SUCCESS)
        driver_of(executor)->clFlush(commands);
    return progress_of(executor, event) <= CL_COMPLETE;
}

void opencl_release_event(const Executor *executor, Event *event)
{
    driver_of(executor)->clReleaseEvent((cl_event)event);
}
