/* Turned sprites on a GPU. A group takes a tile, and each work-item lays the sprites on its quad.
 */
#include "ops/image/compositing/bins_groups.cl"
#include "ops/image/compositing/composite_groups.cl"
#include "ops/image/compositing/turned.cl"

KERNEL(GROUP) void paint_sprites(HOOKS, BINS, global const Sprite *sprites, SHEET)
{
    local Sieve sieve;
    local int found[GROUP];
    local Box found_boxes[GROUP];
    const Box tile = tile_box(BINNED, get_group_id(0));
    const int2 quad = own_quad(tile);
    const float left = quad.x, top = quad.y;
    Plane planes[4];
    load_quad(HOOKED, tile, quad, planes);
    Walk walk = start_walk(BINNED, tile);
    do {
        int item = 0;
        const int count = next_items(&walk, &sieve, true, &item);
        found[get_local_id(0)] = item;
        found_boxes[get_local_id(0)] = boxes[item];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
        for (int i = 0; i < count; i++) {
            const Box box = found_boxes[i];
            if (is_empty(overlap(box, (Box)(quad, quad + 2))))
                continue;
            const Sprite sprite = sprites[found[i]];
            Spots spots =
                find_spots(&sprite, QUAD_COLUMNS(Plane, left), QUAD_ROWS(Plane, top), 0.0f);
            spots.shows = lanes_within(box, quad) ? spots.shows : (Plane)0.0f;
            if (ANY(spots.shows > 0.0f))
                lay_sprite(HOOKED, 0, &spots, planes);
        }
    } while (!walk.has_ended);
    store_planes(HOOKED, tile, quad, planes);
}
