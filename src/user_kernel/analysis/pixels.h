/* The format that an image needs, by the array that it is given and the calls that the kernel makes
 * on it. With any other format those calls would give garbage, and no driver would say so. */
#ifndef CLAVE_USER_KERNEL_ANALYSIS_PIXELS_H
#define CLAVE_USER_KERNEL_ANALYSIS_PIXELS_H

#include "compiler/ir/shape.h"
#include "user_kernel/analysis/use.h"

typedef struct Pixel {
    clave_type type;
    int64_t channels;
} Pixel;

typedef struct PixelFormats {
    Pixel given, held; /* by the array, and by the image */
    bool is_picture;   /* so one channel is grey, and a second is alpha */
} PixelFormats;

/* Messages leave it to the caller to name the parameter. `items` is the shape less the channels. */
clave_status pixels_match(const Parameter *parameter, const ParameterUse *use, const Layout *layout,
                          bool is_written, Shape *items, PixelFormats *formats);

/* The 32-bit type of the kernel's calls on it; NO_TYPE if they are none, or not of one kind. */
clave_type pixels_call_type(const ParameterUse *use);

/* Whether the image takes more than a copy of the array's bits. */
bool pixels_need_converting(const PixelFormats *formats);

/* A formula of `a`, whose last axis has the channels. It reads and writes arrays of these types. */
typedef struct PixelConversion {
    clave_type from, to;
    char formula[256];
} PixelConversion;

PixelConversion pixels_conversion_in(const PixelFormats *formats);
PixelConversion pixels_conversion_out(const PixelFormats *formats);

#endif
