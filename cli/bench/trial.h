/* Timing one work at one size. */
#ifndef CLAVE_CLI_BENCH_TRIAL_H
#define CLAVE_CLI_BENCH_TRIAL_H

#include "works.h"

/* The data for trials. */
typedef struct Bench {
    Operands operands;
    void *expected, *found; /* the host's result, and a device's */
} Bench;

/* Makes random operands of this length. Release them afterwards, even on failure. */
clave_status bench_fill(Bench *bench, size_t length);
void bench_release(Bench *bench);

/* Both give the median time of warm runs, until the result is ready. The host goes first, and a
 * device fails unless its result agrees. With transfers, the operands and the result are in the
 * host's memory; without, they are on the device. */
double trial_on_host(const Bench *bench, const Work *work);
clave_status trial_on_device(const Bench *bench, const Work *work, clave_context *context,
                             bool has_transfers, double *seconds);

#endif
