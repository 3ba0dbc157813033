/* The timings as SVG: a log-log panel for each work, all on the same axes, and a key. */
#include "../print/messages.h"
#include "report.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* In pixels. A cell holds a panel's title, its frame and the labels of its axes. */
enum { COLUMNS = 3, CELL_WIDTH = 350, CELL_HEIGHT = 310, MARGIN = 16, HEADING_HEIGHT = 64 };
enum { FRAME_LEFT = 56, FRAME_TOP = 30, FRAME_WIDTH = 276, FRAME_HEIGHT = 230, LINE_HEIGHT = 16 };

/* After Okabe and Ito, for readers of any colour vision. */
static const char *const device_colours[] = {"#0072b2", "#d55e00", "#009e73",
                                             "#cc79a7", "#e69f00", "#56b4e9"};
static const char host_colour[] = "#333";

typedef struct Plot {
    const Timings *timings;
    clave_output *output;
    clave_status status;
    int lowest, highest; /* the powers of ten that the time axis spans */
} Plot;

PRINTF_LIKE(2) static void add(Plot *plot, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (plot->status == CLAVE_OK)
        plot->status = clave_output_write_bytes(plot->output, text, strlen(text));
}

/* Drivers' names come in no known encoding, so only printable ASCII is kept. */
static void add_escaped(Plot *plot, const char *text, size_t max_length)
{
    for (size_t i = 0; text[i] && i < max_length; i++) {
        if (strchr("<>&", text[i]))
            add(plot, "&#%d;", text[i]);
        else
            add(plot, "%c", text[i] >= ' ' && text[i] <= '~' ? text[i] : '?');
    }
    add(plot, "%s", strlen(text) > max_length ? "&#8230;" : "");
}

static double x_of(double length)
{
    double first = (double)length_at(0), last = (double)length_at(SIZE_COUNT - 1);
    return FRAME_LEFT + FRAME_WIDTH * log(length / first) / log(last / first);
}

static double y_of(const Plot *plot, double seconds)
{
    return FRAME_TOP +
           FRAME_HEIGHT * (plot->highest - log10(seconds)) / (plot->highest - plot->lowest);
}

static const char *colour_of(size_t series)
{
    return series == HOST_SERIES ? host_colour
                                 : device_colours[(series - 1) / 2 % COUNT_OF(device_colours)];
}

static const char *dashes_of(size_t series)
{
    return series != HOST_SERIES && series % 2 == 0 ? "5 4" : "none";
}

static void find_time_axis(Plot *plot)
{
    plot->lowest = -6;
    plot->highest = -3;
    for (size_t work = 0; work < WORK_COUNT; work++)
        for (size_t series = 0; series < MAX_SERIES; series++)
            for (size_t size = 0; size < timings_size_count(plot->timings, work, series); size++) {
                double power = log10(plot->timings->seconds[work][series][size]);
                plot->lowest = (int)fmin(plot->lowest, floor(power));
                plot->highest = (int)fmax(plot->highest, ceil(power));
            }
}

static void add_axes(Plot *plot)
{
    static const char *const lengths[] = {"1k", "10k", "100k", "1M", "10M"};
    static const char *const units[] = {"ps", "ns", "&#181;s", "ms", "s"};
    add(plot, "<rect x='%d' y='%d' width='%d' height='%d' fill='#f6f7f9'/>\n", FRAME_LEFT,
        FRAME_TOP, FRAME_WIDTH, FRAME_HEIGHT);
    for (int power = plot->lowest; power <= plot->highest; power++) {
        double y = y_of(plot, pow(10, power));
        add(plot, "<path d='M%d %.1fh%d' stroke='#dfe2e7'/>", FRAME_LEFT, y, FRAME_WIDTH);
        add(plot, "<text x='%d' y='%.1f' text-anchor='end' fill='#666'>%.0f %s</text>\n",
            FRAME_LEFT - 6, y + 4, pow(10, (power + 12) % 3), units[(power + 12) / 3]);
    }
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        double x = x_of(pow(10, 3 + (double)i));
        add(plot, "<path d='M%.1f %dv%d' stroke='#dfe2e7'/>", x, FRAME_TOP, FRAME_HEIGHT);
        add(plot, "<text x='%.1f' y='%d' text-anchor='middle' fill='#666'>%s</text>\n", x,
            FRAME_TOP + FRAME_HEIGHT + LINE_HEIGHT, lengths[i]);
    }
}

static void add_series(Plot *plot, size_t work, size_t series)
{
    add(plot,
        "<polyline fill='none' stroke='%s' stroke-width='2' stroke-linejoin='round' "
        "stroke-dasharray='%s' points='",
        colour_of(series), dashes_of(series));
    for (size_t size = 0; size < timings_size_count(plot->timings, work, series); size++)
        add(plot, " %.1f,%.1f", x_of((double)length_at(size)),
            y_of(plot, plot->timings->seconds[work][series][size]));
    add(plot, "'/>\n");
}

static void add_ring(Plot *plot, double x, double y, const char *colour)
{
    add(plot, "<circle cx='%.1f' cy='%.1f' r='4' fill='#fff' stroke='%s' stroke-width='2'/>\n", x,
        y, colour);
}

static void add_break_even(Plot *plot, size_t work, size_t series)
{
    double length = timings_break_even(plot->timings, work, series);
    if (!(length > (double)length_at(0)))
        return;
    size_t size = 1;
    while ((double)length_at(size) < length)
        size++;
    const double *host = plot->timings->seconds[work][HOST_SERIES];
    double x = x_of(length), left = x_of((double)length_at(size - 1)),
           right = x_of((double)length_at(size));
    add_ring(
        plot, x,
        y_of(plot, host[size - 1] * pow(host[size] / host[size - 1], (x - left) / (right - left))),
        colour_of(series));
}

static void add_panel(Plot *plot, size_t work)
{
    const Timings *timings = plot->timings;
    size_t series_count = device_series(timings->device_count, false);
    add(plot,
        "<text x='%d' y='%d' font-size='14' font-weight='bold'>%s<tspan dx='8' font-size='11' "
        "font-weight='normal' fill='#666'>",
        FRAME_LEFT, FRAME_TOP - 9, works[work].name);
    add_escaped(plot, works[work].formula, SIZE_MAX);
    add(plot, "</tspan></text>\n");
    add_axes(plot);
    for (size_t series = 0; series < series_count; series++)
        add_series(plot, work, series);
    for (size_t series = 1; series < series_count; series++)
        add_break_even(plot, work, series);
    int x = FRAME_LEFT + FRAME_WIDTH - 8;
    int y = FRAME_TOP + FRAME_HEIGHT - 8 - LINE_HEIGHT * (int)timings->device_count;
    add(plot, "<text x='%d' y='%d' text-anchor='end' fill='#666'>break-even</text>\n", x, y);
    for (size_t series = 1; series < series_count; series += 2) {
        add(plot, "<text x='%d' y='%d' text-anchor='end' fill='%s'>%s; with transfers, %s</text>\n",
            x, y += LINE_HEIGHT, colour_of(series), break_even_label(timings, work, series).text,
            break_even_label(timings, work, series + 1).text);
    }
}

static void add_key_line(Plot *plot, size_t row, const char *colour, const char *dashes,
                         const char *text)
{
    enum { MAX_CHARACTERS = 40 };
    size_t y = FRAME_TOP + 22 * row;
    if (dashes)
        add(plot, "<path d='M%d %zuh26' stroke='%s' stroke-width='2' stroke-dasharray='%s'/>",
            FRAME_LEFT - 16, y, colour, dashes);
    else
        add_ring(plot, FRAME_LEFT - 3, (double)y, colour);
    add(plot, "<text x='%d' y='%zu' font-size='12'>", FRAME_LEFT + 18, y + 4);
    add_escaped(plot, text, MAX_CHARACTERS);
    add(plot, "</text>\n");
}

static void add_key(Plot *plot)
{
    size_t row = 1;
    add_key_line(plot, row++, host_colour, "none", "host: " HOST_DESCRIPTION);
    for (size_t device = 0; device < plot->timings->device_count; device++)
        add_key_line(plot, row++, colour_of(device_series(device, false)), "none",
                     plot->timings->devices[device].name);
    add_key_line(plot, ++row, "#888", dashes_of(device_series(0, false)),
                 "data already on the device");
    add_key_line(plot, ++row, "#888", dashes_of(device_series(0, true)),
                 "with transfers from and to host memory");
    add_key_line(plot, ++row, "#888", NULL, "break-even: from here the device wins");
}

clave_status report_plot(const Timings *timings, clave_output *output)
{
    Plot plot = {timings, output};
    find_time_axis(&plot);
    int width = COLUMNS * CELL_WIDTH + 2 * MARGIN;
    int height = HEADING_HEIGHT + (WORK_COUNT / COLUMNS + 1) * CELL_HEIGHT;
    add(&plot,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
        "font-family='Helvetica, Arial, sans-serif' font-size='11' fill='#222'>\n",
        width, height, width, height);
    add(&plot, "<rect width='%d' height='%d' fill='#fff'/>\n", width, height);
    add(&plot,
        "<text x='%d' y='32' font-size='19' font-weight='bold'>From what size does a device pay "
        "off?</text>\n",
        MARGIN + FRAME_LEFT);
    add(&plot,
        "<text x='%d' y='52' font-size='12' fill='#666'>Time against the number of f32 elements. "
        "Lower is better.</text>\n",
        MARGIN + FRAME_LEFT);
    for (size_t cell = 0; cell <= WORK_COUNT; cell++) {
        add(&plot, "<g transform='translate(%zu %zu)'>\n", MARGIN + cell % COLUMNS * CELL_WIDTH,
            HEADING_HEIGHT + cell / COLUMNS * CELL_HEIGHT);
        if (cell < WORK_COUNT)
            add_panel(&plot, cell);
        else
            add_key(&plot);
        add(&plot, "</g>\n");
    }
    add(&plot, "</svg>\n");
    return plot.status;
}
