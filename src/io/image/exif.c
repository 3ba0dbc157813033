/* EXIF is laid out as a TIFF file: a header, which points to a directory of tagged entries. */
#include "io/image/exif.h"

#include <stdbool.h>
#include <string.h>

enum { HEADER_BYTES = 8, ENTRY_BYTES = 12, TIFF_MAGIC = 42, TAG_ORIENTATION = 0x112 };
enum { TYPE_SHORT = 3, TYPE_LONG = 4, UPRIGHT = 1, LAST_ORIENTATION = 8 };

typedef struct Tiff {
    const uint8_t *bytes;
    size_t size;
    bool is_big_endian;
} Tiff;

/* 0 if any of it lies outside the data. Nothing else reads past the header. */
static uint32_t number_at(const Tiff *tiff, uint64_t offset, size_t length)
{
    if (offset + length > tiff->size)
        return 0;
    uint32_t number = 0;
    for (size_t i = 0; i < length; i++)
        number = number << 8 | tiff->bytes[offset + (tiff->is_big_endian ? i : length - 1 - i)];
    return number;
}

static int orientation_in(const Tiff *tiff, uint64_t entry)
{
    uint32_t type = number_at(tiff, entry + 2, 2);
    if (type != TYPE_SHORT && type != TYPE_LONG)
        return UPRIGHT;
    uint32_t value = number_at(tiff, entry + 8, type == TYPE_SHORT ? 2 : 4);
    return value >= UPRIGHT && value <= LAST_ORIENTATION ? (int)value : UPRIGHT;
}

int exif_orientation(const uint8_t *bytes, size_t size)
{
    if (size >= sizeof EXIF_PREFIX && memcmp(bytes, EXIF_PREFIX, sizeof EXIF_PREFIX) == 0) {
        bytes += sizeof EXIF_PREFIX;
        size -= sizeof EXIF_PREFIX;
    }
    if (size < HEADER_BYTES || (memcmp(bytes, "II", 2) != 0 && memcmp(bytes, "MM", 2) != 0))
        return UPRIGHT;
    Tiff tiff = {bytes, size, .is_big_endian = bytes[0] == 'M'};
    if (number_at(&tiff, 2, 2) != TIFF_MAGIC)
        return UPRIGHT;
    uint64_t directory = number_at(&tiff, 4, 4), entry = directory + 2;
    for (uint32_t left = number_at(&tiff, directory, 2); left > 0; left--, entry += ENTRY_BYTES)
        if (number_at(&tiff, entry, 2) == TAG_ORIENTATION)
            return orientation_in(&tiff, entry);
    return UPRIGHT;
}
