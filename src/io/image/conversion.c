#include "io/image/conversion.h"

#include "core/error.h"
#include "io/image/picture.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_CHANNELS = 4, LONGEST_JPEG_SIDE = 65500, LONGEST_WEBP_SIDE = 16383 };

static const char *const image_channels[MAX_CHANNELS] = {"y", "yo", "rgb", "rgbo"};

/* Adds to text that has room for a conversion. */
PRINTF_LIKE(2) static void add(char *text, const char *format, ...)
{
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, CLAVE_CONVERSION_CAPACITY - length, format, arguments);
    va_end(arguments);
}

/* ---- Kinds ----------------------------------------------------------------------------------- */

static clave_status refuse_shape(size_t rank, const int64_t *shape, bool is_empty)
{
    char lengths[CLAVE_CONVERSION_CAPACITY] = "";
    for (size_t axis = 0; axis < rank; axis++)
        add(lengths, "%s%" PRId64, axis ? ", " : "", shape[axis]);
    const char *advice = "pick one picture with an index, as in a[0]";
    if (is_empty)
        advice = "it has no pixels";
    else if (rank < 2)
        advice = rank ? "use reshape(a, [height, width])" : "it is a single value";
    else if (rank == 3 && shape[0] <= MAX_CHANNELS)
        advice = "if the channels come first, use transpose(a, [1, 2, 0])";
    else if (rank == 3)
        advice = "pick some channels, as in a[..., :3]";
    return FAIL(CLAVE_ERROR_ARGUMENT,
                "an image is height x width x 1 to 4 channels, or a matrix, but the shape is [%s]; "
                "%s",
                lengths, advice);
}

clave_status pixel_kind_of(clave_type type, size_t rank, const int64_t *shape, PixelKind *out)
{
    bool is_empty = false;
    for (size_t axis = 0; axis < rank; axis++)
        is_empty |= shape[axis] == 0;
    if (is_empty || rank < 2 || rank > 3 || (rank == 3 && shape[2] > MAX_CHANNELS))
        return refuse_shape(rank, shape, is_empty);
    if ((type >= CLAVE_I8 && type <= CLAVE_I64) || type == CLAVE_U32 || type == CLAVE_U64)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "%s values have no level that means white; use colormap(a), a / max(a), or "
                    "u8(a) if they run from 0 to 255",
                    clave_type_name(type));
    *out = (PixelKind){image_channels[rank == 2 ? 0 : shape[2] - 1], false, type, rank == 2};
    return CLAVE_OK;
}

clave_status image_check_is_numbers(const clave_array *array)
{
    if (!array || clave_array_words(array, NULL))
        return FAIL(CLAVE_ERROR_ARGUMENT, "the image is %s", array ? "an array of text" : "NULL");
    return CLAVE_OK;
}

clave_status pixel_kind_of_array(const clave_array *array, PixelKind *out)
{
    TRY(image_check_is_numbers(array));
    return pixel_kind_of(clave_array_type(array), clave_array_rank(array), clave_array_shape(array),
                         out);
}

static clave_type with_same_bits(clave_type type)
{
    return type == CLAVE_U8 ? CLAVE_UNORM8 : type == CLAVE_U16 ? CLAVE_UNORM16 : type;
}

bool pixel_kinds_match(PixelKind a, PixelKind b)
{
    return strcmp(a.channels, b.channels) == 0 && a.is_premultiplied == b.is_premultiplied &&
           with_same_bits(a.type) == with_same_bits(b.type);
}

/* ---- Formulas -------------------------------------------------------------------------------- */

/* Gives every letter a matrix, with straight alpha. Those that go unused cost nothing. */
static void name_channels(PixelKind from, char *formula)
{
    add(formula, "a = clip(a%s, 0, 1)\n", from.is_matrix ? "[..., None]" : "");
    add(formula, "x = ones(shape(a[..., 0]), dtype=f32); o = x\n");
    for (int i = 0; from.channels[i]; i++)
        if (from.channels[i] != 'x')
            add(formula, "%c = a[..., %d]\n", from.channels[i], i);
    for (const char *color = "rgb"; from.is_premultiplied && *color; color++)
        add(formula, "%c = where(o > 0, minimum(%c / o, 1), 0)\n", *color, *color);
    if (strchr(from.channels, 'y'))
        add(formula, "r = y; g = y; b = y\n");
    else
        add(formula, "y = 0.299 * r + 0.587 * g + 0.114 * b\n");
}

static void rearrange_channels(PixelKind from, PixelKind to, char *formula)
{
    name_channels(from, formula);
    bool has_alpha = strchr(from.channels, 'o');
    const char *weighting = "";
    if (has_alpha && !strchr(to.channels, 'o'))
        weighting = " * o + (1 - o)";
    else if (has_alpha && to.is_premultiplied)
        weighting = " * o";
    add(formula, "a = stack([");
    for (const char *letter = to.channels; *letter; letter++)
        add(formula, "%s%c%s", letter > to.channels ? ", " : "", *letter,
            strchr("ox", *letter) ? "" : weighting);
    add(formula, "], axis=2)%s\n", to.is_matrix ? "[..., 0]" : "");
}

void conversion_between(PixelKind from, PixelKind to, char formula[CLAVE_CONVERSION_CAPACITY])
{
    *formula = '\0';
    if (pixel_kinds_match(from, to) && from.is_matrix == to.is_matrix) {
        add(formula, "a");
        return;
    }
    add(formula, "a = f32(a)");
    if (from.type != with_same_bits(from.type))
        add(formula, " / %d", from.type == CLAVE_U8 ? UINT8_MAX : UINT16_MAX);
    add(formula, "\n");
    from.type = to.type;
    if (!pixel_kinds_match(from, to) || from.is_matrix != to.is_matrix)
        rearrange_channels(from, to, formula);
    add(formula, "%s(a)", clave_type_name(to.type));
}

static clave_status kind_for_file(clave_type type, size_t rank, const int64_t *shape,
                                  PixelKind *out)
{
    TRY(pixel_kind_of(type, rank, shape, out));
    if (picture_check_size((size_t)shape[1], (size_t)shape[0]) != CLAVE_OK)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the image to save %s", clave_last_error());
    return CLAVE_OK;
}

clave_status conversion_for_png(clave_type type, size_t rank, const int64_t *shape,
                                char formula[CLAVE_CONVERSION_CAPACITY])
{
    PixelKind from;
    TRY(kind_for_file(type, rank, shape, &from));
    PixelKind to = from;
    to.type = with_same_bits(type) == CLAVE_UNORM16 ? CLAVE_UNORM16 : CLAVE_UNORM8;
    conversion_between(from, to, formula);
    return CLAVE_OK;
}

/* `channels` has those that the file gets, for each number that the image may have. */
static clave_status conversion_to_bytes(PixelKind from, const int64_t *shape, const char *format,
                                        int64_t longest_side,
                                        const char *const channels[MAX_CHANNELS], char *formula)
{
    if (shape[0] > longest_side || shape[1] > longest_side)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the image is %" PRId64 " x %" PRId64 " pixels, past a %s's limit of %" PRId64
                    " a "
                    "side; save it as PNG",
                    shape[1], shape[0], format, longest_side);
    const char *own = channels[strlen(from.channels) - 1];
    conversion_between(from, (PixelKind){own, false, CLAVE_UNORM8, from.is_matrix && !own[1]},
                       formula);
    return CLAVE_OK;
}

clave_status conversion_for_jpeg(clave_type type, size_t rank, const int64_t *shape,
                                 char formula[CLAVE_CONVERSION_CAPACITY])
{
    PixelKind from;
    TRY(kind_for_file(type, rank, shape, &from));
    return conversion_to_bytes(from, shape, "JPEG", LONGEST_JPEG_SIDE,
                               (const char *[]){"y", "y", "rgb", "rgb"}, formula);
}

clave_status conversion_for_webp(clave_type type, size_t rank, const int64_t *shape,
                                 char formula[CLAVE_CONVERSION_CAPACITY])
{
    PixelKind from;
    TRY(kind_for_file(type, rank, shape, &from));
    return conversion_to_bytes(from, shape, "WebP", LONGEST_WEBP_SIDE,
                               (const char *[]){"rgb", "rgbo", "rgb", "rgbo"}, formula);
}

clave_status conversion_for_bmp(clave_type type, size_t rank, const int64_t *shape,
                                char formula[CLAVE_CONVERSION_CAPACITY])
{
    PixelKind from;
    TRY(kind_for_file(type, rank, shape, &from));
    return conversion_to_bytes(from, shape, "BMP", LONGEST_PICTURE_SIDE,
                               (const char *[]){"y", "rgbo", "rgb", "rgbo"}, formula);
}

/* A TIFF holds any real numbers as they are. */
clave_status conversion_for_tiff(clave_type type, size_t rank, const int64_t *shape,
                                 char formula[CLAVE_CONVERSION_CAPACITY])
{
    PixelKind from;
    TRY(kind_for_file(CLAVE_F32, rank, shape, &from));
    snprintf(formula, CLAVE_CONVERSION_CAPACITY, "%s",
             type == CLAVE_BOOL                       ? "unorm8(a)"
             : type == CLAVE_F16 || type >= CLAVE_C64 ? "f32(a)"
                                                      : "a");
    return CLAVE_OK;
}
