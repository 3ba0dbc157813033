/* EXIF is laid out as a TIFF file: a header, which points to a directory of tagged entries. */
#include "io/image/exif.h"

#include <stdbool.h>
#include <string.h>

enum { HEADER_BYTES = 8, ENTRY_BYTES = 12, TIFF_MAGIC = 42 };
enum { TAG_ORIENTATION = 0x112, TAG_X_RESOLUTION = 0x11a, TAG_Y_RESOLUTION, TAG_UNIT = 0x128 };
enum { TYPE_SHORT = 3, TYPE_LONG = 4, TYPE_RATIONAL = 5 };
enum { UPRIGHT = 1, LAST_ORIENTATION = 8, UNIT_NONE = 1, UNIT_CENTIMETRE = 3 };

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

/* Empty if the bytes are not EXIF. */
static Tiff open_tiff(const uint8_t *bytes, size_t size)
{
    if (size >= sizeof EXIF_PREFIX && memcmp(bytes, EXIF_PREFIX, sizeof EXIF_PREFIX) == 0) {
        bytes += sizeof EXIF_PREFIX;
        size -= sizeof EXIF_PREFIX;
    }
    if (size < HEADER_BYTES || (memcmp(bytes, "II", 2) != 0 && memcmp(bytes, "MM", 2) != 0))
        return (Tiff){0};
    Tiff tiff = {bytes, size, .is_big_endian = bytes[0] == 'M'};
    return number_at(&tiff, 2, 2) == TIFF_MAGIC ? tiff : (Tiff){0};
}

static double value_in(const Tiff *tiff, uint64_t entry)
{
    uint32_t type = number_at(tiff, entry + 2, 2);
    if (type == TYPE_SHORT || type == TYPE_LONG)
        return number_at(tiff, entry + 8, type == TYPE_SHORT ? 2 : 4);
    uint64_t offset = number_at(tiff, entry + 8, 4);
    uint32_t divisor = type == TYPE_RATIONAL ? number_at(tiff, offset + 4, 4) : 0;
    return divisor ? (double)number_at(tiff, offset, 4) / divisor : 0;
}

/* 0 if the first directory has no such number. */
static double value_of_tag(const Tiff *tiff, uint32_t tag)
{
    uint64_t directory = number_at(tiff, 4, 4), entry = directory + 2;
    for (uint32_t left = number_at(tiff, directory, 2); left > 0; left--, entry += ENTRY_BYTES)
        if (number_at(tiff, entry, 2) == tag)
            return value_in(tiff, entry);
    return 0;
}

int exif_orientation(const uint8_t *bytes, size_t size)
{
    Tiff tiff = open_tiff(bytes, size);
    double value = value_of_tag(&tiff, TAG_ORIENTATION);
    return value >= UPRIGHT && value <= LAST_ORIENTATION ? (int)value : UPRIGHT;
}

Resolution exif_resolution(const uint8_t *bytes, size_t size)
{
    Tiff tiff = open_tiff(bytes, size);
    double x = value_of_tag(&tiff, TAG_X_RESOLUTION), y = value_of_tag(&tiff, TAG_Y_RESOLUTION);
    double unit = value_of_tag(&tiff, TAG_UNIT);
    double scale = unit == UNIT_NONE ? 1 : unit == UNIT_CENTIMETRE ? 100 : INCHES_PER_METRE;
    if (x == 0)
        return (Resolution){0};
    return (Resolution){x * scale, (y > 0 ? y : x) * scale, unit == UNIT_NONE};
}
