/* No driver survives a fork: its threads are gone, and its locks may be held for ever. So in a
 * child the table of this back end calls none. It refuses work, and lets go of nothing. */
#ifndef CLAVE_BACKEND_OPENCL_FORK_H
#define CLAVE_BACKEND_OPENCL_FORK_H

#include <clave/clave.h>

/* For when a driver is first loaded. */
void fork_watch(void);
/* Fails in a child of a process that had loaded one. */
clave_status fork_check(void);

#endif
