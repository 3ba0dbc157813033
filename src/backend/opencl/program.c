#include "backend/opencl/program.h"

#include "backend/opencl/alias.h"
#include "backend/opencl/disk_cache.h"
#include "backend/opencl/fork.h"
#include "backend/opencl/state.h"
#include "core/error.h"
#include "core/hash.h"
#include "core/system.h"
#include "core/text.h"
#include "jit/jit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PROGRAMS = 256, MAX_BUILDS = 4, SHORT_LOG_BYTES = 1024, OPTIONS_CAPACITY = 128 };

struct CachedProgram {
    CachedProgram *next;
    Program *handle;
    char *note; /* or NULL */
    Alias alias;
    uint64_t hash;
    char key[]; /* all that the binary depends on */
};

/* ---- On disk --------------------------------------------------------------------------------- */

static CachedProgram *describe(const Device *device, const char *source, const char *options)
{
    size_t capacity = strlen(source) + strlen(options) + 5 * (size_t)NAME_CAPACITY;
    CachedProgram *program = calloc(1, sizeof *program + capacity);
    if (!program)
        return NULL;
    int length = snprintf(program->key, capacity, "%s\n%s\n%s\n%s\n%s\n%s", device->name,
                          device->driver_version, device->info.platform->name,
                          device->info.platform->version, options, source);
    program->hash = hash_bytes(program->key, (size_t)length);
    return program;
}

static Program *build_binary(Executor *executor, const unsigned char *binary, size_t bytes,
                             const char *options)
{
    Program *handle = (Program *)driver_of(executor)->clCreateProgramWithBinary(
        opencl_of(executor)->context, 1, &opencl_of(executor)->device, &bytes, &binary, NULL, NULL);
    if (handle &&
        driver_of(executor)->clBuildProgram((cl_program)handle, 1, &opencl_of(executor)->device,
                                            options, NULL, NULL) != CL_SUCCESS) {
        driver_of(executor)->clReleaseProgram((cl_program)handle);
        return NULL;
    }
    return handle;
}

/* One with a note is a user's, and its handles are the user's too. */
static bool may_have_alias(const Executor *executor, const CachedProgram *program)
{
    return !program->note && device_needs_aliases(executor->device);
}

static void load_binary(Executor *executor, CachedProgram *program, const char *options)
{
    size_t bytes;
    unsigned char *binary = disk_cache_load(program->key, &bytes);
    if (!binary)
        return;
    if (may_have_alias(executor, program))
        program->alias = alias_give(binary, bytes);
    program->handle = build_binary(executor, binary, bytes, options);
    free(binary);
}

/* PoCL makes a binary from the files in its cache. If another process is replacing those, it leaves
 * the bitcode out, and then aborts on loading that binary. */
static bool is_hollow(const unsigned char *binary, size_t bytes)
{
    static const char pocl[] = "poclbin", bitcode[] = "BC\xC0\xDE";
    if (bytes < sizeof pocl || memcmp(binary, pocl, sizeof pocl) != 0)
        return false;
    for (size_t i = 0; i + strlen(bitcode) <= bytes; i++) {
        if (memcmp(binary + i, bitcode, strlen(bitcode)) == 0)
            return false;
    }
    return true;
}

/* To free; or NULL. */
static unsigned char *read_binary(Executor *executor, const CachedProgram *program, size_t *bytes)
{
    *bytes = 0;
    driver_of(executor)->clGetProgramInfo((cl_program)program->handle, CL_PROGRAM_BINARY_SIZES,
                                          sizeof *bytes, bytes, NULL);
    if (device_needs_aliases(executor->device))
        alias_push_out_code(executor);
    unsigned char *binary = *bytes ? malloc(*bytes) : NULL;
    if (binary &&
        driver_of(executor)->clGetProgramInfo((cl_program)program->handle, CL_PROGRAM_BINARIES,
                                              sizeof binary, &binary, NULL) == CL_SUCCESS &&
        !is_hollow(binary, *bytes))
        return binary;
    free(binary);
    return NULL;
}

/* Loads a program again that has just been built from its source, if it gets an alias. */
static void take_alias(Executor *executor, CachedProgram *program, unsigned char *binary,
                       size_t bytes, const char *options)
{
    Alias alias = alias_give(binary, bytes);
    Program *handle = *alias.name ? build_binary(executor, binary, bytes, options) : NULL;
    if (!handle)
        return;
    program_release(executor, program->handle);
    program->handle = handle;
    program->alias = alias;
}

static void save_binary(Executor *executor, CachedProgram *program, const char *options)
{
    size_t bytes;
    unsigned char *binary = read_binary(executor, program, &bytes);
    if (binary)
        disk_cache_save(program->key, binary, bytes);
    if (binary && may_have_alias(executor, program))
        take_alias(executor, program, binary, bytes, options);
    free(binary);
}

/* A note is an entry of its own. The number changes with what notes hold. */
static char *key_of_note(const CachedProgram *program)
{
    static const char prefix[] = "note 2\n";
    size_t bytes = sizeof prefix + strlen(program->key);
    char *key = malloc(bytes);
    if (key)
        snprintf(key, bytes, "%s%s", prefix, program->key);
    return key;
}

static bool load_program(Executor *executor, CachedProgram *program, const char *options,
                         bool has_note)
{
    double start = system_seconds();
    char *key = has_note ? key_of_note(program) : NULL;
    size_t bytes;
    program->note = key ? (char *)disk_cache_load(key, &bytes) : NULL;
    free(key);
    if (program->note || !has_note)
        load_binary(executor, program, options);
    executor->statistics.programs_from_disk += program->handle != NULL;
    executor->statistics.build_seconds += system_seconds() - start;
    return program->handle != NULL;
}

static void save_program(Executor *executor, CachedProgram *program, const char *options)
{
    double start = system_seconds();
    save_binary(executor, program, options);
    char *key = program->note ? key_of_note(program) : NULL;
    if (key)
        disk_cache_save(key, (const unsigned char *)program->note, strlen(program->note) + 1);
    free(key);
    executor->statistics.build_seconds += system_seconds() - start;
}

/* ---- In memory ------------------------------------------------------------------------------- */

void program_release(const Executor *executor, Program *program)
{
    if (program && fork_check() == CLAVE_OK)
        driver_of(executor)->clReleaseProgram((cl_program)program);
}

static void destroy_first(Executor *executor, CachedProgram **link)
{
    CachedProgram *program = *link;
    *link = program->next;
    program_release(executor, program->handle);
    alias_unload(&program->alias);
    free(program->note);
    free(program);
}

/* A kernel holds a reference to its program, and a launch to its kernel. */
static bool is_in_use(const Executor *executor, const CachedProgram *program)
{
    cl_uint references = 2;
    driver_of(executor)->clGetProgramInfo((cl_program)program->handle, CL_PROGRAM_REFERENCE_COUNT,
                                          sizeof references, &references, NULL);
    return references > 1;
}

static void forget_from(Executor *executor, CachedProgram **link)
{
    while (*link) {
        CachedProgram *program = *link;
        if (program->handle && *program->alias.name) {
            *link = program->next;
            program->next = opencl_of(executor)->retired;
            opencl_of(executor)->retired = program;
        } else {
            destroy_first(executor, link);
        }
    }
}

static void destroy_unused(Executor *executor)
{
    for (CachedProgram **link = &opencl_of(executor)->retired; *link;) {
        if (is_in_use(executor, *link))
            link = &(*link)->next;
        else
            destroy_first(executor, link);
    }
}

void program_forget_all(Executor *executor)
{
    forget_from(executor, &opencl_of(executor)->programs);
    while (opencl_of(executor)->retired)
        destroy_first(executor, &opencl_of(executor)->retired);
    program_release(executor, (Program *)opencl_of(executor)->filler);
}

/* Unlinks and returns the program with the same key; on a miss, leaves room for one more. */
static CachedProgram *take_known(Executor *executor, const CachedProgram *wanted)
{
    CachedProgram **link = &opencl_of(executor)->programs;
    for (size_t seen = 1; *link && seen < MAX_PROGRAMS; seen++, link = &(*link)->next) {
        CachedProgram *program = *link;
        if (program->hash == wanted->hash && strcmp(program->key, wanted->key) == 0) {
            *link = program->next;
            return program;
        }
    }
    forget_from(executor, link);
    destroy_unused(executor);
    return NULL;
}

static void keep(Executor *executor, CachedProgram *program)
{
    program->next = opencl_of(executor)->programs;
    opencl_of(executor)->programs = program;
}

/* The program from either cache, now the first in memory; or NULL. */
static CachedProgram *recall(Executor *executor, const char *source, const char *options,
                             bool has_note)
{
    CachedProgram *wanted = describe(executor->device, source, options);
    CachedProgram *program = wanted ? take_known(executor, wanted) : NULL;
    if (wanted && !program && load_program(executor, wanted, options, has_note))
        program = wanted;
    else
        forget_from(executor, &wanted);
    if (program)
        keep(executor, program);
    return program;
}

/* ---- Building -------------------------------------------------------------------------------- */

Program *program_recall(Executor *executor, const char *source, const char *options,
                        const char **note)
{
    const CachedProgram *program = recall(executor, source, options, true);
    if (!program)
        return NULL;
    *note = program->note;
    driver_of(executor)->clRetainProgram((cl_program)program->handle);
    return program->handle;
}

static size_t read_log(const Executor *executor, Program *program, char *log, size_t capacity)
{
    size_t bytes = 0;
    driver_of(executor)->clGetProgramBuildInfo((cl_program)program, opencl_of(executor)->device,
                                               CL_PROGRAM_BUILD_LOG, capacity, log, &bytes);
    return bytes;
}

/* PoCL fails a build, and names no fault, if another process is replacing the same entry in its
 * cache. The ranks of one machine often do that. */
static bool failed_for_no_reason(const Executor *executor, Program *program)
{
    char log[SHORT_LOG_BYTES] = "";
    return read_log(executor, program, NULL, 0) < sizeof log &&
           (!read_log(executor, program, log, sizeof log) || !text_contains_any_case(log, "error"));
}

clave_status program_compile(Executor *executor, const char *source, const char *options,
                             Program **out)
{
    double start = system_seconds();
    cl_int status;
    for (int builds = 1;; builds++) {
        *out = (Program *)driver_of(executor)->clCreateProgramWithSource(
            opencl_of(executor)->context, 1, &source, NULL, &status);
        TRY(opencl_check(status, "create a program"));
        status = driver_of(executor)->clBuildProgram(
            (cl_program)*out, 1, &opencl_of(executor)->device, options, NULL, NULL);
        if (status != CL_BUILD_PROGRAM_FAILURE || builds == MAX_BUILDS ||
            !failed_for_no_reason(executor, *out))
            break;
        program_release(executor, *out);
    }
    executor->statistics.programs_built += status == CL_SUCCESS;
    executor->statistics.build_seconds += system_seconds() - start;
    return opencl_check(status, "build a kernel");
}

const char *program_log(const Executor *executor, Program *program, Arena *arena)
{
    size_t bytes = read_log(executor, program, NULL, 0);
    char *log = arena_allocate(arena, bytes + 1, 1);
    read_log(executor, program, log, bytes);
    return log;
}

static void add_log_to_error(const Executor *executor, Program *program)
{
    size_t bytes = read_log(executor, program, NULL, 0);
    char *log = calloc(bytes + 1, 1);
    if (!log)
        return;
    read_log(executor, program, log, bytes);
    error_format("%s; try another --device. The compiler for %s said:\n%s", clave_last_error(),
                 executor->device->name, log);
    free(log);
}

clave_status program_remember(Executor *executor, const char *source, const char *options,
                              Program *program, const char *note)
{
    CachedProgram *entry = describe(executor->device, source, options);
    char *copy = note ? malloc(strlen(note) + 1) : NULL;
    if (!entry || (note && !copy)) {
        free(entry);
        free(copy);
        return FAIL_NO_MEMORY();
    }
    entry->note = note ? memcpy(copy, note, strlen(note) + 1) : NULL;
    entry->handle = program;
    driver_of(executor)->clRetainProgram((cl_program)program);
    save_program(executor, entry, options);
    keep(executor, entry);
    return CLAVE_OK;
}

/* NULL if the source is not that simple, or the driver will not have it. */
static Program *build_by_way_of_ptx(Executor *executor, const char *source, const char *options)
{
    double start = system_seconds();
    char *ptx = jit_write_ptx(source);
    Program *program =
        ptx ? build_binary(executor, (unsigned char *)ptx, strlen(ptx) + 1, options) : NULL;
    free(ptx);
    executor->statistics.programs_built += program != NULL;
    executor->statistics.build_seconds += system_seconds() - start;
    return program;
}

clave_status opencl_find_program(Executor *executor, const char *source, ProgramTraits traits,
                                 Program **out)
{
    bool tries_ptx = traits.is_exact && traits.is_plain && executor->tuning.own_ptx;
    bool rounds = traits.is_exact && executor->device->rounds_division_correctly;
    char options[OPTIONS_CAPACITY];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -w%s%s%s", tries_ptx ? " -DOWN_PTX" : "",
             rounds ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
             executor->tuning.optimize ? "" : " -cl-opt-disable");
    const CachedProgram *known = recall(executor, source, options, false);
    if (known) {
        *out = known->handle;
        return CLAVE_OK;
    }
    *out = tries_ptx ? build_by_way_of_ptx(executor, source, options) : NULL;
    clave_status status = *out ? CLAVE_OK : program_compile(executor, source, options, out);
    if (status != CLAVE_OK && *out)
        add_log_to_error(executor, *out);
    if (status == CLAVE_OK)
        status = program_remember(executor, source, options, *out, NULL);
    program_release(executor, *out);
    *out = status == CLAVE_OK ? opencl_of(executor)->programs->handle : NULL;
    return status;
}
