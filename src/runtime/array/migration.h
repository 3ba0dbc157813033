/* Moving an array between the two executors of a context: its host and its device.
 *
 * Memory is copied only where it must be. The host works on any that it can address, and a CPU's
 * driver on the host's. A card takes over small arrays, and mirrors the others. */
#ifndef CLAVE_RUNTIME_ARRAY_MIGRATION_H
#define CLAVE_RUNTIME_ARRAY_MIGRATION_H

#include "runtime/array/array.h"

/* Afterwards the array, with all its views, is one that this executor can use. One that a device
 * takes over is only visiting, unless it `stays`. */
clave_status array_bring(Executor *executor, const Array *array, bool stays);

/* The same, but an array of any size moves into the executor's own memory, if there is room and
 * nobody has its address. */
clave_status array_migrate(Executor *executor, const Array *array);

#endif
