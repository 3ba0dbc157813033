/* A device set: the devices of a context, and their workers. A worker has an executor and a thread
 * of its own, so that while one's chunk is computed, the others' are read, uploaded and
 * downloaded. */
#ifndef CLAVE_RUNTIME_MULTI_DEVICE_SET_H
#define CLAVE_RUNTIME_MULTI_DEVICE_SET_H

#include "runtime/context.h"

#include <clave/unstable/core.h>

/* The first member is at home: it has the context's executor, and the arrays that are not the
 * host's. */
enum { HOME, MAX_MEMBERS = 16 };

typedef struct Member {
    const Device *device;
    Tuning tuning;
    clave_context *workers[MAX_WORKERS]; /* made at the first need */
    size_t worker_count;
    uint64_t chunks;     /* that it has done */
    const char *failure; /* why it is used no more, or NULL */
} Member;

typedef struct Record Record; /* see placement.c */

struct DeviceSet {
    Catalogue catalogue; /* for its workers */
    Member members[MAX_MEMBERS];
    size_t count;
    bool shares;             /* several may work at once */
    clave_context *fallback; /* plans in place of a home that has failed */
    Record *records;
};

/* A device set starts as all zeros, and gets its home first. */
void device_set_open(DeviceSet *device_set, const Executor *home, Catalogue catalogue);
/* Adds the other devices that a request, as for clave_context_create, calls for. */
clave_status device_set_add_devices(DeviceSet *device_set, const char *request);
void device_set_close(DeviceSet *device_set);

/* Makes sure that a member has so many workers. */
clave_status device_set_make_workers(const DeviceSet *device_set, Member *member,
                                     const Executor *home, size_t count);

/* Takes the last error as the member's failure. False, and does nothing, if no other is left. */
bool device_set_drop(DeviceSet *device_set, Executor *home, size_t index);
/* Sets `fallback`, once home has been dropped. */
clave_status device_set_find_fallback(DeviceSet *device_set, Executor *home);

/* Gives the workers' device memory back, and adds what they did to the statistics. */
void device_set_trim(const DeviceSet *device_set, clave_statistics *all);

#endif
