/* Matrices so small that a work-item holds one in its registers, or on a CPU one in each lane. */
#ifndef CLAVE_OPS_LINALG_TINY_H
#define CLAVE_OPS_LINALG_TINY_H

#include "compiler/codegen/job.h"

/* Of the job's first operand, which is square. */
bool tiny_suits(const Job *job);
/* Starts the program, with the hooks load_a, store and, for a second operand, load_b. */
void tiny_start(Job *job);
/* For a file that includes tiny.cl. Each matrix has so many tasks, and the arguments follow those
 * of TINY there. */
void tiny_launch(Job *job, const char *path, const char *kernel, int64_t each,
                 const LaunchArgument *arguments);

#endif
