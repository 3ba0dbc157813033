/* Frames a second: in the window's title, and for the whole run. */
#ifndef CLAVE_CLI_VIEW_METER_H
#define CLAVE_CLI_VIEW_METER_H

#include <clave/window.h>

/* Starts as {subject}. */
typedef struct Meter {
    const char *subject; /* the formula, or its file */
    int64_t frames;
    double first_drawn; /* the clock, once the first frame's kernels were built and it was drawn */
    int64_t lap_frames;
    double lap_start;
    const char *state;
} Meter;

/* After each frame is shown. */
void meter_count(Meter *meter, clave_window *window);

/* Keeps the title up to date. `state` takes the place of the rate, unless it is NULL. */
void meter_show(Meter *meter, clave_window *window, const char *state);

/* Tells the rate, and what computed and drew the frames. */
void meter_report(const Meter *meter, clave_window *window, const clave_context *context);

#endif
