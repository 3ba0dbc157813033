/* The arguments that a user's kernel cannot use where they lie: images, views with gaps, borrowed
 * memory that the device cannot reach, and those that are protected. They are copied in before a
 * launch and, if it writes them, out after it. The caller holds the lock. */
#ifndef CLAVE_USER_KERNEL_COPIES_H
#define CLAVE_USER_KERNEL_COPIES_H

#include "user_kernel/kernel.h"

/* Comes before each launch, once it is tiled, and settles which arguments are protected. */
clave_status copies_choose(clave_kernel *kernel);

clave_status copies_bring_in(clave_kernel *kernel);
/* Fails with CLAVE_ERROR_DATA, naming each argument that was overrun. */
clave_status copies_check_guards(clave_kernel *kernel);
clave_status copies_take_out(clave_kernel *kernel);

/* Follows copies_bring_in, even after a failure. */
void copies_release(clave_kernel *kernel);

#endif
