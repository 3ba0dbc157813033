#include "jit/jit.h"

#include "compiler/codegen/embedded.h"
#include "core/error.h"
#include "core/system.h"
#include "jit/c/front_end.h"
#include "jit/interpreter.h"
#include "jit/ptx/ptx.h"
#include "jit/x86/x86.h"

#include <stdlib.h>
#include <string.h>

struct JitModule {
    Arena arena;
    Routines kernels;
    void *code;
    size_t code_bytes;
};

typedef struct Job {
    Arena scratch;
    JitModule *module;
    const char *source;
} Job;

static size_t vector_bytes;

static void find_vector_bytes(void)
{
    const char *limit = system_variable("CLAVE_VECTOR_BYTES");
    vector_bytes = x86_vector_bytes();
    while (limit && vector_bytes > strtoul(limit, NULL, 10))
        vector_bytes = vector_bytes > 32 ? 32 : 0;
}

size_t jit_vector_bytes(void)
{
    static Once once = ONCE_INITIALIZER;
    run_once(&once, find_vector_bytes);
    return vector_bytes;
}

static const char *library_in(Arena *arena)
{
    return embedded_text(arena, "jit/c/library.cl");
}

static void compile(void *state)
{
    Job *job = state;
    JitModule *module = job->module;
    const char *texts[] = {library_in(&job->scratch), job->source, NULL};
    module->arena.escape = job->scratch.escape;
    if (jit_vector_bytes()) {
        Translator native = x86_translator(&job->scratch, &module->arena, jit_vector_bytes());
        module->kernels = front_end_compile(&job->scratch, &native, texts);
        module->code = x86_install(&native, &module->code_bytes);
    }
    /* Some systems forbid a program to write code. */
    if (!module->code) {
        Translator portable = interpreter_translator(&module->arena);
        module->kernels = front_end_compile(&job->scratch, &portable, texts);
    }
}

clave_status jit_compile(const char *source, JitModule **out)
{
    Job job = {{.grows_large = true}, calloc(1, sizeof *job.module), source};
    if (!job.module)
        return FAIL_NO_MEMORY();
    clave_status status = arena_attempt(&job.scratch, compile, &job);
    arena_free(&job.scratch);
    if (status == CLAVE_OK)
        status = job.module->arena.status;
    if (status == CLAVE_OK)
        *out = job.module;
    else
        jit_free(job.module);
    return status;
}

const Routine *jit_kernel(const JitModule *module, const char *name)
{
    for (size_t i = 0; i < module->kernels.count; i++) {
        if (strcmp(module->kernels.items[i]->name, name) == 0)
            return module->kernels.items[i];
    }
    return NULL;
}

void jit_free(JitModule *module)
{
    if (module->code)
        system_free_code(module->code, module->code_bytes);
    arena_free(&module->arena);
    free(module);
}

typedef struct PtxJob {
    Text text;
    const char *source;
} PtxJob;

static void write_ptx(void *state)
{
    PtxJob *job = state;
    Arena *arena = job->text.arena;
    Translator translator = ptx_translator(&job->text);
    front_end_compile(arena, &translator, (const char *[]){library_in(arena), job->source, NULL});
}

char *jit_write_ptx(const char *source)
{
    Arena arena = {.grows_large = true};
    PtxJob job = {{&arena}, source};
    char *text =
        arena_attempt(&arena, write_ptx, &job) == CLAVE_OK ? strdup(text_string(&job.text)) : NULL;
    arena_free(&arena);
    return text;
}
