#include "backend/discovery/choose.h"

#include "backend/host/device.h"
#include "backend/opencl/devices.h"
#include "core/system.h"
#include "core/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Those of every back end, in the order of their indices. */
static clave_status device_list(const Device **devices, size_t *count)
{
    return opencl_devices(devices, count);
}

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
    error_format("no device matches '%s'; give gpu, cpu, an index or part of a name from:", word);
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

static const char *or_from_environment(const char *request)
{
    if (!request || !*request)
        request = system_variable("CLAVE_DEVICE");
    return request ? request + strspn(request, " ") : "";
}

DeviceWish device_wish(const char *request)
{
    request = or_from_environment(request);
    return !*request ? WISH_ANY : strchr(request, ',') || is_all(request) ? WISH_EACH : WISH_ONE;
}

clave_status device_choose(const char *request, const Device *chosen[MAX_DEVICES], size_t *count)
{
    const Device *devices;
    size_t device_count;
    if (text_equals_any_case(or_from_environment(request), "host")) {
        chosen[0] = host_device();
        *count = 1;
        return CLAVE_OK;
    }
    TRY(device_list(&devices, &device_count));
    request = device_wish(request) == WISH_ANY ? "all" : or_from_environment(request);

    bool marks[MAX_DEVICES] = {false};
    do {
        request += strspn(request, " ");
        size_t length = strcspn(request, ",");
        char word[NAME_CAPACITY];
        snprintf(word, sizeof word, "%.*s", (int)length, request);
        TRY(mark_named(word, devices, device_count, marks));
        request += length;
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
    return CLAVE_OK;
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
    return device_list(&devices, count);
}

const clave_device_info *clave_device_at(size_t index)
{
    const Device *devices;
    size_t count;
    return device_list(&devices, &count) == CLAVE_OK && index < count ? &devices[index].info : NULL;
}

clave_status clave_device_choose(const char *request, size_t capacity, size_t *indices,
                                 size_t *count)
{
    const Device *devices, *chosen[MAX_DEVICES];
    size_t found;
    TRY(device_list(&devices, &found));
    TRY(device_choose(request, chosen, &found));
    for (*count = 0; *count < found && *count < capacity; ++*count)
        indices[*count] = (size_t)(chosen[*count] - devices);
    return CLAVE_OK;
}
