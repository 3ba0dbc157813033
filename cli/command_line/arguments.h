/* The command line, split into flags and words. */
#ifndef CLAVE_CLI_ARGUMENTS_H
#define CLAVE_CLI_ARGUMENTS_H

#include <clave/clave.h>
#include <stdbool.h>

typedef enum Flag {
    FLAG_FORMULA_FILE,
    FLAG_GLOBAL,
    FLAG_LOCAL,
    FLAG_OFFSET,
    FLAG_DEFINE,
    FLAG_INCLUDE,
    FLAG_SET,
    FLAG_COMPILER_FLAGS,
    FLAG_ARGUMENT_OUTPUT,
    FLAG_CHECK,
    FLAG_PLOT,
    FLAG_SIZE,
    FLAG_FRAMES,
    FLAG_OFFSCREEN,
    FLAG_KEYS,
    FLAG_LAST_FRAME,
    FLAG_PACKED_OUTPUT,
    FLAG_UNPACKED_OUTPUT,
    FLAG_FORCE,
    FLAG_REPLACE,
    FLAG_OUTPUT,
    FLAG_QUALITY,
    FLAG_RATE,
    FLAG_APPEND,
    FLAG_WHERE,
    FLAG_F32,
    FLAG_FAST_MATH,
    FLAG_DEVICE,
    FLAG_MEMORY_LIMIT,
    FLAG_MPI,
    FLAG_TIME,
    FLAG_TIMEOUT,
    FLAG_FULL,
    FLAG_DELIMITER,
    FLAG_DECIMAL,
    FLAG_HEADER,
    FLAG_LINES,
    FLAG_MISSING,
    FLAG_COMMENT,
    FLAG_ENCODING,
    FLAG_DATE_ORDER,
    FLAG_JSON,
    FLAG_MARKDOWN,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_COUNT
} Flag;

typedef uint64_t FlagSet;
#define FLAG_BIT(flag) ((FlagSet)1 << (flag))

typedef struct FlagInfo {
    const char *name;
    const char *value; /* what the help calls its value; NULL if it takes none */
    const char *help;
    const char *command; /* the only one that takes the word as this flag; NULL for any */
    bool may_repeat;
} FlagInfo;

extern const FlagInfo flag_infos[FLAG_COUNT];

typedef struct RepeatedFlag {
    Flag flag;
    char *value;
} RepeatedFlag;

/* The strings are those of argv, and commands may split them in place. */
typedef struct Arguments {
    const char *command;           /* the first word, or NULL */
    const char *flags[FLAG_COUNT]; /* NULL if absent; "" if it takes no value */
    RepeatedFlag *repeats;         /* each use of a flag that may repeat, in order */
    char **words;                  /* the other words */
    size_t repeat_count, word_count;
    size_t words_before_end; /* how many came before any "--" */
} Arguments;

/* Free them afterwards, even on failure. */
clave_status arguments_parse(int count, char **values, Arguments *arguments);
void arguments_free(Arguments *arguments);

/* Leaves `seconds` alone if there is no --timeout. */
clave_status arguments_timeout(const Arguments *arguments, double *seconds);

/* Fails if a word from `first` on begins with a dash, other than "-" and those after "--". */
clave_status arguments_refuse_dashes(const Arguments *arguments, size_t first);

#endif
