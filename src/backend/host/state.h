/* What the host's back end keeps. A launch has finished when it returns, so nothing is ever queued.
 */
#ifndef CLAVE_BACKEND_HOST_STATE_H
#define CLAVE_BACKEND_HOST_STATE_H

#include "backend/buffer.h"
#include "backend/host/thread_pool.h"
#include "jit/jit.h"

extern const Backend host_backend;

typedef struct HostProgram {
    JitModule *module;
    size_t references; /* the executor's, and each kernel's */
    struct HostProgram *next;
    uint64_t hash;
    char source[];
} HostProgram;

typedef struct HostKernel {
    HostProgram *program;
    const Routine *routine;
    double seconds; /* what its last launch would have taken one thread; 0 before the first */
    char arguments[];
} HostKernel;

typedef struct Host {
    HostProgram *programs; /* the last used first */
    Frame frame;
} Host;

static inline Host *host_of(const Executor *executor)
{
    return executor->state;
}

/* program.c */
clave_status host_find_program(Executor *executor, const char *source, ProgramTraits traits,
                               Program **out);
clave_status host_create_kernel(Executor *executor, Program *program, const char *name,
                                Kernel **out);
void host_release_kernel(Executor *executor, Kernel *kernel);
void host_forget_programs(Executor *executor);

/* launch.c */
clave_status host_set_argument(Executor *executor, Kernel *kernel, size_t index, const void *value,
                               size_t bytes);
clave_status host_launch(Executor *executor, Kernel *kernel, size_t groups, size_t group_size);

#endif
