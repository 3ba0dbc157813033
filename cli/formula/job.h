/* A formula from the command line, with its inputs set and ready to run. */
#ifndef CLAVE_CLI_JOB_H
#define CLAVE_CLI_JOB_H

#include "outputs.h"

/* Starts as {arguments}. */
typedef struct FormulaJob {
    const Arguments *arguments;
    const char *text;
    char *text_from_file;
    clave_options *options;
    clave_context *context;
    Readers readers;
    Inputs inputs;
    Outputs outputs;
    double start_seconds, read_seconds; /* spent on the device's start, and on the inputs */
} FormulaJob;

#define INPUT_FLAGS                                                                                \
    (FLAG_BIT(FLAG_F32) | FLAG_BIT(FLAG_DEVICE) | FLAG_BIT(FLAG_MEMORY_LIMIT) |                    \
     FLAG_BIT(FLAG_DELIMITER) | FLAG_BIT(FLAG_DECIMAL) | FLAG_BIT(FLAG_HEADER) |                   \
     FLAG_BIT(FLAG_LINES) | FLAG_BIT(FLAG_MISSING) | FLAG_BIT(FLAG_COMMENT) |                      \
     FLAG_BIT(FLAG_ENCODING) | FLAG_BIT(FLAG_DATE_ORDER))
#define JOB_FLAGS                                                                                  \
    (INPUT_FLAGS | FLAG_BIT(FLAG_FORMULA_FILE) | FLAG_BIT(FLAG_OUTPUT) | FLAG_BIT(FLAG_APPEND) |   \
     FLAG_BIT(FLAG_WHERE) | FLAG_BIT(FLAG_FAST_MATH) | FLAG_BIT(FLAG_QUALITY) |                    \
     FLAG_BIT(FLAG_RATE))

/* Takes the quick steps first, so that most mistakes show before any wait. */
clave_status job_prepare(FormulaJob *job, bool opens_outputs);

/* Some of those steps, for a command that writes the formula or makes the context itself. */
clave_status job_make_options(FormulaJob *job);
clave_status job_read_text(FormulaJob *job);
clave_status job_read_text_and_open_inputs(FormulaJob *job);
clave_status job_create_context(FormulaJob *job);
clave_status job_create_formulas(FormulaJob *job);
clave_status job_load_inputs(FormulaJob *job);

/* Passes on the status of running the formula, adding what the inputs can tell about a failure. */
clave_status job_check(const FormulaJob *job, clave_status status);

void job_release(FormulaJob *job);

/* Starts as all zeros. */
typedef struct FormulaResults {
    size_t count;
    const char **names;
    clave_array **arrays;
} FormulaResults;

/* Names them, and makes room for their arrays. */
clave_status results_prepare(FormulaResults *results, const clave_formula *formula);
void results_release(FormulaResults *results);

#endif
