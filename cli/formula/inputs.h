/* The inputs on the command line: files, and the names that stand for what is in them.
 *
 *   inputs.c   understands the words, and opens the files
 *   binding.c  loads what the formulas use, and sets it in them
 *   filter.c   drops rows for --where */
#ifndef CLAVE_CLI_INPUTS_H
#define CLAVE_CLI_INPUTS_H

#include "../command_line/arguments.h"

#include <clave/unstable/io.h>

/* A file, opened once however many names refer to it. */
typedef struct InputFile {
    const char *path;
    clave_file *file;
    clave_table *table; /* NULL for an image, a sound or a .npy file */
    char rate[16];      /* of a sound, as a formula */
    bool binds_by_header, is_loaded;
    size_t array_count;   /* one for each column of a table */
    clave_array **arrays; /* NULL where nothing uses them */
} InputFile;

/* A name for a formula, or for one of a source's arrays. */
typedef struct Binding {
    char *name;
    const char *formula;
    InputFile *source;
    size_t column;
    bool is_table; /* it was given no column, so NAME.COLUMN picks one */
} Binding;

/* Starts as all zeros. */
typedef struct Inputs {
    const Arguments *arguments;
    InputFile *sources;
    Binding *bindings;
    size_t source_count, binding_count;
    InputFile *appended; /* the table that --append writes, or NULL */
    bool appends_arrays; /* all of its columns are loaded, since an output cannot copy its text */
    uint8_t *keep;       /* after a filter, a byte for each row: 0 where it was dropped */
} Inputs;

/* The inputs are the words from `first_word` on. No device is needed yet. */
clave_status inputs_open(Inputs *inputs, const Arguments *arguments, size_t first_word);
void inputs_release(Inputs *inputs);

/* Copies the name. */
clave_status inputs_add_binding(Inputs *inputs, const char *name, Binding binding);
const Binding *inputs_find_binding(const Inputs *inputs, const char *name);

/* Fails for a table of several columns, where one array is needed. */
clave_status binding_check_is_array(const Binding *binding);

/* Splits "NAME=VALUE" in place and returns the value, or returns NULL if the word has no name. */
char *split_name(char **word);

/* Whether an input's value stands for all the files that fit it, as photos/?.jpg does. */
bool is_pattern(const char *value);

/* The path as messages should give it. */
const char *source_name(const InputFile *source);

/* Adds the table's columns to the last error, and the line that their names came from. */
void source_list_columns_in_error(const InputFile *source);

/* The formulas that read the inputs. */
typedef struct Readers {
    clave_formula *formula;
    clave_formula *mask; /* or NULL */
} Readers;

/* Sets the inputs that are formulas, and binds the columns that the readers use by their headers.
 */
clave_status inputs_bind_columns(Inputs *inputs, Readers readers);

/* Binds the names in `text` that differ from a header only in case or word separators. */
clave_status inputs_bind_alike(Inputs *inputs, Readers readers, const char *text);

/* Adds to a formula's error, if `text` reads a name that no table has. */
void inputs_explain_unbound(const Inputs *inputs, Readers readers, const char *text);

clave_status inputs_load(Inputs *inputs, Readers readers, clave_context *context,
                         clave_type float_type);
clave_status inputs_set_arrays(const Inputs *inputs, clave_formula *formula);

/* Runs the mask, and replaces the loaded arrays by the rows where it is true. */
clave_status inputs_filter(Inputs *inputs, clave_context *context, Readers readers);

#endif
