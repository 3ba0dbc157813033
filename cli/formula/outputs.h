/* Where the results go: standard output, or the files of -o. */
#ifndef CLAVE_CLI_OUTPUTS_H
#define CLAVE_CLI_OUTPUTS_H

#include "inputs.h"

typedef struct OutputTarget {
    const char *name; /* NULL for the last statement's results */
    const char *path;
    size_t result, result_count; /* the results that it takes, side by side */
    clave_output *output;
} OutputTarget;

/* Starts as all zeros. */
typedef struct Outputs {
    OutputTarget *targets;
    size_t count;
    int32_t quality, rate; /* 0 for the default */
    bool is_one_of_many;   /* that are open at once, so the caller sees to Ctrl-C */
} Outputs;

/* Only understands the flags. A last statement's results are printed unless they say otherwise. */
clave_status outputs_parse(Outputs *outputs, const Arguments *arguments, bool has_statement);

bool target_prints(const OutputTarget *target);

/* Finds out early whether the files can be written, and are all different. */
clave_status outputs_open(Outputs *outputs);

/* Makes the named values results of the formula, and has it turn images into their files' pixels.
 */
clave_status outputs_request(Outputs *outputs, clave_formula *formula);

/* Prints, and writes the files' new content, but replaces none. */
/* Whether --append can copy the table's text to each output, and so need not load its columns. */
bool outputs_copy_text(const Outputs *outputs, const clave_table *table);

clave_status outputs_draft(const Outputs *outputs, const Inputs *inputs, const char *const *names,
                           clave_array *const *results);
/* Replaces the files, unless an input has changed. No input may be read after this. */
clave_status outputs_commit(const Outputs *outputs);
/* Both of those, for the results of a kernel. Nothing says what they are made from, so a picture
 * takes the colour profile and the resolution of the first among the inputs. */
clave_status outputs_write(const Outputs *outputs, const Inputs *inputs, const char *const *names,
                           clave_array *const *results);

void outputs_release(Outputs *outputs);

#endif
