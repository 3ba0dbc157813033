/* Parquet files, which DuckDB reads and writes. */
#ifndef CLAVE_IO_PARQUET_PARQUET_H
#define CLAVE_IO_PARQUET_PARQUET_H

#include "io/common/columns.h"

#define PARQUET_SIGNATURE "PAR1"

extern const ColumnFormat parquet_format;

clave_status parquet_write(Draft *draft, Results results);

#endif
