#include "../command_line/commands.h"
#include "../system/host.h"
#include "../system/signals.h"
#include "../system/worker.h"
#include "launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The worker says what it is about to do, so that its parent knows what to blame. */
typedef enum Step { STEP_START, STEP_BUILD, STEP_VALUES, STEP_KERNEL, STEP_RESULTS } Step;

/* The workers' tasks. Only a check that Oclgrind gave up on has a second. */
#define FIRST_TRY "first"
#define SECOND_TRY "second"

/* Beside the library's statuses: Oclgrind met something that it cannot follow. */
enum { CHECKER_GAVE_UP = -2 };

/* ---- In the worker --------------------------------------------------------------------------- */

static void enter(Step step)
{
    /* Each time, because a driver's compiler puts in handlers of its own. */
    signals_claim_crashes();
    worker_say("%d", (int)step);
}

/* The second word is the kernel's name if it looks like one, and not like an input. */
static const char *kernel_name(const Arguments *arguments)
{
    const char *word = arguments->word_count > 1 ? arguments->words[1] : "-";
    return *word == '-' || strpbrk(word, "=./") ? NULL : word;
}

/* The quick steps, so that most mistakes show before any wait. */
static clave_status read_command_line(UserLaunch *launch, size_t first_input)
{
    FormulaJob *job = &launch->job;
    const Arguments *arguments = job->arguments;
    TRY(arguments_refuse_dashes(arguments, 0));
    TRY(job_make_options(job));
    TRY(outputs_parse(&job->outputs, arguments, false));
    TRY(clave_file_check(arguments->words[0]));
    TRY(inputs_open(&job->inputs, arguments, first_input));
    for (size_t i = 0; i < job->inputs.binding_count; i++)
        TRY(binding_check_is_array(&job->inputs.bindings[i]));
    TRY(range_parse(&launch->ranges[RANGE_GLOBAL], FLAG_GLOBAL, &job->inputs));
    TRY(range_parse(&launch->ranges[RANGE_LOCAL], FLAG_LOCAL, &job->inputs));
    TRY(range_parse(&launch->ranges[RANGE_OFFSET], FLAG_OFFSET, &job->inputs));
    return outputs_open(&job->outputs);
}

static bool is_first_try(void)
{
    return strcmp(worker_task(), FIRST_TRY) == 0;
}

static void set_variable(const char *name, const char *value)
{
    host_set_variable(name, value);
}

/* The values are computed in a context that is not checked. */
static clave_status open_device(UserLaunch *launch)
{
    FormulaJob *job = &launch->job;
    bool checks = job->arguments->flags[FLAG_CHECK];
    if (checks)
        TRY(clave_checker_choose_driver(set_variable));
    TRY(clave_context_create_with_options(checks ? NULL : job->arguments->flags[FLAG_DEVICE],
                                          job->options, &job->context));
    if (!checks) {
        launch->context = job->context;
        return CLAVE_OK;
    }
    TRY(clave_checker_create(set_variable, is_first_try(), &launch->checker));
    return clave_context_create_with_options(NULL, job->options, &launch->context);
}

static void report_time(const UserLaunch *launch, double seconds)
{
    double bytes = 0;
    for (size_t i = 0; i < launch->parameter_count; i++)
        if (launch->parameters[i].array)
            bytes += (double)layout_bytes(&launch->parameters[i].layout);
    tell("time on %s", clave_context_device_name(launch->context));
    fprintf(stderr, "  kernel    %10.3f ms    %s work-items\n", 1e3 * seconds,
            range_text(launch->plan.dimensions, launch->plan.range).text);
    fprintf(stderr, "  bandwidth %10.3f GB/s  %.0f bytes, counting each array once\n",
            seconds > 0 ? 1e-9 * bytes / seconds : 0, bytes);
}

static clave_status run_kernel(const UserLaunch *launch, double *seconds)
{
    enter(STEP_KERNEL);
    clave_status status = launch->job.arguments->flags[FLAG_TIME]
                              ? clave_kernel_time(launch->kernel, seconds)
                              : clave_kernel_run(launch->kernel);
    enter(STEP_RESULTS);
    /* A GPU does not take the process down with it, but fails the work. */
    if (status == CLAVE_ERROR_DEVICE)
        error_format(
            "the kernel crashed or was refused on %s: %s\nA stray access is the usual cause; "
            "--check finds its line.",
            clave_context_device_name(launch->context), clave_last_error());
    if (status == CLAVE_ERROR_DATA)
        error_format(
            "%s\n%s", clave_last_error(),
            launch_is_rounded_up(launch)
                ? "The range was rounded up, so the kernel needs a test such as 'if (i < n)'; "
                  "or leave out --local."
                : "Check the sizes of the arrays and of --global; --check finds the line.");
    return status;
}

static clave_status judge(const UserLaunch *launch)
{
    clave_verdict verdict;
    TRY(clave_checker_judge(launch->checker, launch->kernel, &verdict));
    if (verdict.obstacle)
        return FAIL(CHECKER_GAVE_UP, "%s", verdict.obstacle);
    print_plain(stderr, "%s", verdict.findings);
    if (verdict.summary)
        return FAIL(CLAVE_ERROR_DATA, "--check found %s", verdict.summary);
    tell("--check found no race%s in '%s'",
         is_first_try() ? ", stray access or uninitialised read" : " or stray access",
         clave_kernel_name(launch->kernel));
    return CLAVE_OK;
}

static clave_status perform(UserLaunch *launch)
{
    const Arguments *arguments = launch->job.arguments;
    bool checks = arguments->flags[FLAG_CHECK];
    const char *path = arguments->words[0], *name = kernel_name(arguments);
    TRY(read_command_line(launch, name ? 2 : 1));
    enter(STEP_START);
    TRY(open_device(launch));
    enter(STEP_BUILD);
    TRY(launch_build(launch, path, name));
    enter(STEP_VALUES);
    TRY(launch_find_values(launch));
    TRY(launch_set_arguments(launch));
    double seconds = 0;
    TRY(run_kernel(launch, &seconds));
    if (checks)
        TRY(judge(launch));
    TRY(launch_write_results(launch));
    if (arguments->flags[FLAG_TIME])
        report_time(launch, seconds);
    else if (!checks && launch->job.outputs.count == 0)
        tell("the kernel ran; -o NAME prints an argument");
    return CLAVE_OK;
}

static clave_status serve(const Arguments *arguments)
{
    UserLaunch launch = {{arguments}};
    clave_status status = blame_inputs(perform(&launch));
    /* Now, so that a driver that fails while tidying up cannot undo a success. */
    worker_conclude(status);
    for (size_t i = 0; i < launch.parameter_count; i++) {
        numbers_release(&launch.parameters[i].numbers);
        layout_release(&launch.parameters[i].layout);
        clave_array_release(launch.parameters[i].array);
    }
    for (size_t i = 0; i < RANGE_COUNT; i++)
        range_release(&launch.ranges[i]);
    for (size_t i = 0; launch.records && i < launch.job.inputs.source_count; i++)
        clave_records_release(launch.records[i]);
    free(launch.records);
    free(launch.parameters);
    free(launch.formula);
    clave_kernel_release(launch.kernel);
    if (launch.checker)
        clave_context_release(launch.context);
    clave_checker_release(launch.checker);
    job_release(&launch.job);
    return status;
}

/* ---- In the parent --------------------------------------------------------------------------- */

static clave_status supervise(const char *task, bool checks, double timeout)
{
    static const char *const blame[][2] = {
        [STEP_START] = {"the OpenCL driver", "'clave doctor' says which, and how to fix it"},
        [STEP_BUILD] = {"the driver's compiler", "try another --device"},
        [STEP_VALUES] = {"computing the arguments", "try smaller ones, or another --device"},
        [STEP_KERNEL] = {"the kernel",
                         "a stray access is the usual cause, and --check finds its line"},
        [STEP_RESULTS] = {"fetching the results",
                          "the kernel may have written astray; --check finds where"},
    };
    Worker worker;
    TRY(worker_start(&worker, task));
    size_t step = STEP_START;
    for (const char *message; (message = worker_listen(&worker));) {
        step = strtoul(message, NULL, 10) % COUNT_OF(blame);
        worker_limit(&worker, step == STEP_KERNEL ? timeout : 0);
    }
    clave_status status = worker_finish(&worker);
    if (worker.ending == ENDING_TIMED_OUT)
        error_format("the kernel timed out: it %s (--timeout), and was stopped",
                     clave_last_error());
    if (worker.ending != ENDING_CRASHED)
        return status;
    return checks ? FAIL(CHECKER_GAVE_UP, "Oclgrind %s", clave_last_error())
                  : FAIL(status, "%s %s; %s", blame[step][0], clave_last_error(), blame[step][1]);
}

/* A compiler's option may stand alone, as it would on the compiler's own command line. The lists
 * have room for every word in either. */
static Arguments with_compiler_flags(Arguments arguments)
{
    size_t count = arguments.word_count, before_end = arguments.words_before_end;
    arguments.word_count = 0;
    for (size_t i = 0; i < count; i++) {
        char *word = arguments.words[i];
        if (i < before_end && strncmp(word, "-cl-", strlen("-cl-")) == 0) {
            arguments.repeats[arguments.repeat_count++] = (RepeatedFlag){FLAG_COMPILER_FLAGS, word};
            arguments.words_before_end--;
        } else {
            arguments.words[arguments.word_count++] = word;
        }
    }
    return arguments;
}

static clave_status run_run(const Arguments *given)
{
    const Arguments arranged = with_compiler_flags(*given), *arguments = &arranged;
    if (arguments->word_count == 0)
        return FAIL(BAD_USAGE, "a file of OpenCL C is needed, as in: clave run add.cl");
    double timeout = 0;
    TRY(arguments_timeout(arguments, &timeout));
    if (worker_task())
        return serve(arguments);
    clave_status status = supervise(FIRST_TRY, arguments->flags[FLAG_CHECK], timeout);
    if (status != CHECKER_GAVE_UP)
        return status;
    /* That part of Oclgrind stumbles on sincos, fract and others; the rest is sturdier. */
    tell("Oclgrind cannot follow uninitialised values in this kernel; checking for the rest");
    return supervise(SECOND_TRY, true, timeout);
}

const Command run_command = {
    .name = "run",
    .usage = "FILE.cl [KERNEL] [NAME=VALUE...] [OPTION...]",
    .summary = "Run an OpenCL kernel of your own, and say what went wrong",
    .details =
        "Values, which are converted to each parameter's type:\n"
        "  a=FILE, a=data.csv:COLUMN, a=FORMULA, data.csv     as the inputs of 'clave eval'\n"
        "  n=100, size=[2,2]      a scalar; a vector, or the fields of a struct\n"
        "  bodies=records.npy     structs, from a structured array by its fields' names\n"
        "  tile=local:4*n         local memory, in bytes\n"
        "  bias=null              a null pointer\n"
        "  s=linear,repeat        a sampler\n\n"
        "A pointer that only -o names gets one element for each work-item.\n"
        "The sizes of --global, --local and --offset may be formulas: --global 'n/2,4'\n\n"
        "Examples:\n"
        "  clave run add.cl a='arange(100)' b=b.npy -o sum\n"
        "  clave run blur.cl rows in=photo.npy --global 640x480 --local 16x16 -o out=out.npy "
        "--time\n"
        "  clave run total.cl values='ones(64)' total=0 --check\n",
    .flags = INPUT_FLAGS | FLAG_BIT(FLAG_GLOBAL) | FLAG_BIT(FLAG_LOCAL) | FLAG_BIT(FLAG_OFFSET) |
             FLAG_BIT(FLAG_COMPILER_FLAGS) | FLAG_BIT(FLAG_DEFINE) | FLAG_BIT(FLAG_INCLUDE) |
             FLAG_BIT(FLAG_SET) | FLAG_BIT(FLAG_ARGUMENT_OUTPUT) | FLAG_BIT(FLAG_QUALITY) |
             FLAG_BIT(FLAG_RATE) | FLAG_BIT(FLAG_CHECK) | FLAG_BIT(FLAG_TIMEOUT) |
             FLAG_BIT(FLAG_TIME),
    .max_words = SIZE_MAX,
    .run = run_run,
};
