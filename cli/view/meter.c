#include "meter.h"

#include "../print/messages.h"
#include "core/system.h"

#include <clave/unstable/window.h>
#include <inttypes.h>
#include <stdio.h>

static const double seconds_in_a_lap = 0.5;

void meter_count(Meter *meter, clave_window *window)
{
    if (meter->frames++ > 0) {
        meter->lap_frames++;
        return;
    }
    clave_window_wait(window);
    meter->first_drawn = meter->lap_start = system_seconds();
}

void meter_show(Meter *meter, clave_window *window, const char *state)
{
    double now = system_seconds(), seconds = now - meter->lap_start;
    if (state == meter->state && (state || seconds < seconds_in_a_lap))
        return;
    char title[256];
    if (state || meter->state)
        snprintf(title, sizeof title, "%.200s - %s", meter->subject, state ? state : "running");
    else
        snprintf(title, sizeof title, "%.200s - %.1f frames a second", meter->subject,
                 (double)meter->lap_frames / seconds);
    clave_window_set_title(window, title);
    *meter = (Meter){meter->subject, meter->frames, meter->first_drawn, 0, now, state};
}

void meter_report(const Meter *meter, clave_window *window, const clave_context *context)
{
    int64_t width, height;
    clave_window_size(window, &width, &height);
    char frames[64] = "1 frame";
    if (meter->frames > 1)
        snprintf(frames, sizeof frames, "%" PRId64 " frames, %.1f frames a second", meter->frames,
                 (double)(meter->frames - 1) / (system_seconds() - meter->first_drawn));
    tell("%s at %" PRId64 "x%" PRId64, frames, width, height);
    fprintf(stderr, "  device    %s\n  renderer  %s\n  path      %s\n",
            clave_context_device_name(context), clave_window_renderer(window),
            clave_window_path(window));
}
