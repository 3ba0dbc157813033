#include "backend/device.h"

double device_speed(const Device *device)
{
    /* Floats that one compute unit takes in a cycle, roughly. */
    double lanes = device->is_cpu ? 8 : device->has_unified_memory ? 16 : 128;
    if (device->interprets)
        lanes = 1;
    double clock_mhz = device->info.clock_mhz ? device->info.clock_mhz : 1000;
    return lanes * device->info.compute_units * clock_mhz;
}
