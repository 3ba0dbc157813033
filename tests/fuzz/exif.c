#include "io/image/exif.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int orientation = exif_orientation(bytes, size);
    ENSURE(orientation >= 1 && orientation <= 8);
    return 0;
}
