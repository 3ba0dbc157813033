#include "commands.h"
#include "messages.h"

#include <clave/unstable/core.h>
#include <inttypes.h>
#include <stdio.h>

static double gibibytes(uint64_t bytes)
{
    return (double)bytes / (1 << 30);
}

static void print_device(size_t index, const clave_device_info *device)
{
    printf("%zu  %s  %s%s\n", index, device->kind, device->name,
           device->is_fastest ? "  (fastest)" : "");
    printf("   %" PRIu32 " compute units at %" PRIu32 " MHz, %.1f GiB, %s\n", device->compute_units,
           device->clock_mhz, gibibytes(device->memory_bytes),
           device->has_double ? "f64" : "no f64");
    printf("   %s, driver %s%s\n", device->platform, device->driver_version,
           device->is_unregistered ? " (not registered with the OpenCL loader)" : "");
    if (device->problem)
        printf("   unusable: %s\n", device->problem);
}

static void print_json_text(const char *key, const char *text)
{
    printf(",\n    \"%s\": %s", key, text ? "\"" : "null");
    if (!text)
        return;
    for (; *text; text++) {
        if ((unsigned char)*text < ' ')
            printf("\\u%04x", (unsigned)*text);
        else
            printf("%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    }
    putchar('"');
}

static void print_json_number(const char *key, uint64_t number)
{
    printf(",\n    \"%s\": %" PRIu64, key, number);
}

static void print_json_boolean(const char *key, bool value)
{
    printf(",\n    \"%s\": %s", key, value ? "true" : "false");
}

static void print_device_as_json(size_t index, const clave_device_info *device)
{
    printf("%s\n  {\n    \"index\": %zu", index ? "," : "[", index);
    print_json_text("name", device->name);
    print_json_text("kind", device->kind);
    print_json_text("vendor", device->vendor);
    print_json_text("platform", device->platform);
    print_json_text("driver_version", device->driver_version);
    print_json_number("compute_units", device->compute_units);
    print_json_number("clock_mhz", device->clock_mhz);
    print_json_number("memory_bytes", device->memory_bytes);
    print_json_number("largest_buffer_bytes", device->largest_buffer_bytes);
    print_json_number("local_memory_bytes", device->local_memory_bytes);
    print_json_boolean("has_double", device->has_double);
    print_json_boolean("is_unregistered", device->is_unregistered);
    print_json_boolean("is_fastest", device->is_fastest);
    print_json_text("problem", device->problem);
    fputs("\n  }", stdout);
}

static clave_status run_devices(const Arguments *arguments)
{
    size_t count;
    TRY(clave_device_count(&count));
    bool is_json = arguments->flags[FLAG_JSON];
    for (size_t i = 0; i < count; i++)
        (is_json ? print_device_as_json : print_device)(i, clave_device_at(i));
    if (is_json)
        puts("\n]");
    return CLAVE_OK;
}

const Command devices_command = {
    .name = "devices",
    .usage = "[--json]",
    .summary = "List the OpenCL devices",
    .details = "The fastest device is the default. --device or CLAVE_DEVICE picks another.\n\n"
               "Examples:\n"
               "  clave devices\n"
               "  clave eval 'sum(arange(1e9))' --device 0\n",
    .flags = FLAG_BIT(FLAG_JSON),
    .run = run_devices,
};
