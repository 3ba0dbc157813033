/* Finding where to cut a sweep, so that each of its pieces fits. */
#ifndef CLAVE_COMPILER_PARTITION_SIZING_H
#define CLAVE_COMPILER_PARTITION_SIZING_H

#include "compiler/partition/partition.h"

/* Tries these axes in order, a bit for each. With the first that works, gives the sweep its starts
 * and its stores, and adds it to the partition. */
bool sweep_add(Partition *partition, Sweep *sweep, int64_t axes);

#endif
