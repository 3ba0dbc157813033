/* The commands. Each is defined in a file of its own, and listed in commands.c. */
#ifndef CLAVE_CLI_COMMANDS_H
#define CLAVE_CLI_COMMANDS_H

#include "arguments.h"

typedef struct Command {
    const char *name;
    const char *usage;   /* what follows the name */
    const char *summary; /* one line */
    const char *details; /* whole lines, ending with examples */
    FlagSet flags;
    size_t max_words;
    clave_status (*run)(const Arguments *arguments);
} Command;

extern const Command eval_command, explain_command, functions_command, devices_command, run_command,
    doctor_command, bench_command, view_command, compress_command, decompress_command;

/* Ends with NULL. */
extern const Command *const commands[];

/* NULL if there is none, or the name is NULL. */
const Command *command_named(const char *name);

/* The next of a command's flags after `flag`, which starts as NULL; NULL past the last. */
const FlagInfo *command_next_flag(const Command *command, const FlagInfo *flag);

#endif
