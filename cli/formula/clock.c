#include "clock.h"

#include "core/system.h"

double lap_seconds(void)
{
    static double last;
    double before = last;
    last = system_seconds();
    return last - before;
}
