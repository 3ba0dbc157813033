#include "io/image/picture.h"

#include "core/error.h"
#include "core/spill.h"
#include "core/system.h"

#include <string.h>

/* A quarter turn reads down columns, so it goes by strips whose rows stay in the cache. */
enum { STRIP_PIXELS = 64 };

clave_status picture_check_size(size_t width, size_t height)
{
    if (width > LONGEST_PICTURE_SIDE || height > LONGEST_PICTURE_SIDE ||
        (uint64_t)width * height > MAX_PIXELS)
        return FAIL(CLAVE_ERROR_FILE,
                    "is %zu x %zu pixels, past the limit of 2^30 pixels and 2^24 a side", width,
                    height);
    return CLAVE_OK;
}

clave_status picture_allocate(Picture *picture)
{
    size_t row_bytes = picture_row_bytes(picture);
    TRY(spill_check_expansion("the picture", (double)row_bytes * (double)picture->height));
    bool fits = row_bytes <= SIZE_MAX / picture->height;
    picture->pixels = fits ? system_allocate_pages(row_bytes * picture->height) : NULL;
    return picture->pixels ? CLAVE_OK : FAIL_NO_MEMORY();
}

static inline void copy_each(uint8_t *to, const uint8_t *from, ptrdiff_t step, size_t count,
                             size_t bytes)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * bytes, from + (ptrdiff_t)i * step, bytes);
}

static void gather_pixels(uint8_t *to, const uint8_t *from, ptrdiff_t step, size_t count,
                          size_t bytes)
{
    /* A constant size lets the compiler turn each copy of a photo's pixel into two moves. */
    if (bytes == 3)
        copy_each(to, from, step, count, 3);
    else
        copy_each(to, from, step, count, bytes);
}

clave_status picture_turn_upright(Picture *picture, int orientation)
{
    if (orientation == 1)
        return CLAVE_OK;
    bool is_transposed = orientation >= 5;
    bool starts_at_right = orientation == 2 || orientation == 3 || orientation >= 7;
    bool starts_at_bottom =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    Picture upright = *picture;
    upright.width = is_transposed ? picture->height : picture->width;
    upright.height = is_transposed ? picture->width : picture->height;
    TRY(picture_allocate(&upright));

    size_t pixel = picture->channels * picture->sample_bytes, row = picture_row_bytes(picture);
    const uint8_t *start = picture->pixels + (starts_at_right ? row - pixel : 0) +
                           (starts_at_bottom ? (picture->height - 1) * row : 0);
    ptrdiff_t sideways = starts_at_right ? -(ptrdiff_t)pixel : (ptrdiff_t)pixel;
    ptrdiff_t vertical = starts_at_bottom ? -(ptrdiff_t)row : (ptrdiff_t)row;
    ptrdiff_t x_step = is_transposed ? vertical : sideways;
    ptrdiff_t y_step = is_transposed ? sideways : vertical;
    size_t strip = is_transposed ? STRIP_PIXELS : upright.width;
    for (size_t x = 0; x < upright.width; x += strip)
        for (size_t y = 0; y < upright.height; y++)
            gather_pixels(upright.pixels + (y * upright.width + x) * pixel,
                          start + (ptrdiff_t)x * x_step + (ptrdiff_t)y * y_step, x_step,
                          upright.width - x < strip ? upright.width - x : strip, pixel);
    system_free_pages(picture->pixels);
    *picture = upright;
    return CLAVE_OK;
}
