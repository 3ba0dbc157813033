/* The steps that upright and turned sprites share. A job starts, includes its own place_sprites and
 * paint_sprites, places the sprites, bins them, and paints. Its second operand is their source. */
#ifndef CLAVE_OPS_IMAGE_COMPOSITING_SPRITES_H
#define CLAVE_OPS_IMAGE_COMPOSITING_SPRITES_H

#include "ops/image/compositing/bins.h"

typedef struct Sprites {
    Bins bins;
    PlanBuffer *placed; /* what place_sprites writes for paint_sprites */
    const int64_t *source_lengths;
} Sprites;

/* In the place of bins_start. Each placed sprite has so many floats. Defines SOURCE_CHANNELS. */
Sprites sprites_start(Job *job, int64_t count, int64_t floats);

void sprites_place(Job *job, const Sprites *sprites);

/* For the job to launch, with WITH_SPRITES and then its own arguments. */
Step sprites_painting(const Job *job, const Sprites *sprites);

#define WITH_SPRITES(sprites) WITH_BINS(&(sprites)->bins), WITH_BUFFER("sprites", (sprites)->placed)

#endif
