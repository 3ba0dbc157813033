#include "guards.h"

#include "../messages.h"

#include <clave/unstable/core.h>
#include <stdlib.h>
#include <string.h>

/* Powers of two, so that a buffer can start where a zone ends. */
enum { SMALLEST_ZONE = 64 << 10, LARGEST_ZONE = 16 << 20 };

/* The bytes differ from place to place and from array to array, so that copying one zone to another
 * shows. Floats are signalling NaNs: any arithmetic changes their bits, and a stray read spoils its
 * result for all to see. Other words are floats near 1, for the sake of those in structs. */
static uint8_t pattern(const Guards *guards, size_t place)
{
    uint32_t bits = ((uint32_t)place + guards->seed * 0x9E3779B9U) * 0x85EBCA6BU;
    uint8_t byte = (uint8_t)((bits ^ bits >> 15) * 0xC2B2AE35U >> 24 | 1);
    switch (guards->type) {
    case CLAVE_F16:
        return place % 2 == 1 ? 0x7D : byte;
    case CLAVE_F32:
        return place % 4 == 3 ? 0x7F : place % 4 == 2 ? 0x80 | (byte & 0x3F) : byte;
    case CLAVE_F64:
        return place % 8 == 7 ? 0x7F : place % 8 == 6 ? 0xF0 | (byte & 0x07) : byte;
    default:
        return place % 4 == 3 ? 0x3F : byte;
    }
}

static clave_status view(const Guards *guards, size_t offset, size_t bytes, clave_array **out)
{
    int64_t length = (int64_t)(bytes / clave_type_size(guards->type));
    return clave_array_view(guards->whole, 1, &length, NULL, (int64_t)offset, out);
}

clave_status guards_create(Guards *guards, clave_context *context, clave_type type,
                           const void *data, size_t bytes, double reach, uint32_t seed,
                           clave_array **array)
{
    size_t zone = SMALLEST_ZONE;
    while (zone < LARGEST_ZONE && (zone < bytes || (double)zone < reach))
        zone *= 2;
    *guards = (Guards){.type = type, .zone_bytes = zone, .array_bytes = bytes, .seed = seed};
    uint8_t *memory = malloc(bytes + 2 * zone);
    if (!memory)
        return FAIL_NO_MEMORY();
    for (size_t place = 0; place < zone; place++) {
        memory[place] = pattern(guards, place);
        memory[zone + bytes + place] = pattern(guards, zone + bytes + place);
    }
    memcpy(memory + zone, data, bytes);
    int64_t length = (int64_t)((bytes + 2 * zone) / clave_type_size(type));
    clave_status status = clave_array_create(context, type, 1, &length, memory, &guards->whole);
    free(memory);
    return status == CLAVE_OK ? view(guards, zone, bytes, array) : status;
}

/* Finds the changed byte of a zone that is furthest from the array. */
static clave_status check_zone(const Guards *guards, size_t offset, size_t *distance)
{
    clave_array *zone;
    TRY(view(guards, offset, guards->zone_bytes, &zone));
    const void *elements;
    clave_status status = clave_array_map(zone, &elements);
    for (*distance = guards->zone_bytes; status == CLAVE_OK && *distance > 0; --*distance) {
        size_t place = offset ? *distance - 1 : guards->zone_bytes - *distance;
        if (((const uint8_t *)elements)[place] != pattern(guards, offset + place))
            break;
    }
    clave_array_release(zone);
    return status;
}

clave_status guards_check(const Guards *guards, Overrun *overrun)
{
    *overrun = (Overrun){0};
    if (!guards->whole)
        return CLAVE_OK;
    TRY(check_zone(guards, 0, &overrun->before));
    return check_zone(guards, guards->zone_bytes + guards->array_bytes, &overrun->after);
}

void guards_release(Guards *guards)
{
    clave_array_release(guards->whole);
}
