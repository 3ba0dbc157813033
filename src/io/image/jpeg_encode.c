#include "io/image/codec.h"

#include "core/error.h"
#include "io/image/jpeg_errors.h"

#include <math.h>
#include <stdlib.h>

/* From this quality on, colour keeps its full resolution, which thin lines and text need. */
enum { DEFAULT_QUALITY = 90, FULL_COLOR_QUALITY = 90, FIRST_CAPACITY = 64 << 10 };

/* libjpeg's own destination in memory cannot be freed after a failure. */
typedef struct Writing {
    struct jpeg_destination_mgr destination;
    struct jpeg_compress_struct jpeg;
    JpegErrors errors;
    const Picture *picture;
    Metadata metadata;
    int quality;
    Encoded *file; /* until the end, its size is its capacity */
} Writing;

static boolean grow_file(j_compress_ptr jpeg)
{
    Encoded *file = ((Writing *)jpeg->dest)->file;
    size_t more = file->size + FIRST_CAPACITY;
    uint8_t *bytes = realloc(file->bytes, file->size + more);
    if (!bytes)
        jpeg_errors_abandon((j_common_ptr)jpeg, FAIL_NO_MEMORY());
    jpeg->dest->next_output_byte = bytes + file->size;
    jpeg->dest->free_in_buffer = more;
    *file = (Encoded){bytes, file->size + more};
    return TRUE;
}

static void start_file(j_compress_ptr jpeg)
{
    grow_file(jpeg);
}

static void end_file(j_compress_ptr jpeg)
{
    ((Writing *)jpeg->dest)->file->size -= jpeg->dest->free_in_buffer;
}

/* How far the nearest number that JFIF can hold is off, as a share of the density. */
static double miss_of(double density)
{
    return fabs(fmin(round(density), UINT16_MAX) - density) / density;
}

/* In whichever of JFIF's units comes nearest. One that neither can hold is left out. */
static void set_resolution(struct jpeg_compress_struct *jpeg, Resolution resolution)
{
    enum { RATIO, INCH, CENTIMETRE };
    double x = resolution.x, y = resolution.y;
    if (x == 0)
        return;
    double scales[] = {[RATIO] = fmax(1, fmax(x, y) / UINT16_MAX), INCHES_PER_METRE, 100},
           misses[3];
    for (size_t i = 0; i < COUNT_OF(misses); i++)
        misses[i] = fmax(miss_of(x / scales[i]), miss_of(y / scales[i]));
    /* A whole number of dots per inch has been rounded on its way through a PNG. */
    bool is_in_inches = misses[INCH] <= misses[CENTIMETRE] + 0.5 / fmin(x, y);
    int unit = resolution.is_ratio ? RATIO : is_in_inches ? INCH : CENTIMETRE;
    if (misses[unit] > 0.25)
        return;
    jpeg->density_unit = (UINT8)unit;
    jpeg->X_density = (UINT16)fmin(round(x / scales[unit]), UINT16_MAX);
    jpeg->Y_density = (UINT16)fmin(round(y / scales[unit]), UINT16_MAX);
}

static clave_status write_picture(void *state)
{
    Writing *writing = state;
    const Picture *picture = writing->picture;
    struct jpeg_compress_struct *jpeg = &writing->jpeg;
    jpeg->err = &writing->errors.manager;
    jpeg_create_compress(jpeg);
    jpeg->dest = &writing->destination;
    jpeg->image_width = (JDIMENSION)picture->width;
    jpeg->image_height = (JDIMENSION)picture->height;
    jpeg->input_components = (int)picture->channels;
    jpeg->in_color_space = picture->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, writing->quality, TRUE);
    if (writing->quality >= FULL_COLOR_QUALITY)
        jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    const Metadata *metadata = &writing->metadata;
    set_resolution(jpeg, metadata->resolution);
    jpeg_start_compress(jpeg, TRUE);
    if (metadata->profile_size)
        jpeg_write_icc_profile(jpeg, metadata->profile, (unsigned)metadata->profile_size);
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = picture->pixels + jpeg->next_scanline * picture_row_bytes(picture);
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
    return CLAVE_OK;
}

clave_status encode_jpeg(const Picture *picture, const Metadata *metadata, int quality,
                         Encoded *encoded)
{
    Writing writing = {.destination = {.init_destination = start_file,
                                       .empty_output_buffer = grow_file,
                                       .term_destination = end_file},
                       .picture = picture,
                       .metadata = *metadata,
                       .quality = quality ? quality : DEFAULT_QUALITY,
                       .file = encoded};
    uint8_t *made = NULL;
    clave_status status = CLAVE_OK;
    if (!metadata->profile_size) {
        status = profile_of_chunks(metadata, &made, &writing.metadata.profile_size);
        writing.metadata.profile = made;
    }
    if (status == CLAVE_OK)
        status = jpeg_errors_attempt(&writing.errors, write_picture, &writing);
    jpeg_destroy_compress(&writing.jpeg);
    free(made);
    return status;
}
