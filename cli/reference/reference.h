/* The manual page and the shells' completions, which the build makes from the commands' tables. */
#ifndef CLAVE_CLI_REFERENCE_REFERENCE_H
#define CLAVE_CLI_REFERENCE_REFERENCE_H

#include "../commands.h"

/* The next of a command's flags after `flag`, which starts as NULL; NULL past the last. */
const FlagInfo *next_flag(const Command *command, const FlagInfo *flag);

/* Each prints to standard output. */
void print_manual(void);
void print_for_bash(void);
void print_for_zsh(void);
void print_for_fish(void);

#endif
