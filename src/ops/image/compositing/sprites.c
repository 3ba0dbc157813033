#include "ops/image/compositing/sprites.h"

#include "core/integer.h"
#include "ops/image/image.h"

#include <inttypes.h>

enum { BOX_WORDS = 4, MIN_SPRITES_PER_RUN = 1024, RUN_LANES = 16 };

Sprites sprites_start(Job *job, int64_t count, int64_t floats)
{
    Bins bins = bins_start(job, count, job_scratch(job, CLAVE_I32, count * BOX_WORDS), RUN_LANES);
    const int64_t *source = job->node->operands[1]->shape.lengths;
    job_define(job, "SOURCE_CHANNELS", source[AXIS_CHANNEL]);
    return (Sprites){bins, job_scratch(job, CLAVE_F32, count * floats), source};
}

static int64_t placed_bytes(const Sprites *sprites)
{
    return plan_buffer_bytes(sprites->placed) + plan_buffer_bytes(sprites->bins.boxes);
}

void sprites_place(Job *job, const Sprites *sprites)
{
    int64_t count = sprites->bins.item_count, group = sprites->bins.tiling.group_size;
    Step place = {"place_sprites",
                  job->target->long_runs ? job_groups(job, count, MIN_SPRITES_PER_RUN)
                                         : divide_up(count, group),
                  group, text_format(job->arena, "clips %" PRId64 " to the image", count),
                  .bytes_written = placed_bytes(sprites)};
    JOB_LAUNCH(job, place, WITH_SPRITES(sprites),
               WITH_INDEX("source_width", sprites->source_lengths[AXIS_X]),
               WITH_INDEX("source_height", sprites->source_lengths[AXIS_Y]));
}

Step sprites_painting(const Job *job, const Sprites *sprites)
{
    const Bins *bins = &sprites->bins;
    return (Step){"paint_sprites",
                  bins->tiles,
                  bins->tiling.group_size,
                  text_format(job->arena, "paints %" PRId64 " tiles", bins->tiles),
                  .loads = true,
                  .stores = true,
                  .bytes_read = placed_bytes(sprites)};
}
