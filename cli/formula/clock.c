#include "clock.h"

#include "../system/host.h"

double lap_seconds(void)
{
    static double last;
    double before = last;
    last = host_seconds();
    return last - before;
}
