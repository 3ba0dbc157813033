#include "io/image/codec.h"

#include "core/error.h"
#include "io/image/exif.h"
#include "io/image/jpeg_errors.h"

#include <string.h>

/* Real files have a dozen scans. Each costs a pass over the picture, however few bytes it has. */
enum { MAX_SCANS = 200, MAX_UNPROVEN_BLOCKS = 1 << 21 };
enum { EXIF_MARKER = JPEG_APP0 + 1, PROFILE_MARKER = JPEG_APP0 + 2 };

typedef struct Reading {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_progress_mgr progress;
    JpegErrors errors;
    const uint8_t *bytes;
    size_t size;
    Metadata *metadata;
    Picture *picture;
} Reading;

static void limit_scans(j_common_ptr jpeg)
{
    if (((j_decompress_ptr)jpeg)->input_scan_number > MAX_SCANS)
        jpeg_errors_abandon(
            jpeg, FAIL(CLAVE_ERROR_FILE, "is a JPEG past the limit of %d scans", MAX_SCANS));
}

/* Huffman coding spends at least a bit on each block. Arithmetic coding has no such floor, so it is
 * trusted up to a size that does no harm. */
static clave_status check_size(const Reading *reading)
{
    const struct jpeg_decompress_struct *jpeg = &reading->jpeg;
    TRY(picture_check_size(jpeg->image_width, jpeg->image_height));
    uint64_t blocks = 0;
    for (int i = 0; i < jpeg->num_components; i++)
        blocks +=
            (uint64_t)jpeg->comp_info[i].width_in_blocks * jpeg->comp_info[i].height_in_blocks;
    if (blocks / 8 > reading->size && (!jpeg->arith_code || blocks > MAX_UNPROVEN_BLOCKS))
        return FAIL(CLAVE_ERROR_FILE,
                    "is a damaged JPEG: the file is cut short of its %u x %u pixels",
                    jpeg->image_width, jpeg->image_height);
    return CLAVE_OK;
}

/* JFIF has two ratios that say nothing: 1:1, which writers put for want of better, and zero. */
static Resolution jfif_resolution(const struct jpeg_decompress_struct *jpeg)
{
    double x = jpeg->X_density, y = jpeg->Y_density;
    double scale = jpeg->density_unit == 1 ? INCHES_PER_METRE : jpeg->density_unit == 2 ? 100 : 0;
    if (x == 0 || y == 0 || (scale == 0 && x == y))
        return (Resolution){0};
    return scale > 0 ? (Resolution){x * scale, y * scale} : (Resolution){x, y, true};
}

static void read_metadata(struct jpeg_decompress_struct *jpeg, Metadata *metadata)
{
    metadata->resolution = jfif_resolution(jpeg);
    unsigned size;
    if (jpeg_read_icc_profile(jpeg, &metadata->profile, &size) && size <= LARGEST_PROFILE)
        metadata->profile_size = size;
    /* XMP has the same marker as EXIF. */
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->marker == EXIF_MARKER && marker->data_length >= sizeof EXIF_PREFIX &&
            memcmp(marker->data, EXIF_PREFIX, sizeof EXIF_PREFIX) == 0) {
            metadata_take_exif(metadata, marker->data, marker->data_length);
            return;
        }
}

/* Adobe's files hold the light that each ink lets through, and others the ink itself. */
static void convert_inks(const uint8_t *cmyk, size_t width, bool is_adobe, uint8_t *rgb)
{
    unsigned inversion = is_adobe ? 0 : UINT8_MAX;
    for (size_t x = 0; x < width; x++, cmyk += 4)
        for (size_t field = 0; field < 3; field++)
            *rgb++ = (uint8_t)(((cmyk[field] ^ inversion) * (cmyk[3] ^ inversion) + 127) / 255);
}

static void read_rows(struct jpeg_decompress_struct *jpeg, const Picture *picture)
{
    JSAMPARRAY inks = NULL;
    if (jpeg->out_color_space == JCS_CMYK)
        inks = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = picture->pixels + jpeg->output_scanline * picture_row_bytes(picture);
        jpeg_read_scanlines(jpeg, inks ? inks : &row, 1);
        if (inks)
            convert_inks(inks[0], picture->width, jpeg->saw_Adobe_marker, row);
    }
}

static clave_status read_picture(void *state)
{
    Reading *reading = state;
    struct jpeg_decompress_struct *jpeg = &reading->jpeg;
    jpeg->err = &reading->errors.manager;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reading->progress;
    jpeg_mem_src(jpeg, reading->bytes, reading->size);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_save_markers(jpeg, PROFILE_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    TRY(check_size(reading));
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return FAIL(CLAVE_ERROR_FILE, "is a JPEG of %d channels, which is not grey, RGB or CMYK",
                    jpeg->num_components);
    read_metadata(jpeg, reading->metadata);
    jpeg_start_decompress(jpeg);
    *reading->picture = (Picture){jpeg->output_width, jpeg->output_height,
                                  jpeg->out_color_space == JCS_GRAYSCALE ? 1 : 3, 1};
    TRY(picture_allocate(reading->picture));
    read_rows(jpeg, reading->picture);
    jpeg_finish_decompress(jpeg);
    return CLAVE_OK;
}

clave_status decode_jpeg(const uint8_t *bytes, size_t size, Metadata *metadata, Picture *picture)
{
    Reading reading = {.progress = {limit_scans},
                       .bytes = bytes,
                       .size = size,
                       .metadata = metadata,
                       .picture = picture};
    clave_status status = jpeg_errors_attempt(&reading.errors, read_picture, &reading);
    jpeg_destroy_decompress(&reading.jpeg);
    return status;
}
