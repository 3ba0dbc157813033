#include "clock.h"

#include "host.h"

double lap_seconds(void)
{
    static double last;
    double before = last;
    last = host_seconds();
    return last - before;
}
