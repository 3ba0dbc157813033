/* Making contexts. */
#ifndef CLAVE_API_CONTEXT_H
#define CLAVE_API_CONTEXT_H

#include "runtime/context.h"

/* With that one device. */
clave_status context_create_on(const Device *device, const clave_options *options,
                               clave_context **out);

/* As context_begin_opening, with all the functions. */
clave_status context_start_opening(const clave_options *options, clave_context **out);
/* As context_end_opening, and also gives the context its device set; see distribute_work. */
clave_status context_finish_opening(clave_status status, const char *request, clave_context **out);
/* Whether a context for this request would weigh the host against the device. */
bool context_would_choose(const char *device);

#endif
