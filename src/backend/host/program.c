/* Programs are compiled when they are asked for. That is too quick to be worth a cache on disk. */
#include "backend/host/state.h"
#include "core/error.h"
#include "core/hash.h"
#include "core/system.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PROGRAMS = 256 };

static void release(HostProgram *program)
{
    if (--program->references)
        return;
    jit_free(program->module);
    free(program);
}

static void forget_from(HostProgram **link)
{
    while (*link) {
        HostProgram *program = *link;
        *link = program->next;
        release(program);
    }
}

void host_forget_programs(Executor *executor)
{
    forget_from(&host_of(executor)->programs);
}

/* Unlinks and returns the program; on a miss, leaves room for one more. */
static HostProgram *take_known(Host *host, const char *source, uint64_t hash)
{
    HostProgram **link = &host->programs;
    for (size_t seen = 1; *link && seen < MAX_PROGRAMS; seen++, link = &(*link)->next) {
        HostProgram *program = *link;
        if (program->hash == hash && strcmp(program->source, source) == 0) {
            *link = program->next;
            return program;
        }
    }
    forget_from(link);
    return NULL;
}

static clave_status compile(Executor *executor, const char *source, uint64_t hash,
                            HostProgram **out)
{
    double start = system_seconds();
    JitModule *module;
    TRY(jit_compile(source, &module));
    size_t bytes = strlen(source) + 1;
    *out = malloc(sizeof **out + bytes);
    if (!*out) {
        jit_free(module);
        return FAIL_NO_MEMORY();
    }
    **out = (HostProgram){module, 1, .hash = hash};
    memcpy((*out)->source, source, bytes);
    executor->statistics.programs_built++;
    executor->statistics.build_seconds += system_seconds() - start;
    return CLAVE_OK;
}

/* Division and square roots are always exact here. */
clave_status host_find_program(Executor *executor, const char *source, ProgramTraits traits,
                               Program **out)
{
    (void)traits;
    Host *host = host_of(executor);
    uint64_t hash = hash_bytes(source, strlen(source));
    HostProgram *program = take_known(host, source, hash);
    if (!program)
        TRY(compile(executor, source, hash, &program));
    program->next = host->programs;
    host->programs = program;
    *out = (Program *)program;
    return CLAVE_OK;
}

clave_status host_create_kernel(Executor *executor, Program *program, const char *name,
                                Kernel **out)
{
    (void)executor;
    HostProgram *own = (HostProgram *)program;
    const Routine *routine = jit_kernel(own->module, name);
    if (!routine)
        return FAIL(CLAVE_ERROR_DEVICE, "the program has no kernel named %s", name);
    HostKernel *kernel = calloc(1, sizeof *kernel + routine->argument_bytes);
    if (!kernel)
        return FAIL_NO_MEMORY();
    kernel->program = own;
    kernel->routine = routine;
    own->references++;
    *out = (Kernel *)kernel;
    return CLAVE_OK;
}

void host_release_kernel(Executor *executor, Kernel *kernel)
{
    (void)executor;
    release(((HostKernel *)kernel)->program);
    free(kernel);
}
