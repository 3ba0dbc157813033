/* A JPEG can describe its colours only by an ICC profile, so Little CMS makes one of a PNG's gamma
 * and chromaticities. Few files need it, so it is loaded at run time. */
#include "io/image/metadata.h"

#include "core/error.h"
#include "core/libraries.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Chromaticity {
    double x, y, luminance;
} Chromaticity;

typedef struct ColorSpace {
    double gamma;
    Chromaticity points[4]; /* white, red, green and blue */
} ColorSpace;

static const ColorSpace nearly_srgb = {
    2.2, {{0.3127, 0.329, 1}, {0.64, 0.33, 1}, {0.3, 0.6, 1}, {0.15, 0.06, 1}}};

#define LCMS_FUNCTIONS(EACH)                                                                       \
    EACH(void *, BuildGamma, (void *context, double gamma))                                        \
    EACH(void, FreeToneCurve, (void *curve))                                                       \
    EACH(void *, CreateGrayProfile, (const Chromaticity *white, const void *curve))                \
    EACH(void *, CreateRGBProfile,                                                                 \
         (const Chromaticity *white, const Chromaticity *primaries, void *const *curves))          \
    EACH(int, SaveProfileToMem, (void *profile, void *bytes, uint32_t *size))                      \
    EACH(int, CloseProfile, (void *profile))

static struct {
    LCMS_FUNCTIONS(SYSTEM_DECLARE_POINTER)
} cms;

static clave_status load(void)
{
#define IMPORT(Result, name, parameters) {"cms" #name, &cms.name},
    static const Import imports[] = {LCMS_FUNCTIONS(IMPORT){0}};
    if (library_import(LIBRARY_LCMS, imports))
        return CLAVE_OK;
    return FAIL(CLAVE_ERROR_ARGUMENT,
                "keeping a PNG's gamma and primaries in a JPEG needs Little CMS (on Debian and "
                "Ubuntu: apt install liblcms2-2); install it, or save as PNG");
}

static double fraction_at(const uint8_t *bytes)
{
    return big_endian_at(bytes) / 100000.0;
}

static ColorSpace space_of(const Metadata *metadata)
{
    ColorSpace space = nearly_srgb;
    if (metadata->has_chunk[CHUNK_GAMA] && fraction_at(metadata->chunks[CHUNK_GAMA]) > 0)
        space.gamma = 1 / fraction_at(metadata->chunks[CHUNK_GAMA]);
    for (size_t i = 0; metadata->has_chunk[CHUNK_CHRM] && !metadata->is_grey && i < 4; i++) {
        const uint8_t *point = metadata->chunks[CHUNK_CHRM] + 8 * i;
        space.points[i] = (Chromaticity){fraction_at(point), fraction_at(point + 4), 1};
    }
    return space;
}

/* Writers that mean sRGB round its numbers in various ways. */
static bool is_srgb(const ColorSpace *space)
{
    bool is_near = fabs(space->gamma - nearly_srgb.gamma) < 0.025;
    for (size_t i = 0; i < COUNT_OF(space->points); i++)
        is_near &= hypot(space->points[i].x - nearly_srgb.points[i].x,
                         space->points[i].y - nearly_srgb.points[i].y) < 0.001;
    return is_near;
}

static clave_status save(void *handle, uint8_t **profile, size_t *size)
{
    /* In the place of today's, so that the same picture makes the same file. */
    static const uint8_t date[12] = {2000 >> 8, 2000 & 0xff, 0, 1, 0, 1};
    enum { DATE_AT = 24 };
    uint32_t length = 0;
    if (!cms.SaveProfileToMem(handle, NULL, &length))
        return CLAVE_OK;
    *profile = malloc(length);
    if (!*profile || !cms.SaveProfileToMem(handle, *profile, &length))
        return FAIL_NO_MEMORY();
    memcpy(*profile + DATE_AT, date, sizeof date);
    *size = length;
    return CLAVE_OK;
}

clave_status profile_of_chunks(const Metadata *metadata, uint8_t **profile, size_t *size)
{
    *profile = NULL;
    *size = 0;
    ColorSpace space = space_of(metadata);
    if (metadata->has_chunk[CHUNK_SRGB] || is_srgb(&space))
        return CLAVE_OK;
    TRY(load());
    void *curve = cms.BuildGamma(NULL, space.gamma);
    if (!curve)
        return FAIL_NO_MEMORY();
    void *handle = metadata->is_grey ? cms.CreateGrayProfile(space.points, curve)
                                     : cms.CreateRGBProfile(space.points, space.points + 1,
                                                            (void *[]){curve, curve, curve});
    clave_status status = handle ? save(handle, profile, size) : CLAVE_OK;
    if (handle)
        cms.CloseProfile(handle);
    cms.FreeToneCurve(curve);
    return status;
}
