/* What the driver knows of a program's kernels, as text that can be cached beside its binary.
 * Fields lie between tabs, and each kernel is followed by its parameters:
 *
 *     kernel     NAME
 *     parameter  NAME  private|global|constant|local  const|read_only|write_only|read_write|  TYPE
 */
#ifndef CLAVE_BACKEND_OPENCL_REFLECTION_H
#define CLAVE_BACKEND_OPENCL_REFLECTION_H

#include "backend/opencl/queue.h"
#include "core/text.h"

typedef struct KernelOutline {
    const char *name;
    cl_uint parameter_count;
} KernelOutline;

typedef LIST(KernelOutline) KernelOutlines;

clave_status reflect_kernels(Queue *queue, cl_program program, Arena *arena, KernelOutlines *out);

/* The program was built from source, with -cl-kernel-arg-info. */
clave_status reflect_parameters(Queue *queue, cl_program program, const KernelOutlines *kernels,
                                Text *out);

#endif
