/* Drivers name a parameter's type as it was written. What a typedef or a struct stands for, after
 * macros and conditions, only the device's compiler knows; so a small kernel is added to the source
 * to ask it. */
#ifndef CLAVE_USER_KERNEL_ANALYSIS_PROBE_H
#define CLAVE_USER_KERNEL_ANALYSIS_PROBE_H

#include "backend/opencl/queue.h"
#include "core/text.h"
#include "user_kernel/source/expansion.h"

/* Adds the lines of user_kernel/analysis/signature.h for these types. One that the compiler cannot
 * size, such as a struct with no definition, gets none. Runs under arena_attempt. */
void probe_types(Queue *queue, const Expansion *expansion, const char *const *names, size_t count,
                 Text *out);

#endif
