/* Parquet has no type for durations. Arrow's writers store them as integers, and say what they were
 * in a schema of their own, among the file's metadata. */
#ifndef CLAVE_IO_PARQUET_DURATIONS_H
#define CLAVE_IO_PARQUET_DURATIONS_H

#include "core/date.h"
#include "core/dictionary.h"

/* `schema` is a message of Arrow's IPC format, and may be damaged. Plain numbers for any other. */
TimeType duration_in_schema(Bytes schema, size_t column);

#endif
