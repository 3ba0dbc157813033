#include "io/image/exif.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int orientation = exif_orientation(bytes, size);
    ENSURE(orientation >= 1 && orientation <= 8);
    Resolution resolution = exif_resolution(bytes, size);
    ENSURE(resolution.x >= 0 && resolution.x < 1e12 && (resolution.x > 0) == (resolution.y > 0));
    return 0;
}
