/* Notices inputs that shrink or are rewritten while they are being read. Any thread may call these.
 */
#ifndef CLAVE_CORE_FILE_WATCH_H
#define CLAVE_CORE_FILE_WATCH_H

#include "core/native.h"

#include <clave/clave.h>

/* Takes over the handle, even on failure. With no mapping, the watch never ends. */
clave_status watch_begin(Handle file, const char *name, FileVersion version, const void *mapping);
void watch_end(const void *mapping);

/* Fails if the file behind these bytes has changed. Bytes that are no mapping pass. */
clave_status watch_check(const void *mapping);

/* As clave_inputs_check. */
clave_status watch_check_all(const void *unreadable);

#endif
