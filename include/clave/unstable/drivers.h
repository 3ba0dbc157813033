/* The OpenCL drivers that this machine may have, found without loading any. No compatibility is
 * promised. */
#ifndef CLAVE_UNSTABLE_DRIVERS_H
#define CLAVE_UNSTABLE_DRIVERS_H

#include <clave/clave.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { CLAVE_MAX_DRIVERS = 48, CLAVE_DRIVER_PATH_CAPACITY = 1024 };

typedef struct clave_driver_entry {
    char library[CLAVE_DRIVER_PATH_CAPACITY];      /* empty if the registration cannot be read */
    char registration[CLAVE_DRIVER_PATH_CAPACITY]; /* a file or a variable; empty if it has none */
} clave_driver_entry;

typedef struct clave_driver_registry {
    char folder[CLAVE_DRIVER_PATH_CAPACITY]; /* where the loader looks for registrations */
    clave_driver_entry drivers[CLAVE_MAX_DRIVERS];
    size_t count;
} clave_driver_registry;

/* The drivers that the loader would try, then the well-known ones that it would not. Valid for the
 * life of the process. */
CLAVE_API const clave_driver_registry *clave_drivers(void);

/* Loads a driver. Returns why it is of no use, which is valid until the calling thread's next
 * failure; or NULL, as it does for one that is neither registered nor installed. */
CLAVE_API const char *clave_driver_problem(const clave_driver_entry *driver);

#ifdef __cplusplus
}
#endif
#endif
