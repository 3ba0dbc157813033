/* Running the conformance set. */
#ifndef CLAVE_API_CONFORMANCE_H
#define CLAVE_API_CONFORMANCE_H

#include "backend/device.h"

/* The Examiner of backend/verdict.h. */
void conformance_examine(const Device *device);

#endif
