/* Taking all the measurements, in a worker: no build or driver can then outstay the time. */
#ifndef CLAVE_CLI_BENCH_MEASURE_H
#define CLAVE_CLI_BENCH_MEASURE_H

#include "timings.h"

/* Sizes that do not fit in the time are left out. After a failure, the rest are still measured. */
clave_status measure(Timings *timings, double seconds);

/* The worker's side. `devices` is as for --device. */
clave_status measure_serve(const char *devices, double seconds);

#endif
