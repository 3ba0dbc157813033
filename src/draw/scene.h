/* The drawing calls of a formula. Each is a layer, and a chain of them is one scene, which is
 * binned once and painted in one pass. */
#ifndef CLAVE_DRAW_SCENE_H
#define CLAVE_DRAW_SCENE_H

#include "draw/font/atlas.h"
#include "draw/shape.h"
#include "ops/image/image.h"

/* As in shape.h. */
typedef enum Field {
    FIELD_X0,
    FIELD_Y0,
    FIELD_X1,
    FIELD_Y1,
    FIELD_STROKE,
    FIELD_DETAIL,
    FIELD_RED,
    FIELD_GREEN,
    FIELD_BLUE,
    FIELD_ALPHA,
    FIELD_OPACITY,
    FIELD_COUNT,
} Field;

typedef struct Layer {
    ShapeKind kind;
    /* Numbers, or arrays that broadcast together: a shape for each element. NULL stands for 0. */
    Node *fields[FIELD_COUNT];
    /* Of paths, whose points lie along the last axis. X1 and Y1 are read at the next point. */
    int64_t points;
    bool is_closed;
    /* Unless NULL, ShapeRecords as a vector of f32, which have the places. A record's `stroke` is
     * the index of its colour among the other fields' elements. */
    Node *edges;
    Atlas *atlas; /* that glyphs are in, which scene_atlas gave */
} Layer;

/* Where the glyphs of a layer that is to go on this image belong. */
Atlas *scene_atlas(Builder *builder, const Image *image);

/* The image with the layer drawn on it. */
Value scene_add(Builder *builder, const Image *image, Layer layer);

#endif
