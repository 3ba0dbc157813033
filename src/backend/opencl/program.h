/* From source to a built program, by way of the caches in memory and on disk. */
#ifndef CLAVE_BACKEND_OPENCL_PROGRAM_H
#define CLAVE_BACKEND_OPENCL_PROGRAM_H

#include "backend/opencl/queue.h"
#include "core/arena.h"

/* The program stays the queue's, and is valid until the next call. Kernels made from it keep it
 * alive. `is_exact` asks for correctly rounded division and square root, where the device can. */
clave_status program_find(Queue *queue, const char *source, bool is_exact, cl_program *out);

/* Once their kernels are released, and all queued work is done. */
void program_forget_all(Queue *queue);

/* ---- The same in steps, for a program that is cached with a note ----------------------------- */

/* The caller releases the program. It is NULL unless a cache has both; the note is valid until the
 * next call. */
cl_program program_recall(Queue *queue, const char *source, const char *options, const char **note);

/* Uses no cache. The caller releases `*out` unless it is NULL; after a failure it holds the log. */
clave_status program_compile(Queue *queue, const char *source, const char *options,
                             cl_program *out);
const char *program_log(const Queue *queue, cl_program program, Arena *arena);

/* The caches take a reference of their own. */
clave_status program_remember(Queue *queue, const char *source, const char *options,
                              cl_program program, const char *note);

void program_release(const Queue *queue, cl_program program);

#endif
