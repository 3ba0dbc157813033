/* The OpenCL drivers that this machine may have, found without loading any. */
#ifndef CLAVE_CLI_DOCTOR_REGISTRY_H
#define CLAVE_CLI_DOCTOR_REGISTRY_H

#include <stddef.h>

enum { MOST_DRIVERS = 48, PATH_CAPACITY = 1024 };

typedef struct DriverEntry {
    char library[PATH_CAPACITY];      /* empty if the registration cannot be read */
    char registration[PATH_CAPACITY]; /* a file or a variable; empty if it is not registered */
} DriverEntry;

typedef struct Registry {
    const char *folder; /* where the loader looks for registrations */
    DriverEntry drivers[MOST_DRIVERS];
    size_t count;
} Registry;

/* The drivers that the loader would try, then the well-known ones that it would not. */
void registry_read(Registry *registry);

/* The part of that which posix/ and windows/ each provide, and what they call. */
void registry_add_installed(Registry *registry);
void registry_add(Registry *registry, const char *library, size_t length, const char *registration);

/* Without its folder. */
const char *library_file_name(const char *library);

#endif
