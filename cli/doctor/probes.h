/* The questions that `clave doctor` puts to drivers, each in a worker of its own.
 *
 * `library` is the one driver to load, or "" for all those that any command would. */
#ifndef CLAVE_CLI_DOCTOR_PROBES_H
#define CLAVE_CLI_DOCTOR_PROBES_H

#include "../system/worker.h"

enum { MAX_DEVICES = 64, TEXT_CAPACITY = 1280 };

typedef struct SeenDevice {
    char name[TEXT_CAPACITY];
    bool is_gpu, may_have_watchdog;
} SeenDevice;

typedef struct DriverSurvey {
    char failure[TEXT_CAPACITY];         /* how the worker crashed or hung; or empty */
    char loading_problem[TEXT_CAPACITY]; /* or empty */
    bool is_installed;                   /* though it has a loading problem */
    bool has_unregistered;               /* Clave found a driver that the loader did not */
    SeenDevice devices[MAX_DEVICES];
    size_t device_count;
} DriverSurvey;

/* Fails only if no worker can be started. */
clave_status probe_survey(const char *library, double seconds, DriverSurvey *survey);

/* Builds and runs kernels whose answers are known. The error goes on from the device's name. */
clave_status probe_device(const char *library, const char *device, double seconds);

/* The worker's side of both. */
clave_status probe_serve(const char *task);

#endif
