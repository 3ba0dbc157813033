/* `clave doctor --full`: the conformance set on each device, as a report in Markdown. */
#ifndef CLAVE_CLI_DOCTOR_REPORT_H
#define CLAVE_CLI_DOCTOR_REPORT_H

#include <clave/clave.h>

/* Each case has so many seconds. */
clave_status report_conformance(double seconds);

/* The worker's side. `request` names devices as --device does; NULL is the host and all others. */
clave_status report_serve(const char *request, const char *task);

#endif
