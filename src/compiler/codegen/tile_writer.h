/* What the kernel of a chain of stencils shares with the two ways of writing its steps. */
#ifndef CLAVE_COMPILER_CODEGEN_TILE_WRITER_H
#define CLAVE_COMPILER_CODEGEN_TILE_WRITER_H

#include "compiler/codegen/emit.h"

/* A line of the script has the body's number, these for each axis, and then any of the style's. */
enum {
    LOW, /* where the step starts and ends in the tile */
    HIGH,
    FLOOR, /* and in the array */
    CEILING,
    LENGTH,
    FIRST, /* of its interior */
    LAST,
    AXIS_WORDS
};

/* A stencil, or else a copy of an array into the tile or out of it. */
typedef struct TileStep {
    const Nest *nest;
    const Stencil *stencil;
    const TileArray *array;
} TileStep;

enum { MAX_STEP_PARTS = 2 };

typedef struct TileStyle {
    void (*declare)(const TileWriter *writer);
    /* Of the body for the emitter's nest. A barrier follows each. NULL ends them. */
    void (*parts[MAX_STEP_PARTS])(TileWriter *writer);
    /* Where a NEIGHBOUR or a PUT has its first lane, a comma, and how far apart the lanes are. */
    const char *(*cells)(TileWriter *writer, const Instruction *access);
} TileStyle;

/* A CPU's tile lies in its cache, and a GPU's in the work-items' registers. */
extern const TileStyle tile_in_cache, tile_in_registers;

struct TileWriter {
    Emitter *emitter;
    const Chain *chain;
    const TileShape *shape;
    const TileStyle *style;
    TileStep step;
    LIST(int64_t) own_words; /* that the style adds to the step's line */
};

#endif
