/* BMP has no library of its own. SDL's reader takes every header, palette, mask and run-length
 * coding, and is loaded at run time. */
#include "core/error.h"
#include "core/libraries.h"
#include "io/image/codec.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* SDL's names for bytes in the order of memory, on a little-endian processor. */
enum { FORMAT_INDICES = 0x13000801, FORMAT_RGB = 0x17101803, FORMAT_RGBA = 0x16762004 };
enum {
    HEADER_AT = 14,
    OLDEST_HEADER = 12,
    RESOLUTION_AT = 38,
    USUAL_HEADERS = 54,
    LONGEST_HEADERS = 2048
};

typedef struct Palette {
    int count;
    uint8_t (*colors)[4];
} Palette;

/* Of these two, only the start. */
typedef struct PixelFormat {
    uint32_t format;
    Palette *palette;
    uint8_t bits, bytes, unused[2];
    uint32_t masks[4];
} PixelFormat;

typedef struct Surface {
    uint32_t flags;
    PixelFormat *format;
    int width, height, pitch;
    uint8_t *pixels;
} Surface;

/* Each without its "SDL_". */
#define SDL_FUNCTIONS(F)                                                                           \
    F(const char *, GetError, (void))                                                              \
    F(void, TLSCleanup, (void))                                                                    \
    F(void *, RWFromConstMem, (const void *, int))                                                 \
    F(void *, RWFromMem, (void *, int))                                                            \
    F(int64_t, RWtell, (void *))                                                                   \
    F(int, RWclose, (void *))                                                                      \
    F(Surface *, LoadBMP_RW, (void *, int closes))                                                 \
    F(int, SaveBMP_RW, (Surface *, void *, int closes))                                            \
    F(Surface *, ConvertSurfaceFormat, (Surface *, uint32_t format, uint32_t flags))               \
    F(Surface *, CreateRGBSurfaceWithFormatFrom,                                                   \
      (void *, int, int, int bits, int pitch, uint32_t format))                                    \
    F(void, FreeSurface, (Surface *))

static struct {
    SDL_FUNCTIONS(SYSTEM_DECLARE_POINTER)
} sdl;

bool load_bmp(void)
{
#define IMPORT(Result, name, parameters) {"SDL_" #name, &sdl.name},
    static const Import imports[] = {SDL_FUNCTIONS(IMPORT){0}};
    return library_import(LIBRARY_SDL, imports);
}

/* Saves the surface or, with none, loads it. */
typedef struct Transfer {
    void *stream;
    Surface *surface;
    bool is_done;
    char complaint[256];
} Transfer;

static void load_or_save(void *state)
{
    Transfer *transfer = state;
    if (transfer->surface) {
        transfer->is_done = sdl.SaveBMP_RW(transfer->surface, transfer->stream, false) == 0;
    } else {
        transfer->surface = sdl.LoadBMP_RW(transfer->stream, false);
        transfer->is_done = transfer->surface;
    }
    snprintf(transfer->complaint, sizeof transfer->complaint, "%s", sdl.GetError());
    sdl.TLSCleanup();
}

/* SDL leaks its message when a thread ends, unless it frees all that it keeps for that thread. On
 * the caller's, some of that may be the program's own. */
static bool transfer_apart(Transfer *transfer)
{
    Thread thread = {load_or_save, transfer};
    if (!transfer->stream || !thread_start(&thread))
        return false;
    thread_join(&thread);
    return true;
}

static int64_t number_at(const uint8_t *bytes, size_t count)
{
    uint32_t number = 0;
    while (count--)
        number = number << 8 | bytes[count];
    return (int32_t)number;
}

/* SDL allocates what the header asks for before it reads a pixel. A run of two bytes has at most
 * 255. */
static clave_status check_header(const uint8_t *bytes, size_t size, Metadata *metadata)
{
    if (size > INT32_MAX)
        return FAIL(CLAVE_ERROR_FILE, "is a BMP past the limit of 2 GiB");
    bool is_oldest =
        size >= HEADER_AT + OLDEST_HEADER && number_at(bytes + HEADER_AT, 4) == OLDEST_HEADER;
    if (!is_oldest && size < USUAL_HEADERS)
        return FAIL(CLAVE_ERROR_FILE, "is a damaged BMP: its header is cut short");
    size_t each = is_oldest ? 2 : 4;
    int64_t width = llabs(number_at(bytes + HEADER_AT + 4, each)),
            height = llabs(number_at(bytes + HEADER_AT + 4 + each, each));
    TRY(picture_check_size((size_t)width, (size_t)height));
    if (width * height / 128 > (int64_t)size + (1 << 19))
        return FAIL(CLAVE_ERROR_FILE,
                    "is a damaged BMP: it is far too short for its %lld x %lld pixels",
                    (long long)width, (long long)height);
    Resolution given = {is_oldest ? 0 : (double)number_at(bytes + RESOLUTION_AT, 4),
                        is_oldest ? 0 : (double)number_at(bytes + RESOLUTION_AT + 4, 4)};
    if (given.x > 0 && given.y > 0)
        metadata->resolution = given;
    return CLAVE_OK;
}

static bool is_grey(const Palette *palette)
{
    for (int i = 0; palette && i < palette->count; i++) {
        if (palette->colors[i][0] != palette->colors[i][1] ||
            palette->colors[i][1] != palette->colors[i][2])
            return false;
    }
    return palette;
}

static clave_status take_pixels(const Surface *colors, Picture *picture)
{
    TRY(picture_allocate(picture));
    size_t row_bytes = picture_row_bytes(picture);
    for (size_t y = 0; y < picture->height; y++) {
        const uint8_t *from = colors->pixels + y * (size_t)colors->pitch;
        uint8_t *to = picture->pixels + y * row_bytes;
        for (size_t x = 0; picture->channels == 1 && x < row_bytes; x++)
            to[x] = from[3 * x];
        if (picture->channels > 1)
            memcpy(to, from, row_bytes);
    }
    return CLAVE_OK;
}

clave_status decode_bmp(const uint8_t *bytes, size_t size, Metadata *metadata, Picture *picture)
{
    TRY(check_header(bytes, size, metadata));
    Transfer loading = {sdl.RWFromConstMem(bytes, (int)size)};
    bool has_run = transfer_apart(&loading);
    if (loading.stream)
        sdl.RWclose(loading.stream);
    if (!has_run)
        return FAIL_NO_MEMORY();
    Surface *stored = loading.surface;
    if (!stored)
        return FAIL(CLAVE_ERROR_FILE, "is a damaged or unusual BMP: %s", loading.complaint);
    bool has_alpha = stored->format->masks[3];
    *picture = (Picture){(size_t)stored->width, (size_t)stored->height,
                         has_alpha                          ? 4
                         : is_grey(stored->format->palette) ? 1
                                                            : 3,
                         1};
    Surface *colors = sdl.ConvertSurfaceFormat(stored, has_alpha ? FORMAT_RGBA : FORMAT_RGB, 0);
    sdl.FreeSurface(stored);
    clave_status status = colors ? take_pixels(colors, picture)
                                 : FAIL(CLAVE_ERROR_FILE, "is an unusual BMP: %s", sdl.GetError());
    sdl.FreeSurface(colors);
    return status;
}

clave_status encode_bmp(const Picture *picture, const Metadata *metadata, int quality,
                        Encoded *encoded)
{
    (void)quality;
    size_t pitch = picture_row_bytes(picture),
           capacity = (pitch + 3) / 4 * 4 * picture->height + LONGEST_HEADERS;
    if (capacity > INT32_MAX)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the image is past a BMP's limit of 2 GiB; save it as PNG or TIFF");
    uint32_t format = picture->channels == 1   ? FORMAT_INDICES
                      : picture->channels == 3 ? FORMAT_RGB
                                               : FORMAT_RGBA;
    Surface *surface = sdl.CreateRGBSurfaceWithFormatFrom(
        picture->pixels, (int)picture->width, (int)picture->height, 8 * (int)picture->channels,
        (int)pitch, format);
    for (int i = 0; surface && format == FORMAT_INDICES && i <= UINT8_MAX; i++)
        memset(surface->format->palette->colors[i], i, 3);
    encoded->bytes = malloc(capacity);
    void *stream = surface && encoded->bytes ? sdl.RWFromMem(encoded->bytes, (int)capacity) : NULL;
    Transfer saving = {stream, surface};
    if (transfer_apart(&saving) && saving.is_done)
        encoded->size = (size_t)sdl.RWtell(stream);
    if (stream)
        sdl.RWclose(stream);
    sdl.FreeSurface(surface);
    Resolution known = metadata->resolution;
    if (!stream || !encoded->size)
        return FAIL_NO_MEMORY();
    for (int i = 0; !known.is_ratio && known.x + known.y < INT32_MAX && i < 8; i++)
        encoded->bytes[RESOLUTION_AT + i] =
            (uint8_t)((uint32_t)((i < 4 ? known.x : known.y) + 0.5) >> i % 4 * 8);
    return CLAVE_OK;
}
