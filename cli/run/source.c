#include "../print/messages.h"
#include "launch.h"

#include <stdlib.h>
#include <string.h>

static clave_status apply_flag(clave_program *program, RepeatedFlag flag)
{
    if (flag.flag == FLAG_INCLUDE)
        return clave_program_add_include_folder(program, flag.value);
    if (flag.flag == FLAG_COMPILER_FLAGS)
        return clave_program_add_flags(program, flag.value);
    if (flag.flag != FLAG_DEFINE && flag.flag != FLAG_SET)
        return CLAVE_OK;
    char *text = strchr(flag.value, '=');
    if (text)
        *text++ = '\0';
    if (flag.flag == FLAG_SET && !text)
        return FAIL(BAD_USAGE, "--set takes KEY=TEXT, not '%s'", flag.value);
    clave_status status = flag.flag == FLAG_SET
                              ? clave_program_substitute(program, flag.value, text)
                              : clave_program_define(program, flag.value, text);
    return status == CLAVE_ERROR_ARGUMENT ? BAD_USAGE : status;
}

static clave_status take_kernel(UserLaunch *launch, clave_program *program, const char *name)
{
    const Arguments *arguments = launch->job.arguments;
    for (size_t i = 0; i < arguments->repeat_count; i++)
        TRY(apply_flag(program, arguments->repeats[i]));
    if (launch->checker)
        return clave_checker_get_kernel(launch->checker, program, name, &launch->kernel);
    return clave_program_get_kernel(program, name, &launch->kernel);
}

clave_status launch_build(UserLaunch *launch, const char *path, const char *name)
{
    clave_program *program;
    TRY(clave_program_load(launch->context, path, &program));
    clave_status status = take_kernel(launch, program, name);
    clave_program_release(program);
    TRY(status);
    size_t count = clave_kernel_parameter_count(launch->kernel);
    launch->parameters = calloc(count + 1, sizeof *launch->parameters);
    if (!launch->parameters)
        return FAIL_NO_MEMORY();
    launch->parameter_count = count;
    for (size_t i = 0; i < count; i++)
        launch->parameters[i].info = clave_kernel_parameter_at(launch->kernel, i);
    return CLAVE_OK;
}

bool parameter_takes_array(const LaunchParameter *parameter)
{
    clave_parameter_kind kind = parameter->info->kind;
    return kind == CLAVE_PARAMETER_GLOBAL || kind == CLAVE_PARAMETER_CONSTANT ||
           kind == CLAVE_PARAMETER_IMAGE;
}

clave_status parameter_explain(const LaunchParameter *parameter, clave_status status)
{
    if (status != CLAVE_OK)
        error_format("argument '%s' (%s): %s", parameter->info->name, parameter->info->declaration,
                     clave_last_error());
    return status;
}
