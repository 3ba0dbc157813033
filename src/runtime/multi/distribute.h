/* Running each stage wherever suits it: whole at home, or in pieces on one device or on several. */
#ifndef CLAVE_RUNTIME_MULTI_DISTRIBUTE_H
#define CLAVE_RUNTIME_MULTI_DISTRIBUTE_H

#include "runtime/multi/crew.h"

/* Gives a new context its distributor, and a crew that has only its own device so far. */
clave_status distribute_work(clave_context *context);

#endif
