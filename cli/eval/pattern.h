/* A command whose input is a pattern, as a command for each file that fits it. */
#ifndef CLAVE_CLI_EVAL_PATTERN_H
#define CLAVE_CLI_EVAL_PATTERN_H

#include "../command_line/arguments.h"
#include "../system/host.h"
#include "core/arena.h"

typedef struct PlannedOutput {
    const char *path;
    FileFacts before; /* all zeros if there was no such file */
} PlannedOutput;

typedef struct FileRun {
    const char *path;
    Arguments arguments; /* with words of its own */
    LIST(PlannedOutput) outputs;
} FileRun;

/* Starts as all zeros. Free its arena. */
typedef struct FileRuns {
    Arena arena;
    LIST(FileRun) all; /* in the order of their paths; none if there is no pattern */
} FileRuns;

/* Fails if an output would replace an input or another output. */
clave_status pattern_expand(const Arguments *arguments, FileRuns *runs);

#endif
