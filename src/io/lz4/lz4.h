/* Files whose names end in .lz4. */
#ifndef CLAVE_IO_LZ4_LZ4_H
#define CLAVE_IO_LZ4_LZ4_H

#include "core/file/file.h"

/* Replaces the contents with what they expand to. */
clave_status lz4_expand(clave_context *context, const char *name, FileContents *contents);

/* Expands a .npy file on the device, and leaves it there. `*out` is NULL, and that is no failure,
 * if it does not fit there or needs the host to rearrange it. */
clave_status lz4_read_npy(clave_context *context, const char *name, const FileContents *contents,
                          clave_array **out);

/* From now on, what is written to the draft is compressed. A second call does nothing. */
clave_status lz4_filter_draft(Draft *draft, clave_context *context);

#endif
