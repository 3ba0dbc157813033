/* Running each stage wherever suits it: whole at home, or in chunks on one device or on several. */
#ifndef CLAVE_RUNTIME_MULTI_DISTRIBUTE_H
#define CLAVE_RUNTIME_MULTI_DISTRIBUTE_H

#include "runtime/multi/device_set.h"

/* Gives a new context its distributor, and a device set for the engine that it starts with.
 * `request` is as for a Distributor. */
clave_status distribute_work(clave_context *context, const char *request);

#endif
