#include "clock.h"

#include <time.h>

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double lap_seconds(void)
{
    static double last;
    double before = last;
    last = clock_seconds();
    return last - before;
}
