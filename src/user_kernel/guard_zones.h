/* Room for an array between two guard zones, which show afterwards whether a kernel wrote outside
 * it. They last from one launch to the next. The caller holds the lock. */
#ifndef CLAVE_USER_KERNEL_GUARD_ZONES_H
#define CLAVE_USER_KERNEL_GUARD_ZONES_H

#include "runtime/context.h"

/* Starts as all zeros. */
typedef struct GuardZones {
    Array whole;   /* a zone, the room, and another zone */
    Buffer *room;  /* which the kernel is given */
    uint8_t *tile; /* what the zones hold, over and over */
    clave_type type;
    size_t zone_bytes, room_bytes;
} GuardZones;

/* How far from the array a kernel wrote, in bytes; zeros if it did not. */
typedef struct Overrun {
    size_t before, after;
} Overrun;

/* Makes `copy` an array of integers in the room, with the shape of `array`. `reach` is how many
 * bytes the launch would cover at one item for each work-item. Each array of a launch needs a seed
 * of its own. */
clave_status guard_zones_prepare(GuardZones *zones, Executor *executor, const Array *array,
                                 double reach, uint32_t seed, Array *copy);

/* Waits for the launch. Guard zones that were overrun must be released. */
clave_status guard_zones_check(const GuardZones *zones, clave_context *context, Overrun *overrun);

/* Releases them if they hold more memory than a launch's time is worth. */
void guard_zones_trim(GuardZones *zones, bool has_memory_limit);
void guard_zones_release(GuardZones *zones);

#endif
