#include "../command_line/commands.h"
#include "../formula/job.h"
#include "../print/messages.h"

#include <stdio.h>
#include <string.h>

static clave_status explain(FormulaJob *job)
{
    const char *text;
    TRY(job_prepare(job, false));
    TRY(job_check(job, clave_formula_explain(job->readers.formula, &text)));
    size_t length = strlen(text);
    print_plain(stdout, "%s%s", text, length && text[length - 1] == '\n' ? "" : "\n");
    return CLAVE_OK;
}

static clave_status run_explain(const Arguments *arguments)
{
    FormulaJob job = {.arguments = arguments};
    clave_status status = explain(&job);
    job_release(&job);
    return status;
}

const Command explain_command = {
    .name = "explain",
    .usage = "FORMULA [INPUT...] [OPTION...]",
    .summary = "Show a formula's plan, the bytes that it moves, and its OpenCL C",
    .details = "The arguments are those of 'clave eval', but no file is written.\n\n"
               "Examples:\n"
               "  clave explain '(a - mean(a)) / std(a)' a='random(1e6)'\n",
    .flags = JOB_FLAGS,
    .max_words = SIZE_MAX,
    .run = run_explain,
};
