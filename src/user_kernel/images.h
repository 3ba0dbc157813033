/* An argument's pixels, into its image before a launch and out of it afterwards. `dense` has the
 * argument's elements, row-major. The caller holds the lock. */
#ifndef CLAVE_USER_KERNEL_IMAGES_H
#define CLAVE_USER_KERNEL_IMAGES_H

#include "user_kernel/kernel.h"

clave_status images_fill(clave_context *context, const Attachment *attachment, const Array *dense);
clave_status images_empty(clave_context *context, const Attachment *attachment, const Array *dense);

#endif
