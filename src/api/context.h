/* Making contexts. */
#ifndef CLAVE_API_CONTEXT_H
#define CLAVE_API_CONTEXT_H

#include "runtime/context.h"

/* With that one device. */
clave_status context_create_on(const Device *device, const clave_options *options,
                               clave_context **out);

#endif
