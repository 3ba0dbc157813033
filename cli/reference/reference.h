/* The manual page and the shells' completions, which the build makes from the commands' tables. */
#ifndef CLAVE_CLI_REFERENCE_REFERENCE_H
#define CLAVE_CLI_REFERENCE_REFERENCE_H

#include "../command_line/commands.h"

/* Each prints to standard output. */
void print_manual(void);
void print_for_bash(void);
void print_for_zsh(void);
void print_for_fish(void);

#endif
