#include "backend/opencl/program.h"

#include "backend/opencl/alias.h"
#include "backend/opencl/disk_cache.h"
#include "core/error.h"
#include "core/hash.h"
#include "core/system.h"
#include "core/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PROGRAMS = 256, MOST_BUILDS = 4, SHORT_LOG_BYTES = 1024, OPTIONS_CAPACITY = 128 };

struct Program {
    Program *next;
    cl_program handle;
    char *note; /* or NULL */
    Alias alias;
    uint64_t hash;
    char key[]; /* all that the binary depends on */
};

/* ---- On disk --------------------------------------------------------------------------------- */

static Program *describe(const Device *device, const char *source, const char *options)
{
    size_t capacity = strlen(source) + strlen(options) + 5 * (size_t)NAME_CAPACITY;
    Program *program = calloc(1, sizeof *program + capacity);
    if (!program)
        return NULL;
    int length = snprintf(program->key, capacity, "%s\n%s\n%s\n%s\n%s\n%s", device->name,
                          device->driver_version, device->info.platform->name,
                          device->info.platform->version, options, source);
    program->hash = hash_bytes(program->key, (size_t)length);
    return program;
}

static cl_program build_binary(Queue *queue, const unsigned char *binary, size_t bytes,
                               const char *options)
{
    cl_program handle = queue->driver->clCreateProgramWithBinary(
        queue->context, 1, &queue->device->id, &bytes, &binary, NULL, NULL);
    if (handle && queue->driver->clBuildProgram(handle, 1, &queue->device->id, options, NULL,
                                                NULL) != CL_SUCCESS) {
        queue->driver->clReleaseProgram(handle);
        return NULL;
    }
    return handle;
}

/* One with a note is a user's, and its handles are the user's too. */
static bool may_have_alias(const Queue *queue, const Program *program)
{
    return !program->note && device_needs_aliases(queue->device);
}

static void load_binary(Queue *queue, Program *program, const char *options)
{
    size_t bytes;
    unsigned char *binary = disk_cache_load(program->key, &bytes);
    if (!binary)
        return;
    if (may_have_alias(queue, program))
        program->alias = alias_give(binary, bytes);
    program->handle = build_binary(queue, binary, bytes, options);
    free(binary);
}

/* To free; or NULL. */
static unsigned char *read_binary(Queue *queue, const Program *program, size_t *bytes)
{
    *bytes = 0;
    queue->driver->clGetProgramInfo(program->handle, CL_PROGRAM_BINARY_SIZES, sizeof *bytes, bytes,
                                    NULL);
    if (device_needs_aliases(queue->device))
        alias_push_out_code(queue);
    unsigned char *binary = *bytes ? malloc(*bytes) : NULL;
    if (binary && queue->driver->clGetProgramInfo(program->handle, CL_PROGRAM_BINARIES,
                                                  sizeof binary, &binary, NULL) == CL_SUCCESS)
        return binary;
    free(binary);
    return NULL;
}

/* Loads a program again that has just been built from its source, if it gets an alias. */
static void take_alias(Queue *queue, Program *program, unsigned char *binary, size_t bytes,
                       const char *options)
{
    Alias alias = alias_give(binary, bytes);
    cl_program handle = *alias.name ? build_binary(queue, binary, bytes, options) : NULL;
    if (!handle)
        return;
    program_release(queue, program->handle);
    program->handle = handle;
    program->alias = alias;
}

static void save_binary(Queue *queue, Program *program, const char *options)
{
    size_t bytes;
    unsigned char *binary = read_binary(queue, program, &bytes);
    if (binary)
        disk_cache_save(program->key, binary, bytes);
    if (binary && may_have_alias(queue, program))
        take_alias(queue, program, binary, bytes, options);
    free(binary);
}

/* A note is an entry of its own. The number changes with what notes hold. */
static char *key_of_note(const Program *program)
{
    static const char prefix[] = "note 2\n";
    size_t bytes = sizeof prefix + strlen(program->key);
    char *key = malloc(bytes);
    if (key)
        snprintf(key, bytes, "%s%s", prefix, program->key);
    return key;
}

static bool load_program(Queue *queue, Program *program, const char *options, bool has_note)
{
    double start = system_seconds();
    char *key = has_note ? key_of_note(program) : NULL;
    size_t bytes;
    program->note = key ? (char *)disk_cache_load(key, &bytes) : NULL;
    free(key);
    if (program->note || !has_note)
        load_binary(queue, program, options);
    queue->statistics.programs_from_disk += program->handle != NULL;
    queue->statistics.build_seconds += system_seconds() - start;
    return program->handle != NULL;
}

static void save_program(Queue *queue, Program *program, const char *options)
{
    double start = system_seconds();
    save_binary(queue, program, options);
    char *key = program->note ? key_of_note(program) : NULL;
    if (key)
        disk_cache_save(key, (const unsigned char *)program->note, strlen(program->note) + 1);
    free(key);
    queue->statistics.build_seconds += system_seconds() - start;
}

/* ---- In memory ------------------------------------------------------------------------------- */

void program_release(const Queue *queue, cl_program program)
{
    if (program)
        queue->driver->clReleaseProgram(program);
}

static void destroy_first(Queue *queue, Program **link)
{
    Program *program = *link;
    *link = program->next;
    program_release(queue, program->handle);
    alias_unload(&program->alias);
    free(program->note);
    free(program);
}

/* A kernel holds a reference to its program, and a launch to its kernel. */
static bool is_in_use(const Queue *queue, const Program *program)
{
    cl_uint references = 2;
    queue->driver->clGetProgramInfo(program->handle, CL_PROGRAM_REFERENCE_COUNT, sizeof references,
                                    &references, NULL);
    return references > 1;
}

static void forget_from(Queue *queue, Program **link)
{
    while (*link) {
        Program *program = *link;
        if (program->handle && *program->alias.name) {
            *link = program->next;
            program->next = queue->retired;
            queue->retired = program;
        } else {
            destroy_first(queue, link);
        }
    }
}

static void destroy_unused(Queue *queue)
{
    for (Program **link = &queue->retired; *link;) {
        if (is_in_use(queue, *link))
            link = &(*link)->next;
        else
            destroy_first(queue, link);
    }
}

void program_forget_all(Queue *queue)
{
    forget_from(queue, &queue->programs);
    while (queue->retired)
        destroy_first(queue, &queue->retired);
    program_release(queue, queue->filler);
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
    destroy_unused(queue);
    return NULL;
}

static void keep(Queue *queue, Program *program)
{
    program->next = queue->programs;
    queue->programs = program;
}

/* The program from either cache, now the first in memory; or NULL. */
static Program *recall(Queue *queue, const char *source, const char *options, bool has_note)
{
    Program *wanted = describe(queue->device, source, options);
    Program *program = wanted ? take_known(queue, wanted) : NULL;
    if (wanted && !program && load_program(queue, wanted, options, has_note))
        program = wanted;
    else
        forget_from(queue, &wanted);
    if (program)
        keep(queue, program);
    return program;
}

/* ---- Building -------------------------------------------------------------------------------- */

cl_program program_recall(Queue *queue, const char *source, const char *options, const char **note)
{
    const Program *program = recall(queue, source, options, true);
    if (!program)
        return NULL;
    *note = program->note;
    queue->driver->clRetainProgram(program->handle);
    return program->handle;
}

static size_t read_log(const Queue *queue, cl_program program, char *log, size_t capacity)
{
    size_t bytes = 0;
    queue->driver->clGetProgramBuildInfo(program, queue->device->id, CL_PROGRAM_BUILD_LOG, capacity,
                                         log, &bytes);
    return bytes;
}

/* PoCL fails a build, and names no fault, if another process is replacing the same entry in its
 * cache. The ranks of one machine often do that. */
static bool failed_for_no_reason(const Queue *queue, cl_program program)
{
    char log[SHORT_LOG_BYTES] = "";
    return read_log(queue, program, NULL, 0) < sizeof log &&
           (!read_log(queue, program, log, sizeof log) || !text_contains_any_case(log, "error"));
}

clave_status program_compile(Queue *queue, const char *source, const char *options, cl_program *out)
{
    double start = system_seconds();
    cl_int status;
    for (int builds = 1;; builds++) {
        *out = queue->driver->clCreateProgramWithSource(queue->context, 1, &source, NULL, &status);
        TRY(opencl_check(status, "create a program"));
        status = queue->driver->clBuildProgram(*out, 1, &queue->device->id, options, NULL, NULL);
        if (status != CL_BUILD_PROGRAM_FAILURE || builds == MOST_BUILDS ||
            !failed_for_no_reason(queue, *out))
            break;
        program_release(queue, *out);
    }
    queue->statistics.programs_built += status == CL_SUCCESS;
    queue->statistics.build_seconds += system_seconds() - start;
    return opencl_check(status, "build a kernel");
}

const char *program_log(const Queue *queue, cl_program program, Arena *arena)
{
    size_t bytes = read_log(queue, program, NULL, 0);
    char *log = arena_allocate(arena, bytes + 1, 1);
    read_log(queue, program, log, bytes);
    return log;
}

static void add_log_to_error(const Queue *queue, cl_program program)
{
    size_t bytes = read_log(queue, program, NULL, 0);
    char *log = calloc(bytes + 1, 1);
    if (!log)
        return;
    read_log(queue, program, log, bytes);
    error_format("%s; try another --device. The compiler for %s said:\n%s", clave_last_error(),
                 queue->device->name, log);
    free(log);
}

clave_status program_remember(Queue *queue, const char *source, const char *options,
                              cl_program program, const char *note)
{
    Program *entry = describe(queue->device, source, options);
    char *copy = note ? malloc(strlen(note) + 1) : NULL;
    if (!entry || (note && !copy)) {
        free(entry);
        free(copy);
        return FAIL_NO_MEMORY();
    }
    entry->note = note ? memcpy(copy, note, strlen(note) + 1) : NULL;
    entry->handle = program;
    queue->driver->clRetainProgram(program);
    save_program(queue, entry, options);
    keep(queue, entry);
    return CLAVE_OK;
}

clave_status program_find(Queue *queue, const char *source, bool is_exact, cl_program *out)
{
    bool rounds = is_exact && queue->device->rounds_division_correctly;
    char options[OPTIONS_CAPACITY];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -w%s%s",
             rounds ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
             queue->tuning.optimize ? "" : " -cl-opt-disable");
    const Program *known = recall(queue, source, options, false);
    if (known) {
        *out = known->handle;
        return CLAVE_OK;
    }
    clave_status status = program_compile(queue, source, options, out);
    if (status != CLAVE_OK && *out)
        add_log_to_error(queue, *out);
    if (status == CLAVE_OK)
        status = program_remember(queue, source, options, *out, NULL);
    program_release(queue, *out);
    *out = status == CLAVE_OK ? queue->programs->handle : NULL;
    return status;
}
