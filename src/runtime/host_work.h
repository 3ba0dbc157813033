/* A step of a plan that the host does, such as a call of LAPACK. */
#ifndef CLAVE_RUNTIME_HOST_WORK_H
#define CLAVE_RUNTIME_HOST_WORK_H

#include "backend/buffer.h"
#include "compiler/ir/plan.h"

/* It follows all work so far, and has ended when this returns. There is a buffer for each argument.
 */
clave_status host_work_run(Executor *executor, const Launch *step, Buffer *const *buffers);

#endif
