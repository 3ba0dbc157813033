#include "user_kernel/analysis/module.h"

#include "backend/opencl/program.h"
#include "backend/opencl/reflection.h"
#include "user_kernel/analysis/probe.h"
#include "user_kernel/source/build_log.h"
#include "user_kernel/source/independence.h"

#include <stdlib.h>
#include <string.h>

typedef struct Building {
    Queue *queue;
    const Recipe *recipe;
    Module *module;
} Building;

static clave_status explain_failure(const Queue *queue, Module *module, clave_status status)
{
    if (!module->program || status == CLAVE_ERROR_MEMORY)
        return status;
    const char *log = build_log_explain(&module->arena, &module->expansion,
                                        program_log(queue, module->program, &module->arena));
    /* The status adds something only where it is not the compiler's plain refusal. */
    bool is_plain = *log && strstr(clave_last_error(), "CL_BUILD_PROGRAM_FAILURE");
    return FAIL(CLAVE_ERROR_KERNEL, "%s does not build for %s:%s%s%s", module->expansion.name,
                queue->device->name, is_plain ? "" : " ", is_plain ? "" : clave_last_error(), log);
}

/* Asked for argument names, NVIDIA's compiler writes PTX that it cannot read for a kernel with no
 * parameters. Such a source is built without asking, and its names come from a twin. */
static clave_status compile_somehow(Queue *queue, Module *module, Expansion *expansion)
{
    clave_status status =
        program_compile(queue, expansion->text, expansion->options, &module->program);
    if (status == CLAVE_OK || !module->program ||
        !strstr(program_log(queue, module->program, &module->arena), "ptxas application"))
        return status;
    program_release(queue, module->program);
    expansion->options += strlen(ARGUMENT_INFO_OPTION);
    return program_compile(queue, expansion->text, expansion->options, &module->program);
}

/* In the twin, each kernel that has no parameters is given one. */
static clave_status reflect_twin(Queue *queue, const Expansion *expansion,
                                 const KernelOutlines *kernels, Text *reflection)
{
    Text source = {reflection->arena};
    for (const KernelOutline *kernel = kernels->items; kernel < kernels->items + kernels->count;
         kernel++) {
        if (kernel->parameter_count == 0)
            text_add(&source, "#define %s(none) %s(int unused)\n", kernel->name, kernel->name);
    }
    text_add(&source, "%s", expansion->text);
    cl_program twin;
    clave_status status = program_compile(queue, text_string(&source), expansion->options, &twin);
    if (status == CLAVE_OK)
        status = reflect_parameters(queue, twin, kernels, reflection);
    program_release(queue, twin);
    return status;
}

static clave_status compile(Queue *queue, Module *module)
{
    Arena *arena = &module->arena;
    const Expansion *expansion = &module->expansion;
    Expansion built = *expansion;
    clave_status status = compile_somehow(queue, module, &built);
    if (status != CLAVE_OK)
        return explain_failure(queue, module, status);
    Text reflection = {arena}, note = {arena};
    KernelOutlines kernels = {0};
    TRY(reflect_kernels(queue, module->program, arena, &kernels));
    TRY(built.options == expansion->options
            ? reflect_parameters(queue, module->program, &kernels, &reflection)
            : reflect_twin(queue, expansion, &kernels, &reflection));
    Signatures draft = signatures_read(arena, text_string(&reflection));
    if (draft.kernels.count == 0)
        return FAIL(CLAVE_ERROR_KERNEL,
                    "%s has no kernel: no function in it begins with `kernel void`, or a condition "
                    "leaves it out",
                    expansion->name);
    if (draft.unknown_types.count)
        probe_types(queue, &built, draft.unknown_types.items, draft.unknown_types.count, &note);
    text_add(&note, "%s", text_string(&reflection));
    module->signatures = signatures_read(arena, text_string(&note));
    if (!expansion->is_whole)
        return CLAVE_OK;
    return program_remember(queue, expansion->text, expansion->options, module->program,
                            text_string(&note));
}

static void build(void *state)
{
    const Building *building = state;
    Module *module = building->module;
    const Expansion *expansion = &module->expansion;
    module->expansion = expansion_of(&module->arena, building->recipe);
    const char *note = "";
    if (expansion->is_whole)
        module->program =
            program_recall(building->queue, expansion->text, expansion->options, &note);
    if (module->program) {
        module->signatures = signatures_read(&module->arena, note);
        return;
    }
    clave_status status = compile(building->queue, module);
    if (status != CLAVE_OK)
        arena_abandon(&module->arena, status);
}

clave_status module_build(Queue *queue, const Recipe *recipe, Module **out)
{
    Module *module = calloc(1, sizeof *module);
    if (!module)
        return FAIL_NO_MEMORY();
    module->references = 1;
    clave_status status = arena_attempt(&module->arena, build, &(Building){queue, recipe, module});
    if (status == CLAVE_OK)
        *out = module;
    else
        module_release(queue, module);
    return status;
}

void module_release(Queue *queue, Module *module)
{
    if (!module || --module->references)
        return;
    program_release(queue, module->program);
    arena_free(&module->arena);
    free(module);
}

clave_status module_find(const Module *module, const char *name, const Signature **out)
{
    const Signature *kernels = module->signatures.kernels.items;
    size_t count = module->signatures.kernels.count;
    Suggestion suggestion = {.wanted = name};
    for (*out = kernels; *out < kernels + count; ++*out) {
        if (name ? strcmp(name, (*out)->name) == 0 : count == 1)
            return CLAVE_OK;
    }
    for (size_t i = 0; name && i < count; i++)
        suggestion_consider(&suggestion, kernels[i].name);
    if (suggestion.best)
        return FAIL(CLAVE_ERROR_ARGUMENT, "%s has no kernel '%s'; did you mean '%s'?",
                    module->expansion.name, name, suggestion.best);
    if (name)
        error_format("%s has no kernel '%s'; it has", module->expansion.name, name);
    else
        error_format("%s has %zu kernels, so name one of", module->expansion.name, count);
    for (size_t i = 0; i < count; i++)
        error_format("%s%s %s", clave_last_error(), i ? "," : "", kernels[i].name);
    return CLAVE_ERROR_ARGUMENT;
}

typedef struct Study {
    Arena arena;
    const Expansion *expansion;
    const Signature *signature;
    ParameterUse *parameters;
    KernelUse use;
    bool is_independent;
} Study;

static void study(void *state)
{
    Study *self = state;
    self->is_independent =
        kernel_is_independent(&self->arena, self->expansion, self->signature->name);
    self->use = kernel_use(&self->arena, self->expansion, self->signature, self->parameters);
}

clave_status module_study(const Module *module, const Signature *signature, bool *is_independent,
                          KernelUse *use, ParameterUse *parameters)
{
    Study self = {.expansion = &module->expansion, signature, parameters};
    clave_status status = arena_attempt(&self.arena, study, &self);
    arena_free(&self.arena);
    *is_independent = self.is_independent;
    *use = self.use;
    return status;
}
