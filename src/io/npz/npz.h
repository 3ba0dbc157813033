/* NumPy's .npz format: .npy files in a zip archive, which libzip reads and writes. */
#ifndef CLAVE_IO_NPZ_NPZ_H
#define CLAVE_IO_NPZ_NPZ_H

#include "io/common/columns.h"

extern const ColumnFormat npz_format;

#endif
