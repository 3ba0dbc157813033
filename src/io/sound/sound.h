/* WAV files. A sound is a vector of samples from -1 to 1, or has a column for each channel. */
#ifndef CLAVE_IO_SOUND_SOUND_H
#define CLAVE_IO_SOUND_SOUND_H

#include "core/file/file.h"

#include <clave/unstable/io.h>

bool sound_has_signature(const FileContents *contents);

/* Reads only the header. */
clave_status sound_inspect(const char *name, const FileContents *contents, clave_sound *out);
clave_status sound_read(clave_context *context, const char *name, const FileContents *contents,
                        clave_array **out);

clave_status sound_write(Draft *draft, clave_sound sound, clave_array *array);

#endif
