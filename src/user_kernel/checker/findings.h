/* What Oclgrind's log says of a kernel. */
#ifndef CLAVE_USER_KERNEL_CHECKER_FINDINGS_H
#define CLAVE_USER_KERNEL_CHECKER_FINDINGS_H

#include "user_kernel/source/expansion.h"

#include <clave/unstable/checker.h>
#include <stdio.h>

enum { MOST_OCLGRIND_REPORTS = 20000 };

/* Runs under arena_attempt. */
clave_verdict findings_read(Arena *arena, FILE *log, const Expansion *expansion,
                            const char *kernel);

#endif
