#include "report.h"

#include "../print/json.h"

#include <stdio.h>

static void print_work(const Timings *timings, size_t work)
{
    size_t series_count = device_series(timings->device_count, false);
    printf("\n%s: %s\n%12s%12s", works[work].name, works[work].formula, "elements", "host");
    for (size_t device = 0; device < timings->device_count; device++) {
        size_t index = timings->devices[device].index;
        printf("%*s %zu%12s", index < 10 ? 12 : 11, "device", index, "+transfers");
    }
    for (size_t size = 0; size < timings_size_count(timings, work, HOST_SERIES); size++) {
        printf("\n%12s", length_label((double)length_at(size)).text);
        for (size_t series = 0; series < series_count; series++) {
            double seconds = timings->seconds[work][series][size];
            printf("%*s", series % 2 ? 14 : 12, seconds > 0 ? seconds_label(seconds).text : "-");
        }
    }
    printf("\n%12s%12s", "break-even", "");
    for (size_t series = 1; series < series_count; series++)
        printf("%*s", series % 2 ? 14 : 12, break_even_label(timings, work, series).text);
    putchar('\n');
}

void report_table(const Timings *timings)
{
    printf("%-12s%s\n", "host", HOST_DESCRIPTION);
    for (size_t device = 0; device < timings->device_count; device++)
        printf("device %-5zu%s\n", timings->devices[device].index, timings->devices[device].name);
    printf("%-12s%s\n", "+transfers", "the same device, from host memory to host memory");
    printf("%-12s%s\n", "break-even",
           "the elements from which it beats the host, within the sizes measured");
    for (size_t work = 0; work < WORK_COUNT; work++)
        print_work(timings, work);
}

static void add_seconds(Json *json, const char *key, const Timings *timings, size_t work,
                        size_t series)
{
    json_open(json, key, '[');
    for (size_t size = 0; size < timings_size_count(timings, work, series); size++)
        json_float(json, NULL, timings->seconds[work][series][size]);
    json_close(json, ']');
}

static void add_device(Json *json, const Timings *timings, size_t work, size_t device)
{
    json_open(json, NULL, '{');
    json_integer(json, "index", timings->devices[device].index);
    json_text(json, "name", timings->devices[device].name);
    for (int has_transfers = 0; has_transfers <= 1; has_transfers++) {
        size_t series = device_series(device, has_transfers);
        json_open(json, has_transfers ? "with_transfers" : "without_transfers", '{');
        add_seconds(json, "seconds", timings, work, series);
        json_float(json, "break_even", timings_break_even(timings, work, series));
        json_close(json, '}');
    }
    json_close(json, '}');
}

void report_json(const Timings *timings)
{
    Json json = {0};
    json_open(&json, NULL, '{');
    json_text(&json, "host", HOST_DESCRIPTION);
    json_open(&json, "works", '[');
    for (size_t work = 0; work < WORK_COUNT; work++) {
        json_open(&json, NULL, '{');
        json_text(&json, "name", works[work].name);
        json_text(&json, "formula", works[work].formula);
        json_open(&json, "sizes", '[');
        for (size_t size = 0; size < timings_size_count(timings, work, HOST_SERIES); size++)
            json_integer(&json, NULL, length_at(size));
        json_close(&json, ']');
        add_seconds(&json, "host_seconds", timings, work, HOST_SERIES);
        json_open(&json, "devices", '[');
        for (size_t device = 0; device < timings->device_count; device++)
            add_device(&json, timings, work, device);
        json_close(&json, ']');
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_close(&json, '}');
}
