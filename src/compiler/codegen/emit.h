/* From a scheduled nest to OpenCL C and its launches.
 *
 * In a kernel, i0 i1 ... are the coordinates and n0 n1 ... the lengths. Every value is a vector
 * along the lane axis, of which the first `lanes` are inside the array. The other lanes hold no
 * meaning, but are safe to compute with: their coordinates, and any indices loaded for them, repeat
 * the last. */
#ifndef CLAVE_COMPILER_CODEGEN_EMIT_H
#define CLAVE_COMPILER_CODEGEN_EMIT_H

#include "compiler/codegen/interior.h"
#include "compiler/codegen/program_text.h"
#include "compiler/codegen/tiles.h"

/* Returns false, having marked some reductions in `ends_group`, if the nest has phases that would
 * be faster as kernels of their own. */
bool emit_nest(ProgramText *program, Nest *nest, bool *ends_group);
void emit_tiles(ProgramText *program, const TiledChain *tiled);
void emit_algorithm(ProgramText *program, const FusionGroup *group, Nest *nests);

/* ---- Shared by the emit_*.c files ------------------------------------------------------------ */

/* A CPU's work-items for each core, to even out their finishing times. */
enum { RUNS_PER_UNIT = 32 };

typedef struct TileWriter TileWriter;

typedef struct Emitter {
    Arena *arena;
    ProgramText *program;
    const Target *target;
    const Nest *nest;
    Schedule schedule;
    const char *index; /* the C type of positions */
    bool has_gathers;
    bool jumps_about;
    bool has_fixed_lanes;     /* `lanes` is a constant, so a partial vector is no rare case */
    const char *hook;         /* the name of the one being written, if any */
    const Interior *interior; /* or NULL */
    bool is_in_interior;
    int phase;
    TileWriter *tile; /* if the nest is a step in one */
    Launch *launch;
    Text body;
    int depth;
} Emitter;

/* How much of a vector, or of a tile, is known to be inside the array. */
typedef enum Fill { FILL_WHOLE, FILL_PARTIAL, FILL_EITHER, FILL_SINGLE } Fill;

#define FORMAT(emitter, ...) text_format((emitter)->arena, __VA_ARGS__)

/* emit.c: kernels, their lines and their arguments */

/* Of Clave's own maths functions, in one body. */
size_t emit_maths_calls(const Emitter *emitter, const Nest *nest);
void emit_begin_kernel(Emitter *emitter, const char *kind, int64_t groups, int64_t group_size);
void emit_end_kernel(Emitter *emitter, const char *summary);
/* Indents by the braces that begin and end lines. */
void emit_line(Emitter *emitter, const char *format, ...) PRINTF_LIKE(2);

/* Each returns an expression, and adds the argument that it needs. */
const char *emit_argument(Emitter *emitter, LaunchArgument argument);
const char *emit_named(Emitter *emitter, const char *name, int64_t value);
const char *emit_integer(Emitter *emitter, int64_t value);
const char *emit_length(Emitter *emitter, int axis);
const char *emit_buffer(Emitter *emitter, PlanBuffer *buffer);

const char *emit_declaration(const Emitter *emitter, const LaunchArgument *argument);
const char *emit_vector_type(const Emitter *emitter, clave_type type);

/* A number counts through some axes as through the digits of a numeral, the first the fastest. */
typedef struct Digit {
    int axis;
    int64_t count, step;
    int spacing; /* if not 0, so many in a row go by 1, and then on by as many steps */
} Digit;

typedef struct Digits {
    Digit items[MAX_AXES + 1];
    int count;
    int64_t total;
} Digits;

/* The axes in `axes` from the innermost out, the lane axis in steps of `lane_step`. An axis that is
 * unrolled whole has no coordinate, and so no digit. */
Digits digits_of(const Emitter *emitter, unsigned axes, int64_t lane_step);
/* The coordinate, for one of the digit's values. */
const char *emit_digit(Emitter *emitter, const Digit *digit, const char *value);
/* Declares the coordinates that `number` stands for. */
void emit_coordinates(Emitter *emitter, const Digits *digits, const char *number);
/* Once the lane axis has its coordinate: how many lanes are inside, and its declaration as `lanes`.
 */
const char *emit_lane_count(Emitter *emitter);
void emit_lanes(Emitter *emitter);

/* emit_value.c: instructions */

int emit_copies(const Emitter *emitter, const Instruction *instruction);
const char *emit_value(Emitter *emitter, const Instruction *instruction, int copy);
/* Those that are in `loop`, or in none, apart from loads and stores. */
void emit_instructions(Emitter *emitter, Section section, const Instruction *loop, Fill fill);
void emit_section(Emitter *emitter, Section section, Fill fill);

/* emit_interior.c */

/* One vector of the body. Given a `stop` on the lane axis, it may go on along that to just before.
 */
void emit_body(Emitter *emitter, Fill fill, const char *stop);

/* emit_tiles.c */

/* A NEIGHBOUR or a PUT. */
const char *emit_tile_access(Emitter *emitter, const Instruction *access);
/* The value of `affine`, where the point may be outside the array. */
const char *emit_tile_affine(Emitter *emitter, const Affine *affine);

/* emit_loop.c: the rounds of a `repeat` */

void emit_loop(Emitter *emitter, const Instruction *loop, Fill fill);

/* emit_memory.c: loads and stores */

/* The value of `affine` in the first lane. */
const char *emit_affine(Emitter *emitter, const Affine *affine, int copy);
/* Whether that is always a multiple of `multiple`. */
bool emit_is_multiple(const Emitter *emitter, const Affine *affine, int64_t multiple);
/* For the schedule; 0 if the accesses gain nothing by it. */
int emit_best_spacing(const Emitter *emitter);
void emit_accesses(Emitter *emitter, InstructionKind kind, Section section, Fill fill);

/* emit_map.c, emit_reduce.c and emit_accumulator.c: the loops */

void emit_map(Emitter *emitter);
void emit_transpose(Emitter *emitter);
bool emit_reduce(Emitter *emitter, bool *ends_group);
void emit_accumulate(Emitter *emitter, const Instruction *accumulation, Fill fill);
const char *emit_reduced(Emitter *emitter, const Instruction *reduced, int copy);

#endif
