/* What Clave needs from EXIF. */
#ifndef CLAVE_IO_IMAGE_EXIF_H
#define CLAVE_IO_IMAGE_EXIF_H

#include "io/image/metadata.h"

/* What comes before the data in a JPEG's segment. Its terminator is part of it. */
#define EXIF_PREFIX "Exif\0"

/* From 1 to 8. The bytes may be anything; if they hold no valid orientation it is 1, upright. */
int exif_orientation(const uint8_t *bytes, size_t size);

/* Both sides, or neither. */
Resolution exif_resolution(const uint8_t *bytes, size_t size);

#endif
