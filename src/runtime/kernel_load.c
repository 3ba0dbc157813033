#include "runtime/kernel_load.h"

#include <math.h>

/* In bytes a second. */
static const double CORE_RATE = 8e9, SHARED_RATE = 4e10, CARD_RATE = 5e11;

KernelLoad kernel_load_of(const Plan *plan)
{
    KernelLoad load = {effort_operations(&plan->effort)};
    for (size_t i = 0; i < plan->launches.count; i++)
        load.bytes += (double)plan->launches.items[i]->bytes_read +
                      (double)plan->launches.items[i]->bytes_written;
    return load;
}

double kernel_load_seconds(const KernelLoad *load, const Device *device)
{
    double rate = device->is_cpu ? fmin(HOST_RATE, CORE_RATE * fmax(1, device->info.compute_units))
                  : device->has_unified_memory ? SHARED_RATE
                                               : CARD_RATE;
    return fmax(load->operations / (1e6 * fmax(1, device_speed(device))), load->bytes / rate);
}
