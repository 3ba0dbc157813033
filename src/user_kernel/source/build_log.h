/* A compiler's log in one form, whichever driver wrote it:
 *
 *     add.cl:3:12: error: use of undeclared identifier 'j'
 *         c[i] = a[j];
 *                  ^
 */
#ifndef CLAVE_USER_KERNEL_SOURCE_BUILD_LOG_H
#define CLAVE_USER_KERNEL_SOURCE_BUILD_LOG_H

#include "user_kernel/source/expansion.h"

/* Lines that name no place in these files are kept as they are. */
const char *build_log_explain(Arena *arena, const Expansion *expansion, const char *log);

#endif
