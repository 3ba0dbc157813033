#include "progress.h"

#include "../system/host.h"
#include "core/system.h"

#include <inttypes.h>
#include <stdio.h>

static const double FIRST_DELAY = 0.5, INTERVAL = 0.1, MEBIBYTE = 1 << 20;

ProgressLine progress_begin(const char *label)
{
    double now = system_seconds();
    return (ProgressLine){label, host_is_terminal(STANDARD_ERROR), .start = now,
                          .due = now + FIRST_DELAY};
}

static bool take_turn(ProgressLine *progress)
{
    double now = system_seconds();
    if (!progress->is_wanted || now < progress->due)
        return false;
    progress->due = now + INTERVAL;
    return true;
}

/* Spaces cover the last line, since not every terminal knows the code for erasing. */
static void show(ProgressLine *progress, const char *amount)
{
    char line[128];
    int width = snprintf(line, sizeof line, "%s: %s", progress->label, amount);
    if (progress->width < width)
        progress->width = width;
    fprintf(stderr, "\r%-*s", progress->width, line);
}

void progress_show_bytes(ProgressLine *progress, uint64_t done, uint64_t total)
{
    if (!take_turn(progress))
        return;
    char amount[96];
    double so_far = (double)done / MEBIBYTE, rate = so_far / (system_seconds() - progress->start);
    if (total && done <= total)
        snprintf(amount, sizeof amount, "%d%% of %.0f MiB, %.0f MiB/s",
                 (int)(100 * (double)done / (double)total), (double)total / MEBIBYTE, rate);
    else
        snprintf(amount, sizeof amount, "%.0f MiB, %.0f MiB/s", so_far, rate);
    show(progress, amount);
}

void progress_show_fraction(ProgressLine *progress, double fraction)
{
    if (!take_turn(progress))
        return;
    char amount[16];
    snprintf(amount, sizeof amount, "%d%%", (int)(100 * fraction));
    show(progress, amount);
}

void progress_show_round(ProgressLine *progress, uint64_t round)
{
    if (!take_turn(progress))
        return;
    char amount[32];
    snprintf(amount, sizeof amount, "round %" PRIu64, round);
    show(progress, amount);
}

void progress_end(ProgressLine *progress)
{
    if (progress->width)
        fprintf(stderr, "\r%*s\r", progress->width, "");
    progress->width = 0;
}
