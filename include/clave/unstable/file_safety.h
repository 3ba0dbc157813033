/* Inputs that change under their reader, and outputs that would overwrite one another. Link
 * clave_io. No compatibility is promised. */
#ifndef CLAVE_UNSTABLE_FILE_SAFETY_H
#define CLAVE_UNSTABLE_FILE_SAFETY_H

#include <clave/unstable/io.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Fails, naming the file, if any input of this process has shrunk or been rewritten while it was
 * open. Adding to a file's end does no harm, and nor does giving its name to another file.
 *
 * A handler of SIGBUS may call this, and passes the address that could not be read. Others pass
 * NULL. */
CLAVE_API clave_status clave_inputs_check(const void *unreadable);

/* Makes a regular file, which the caller reads by its own means, one of those inputs for good. */
CLAVE_API clave_status clave_inputs_watch(const char *path);

/* Whether two outputs, as their folders stand now, lead to one file. Pipes and devices take one
 * write after another, so they never do, and nor does standard output with itself. */
CLAVE_API int32_t clave_outputs_collide(const clave_output *a, const clave_output *b);

#ifdef __cplusplus
}
#endif
#endif
