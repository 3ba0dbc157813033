/* Building a program step by step, for one that is cached with a note: in memory, and on disk. */
#ifndef CLAVE_BACKEND_OPENCL_PROGRAM_H
#define CLAVE_BACKEND_OPENCL_PROGRAM_H

#include "backend/executor.h"
#include "core/arena.h"

/* The caller releases the program. It is NULL unless a cache has both; the note is valid until the
 * next call. */
Program *program_recall(Executor *executor, const char *source, const char *options,
                        const char **note);

/* Uses no cache. The caller releases `*out` unless it is NULL; after a failure it holds the log. */
clave_status program_compile(Executor *executor, const char *source, const char *options,
                             Program **out);
const char *program_log(const Executor *executor, Program *program, Arena *arena);

/* The caches take a reference of their own. */
clave_status program_remember(Executor *executor, const char *source, const char *options,
                              Program *program, const char *note);

void program_release(const Executor *executor, Program *program);

#endif
