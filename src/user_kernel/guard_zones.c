#include "user_kernel/guard_zones.h"

#include "backend/opencl/buffer.h"
#include "backend/transfer.h"
#include "runtime/run.h"

#include <stdlib.h>
#include <string.h>

/* Powers of two, so that a buffer can start where a zone ends. */
enum { TILE_BYTES = 16 << 10, SMALLEST_ZONE = 64 << 10, LARGEST_ZONE = 16 << 20 };

enum { LARGEST_KEPT_ROOM = 256 << 20 };

/* The bytes differ from place to place and from array to array, so that copying one zone to another
 * shows. Floats are signalling NaNs: any arithmetic changes their bits, and a stray read spoils its
 * result for all to see. Other words are floats near 1, for the sake of those in structs. */
static uint8_t pattern(clave_type type, uint32_t seed, size_t place)
{
    uint32_t bits = ((uint32_t)place + seed * 0x9E3779B9U) * 0x85EBCA6BU;
    uint8_t byte = (uint8_t)((bits ^ bits >> 15) * 0xC2B2AE35U >> 24 | 1);
    switch (type) {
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

static size_t second_zone(const GuardZones *zones)
{
    return zones->zone_bytes + zones->room_bytes;
}

/* ---- Making ---------------------------------------------------------------------------------- */

static clave_status fill_zones(const GuardZones *zones)
{
    Buffer *buffer = zones->whole.storage->buffer;
    uint8_t *zone = malloc(zones->zone_bytes);
    if (!zone)
        return FAIL_NO_MEMORY();
    for (size_t place = 0; place < zones->zone_bytes; place += TILE_BYTES)
        memcpy(zone + place, zones->tile, TILE_BYTES);
    clave_status status = transfer_upload(buffer, 0, zone, zones->zone_bytes);
    if (status == CLAVE_OK)
        status = transfer_upload(buffer, second_zone(zones), zone, zones->zone_bytes);
    free(zone);
    return status;
}

static clave_status create(GuardZones *zones, Executor *executor, uint32_t seed)
{
    int64_t size = type_info[zones->type].size;
    Shape shape = {1, {(int64_t)(second_zone(zones) + zones->zone_bytes) / size}};
    clave_status status =
        array_allocate(executor, type_signed_of_size(size), &shape, &zones->whole);
    if (status != CLAVE_OK)
        return FAIL(status, "there is no room for its copy between guard zones: %s",
                    clave_last_error());
    zones->tile = malloc(TILE_BYTES);
    if (!zones->tile)
        return FAIL_NO_MEMORY();
    for (size_t place = 0; place < TILE_BYTES; place++)
        zones->tile[place] = pattern(zones->type, seed, place);
    buffer_take_part(executor, zones->whole.storage->buffer, zones->zone_bytes,
                     zones->room_bytes ? zones->room_bytes : 1, &zones->room);
    return zones->room ? fill_zones(zones)
                       : FAIL(CLAVE_ERROR_DEVICE, "%s cannot start a buffer after a guard zone",
                              executor->device->name);
}

clave_status guard_zones_prepare(GuardZones *zones, Executor *executor, const Array *array,
                                 double reach, uint32_t seed, Array *copy)
{
    size_t bytes = array_bytes(array), zone = SMALLEST_ZONE;
    while (zone < LARGEST_ZONE && (zone < bytes || (double)zone < reach))
        zone *= 2;
    if (zones->type != array->layout.type || zones->room_bytes != bytes ||
        zones->zone_bytes < zone) {
        guard_zones_release(zones);
        *zones = (GuardZones){.type = array->layout.type, zone, bytes};
        clave_status status = create(zones, executor, seed);
        if (status != CLAVE_OK) {
            guard_zones_release(zones);
            return status;
        }
    }
    deferred_errors_clear(&zones->whole.storage->deferred);
    return array_view(&zones->whole, layout_dense(zones->whole.layout.type, &array->layout.shape),
                      (int64_t)zones->zone_bytes, copy);
}

void guard_zones_release(GuardZones *zones)
{
    buffer_release(zones->room);
    array_release(&zones->whole);
    free(zones->tile);
    *zones = (GuardZones){0};
}

void guard_zones_trim(GuardZones *zones, bool has_memory_limit)
{
    if (has_memory_limit || zones->room_bytes > LARGEST_KEPT_ROOM)
        guard_zones_release(zones);
}

/* ---- Checking -------------------------------------------------------------------------------- */

/* The distance from the room to the changed byte that is furthest from it. */
static size_t furthest_change(const GuardZones *zones, const uint8_t *zone, bool is_after)
{
    for (size_t distance = zones->zone_bytes; distance > 0; distance -= TILE_BYTES) {
        const uint8_t *tile =
            zone + (is_after ? distance - TILE_BYTES : zones->zone_bytes - distance);
        if (memcmp(tile, zones->tile, TILE_BYTES) == 0)
            continue;
        for (size_t inward = 0; inward < TILE_BYTES; inward++) {
            size_t place = is_after ? TILE_BYTES - 1 - inward : inward;
            if (tile[place] != zones->tile[place])
                return distance - inward;
        }
    }
    return 0;
}

/* Asks the device whether the tiles are still alike, which is quicker than to fetch them. */
static clave_status compare_tiles(const GuardZones *zones, clave_context *context,
                                  bool *have_changed)
{
    Array tiles = zones->whole, answer = {0};
    int64_t size = type_info[zones->type].size;
    tiles.layout =
        layout_dense(tiles.layout.type,
                     &(Shape){3, {2, (int64_t)zones->zone_bytes / TILE_BYTES, TILE_BYTES / size}});
    tiles.layout.strides[0] = (int64_t)second_zone(zones) / size;
    Input input = {"tiles", INPUT_ARRAY, .layout = &tiles.layout};
    Request request = {"any(tiles != tiles[0, 0])", &input, 1, .result_count = 1};
    uint8_t byte = 0;
    clave_status status = run_to_new(context, &request, NULL, (Array *[]){&answer});
    if (status == CLAVE_OK)
        status = array_download(&answer, &byte);
    array_release(&answer);
    *have_changed = byte;
    return status;
}

static clave_status fetch_and_check(const GuardZones *zones, bool is_after, size_t *distance)
{
    uint8_t *zone = malloc(zones->zone_bytes);
    clave_status status =
        zone ? transfer_download(zones->whole.storage->buffer, is_after ? second_zone(zones) : 0,
                                 zone, zones->zone_bytes)
             : FAIL_NO_MEMORY();
    if (status == CLAVE_OK)
        *distance = furthest_change(zones, zone, is_after);
    free(zone);
    return status;
}

clave_status guard_zones_check(const GuardZones *zones, clave_context *context, Overrun *overrun)
{
    *overrun = (Overrun){0};
    const uint8_t *whole = (const uint8_t *)array_host_address(&zones->whole);
    if (whole) {
        TRY(executor_finish(&context->device.executor));
        *overrun = (Overrun){furthest_change(zones, whole, false),
                             furthest_change(zones, whole + second_zone(zones), true)};
        return CLAVE_OK;
    }
    bool have_changed;
    TRY(compare_tiles(zones, context, &have_changed));
    if (!have_changed)
        return CLAVE_OK;
    TRY(fetch_and_check(zones, false, &overrun->before));
    return fetch_and_check(zones, true, &overrun->after);
}
