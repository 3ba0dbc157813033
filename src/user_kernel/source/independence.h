/* Whether a kernel's range can be cut into several launches without its noticing. */
#ifndef CLAVE_USER_KERNEL_SOURCE_INDEPENDENCE_H
#define CLAVE_USER_KERNEL_SOURCE_INDEPENDENCE_H

#include "user_kernel/source/expansion.h"

/* True only if nothing that the kernel can reach asks about its group or the whole range, or uses
 * local memory. In doubt it is false. Runs under arena_attempt. */
bool kernel_is_independent(Arena *arena, const Expansion *expansion, const char *name);

#endif
