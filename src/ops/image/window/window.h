/* Filters whose result at each pixel follows from a window of pixels round it, by any rule. Beyond
 * the image, its edge repeats. window.cl says how such a rule is written. */
#ifndef CLAVE_OPS_IMAGE_WINDOW_WINDOW_H
#define CLAVE_OPS_IMAGE_WINDOW_WINDOW_H

#include "ops/image/image.h"

enum { LONGEST_WINDOW = 255 };

typedef struct Window Window;

typedef struct WindowRule {
    const char *path, *summary;
    /* It only compares and picks values, of each channel apart. So it serves any type. */
    bool is_rank;
    int64_t rows;                                   /* of results that share their work */
    void (*define)(Job *job, const Window *window); /* or NULL */
} WindowRule;

struct Window {
    const WindowRule *rule;
    int64_t width, height;
    int64_t left, top; /* how far it reaches that way */
    int64_t variant;
};

static inline Window window_centred(const WindowRule *rule, int64_t side, int64_t variant)
{
    return (Window){rule, side, side, side / 2, side / 2, variant};
}

/* The result has the type of the pixels, and so many channels. `parameters` is NULL, or two f32. */
Node *window_filter(Builder *builder, Window window, Node *pixels, int64_t channels,
                    Node *parameters);

#endif
