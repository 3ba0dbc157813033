/* A radix sort on the host, for the words of a categorical. */
#ifndef CLAVE_CORE_RADIX_H
#define CLAVE_CORE_RADIX_H

#include <stddef.h>
#include <stdint.h>

typedef struct Keyed {
    uint64_t key;
    size_t index;
} Keyed;

/* Stable. `spare` has room for as many. */
void radix_sort(Keyed *items, Keyed *spare, size_t count);

#endif
