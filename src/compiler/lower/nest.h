/* A fusion group as a loop nest: straight-line instructions for one point of its domain.
 *
 * Views are gone by now. Most have become the strides of a load, and the rest arithmetic that ends
 * in a gather. Nothing here depends on the target. */
#ifndef CLAVE_COMPILER_LOWER_NEST_H
#define CLAVE_COMPILER_LOWER_NEST_H

#include "compiler/fusion/groups.h"

enum { MAX_AXES = CLAVE_MAX_RANK };

/* offset + the sum over the nest's axes of coordinate * stride */
typedef struct Affine {
    int64_t offset, strides[MAX_AXES];
} Affine;

typedef enum InstructionKind {
    INSTRUCTION_CONSTANT,   /* the number `node` */
    INSTRUCTION_SIZE,       /* `affine.offset`, as an argument */
    INSTRUCTION_AFFINE,     /* the value of `affine` */
    INSTRUCTION_LOAD,       /* from `buffer` at `affine` */
    INSTRUCTION_GATHER,     /* from `buffer` at the operand */
    INSTRUCTION_CODE,       /* `code` over the operands */
    INSTRUCTION_RANDOM,     /* `node`, from a seed and a position */
    INSTRUCTION_REQUIRE,    /* `node`, over a value and a condition */
    INSTRUCTION_ACCUMULATE, /* the operands, into the reduction `node` */
    INSTRUCTION_REDUCED,    /* the result of the operand, an accumulation */
    INSTRUCTION_GIVEN,      /* what an algorithm gives its store hook: of a row, column `affine` */
    INSTRUCTION_STORE,      /* the operand, to `buffer` at `affine` */
    INSTRUCTION_SCATTER,    /* the first operand, to `buffer` at the second */
    INSTRUCTION_LOOP,       /* no value: `node`, for as many rounds as the operand says */
    INSTRUCTION_ROUND,      /* of the operand, a loop */
    INSTRUCTION_CARRIED,    /* a loop's variable `node`: the second operand, and then `next` */
    INSTRUCTION_OUTCOME,    /* what the operand, a variable, holds once its loop has run */
    INSTRUCTION_HOLD,       /* the operand, for later phases, as the instruction `instance` */
    INSTRUCTION_HELD,       /* what was held for this step; see codegen/phases.h */
    /* In a tile; see codegen/stencil.h. */
    INSTRUCTION_NEIGHBOUR, /* of `buffer`: at the operands; or with none, `affine.strides` away */
    INSTRUCTION_PUT,       /* the operand, to this point of the tile of `buffer` */
} InstructionKind;

typedef enum Section {
    SECTION_BODY,
    SECTION_EPILOGUE, /* after the reductions, once for each of their results */
    SECTION_HOISTED,  /* what scheduling moves out of the body's innermost loop */
    SECTION_DONE,     /* what an earlier phase has hoisted */
} Section;

typedef struct Instruction Instruction;
struct Instruction {
    InstructionKind kind;
    clave_type type; /* never one of those only for storage */
    Instruction *operands[MAX_OPERANDS];
    Affine affine;
    PlanBuffer *buffer;
    const Node *node;
    const Code *code;
    size_t instance; /* tells apart loops that are otherwise alike */
    Section section;
    /* From here on, not part of its identity. */
    unsigned varies; /* a bit for each axis that its value depends on; set by scheduling */
    size_t id;
    Instruction *loop; /* the innermost that it is in. Its first outcome follows all of those. */
    Instruction *next;
};

typedef struct Nest {
    Arena *arena;
    int axis_count;
    int64_t lengths[MAX_AXES];
    unsigned reduced_axes;
    bool reduces, is_hook, is_given_rows;
    bool works_in_place; /* a store hook that runs in step with the load hook which follows it */
    bool is_in_tile;
    size_t earlier_in_tile;   /* how many of the nests just before it share its kernel */
    const Instruction *yield; /* what a load hook returns */
    clave_type index_type;
    LIST(Instruction *) instructions; /* each after its operands */
    size_t id_count;
    Map known;
    Section section; /* being added to */
} Nest;

#define EACH_INSTRUCTION(instruction, nest)                                                        \
    for (Instruction *const *next = (nest)->instructions.items, *instruction;                      \
         next && next < (nest)->instructions.items + (nest)->instructions.count &&                 \
         (instruction = *next);                                                                    \
         next++)

#define EACH_OPERAND(operand, instruction)                                                         \
    for (Instruction *const *place = (instruction)->operands, *operand;                            \
         place < (instruction)->operands + MAX_OPERANDS && (operand = *place); place++)

/* The number of points along some axes, given as a bit for each. */
int64_t nest_size(const Nest *nest, unsigned axes);

bool nest_has(const Nest *nest, InstructionKind kind);

/* Of its body, for each point. */
int64_t nest_operations(const Nest *nest);
/* Whether it stores anything outside its epilogue. */
bool nest_stores_points(const Nest *nest);

/* Adds what scheduled nests move to and from the launch's buffers, each counted once, as a cache
 * would. */
void nest_count_traffic(const Nest *nests, size_t count, Launch *launch);

/* Later groups are lowered first, since they decide which of this group's materialized nodes need a
 * buffer. */
void nest_lower(Nest *nests, FusionGroups *groups, size_t index);

/* Once all are lowered: the same for a per-element group, as a step in a tile. It reads arrays of
 * about its own shape as neighbours, and gathers from any other. */
void nest_lower_in_tile(Nest *nest, FusionGroups *groups, size_t index);

/* Marks the loops that the nests would run more than once for an element. False if there are none.
 */
bool nest_store_repeated_loops(const FusionGroups *groups, const Nest *nests);

/* Fills in the plan's hazards. */
void nest_find_hazards(const FusionGroups *groups, const Nest *nests);

/* The instruction equal to this one, in the current section. */
Instruction *nest_add(Nest *nest, Instruction instruction);
Instruction *nest_code(Nest *nest, const Code *code, clave_type type, Instruction *a,
                       Instruction *b);

/* Conversions and positions are built before it is known whether anything needs them. */
void nest_drop_unused(Nest *nest);
/* The same, but all accumulations stay, and the rest keep their ids. */
void nest_keep_used(Nest *nest);

extern const Code plain_cast;

/* The value as a cast to the element type `to` leaves it. */
Instruction *nest_cast(Nest *nest, Instruction *value, clave_type to);
/* Between the bits that memory holds and the value in registers. */
Instruction *nest_decode(Nest *nest, Instruction *bits, clave_type type);
Instruction *nest_encode(Nest *nest, Instruction *value, clave_type type);
/* The f32 that nest_encode has rounded to these bits, if they are unorm8; or else NULL. */
const Instruction *nest_rounded_to_unorm8(const Instruction *bits);

static inline bool instruction_writes(const Instruction *instruction)
{
    return instruction->kind == INSTRUCTION_STORE || instruction->kind == INSTRUCTION_SCATTER;
}

/* A rough cost, in simple operations. */
int instruction_operations(const Instruction *instruction);

/* Whether it must run, though nothing uses its value. */
static inline bool instruction_has_effect(const Instruction *instruction)
{
    return instruction_writes(instruction) || instruction->kind == INSTRUCTION_REQUIRE ||
           instruction->kind == INSTRUCTION_HOLD || instruction->kind == INSTRUCTION_PUT;
}

/* At an affine position. */
static inline bool instruction_accesses_memory(const Instruction *instruction)
{
    return instruction->kind == INSTRUCTION_LOAD || instruction->kind == INSTRUCTION_STORE;
}

#endif
