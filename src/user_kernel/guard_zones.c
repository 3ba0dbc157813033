#include "user_kernel/guard_zones.h"

#include "backend/opencl/transfer.h"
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

static size_t second_zone(const Guards *guards)
{
    return guards->zone_bytes + guards->room_bytes;
}

/* ---- Making ---------------------------------------------------------------------------------- */

static clave_status fill_zones(const Guards *guards, Queue *queue)
{
    Buffer *buffer = guards->whole.storage->buffer;
    uint8_t *zone = malloc(guards->zone_bytes);
    if (!zone)
        return FAIL_NO_MEMORY();
    for (size_t place = 0; place < guards->zone_bytes; place += TILE_BYTES)
        memcpy(zone + place, guards->tile, TILE_BYTES);
    clave_status status = transfer_upload(queue, buffer, 0, zone, guards->zone_bytes);
    if (status == CLAVE_OK)
        status = transfer_upload(queue, buffer, second_zone(guards), zone, guards->zone_bytes);
    free(zone);
    return status;
}

static clave_status create(Guards *guards, Queue *queue, uint32_t seed)
{
    int64_t size = type_info[guards->type].size;
    Shape shape = {1, {(int64_t)(second_zone(guards) + guards->zone_bytes) / size}};
    clave_status status = array_allocate(queue, type_signed_of_size(size), &shape, &guards->whole);
    if (status != CLAVE_OK)
        return FAIL(status, "there is no room for its copy between guard zones: %s",
                    clave_last_error());
    guards->tile = malloc(TILE_BYTES);
    if (!guards->tile)
        return FAIL_NO_MEMORY();
    for (size_t place = 0; place < TILE_BYTES; place++)
        guards->tile[place] = pattern(guards->type, seed, place);
    buffer_take_part(queue, guards->whole.storage->buffer, guards->zone_bytes,
                     guards->room_bytes ? guards->room_bytes : 1, &guards->room);
    return guards->room ? fill_zones(guards, queue)
                        : FAIL(CLAVE_ERROR_DEVICE, "%s cannot start a buffer after a guard zone",
                               queue->device->name);
}

clave_status guards_prepare(Guards *guards, Queue *queue, const Array *array, double reach,
                            uint32_t seed, Array *copy)
{
    size_t bytes = array_bytes(array), zone = SMALLEST_ZONE;
    while (zone < LARGEST_ZONE && (zone < bytes || (double)zone < reach))
        zone *= 2;
    if (guards->type != array->layout.type || guards->room_bytes != bytes ||
        guards->zone_bytes < zone) {
        guards_release(guards, queue);
        *guards = (Guards){.type = array->layout.type, zone, bytes};
        clave_status status = create(guards, queue, seed);
        if (status != CLAVE_OK) {
            guards_release(guards, queue);
            return status;
        }
    }
    taint_clear(&guards->whole.storage->taint);
    return array_view(&guards->whole, layout_dense(guards->whole.layout.type, &array->layout.shape),
                      (int64_t)guards->zone_bytes, copy);
}

void guards_release(Guards *guards, Queue *queue)
{
    buffer_release(queue, guards->room);
    array_release(queue, &guards->whole);
    free(guards->tile);
    *guards = (Guards){0};
}

void guards_trim(Guards *guards, Queue *queue)
{
    if (queue->memory_limit || guards->room_bytes > LARGEST_KEPT_ROOM)
        guards_release(guards, queue);
}

/* ---- Checking -------------------------------------------------------------------------------- */

/* The distance from the room to the changed byte that is furthest from it. */
static size_t furthest_change(const Guards *guards, const uint8_t *zone, bool is_after)
{
    for (size_t distance = guards->zone_bytes; distance > 0; distance -= TILE_BYTES) {
        const uint8_t *tile =
            zone + (is_after ? distance - TILE_BYTES : guards->zone_bytes - distance);
        if (memcmp(tile, guards->tile, TILE_BYTES) == 0)
            continue;
        for (size_t inward = 0; inward < TILE_BYTES; inward++) {
            size_t place = is_after ? TILE_BYTES - 1 - inward : inward;
            if (tile[place] != guards->tile[place])
                return distance - inward;
        }
    }
    return 0;
}

/* Asks the device whether the tiles are still alike, which is quicker than to fetch them. */
static clave_status compare_tiles(const Guards *guards, clave_context *context, bool *have_changed)
{
    Array tiles = guards->whole, answer = {0};
    int64_t size = type_info[guards->type].size;
    tiles.layout =
        layout_dense(tiles.layout.type,
                     &(Shape){3, {2, (int64_t)guards->zone_bytes / TILE_BYTES, TILE_BYTES / size}});
    tiles.layout.strides[0] = (int64_t)second_zone(guards) / size;
    Input input = {"tiles", INPUT_ARRAY, .layout = &tiles.layout};
    Request request = {"any(tiles != tiles[0, 0])", &input, 1, .result_count = 1};
    uint8_t byte = 0;
    clave_status status = run_to_new(context, &request, NULL, (Array *[]){&answer});
    if (status == CLAVE_OK)
        status = array_download(&context->queue, &answer, &byte);
    array_release(&context->queue, &answer);
    *have_changed = byte;
    return status;
}

static clave_status fetch_and_check(const Guards *guards, Queue *queue, bool is_after,
                                    size_t *distance)
{
    uint8_t *zone = malloc(guards->zone_bytes);
    clave_status status =
        zone ? transfer_download(queue, guards->whole.storage->buffer,
                                 is_after ? second_zone(guards) : 0, zone, guards->zone_bytes)
             : FAIL_NO_MEMORY();
    if (status == CLAVE_OK)
        *distance = furthest_change(guards, zone, is_after);
    free(zone);
    return status;
}

clave_status guards_check(const Guards *guards, clave_context *context, Overrun *overrun)
{
    *overrun = (Overrun){0};
    const uint8_t *whole = (const uint8_t *)array_host_address(&guards->whole);
    if (whole) {
        TRY(queue_finish(&context->queue));
        *overrun = (Overrun){furthest_change(guards, whole, false),
                             furthest_change(guards, whole + second_zone(guards), true)};
        return CLAVE_OK;
    }
    bool have_changed;
    TRY(compare_tiles(guards, context, &have_changed));
    if (!have_changed)
        return CLAVE_OK;
    TRY(fetch_and_check(guards, &context->queue, false, &overrun->before));
    return fetch_and_check(guards, &context->queue, true, &overrun->after);
}
