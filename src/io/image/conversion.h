/* Formulas that turn one kind of pixel into another, so that the device does that work. */
#ifndef CLAVE_IO_IMAGE_CONVERSION_H
#define CLAVE_IO_IMAGE_CONVERSION_H

#include <clave/unstable/core.h>
#include <stdbool.h>

typedef struct PixelKind {
    const char *channels; /* a letter each: red, green, blue, y for grey, opacity, x for nothing */
    bool is_premultiplied;
    clave_type type;
    bool is_matrix; /* it has no axis of channels */
} PixelKind;

/* Fails, saying what to do, unless an array of this type and shape is an image. */
clave_status pixel_kind_of(clave_type type, size_t rank, const int64_t *shape, PixelKind *out);
clave_status image_check_is_numbers(const clave_array *array);
clave_status pixel_kind_of_array(const clave_array *array, PixelKind *out);

/* Whether the one's bytes are the other's already. */
bool pixel_kinds_match(PixelKind a, PixelKind b);

/* Writes a formula of `a`, which is just "a" if the kinds match. `to` is of a float type or unorm.
 */
void conversion_between(PixelKind from, PixelKind to, char formula[CLAVE_CONVERSION_CAPACITY]);

typedef clave_status Conversion(clave_type type, size_t rank, const int64_t *shape,
                                char formula[CLAVE_CONVERSION_CAPACITY]);
Conversion conversion_for_png, conversion_for_jpeg, conversion_for_webp, conversion_for_tiff,
    conversion_for_bmp;

#endif
