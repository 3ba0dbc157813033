#include "../command_line/commands.h"
#include "../print/json.h"
#include "../print/messages.h"
#include "../print/paragraph.h"

#include <clave/unstable/core.h>
#include <inttypes.h>
#include <stdio.h>

static void print_bytes(const char *label, uint64_t bytes, const char *ending)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1024;
    printf("%s %.*f %s%s", label, unit >= 3, amount, units[unit], ending);
}

static void print_device(size_t index, const clave_device_info *device)
{
    printf("\n  %-2zu %s  %s%s\n", index, device->kind, device->name,
           device->is_fastest ? "  (fastest)" : "");
    printf("     %s, driver %s\n", device->vendor, device->driver_version);
    printf("     %" PRIu32 " compute units at %" PRIu32 " MHz, groups of up to %" PRIu64 ", %s\n",
           device->compute_units, device->clock_mhz, device->largest_group,
           device->has_double ? "double" : "no double");
    print_bytes("     global memory", device->memory_bytes, ",");
    print_bytes(" largest buffer", device->largest_buffer_bytes, ",");
    print_bytes(" local memory", device->local_memory_bytes, "\n");
    if (device->problem)
        printf("     unusable: %s\n", device->problem);
}

static void print_platform(size_t index, const clave_platform_info *platform)
{
    printf("%sPlatform %s%s\n", index ? "\n" : "", platform->name,
           platform->is_unregistered ? " (not registered with the OpenCL loader)" : "");
    paragraph_print("  vendor      ", platform->vendor);
    paragraph_print("  version     ", platform->version);
    paragraph_print("  extensions  ", platform->extensions);
    for (size_t i = 0; clave_device_at(i); i++)
        if (clave_device_at(i)->platform == platform)
            print_device(i, clave_device_at(i));
}

static void add_platform(Json *json, const clave_platform_info *platform)
{
    json_open(json, NULL, '{');
    json_text(json, "name", platform->name);
    json_text(json, "vendor", platform->vendor);
    json_text(json, "version", platform->version);
    json_words(json, "extensions", platform->extensions);
    json_boolean(json, "is_unregistered", platform->is_unregistered);
    json_close(json, '}');
}

static void add_device(Json *json, size_t index, const clave_device_info *device)
{
    size_t platform_index = 0;
    while (clave_platform_at(platform_index) != device->platform)
        platform_index++;
    json_open(json, NULL, '{');
    json_integer(json, "index", index);
    json_text(json, "name", device->name);
    json_text(json, "type", device->kind);
    json_text(json, "vendor", device->vendor);
    json_text(json, "version", device->version);
    json_text(json, "driver_version", device->driver_version);
    json_text(json, "platform", device->platform->name);
    json_integer(json, "platform_index", platform_index);
    json_integer(json, "compute_units", device->compute_units);
    json_integer(json, "clock_mhz", device->clock_mhz);
    json_integer(json, "largest_group", device->largest_group);
    json_integer(json, "global_memory_bytes", device->memory_bytes);
    json_integer(json, "largest_buffer_bytes", device->largest_buffer_bytes);
    json_integer(json, "local_memory_bytes", device->local_memory_bytes);
    json_boolean(json, "has_double", device->has_double);
    json_boolean(json, "is_fastest", device->is_fastest);
    json_text(json, "problem", device->problem);
    json_close(json, '}');
}

static void print_as_json(void)
{
    Json json = {0};
    json_open(&json, NULL, '{');
    json_open(&json, "platforms", '[');
    for (size_t i = 0; clave_platform_at(i); i++)
        add_platform(&json, clave_platform_at(i));
    json_close(&json, ']');
    json_open(&json, "devices", '[');
    for (size_t i = 0; clave_device_at(i); i++)
        add_device(&json, i, clave_device_at(i));
    json_close(&json, ']');
    json_open(&json, "host", '{');
    json_text(&json, "name", clave_host()->name);
    json_integer(&json, "compute_units", clave_host()->compute_units);
    json_close(&json, '}');
    json_close(&json, '}');
}

static void print_as_text(void)
{
    for (size_t i = 0; clave_platform_at(i); i++)
        print_platform(i, clave_platform_at(i));
    printf("%sWith no driver\n\n  host    %s, %" PRIu32 " processors\n",
           clave_platform_at(0) ? "\n" : "", clave_host()->name, clave_host()->compute_units);
}

static clave_status run_devices(const Arguments *arguments)
{
    (arguments->flags[FLAG_JSON] ? print_as_json : print_as_text)();
    size_t count;
    if (clave_device_count(&count) != CLAVE_OK)
        tell("%s", clave_last_error());
    return CLAVE_OK;
}

const Command devices_command = {
    .name = "devices",
    .usage = "[--json]",
    .summary = "List the OpenCL platforms and their devices",
    .details = "Clave chooses between the host and the fastest device, unless --device or\n"
               "CLAVE_DEVICE names one.\n\n"
               "Examples:\n"
               "  clave devices\n"
               "  clave eval 'sum(arange(1e9))' --device 0\n",
    .flags = FLAG_BIT(FLAG_JSON),
    .run = run_devices,
};
