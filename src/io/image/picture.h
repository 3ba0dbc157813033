/* An image's pixels on the host, on their way into or out of a file. */
#ifndef CLAVE_IO_IMAGE_PICTURE_H
#define CLAVE_IO_IMAGE_PICTURE_H

#include <clave/clave.h>
#include <stdbool.h>

/* The limits on files. A side's is that of the functions of images. */
enum { MAX_PIXELS = 1 << 30, LONGEST_PICTURE_SIDE = 1 << 24 };

/* Row-major, with no padding. */
typedef struct Picture {
    size_t width, height, channels;
    size_t sample_bytes; /* in the host's byte order */
    uint8_t *pixels;
    clave_type type;                    /* may be left as CLAVE_BOOL for unorm */
    bool is_premultiplied, is_negative; /* as a file had it, where the device is yet to undo that */
} Picture;

static inline size_t picture_row_bytes(const Picture *picture)
{
    return picture->width * picture->channels * picture->sample_bytes;
}

/* A failure's message continues a sentence that begins with the file's name. */
clave_status picture_check_size(size_t width, size_t height);

/* The pixels are for system_free_pages. */
clave_status picture_allocate(Picture *picture);

/* Replaces pixels that lie in an EXIF orientation, from 1 to 8, by upright ones. */
clave_status picture_turn_upright(Picture *picture, int orientation);

#endif
