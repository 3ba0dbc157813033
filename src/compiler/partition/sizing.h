/* Finding where to cut a phase, so that each of its chunks fits. */
#ifndef CLAVE_COMPILER_PARTITION_SIZING_H
#define CLAVE_COMPILER_PARTITION_SIZING_H

#include "compiler/partition/partition.h"

/* Tries these axes in order, a bit for each. With the first that works, gives the phase its starts
 * and its stores, and adds it to the partition. */
bool phase_add(Partition *partition, Phase *phase, int64_t axes);

#endif
