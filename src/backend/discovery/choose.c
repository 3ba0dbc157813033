#include "backend/discovery/choose.h"

#include "backend/host/device.h"
#include "backend/opencl/devices.h"
#include "backend/opencl/fork.h"
#include "core/system.h"
#include "core/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_all(const char *word)
{
    return strlen(word) == 3 && text_contains_any_case("all", word);
}

static bool is_named(const Device *device, size_t index, const char *word)
{
    if (strspn(word, "0123456789") == strlen(word) && strlen(word) <= 2)
        return strtoul(word, NULL, 10) == index;
    if (is_all(word))
        return true;
    if (strlen(word) == 3 && text_contains_any_case("gpu cpu", word))
        return text_contains_any_case(device->info.kind, word);
    return text_contains_any_case(device->name, word) ||
           text_contains_any_case(device->vendor, word) ||
           text_contains_any_case(device->info.platform->name, word);
}

static clave_status fail_unknown(const char *word, const Device *devices, size_t count)
{
    const char *failures = opencl_driver_failures();
    error_format("no device matches '%s'; give gpu, cpu, host, an index or part of a name from:",
                 word);
    for (size_t i = 0; i < count; i++)
        error_format("%s\n  %zu  %s  %s", clave_last_error(), i, devices[i].info.kind,
                     devices[i].name);
    return FAIL(CLAVE_ERROR_DEVICE, "%s%s", clave_last_error(), failures);
}

static clave_status mark_named(const char *word, const Device *devices, size_t count, bool *marks)
{
    const Device *unusable = NULL;
    bool is_found = false;
    for (size_t i = 0; i < count; i++) {
        if (!*word || !is_named(&devices[i], i, word))
            continue;
        if (devices[i].info.problem)
            unusable = &devices[i];
        else
            is_found = marks[i] = true;
    }
    if (is_found)
        return CLAVE_OK;
    /* One that would not describe itself may be the one that is meant. */
    for (size_t i = 0; !unusable && i < count; i++)
        unusable = *devices[i].silence ? &devices[i] : NULL;
    if (unusable)
        return FAIL(CLAVE_ERROR_DEVICE, "cannot use %s: %s",
                    *unusable->name ? unusable->name : "a device", unusable->info.problem);
    return fail_unknown(word, devices, count);
}

const char *device_request(const char *request)
{
    if (!request || !*request)
        request = system_variable("CLAVE_DEVICE");
    return request ? request + strspn(request, " ") : "";
}

DeviceWish device_wish(const char *request)
{
    request = device_request(request);
    return !*request ? WISH_ANY : strchr(request, ',') || is_all(request) ? WISH_EACH : WISH_ONE;
}

/* With no driver, the host stands for the CPU and for all there is. */
static bool means_host(const char *word)
{
    if (text_equals_any_case(word, "host") || text_equals_any_case(word, host_device()->name))
        return true;
    const Device *devices;
    size_t count = 0;
    bool is_cpu = text_equals_any_case(word, "cpu");
    if (!is_cpu && !is_all(word))
        return false;
    opencl_devices(&devices, &count);
    for (size_t i = 0; i < count; i++) {
        if (!devices[i].info.problem && (devices[i].is_cpu || !is_cpu))
            return false;
    }
    return true;
}

clave_status device_choose(const char *request, const Device *chosen[MAX_DEVICES], size_t *count)
{
    const Device *devices = NULL;
    size_t device_count = 0;
    request = device_wish(request) == WISH_ANY ? "all" : device_request(request);
    bool marks[MAX_DEVICES] = {false}, has_host = false;
    do {
        request += strspn(request, " ");
        size_t length = strcspn(request, ",");
        char word[NAME_CAPACITY];
        snprintf(word, sizeof word, "%.*s", (int)length, request);
        request += length;
        if (means_host(word)) {
            has_host = true;
        } else {
            TRY(opencl_devices(&devices, &device_count));
            TRY(mark_named(word, devices, device_count, marks));
        }
    } while (*request++ == ',');

    *count = 0;
    for (size_t i = 0; i < device_count; i++) {
        if (!marks[i])
            continue;
        size_t place = (*count)++;
        for (; place && device_speed(chosen[place - 1]) < device_speed(&devices[i]); place--)
            chosen[place] = chosen[place - 1];
        chosen[place] = &devices[i];
    }
    if (has_host && *count < MAX_DEVICES)
        chosen[(*count)++] = host_device();
    return CLAVE_OK;
}

const Device *device_fastest(void)
{
    const Device *devices[MAX_DEVICES];
    size_t count;
    return device_choose("all", devices, &count) == CLAVE_OK ? devices[0] : host_device();
}

/* A CPU's driver makes much the same code as the host does, only later. */
bool device_beats_host(const Device *device)
{
    return device->is_cpu ? host_device()->interprets && !device->is_host
                          : device_speed(device) > device_speed(host_device());
}

clave_status device_require_driver(void)
{
    const Device *devices;
    size_t count;
    bool marks[MAX_DEVICES];
    TRY(opencl_devices(&devices, &count));
    return mark_named("all", devices, count, marks);
}

clave_status device_check_process(const Device *device)
{
    return device->is_host ? CLAVE_OK : fork_check();
}

clave_status executor_open(Executor *executor, const char *request, uint64_t memory_limit)
{
    const Device *devices[MAX_DEVICES];
    size_t count;
    TRY(device_choose(request, devices, &count));
    clave_status status = CLAVE_ERROR_DEVICE;
    for (size_t i = 0; i < count && status != CLAVE_OK; i++)
        status = executor_open_device(executor, devices[i], memory_limit);
    return status;
}

clave_status clave_device_count(size_t *count)
{
    const Device *devices;
    return opencl_devices(&devices, count);
}

const clave_device_info *clave_device_at(size_t index)
{
    const Device *devices;
    size_t count;
    return opencl_devices(&devices, &count) == CLAVE_OK && index < count ? &devices[index].info
                                                                         : NULL;
}

clave_status clave_device_choose(const char *request, size_t capacity, size_t *indices,
                                 size_t *count)
{
    const Device *devices = NULL, *chosen[MAX_DEVICES];
    size_t found, listed;
    TRY(device_choose(request, chosen, &found));
    if (!chosen[0]->is_host)
        TRY(opencl_devices(&devices, &listed));
    for (*count = 0; *count < found && *count < capacity && !chosen[*count]->is_host; ++*count)
        indices[*count] = (size_t)(chosen[*count] - devices);
    return CLAVE_OK;
}
