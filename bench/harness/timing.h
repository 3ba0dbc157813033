/* What the benchmarks in C share. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <clave/clave.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline void check(clave_status status)
{
    if (status != CLAVE_OK) {
        fprintf(stderr, "%s\n", clave_last_error());
        exit(1);
    }
}

static inline double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline double median(double *times, size_t count)
{
    qsort(times, count, sizeof *times, compare);
    return times[count / 2];
}

#endif
