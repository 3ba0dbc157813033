/* From what a user types after --device to the devices that it means, of every back end. */
#ifndef CLAVE_BACKEND_DISCOVERY_CHOOSE_H
#define CLAVE_BACKEND_DISCOVERY_CHOOSE_H

#include "backend/executor.h"

/* Of the devices that a request names: whichever suits the work, the fastest, or all at once. */
typedef enum DeviceWish { WISH_ANY, WISH_ONE, WISH_EACH } DeviceWish;

DeviceWish device_wish(const char *request);

/* The usable devices that `request` names (see clave_context_create), fastest first. */
clave_status device_choose(const char *request, const Device *chosen[MAX_DEVICES], size_t *count);

/* Opens the fastest device that `request` names and that works. A limit of 0 means none. */
clave_status executor_open(Executor *executor, const char *request, uint64_t memory_limit);

/* The request itself, or if there is none $CLAVE_DEVICE, or else "". */
const char *device_request(const char *request);

/* Of those that a driver offers; or the host, if there is none. */
const Device *device_fastest(void);
bool device_beats_host(const Device *device);
/* Fails, saying why and what to install, unless a driver offers a device that can be used. */
clave_status device_require_driver(void);
/* Fails if its driver was loaded before a fork that made this process. */
clave_status device_check_process(const Device *device);

#endif
