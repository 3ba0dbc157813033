#include "backend/opencl/reflection.h"

#include "backend/opencl/kernel.h"

#include <string.h>

static const char describing[] = "describe the kernels";

static const char *space_name(cl_kernel_arg_address_qualifier space)
{
    switch (space) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL:
        return "global";
    case CL_KERNEL_ARG_ADDRESS_CONSTANT:
        return "constant";
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
        return "local";
    default:
        return "private";
    }
}

static const char *qualifier_name(cl_kernel_arg_access_qualifier access,
                                  cl_kernel_arg_type_qualifier qualifiers)
{
    switch (access) {
    case CL_KERNEL_ARG_ACCESS_READ_ONLY:
        return "read_only";
    case CL_KERNEL_ARG_ACCESS_WRITE_ONLY:
        return "write_only";
    case CL_KERNEL_ARG_ACCESS_READ_WRITE:
        return "read_write";
    default:
        return qualifiers & CL_KERNEL_ARG_TYPE_CONST ? "const" : "";
    }
}

static clave_status reflect_parameter(const Driver *driver, cl_kernel kernel, cl_uint index,
                                      Text *out)
{
    char name[4 * NAME_CAPACITY] = "", type[4 * NAME_CAPACITY] = "";
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier access = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    const struct {
        cl_kernel_arg_info question;
        size_t bytes;
        void *answer;
    } asked[] = {{CL_KERNEL_ARG_NAME, sizeof name, name},
                 {CL_KERNEL_ARG_TYPE_NAME, sizeof type, type},
                 {CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space},
                 {CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access},
                 {CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers}};
    for (size_t i = 0; i < COUNT_OF(asked); i++)
        TRY(opencl_check(driver->clGetKernelArgInfo(kernel, index, asked[i].question,
                                                    asked[i].bytes, asked[i].answer, NULL),
                         describing));
    text_add(out, "parameter\t%s\t%s\t%s\t%s\n", name, space_name(space),
             qualifier_name(access, qualifiers), type);
    return CLAVE_OK;
}

static clave_status count_parameters(Queue *queue, cl_program program, const char *name,
                                     cl_uint *count)
{
    cl_kernel kernel;
    TRY(kernel_create(queue, program, name, &kernel));
    cl_int status =
        queue->driver->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof *count, count, NULL);
    kernel_release(queue, kernel);
    return opencl_check(status, describing);
}

clave_status reflect_kernels(Queue *queue, cl_program program, Arena *arena, KernelOutlines *out)
{
    const Driver *driver = queue->driver;
    size_t count = 0, bytes = 0;
    driver->clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL);
    if (count == 0)
        return CLAVE_OK;
    driver->clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &bytes);
    char *names = arena_allocate(arena, bytes + 1, 1);
    TRY(opencl_check(driver->clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, bytes, names, NULL),
                     describing));
    while (*(names += strspn(names, ";"))) {
        size_t length = strcspn(names, ";");
        KernelOutline outline = {arena_string(arena, names, length)};
        TRY(count_parameters(queue, program, outline.name, &outline.parameter_count));
        LIST_PUSH(arena, *out, outline);
        names += length;
    }
    return CLAVE_OK;
}

static clave_status reflect_kernel(Queue *queue, cl_program program, const KernelOutline *outline,
                                   Text *out)
{
    text_add(out, "kernel\t%s\n", outline->name);
    cl_kernel kernel;
    TRY(kernel_create(queue, program, outline->name, &kernel));
    clave_status status = CLAVE_OK;
    for (cl_uint i = 0; i < outline->parameter_count && status == CLAVE_OK; i++)
        status = reflect_parameter(queue->driver, kernel, i, out);
    kernel_release(queue, kernel);
    return status;
}

clave_status reflect_parameters(Queue *queue, cl_program program, const KernelOutlines *kernels,
                                Text *out)
{
    for (size_t i = 0; i < kernels->count; i++)
        TRY(reflect_kernel(queue, program, &kernels->items[i], out));
    return CLAVE_OK;
}
