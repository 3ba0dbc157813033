/* What `clave bench` has measured, and what follows from it. */
#ifndef CLAVE_CLI_BENCH_TIMINGS_H
#define CLAVE_CLI_BENCH_TIMINGS_H

#include "works.h"

enum { SIZE_COUNT = 9, MAX_DEVICES = 64, NAME_CAPACITY = 256 };

/* A series is the host, or one device with or without transfers. */
enum { HOST_SERIES = 0, MAX_SERIES = 1 + 2 * MAX_DEVICES };

static inline size_t device_series(size_t device, bool has_transfers)
{
    return 1 + 2 * device + has_transfers;
}

/* The elements at each size: 2^8 to 2^24. */
static inline size_t length_at(size_t size)
{
    return (size_t)256 << 2 * size;
}

typedef struct TimedDevice {
    size_t index; /* in `clave devices` */
    char name[NAME_CAPACITY];
} TimedDevice;

/* Starts as all zeros. */
typedef struct Timings {
    TimedDevice devices[MAX_DEVICES];
    size_t device_count;
    double seconds[WORK_COUNT][MAX_SERIES][SIZE_COUNT]; /* 0 from the first that was not measured */
} Timings;

/* How many sizes, from the smallest up, a series has. */
size_t timings_size_count(const Timings *timings, size_t work, size_t series);

/* The length from which the series beats the host at every size that it has, read between the
 * measured sizes on a log-log scale. NaN if it loses at its largest. */
double timings_break_even(const Timings *timings, size_t work, size_t series);

typedef struct Label {
    char text[32];
} Label;

Label seconds_label(double seconds); /* "12.3 us" */
Label length_label(double length);   /* "16,777,216" */

/* "41,000", "always" or "never", for the sizes measured; "-" if there are none. */
Label break_even_label(const Timings *timings, size_t work, size_t series);

#endif
