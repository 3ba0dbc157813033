/* The public calls on users' programs. */
#include "backend/opencl/program.h"
#include "backend/opencl/fork.h"
#include "runtime/choice.h"
#include "user_kernel/kernel.h"

#include <stdlib.h>

struct clave_program {
    clave_context *context;
    BuildInput build_input;
    Module *module; /* NULL until it is built with the present settings */
};

static clave_status make_program(clave_context *context,
                                 clave_status (*take)(BuildInput *, const char *), const char *text,
                                 clave_program **out)
{
    if (!out)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the place for the new program is NULL");
    *out = NULL;
    if (!context || !text)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the context, the source or its path is NULL");
    mutex_lock(&context->lock);
    clave_status status = choice_require_driver(context, "a kernel of your own");
    mutex_unlock(&context->lock);
    TRY(status);
    clave_program *program = calloc(1, sizeof *program);
    if (!program)
        return FAIL_NO_MEMORY();
    program->context = context_retain(context);
    status = take(&program->build_input, text);
    if (status == CLAVE_OK)
        *out = program;
    else
        clave_program_release(program);
    return status;
}

clave_status clave_program_create(clave_context *context, const char *source, clave_program **out)
{
    return make_program(context, build_input_take_string, source, out);
}

clave_status clave_program_load(clave_context *context, const char *path, clave_program **out)
{
    return make_program(context, build_input_take_file, path, out);
}

static void drop_module(clave_program *program)
{
    mutex_lock(&program->context->lock);
    module_release(&program->context->device.executor, program->module);
    mutex_unlock(&program->context->lock);
    program->module = NULL;
}

void clave_program_release(clave_program *program)
{
    if (!program)
        return;
    drop_module(program);
    build_input_free(&program->build_input);
    context_release(program->context);
    free(program);
}

/* ---- Settings -------------------------------------------------------------------------------- */

static clave_status set(clave_program *program, SettingKind kind, const char *name,
                        const char *text)
{
    if (!program || !name || !text)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the program, or the setting for it, is NULL");
    TRY(build_input_set(&program->build_input, kind, name, text));
    drop_module(program);
    return CLAVE_OK;
}

clave_status clave_program_define(clave_program *program, const char *name, const char *text)
{
    return set(program, SETTING_DEFINITION, name, text ? text : "1");
}

clave_status clave_program_substitute(clave_program *program, const char *key, const char *text)
{
    return set(program, SETTING_SUBSTITUTION, key, text);
}

clave_status clave_program_add_include_folder(clave_program *program, const char *path)
{
    return set(program, SETTING_FOLDER, path, "");
}

clave_status clave_program_add_flags(clave_program *program, const char *flags)
{
    return set(program, SETTING_FLAGS, flags, "");
}

void own_program_prepare_for_checker(clave_program *program)
{
    program->build_input.is_for_checker = true;
    drop_module(program);
}

/* ---- Building -------------------------------------------------------------------------------- */

clave_status clave_program_build(clave_program *program)
{
    REQUIRE(program);
    TRY(fork_check());
    if (program->module)
        return CLAVE_OK;
    mutex_lock(&program->context->lock);
    clave_status status =
        module_build(&program->context->device.executor, &program->build_input, &program->module);
    mutex_unlock(&program->context->lock);
    return status;
}

size_t clave_program_kernel_count(const clave_program *program)
{
    return program && program->module ? program->module->signatures.kernels.count : 0;
}

const char *clave_program_kernel_name(const clave_program *program, size_t index)
{
    return index < clave_program_kernel_count(program)
               ? program->module->signatures.kernels.items[index].name
               : NULL;
}

clave_status clave_program_get_kernel(clave_program *program, const char *name, clave_kernel **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(program);
    TRY(clave_program_build(program));
    const Signature *signature;
    TRY(module_find(program->module, name, &signature));
    return own_kernel_create(program->context, program->module, signature, out);
}

static clave_status make_kernel(clave_context *context,
                                clave_status (*take)(BuildInput *, const char *), const char *text,
                                const char *name, clave_kernel **out)
{
    if (!out)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the place for the new kernel is NULL");
    *out = NULL;
    clave_program *program;
    TRY(make_program(context, take, text, &program));
    clave_status status = clave_program_get_kernel(program, name, out);
    clave_program_release(program);
    return status;
}

clave_status clave_kernel_create(clave_context *context, const char *source, const char *name,
                                 clave_kernel **out)
{
    return make_kernel(context, build_input_take_string, source, name, out);
}

clave_status clave_kernel_load(clave_context *context, const char *path, const char *name,
                               clave_kernel **out)
{
    return make_kernel(context, build_input_take_file, path, name, out);
}
