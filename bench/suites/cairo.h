/* Cairo's few calls, since GPU containers have the library but no headers. */
#ifndef CLAVE_BENCH_CAIRO_H
#define CLAVE_BENCH_CAIRO_H

#include <stdint.h>

typedef struct Cairo Cairo;
typedef struct Surface Surface;
typedef struct FontOptions FontOptions;
typedef struct Pattern Pattern;
enum {
    FORMAT_ARGB32,
    FORMAT_RGB24,
    BILINEAR = 4,
    BUTT = 0,
    MITER = 0,
    ROUND = 1,
    HINT_NONE = 1,
    HINT_METRICS_OFF = 1
};

Surface *cairo_image_surface_create_for_data(uint8_t *, int format, int, int, int stride);
Cairo *cairo_create(Surface *);
FontOptions *cairo_font_options_create(void);
void cairo_surface_destroy(Surface *), cairo_font_options_destroy(FontOptions *);
void cairo_font_options_set_hint_style(FontOptions *, int);
void cairo_font_options_set_hint_metrics(FontOptions *, int);
void cairo_set_font_options(Cairo *, const FontOptions *);
void cairo_destroy(Cairo *), cairo_paint(Cairo *), cairo_fill(Cairo *), cairo_stroke(Cairo *);
void cairo_identity_matrix(Cairo *), cairo_close_path(Cairo *), cairo_new_path(Cairo *);
void cairo_set_line_cap(Cairo *, int), cairo_set_line_join(Cairo *, int);
void cairo_set_line_width(Cairo *, double), cairo_set_font_size(Cairo *, double);
void cairo_move_to(Cairo *, double, double), cairo_line_to(Cairo *, double, double);
void cairo_translate(Cairo *, double, double), cairo_scale(Cairo *, double, double);
void cairo_set_source_rgba(Cairo *, double, double, double, double);
void cairo_rectangle(Cairo *, double, double, double, double);
void cairo_arc(Cairo *, double, double, double, double, double);
void cairo_show_text(Cairo *, const char *);
void cairo_curve_to(Cairo *, double, double, double, double, double, double);
void cairo_rotate(Cairo *, double), cairo_paint_with_alpha(Cairo *, double);
void cairo_set_source_surface(Cairo *, Surface *, double, double);
Pattern *cairo_get_source(Cairo *);
void cairo_pattern_set_filter(Pattern *, int);

static const double turn = 6.283185307179586;

/* Opaque pixels of 4 bytes, and text with no hinting. */
static inline Cairo *cairo_open(uint8_t *pixels, int width, int height)
{
    Surface *surface =
        cairo_image_surface_create_for_data(pixels, FORMAT_RGB24, width, height, 4 * width);
    Cairo *cairo = cairo_create(surface);
    FontOptions *options = cairo_font_options_create();
    cairo_font_options_set_hint_style(options, HINT_NONE);
    cairo_font_options_set_hint_metrics(options, HINT_METRICS_OFF);
    cairo_set_font_options(cairo, options);
    cairo_font_options_destroy(options);
    cairo_surface_destroy(surface);
    cairo_set_source_rgba(cairo, 1, 1, 1, 1);
    cairo_paint(cairo);
    return cairo;
}

#endif
