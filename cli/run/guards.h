/* An array between two guard zones, which show afterwards whether a kernel wrote outside it. */
#ifndef CLAVE_CLI_RUN_GUARDS_H
#define CLAVE_CLI_RUN_GUARDS_H

#include <clave/clave.h>

/* Starts as all zeros. */
typedef struct Guards {
    clave_array *whole; /* a zone, the array, and another zone */
    clave_type type;
    size_t zone_bytes, array_bytes;
    uint32_t seed;
} Guards;

/* How far from the array a kernel wrote, in bytes; zeros if it did not. */
typedef struct Overrun {
    size_t before, after;
} Overrun;

/* Makes an array of `bytes` that holds `data`. `reach` is how many bytes the launch would cover at
 * one item for each work-item. Each array of a launch needs a seed of its own. */
clave_status guards_create(Guards *guards, clave_context *context, clave_type type,
                           const void *data, size_t bytes, double reach, uint32_t seed,
                           clave_array **array);

clave_status guards_check(const Guards *guards, Overrun *overrun);
void guards_release(Guards *guards);

#endif
