#include "opencl/program.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/system.h"
#include "opencl/disk_cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PROGRAMS = 256 };

struct Program {
    Program *next;
    cl_program handle;
    uint64_t hash;
    char key[]; /* all that the binary depends on */
};

static Program *describe(const Device *device, const char *source, const char *options)
{
    size_t capacity = strlen(source) + strlen(options) + 5 * (size_t)NAME_CAPACITY;
    Program *program = calloc(1, sizeof *program + capacity);
    if (!program)
        return NULL;
    int length = snprintf(program->key, capacity, "%s\n%s\n%s\n%s\n%s\n%s", device->name,
                          device->driver_version, device->platform_name, device->platform_version,
                          options, source);
    program->hash = hash_bytes(program->key, (size_t)length);
    return program;
}

static cl_program load_binary(Queue *queue, const char *key, const char *options)
{
    size_t bytes;
    unsigned char *binary = disk_cache_load(key, &bytes);
    if (!binary)
        return NULL;
    const unsigned char *binaries[] = {binary};
    cl_program handle = queue->driver->clCreateProgramWithBinary(
        queue->context, 1, &queue->device->id, &bytes, binaries, NULL, NULL);
    free(binary);
    if (handle && queue->driver->clBuildProgram(handle, 1, &queue->device->id, options, NULL,
                                                NULL) != CL_SUCCESS) {
        queue->driver->clReleaseProgram(handle);
        return NULL;
    }
    return handle;
}

static void save_binary(const Queue *queue, const char *key, cl_program handle)
{
    size_t bytes = 0;
    queue->driver->clGetProgramInfo(handle, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
    unsigned char *binary = bytes ? malloc(bytes) : NULL;
    if (binary && queue->driver->clGetProgramInfo(handle, CL_PROGRAM_BINARIES, sizeof binary,
                                                  &binary, NULL) == CL_SUCCESS)
        disk_cache_save(key, binary, bytes);
    free(binary);
}

static void add_log_to_error(const Queue *queue, cl_program handle)
{
    size_t bytes = 0;
    cl_device_id id = queue->device->id;
    queue->driver->clGetProgramBuildInfo(handle, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (!log)
        return;
    queue->driver->clGetProgramBuildInfo(handle, id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    error_format("%s; try another --device. The compiler for %s said:\n%s", clave_last_error(),
                 queue->device->name, log);
    free(log);
}

static clave_status build(Queue *queue, const char *source, const char *options, Program *program)
{
    program->handle = load_binary(queue, program->key, options);
    if (program->handle) {
        queue->statistics.programs_from_disk++;
        return CLAVE_OK;
    }
    cl_int status;
    cl_program handle =
        queue->driver->clCreateProgramWithSource(queue->context, 1, &source, NULL, &status);
    TRY(opencl_check(status, "create a program"));
    status = queue->driver->clBuildProgram(handle, 1, &queue->device->id, options, NULL, NULL);
    clave_status result = opencl_check(status, "build a kernel");
    if (result != CLAVE_OK) {
        add_log_to_error(queue, handle);
        queue->driver->clReleaseProgram(handle);
        return result;
    }
    queue->statistics.programs_built++;
    save_binary(queue, program->key, handle);
    program->handle = handle;
    return CLAVE_OK;
}

static void forget_from(Queue *queue, Program **link)
{
    while (*link) {
        Program *program = *link;
        *link = program->next;
        queue->driver->clReleaseProgram(program->handle);
        free(program);
    }
}

/* Unlinks and returns the program with the same key; on a miss, leaves room for one more. */
static Program *take_known(Queue *queue, const Program *wanted)
{
    Program **link = &queue->programs;
    for (size_t seen = 1; *link && seen < MOST_PROGRAMS; seen++, link = &(*link)->next) {
        Program *program = *link;
        if (program->hash == wanted->hash && strcmp(program->key, wanted->key) == 0) {
            *link = program->next;
            return program;
        }
    }
    forget_from(queue, link);
    return NULL;
}

clave_status program_find(Queue *queue, const char *source, bool is_exact, cl_program *out)
{
    const char *options = is_exact && queue->device->rounds_division_correctly
                              ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                              : "-cl-std=CL1.2 -w";
    Program *wanted = describe(queue->device, source, options);
    if (!wanted)
        return FAIL_NO_MEMORY();
    Program *program = take_known(queue, wanted);
    clave_status status = CLAVE_OK;
    if (!program) {
        double start = system_seconds();
        status = build(queue, source, options, wanted);
        queue->statistics.build_seconds += system_seconds() - start;
    }
    if (program || status != CLAVE_OK)
        free(wanted);
    else
        program = wanted;
    TRY(status);
    program->next = queue->programs;
    queue->programs = program;
    *out = program->handle;
    return CLAVE_OK;
}

void program_forget_all(Queue *queue)
{
    forget_from(queue, &queue->programs);
}
