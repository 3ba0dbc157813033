/* A function in static single assignment form, on scalars and short vectors.
 *
 * Only effects and phis belong to a block. Every other value floats until it is scheduled, and is
 * made once: asking for it again gives the same one. Values are simplified as they are made, cut
 * to the machine's width, and rewritten in the operations that the machine has. */
#ifndef CLAVE_JIT_SSA_SSA_H
#define CLAVE_JIT_SSA_SSA_H

#include "core/arena.h"

#include <stdbool.h>

enum { WIDEST_VECTOR = 128 }; /* in bytes */

/* Integers have no sign of their own, and an address is an I64. */
typedef enum Lane { I8, I16, I32, I64, F32, F64, LANE_KINDS } Lane;

/* A scalar has one lane, and an effect with no result none. */
typedef struct Form {
    uint8_t lane, count;
} Form;

typedef enum Opcode {
    OP_CONSTANT,  /* `data` */
    OP_TABLE,     /* the address of `data`, which has `number` bytes */
    OP_ARGUMENTS, /* the address of the function's arguments */
    OP_FRAME,     /* the address of its own memory */
    OP_SHARED,    /* the address of its work-group's memory */
    OP_OBJECT,    /* the address of a variable that has none: `data` is the front end's */
    OP_PHI,
    OP_PAIR, /* two halves of a value that is wider than the machine; never scheduled */

    /* Lane by lane. Division by zero gives any number, and a shift's count is less than the width.
     */
    OP_ADD,
    OP_MULTIPLY,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_SUBTRACT,
    OP_DIVIDE,
    OP_DIVIDE_UNSIGNED,
    OP_REMAINDER,
    OP_REMAINDER_UNSIGNED,
    OP_MULTIPLY_HIGH,   /* unsigned, of I64 */
    OP_MULTIPLY_HALVES, /* the low 32 bits of two I64, unsigned */
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_SHIFT_RIGHT_UNSIGNED,
    OP_MIN, /* a < b ? a : b */
    OP_MAX, /* a > b ? a : b */
    OP_MIN_UNSIGNED,
    OP_MAX_UNSIGNED,
    OP_FMA,
    OP_SQRT,
    OP_RINT,
    OP_FLOOR,
    OP_CEIL,
    OP_TRUNC,
    OP_LEADING_ZEROS,
    OP_POPULATION,
    /* Scalars give an I32 of 0 or 1, and vectors lanes of 0 or -1 that are as wide as theirs. */
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_MOST,
    OP_LESS_UNSIGNED,
    OP_AT_MOST_UNSIGNED,
    OP_SELECT, /* by such a result: condition, if true, if false */
    OP_CONVERT,
    OP_CONVERT_UNSIGNED,
    OP_FROM_HALF, /* I16 to F32 */
    OP_TO_HALF,

    OP_BITCAST,
    OP_ALIGNED,  /* the same address, with a promise that it suits a whole vector */
    OP_COMPOSE,  /* `data` has a Pick for each lane */
    OP_COMPRESS, /* value, mask: the lanes whose sign is set, and then zeros */
    OP_SIGNS,    /* an I32 that is 0 unless the top bit of some lane is set; if `number` is 1, their
                    count */

    /* Effects, at the first input plus `number`. */
    OP_LOAD,
    OP_MASKED_LOAD, /* address, mask: lanes whose sign is clear are 0, and their memory is untouched
                     */
    OP_STORE,
    OP_MASKED_STORE, /* address, mask, value */
    OP_STREAM,       /* a store past the cache */
    OP_PREFETCH,
    OP_COMPARE_EXCHANGE, /* address, expected, desired */
    OP_FETCH_ADD,        /* address, addend */
    OP_FENCE,
    OP_BARRIER,
    OP_CALL, /* of `data`, a Routine, whose arguments are at the address */
    OPCODES
} Opcode;

typedef struct Pick {
    uint8_t input, lane;
} Pick;

typedef struct Block Block;
typedef struct Value Value;

struct Value {
    Opcode opcode;
    Form form;
    uint32_t input_count;
    uint32_t id; /* greater than its inputs', except in a phi */
    Value **inputs;
    const void *data;
    int64_t number;
    Block *block;
    Value *replacement; /* of a phi that turned out to have one value */
    Value *next_alike;  /* in the table of values */
};

typedef LIST(Value *) Values;

struct Block {
    Values phis, effects;
    Values schedule; /* all that it computes but the phis, in order */
    LIST(Block *) predecessors;
    /* With a condition, the first is taken unless that is 0, and each has no other predecessor. */
    Block *successors[2];
    Value *condition;
    Block *dominator;
    uint32_t index, depth, loop_depth;
    bool is_loop_header, is_rare;
    bool stays_rolled; /* a pragma asks that of its loop */
};

typedef struct Ssa Ssa;

typedef struct Machine {
    size_t vector_bytes;
    const char *macros; /* that tell kernels what it can do */
    /* The same value from other operations, or NULL if the machine has this one. */
    Value *(*rewrite)(Ssa *ssa, Opcode opcode, Form form, Value *const *inputs);
    /* Of more than one work-item. Only such a machine meets the opcodes that are for those. */
    bool has_groups;
} Machine;

/* Starts as {arena, machine}. */
struct Ssa {
    Arena *arena;
    const Machine *machine;
    Values values;
    LIST(Block *) blocks; /* each after its dominator, and a loop's together */
    Value **buckets;
    size_t bucket_count;
    size_t frame_bytes; /* in use behind OP_FRAME */
    size_t shared_bytes;
};

static inline size_t lane_bytes(Lane lane)
{
    return (size_t)1 << (lane < F32 ? lane : lane - 2);
}

static inline Lane integer_lane(size_t bytes)
{
    return bytes == 8 ? I64 : (Lane)(bytes / 2);
}

static inline Form form_of(Lane lane, size_t count)
{
    return (Form){(uint8_t)lane, (uint8_t)count};
}

static inline size_t form_bytes(Form form)
{
    return lane_bytes(form.lane) * form.count;
}

static inline bool form_is_float(Form form)
{
    return form.lane >= F32;
}

static inline bool forms_equal(Form a, Form b)
{
    return a.lane == b.lane && a.count == b.count;
}

/* Integer lanes of the same width. */
static inline Form form_of_bits(Form form)
{
    return form_of(integer_lane(lane_bytes(form.lane)), form.count);
}

static inline bool opcode_compares(Opcode opcode)
{
    return opcode >= OP_EQUAL && opcode <= OP_AT_MOST_UNSIGNED;
}

static inline Value *ssa_resolved(Value *value)
{
    while (value->replacement)
        value = value->replacement;
    return value;
}

/* ---- values.c -------------------------------------------------------------------------------- */

/* A copy of the model, as it stands. The first gives the one that there is already, if any. */
Value *ssa_intern(Ssa *ssa, Value model, size_t data_bytes);
Value *ssa_add_value(Ssa *ssa, Value model);

Value *ssa_constant(Ssa *ssa, Form form, const void *bytes);
/* In every lane; for floats, these are the bits. */
Value *ssa_integer(Ssa *ssa, Form form, int64_t number);
Value *ssa_real(Ssa *ssa, Form form, double number);
/* Whether it is a constant with the same bits in every lane, which it gives extended by sign. */
bool ssa_is_uniform(const Value *value, int64_t *number);
bool ssa_is(const Value *value, int64_t number);
Value *ssa_address(Ssa *ssa, Opcode opcode, const void *data, int64_t number);

/* ---- arithmetic.c ---------------------------------------------------------------------------- */

Value *ssa_apply(Ssa *ssa, Opcode opcode, Form form, Value *a, Value *b, Value *c);
Value *ssa_unary(Ssa *ssa, Opcode opcode, Value *a);
Value *ssa_binary(Ssa *ssa, Opcode opcode, Value *a, Value *b);
Value *ssa_with(Ssa *ssa, Opcode opcode, Value *a, int64_t number);
/* A scalar condition may choose between vectors. */
Value *ssa_select(Ssa *ssa, Value *condition, Value *a, Value *b);
/* Whether it is sure to be like the result of a comparison. */
bool ssa_is_truth(const Value *value);
/* An integer as something plus a constant. */
Value *ssa_base(Value *address, int64_t *offset);

/* ---- conversions.c --------------------------------------------------------------------------- */

/* The sign is that of whichever side is an integer, or of the source. */
Value *ssa_convert(Ssa *ssa, Value *a, Lane lane, bool is_signed);
/* NULL if there is no simpler way than to convert it. */
Value *ssa_simplify_conversion(Ssa *ssa, Value *a, Lane lane, bool is_signed);

/* ---- shuffles.c ------------------------------------------------------------------------------ */

typedef struct Source {
    Value *value;
    size_t lane;
} Source;

Value *ssa_compose(Ssa *ssa, const Source *sources, size_t count);
Value *ssa_lanes(Ssa *ssa, Value *value, size_t first, size_t count);
Value *ssa_half(Ssa *ssa, Value *value, size_t which);
Value *ssa_pair(Ssa *ssa, Value *low, Value *high);
Value *ssa_splat(Ssa *ssa, Value *scalar, size_t count);
Value *ssa_bitcast(Ssa *ssa, Value *value, Form form);
/* The scalar that is in every lane, or NULL. */
Value *ssa_splatted(Ssa *ssa, Value *value);
Value *ssa_signs(Ssa *ssa, Value *value, bool counts);

/* ---- blocks.c -------------------------------------------------------------------------------- */

Block *ssa_new_block(Ssa *ssa);
/* Puts it next in order, once it has every predecessor but those that loop back. */
void ssa_enter(Ssa *ssa, Block *block, uint32_t loop_depth);
void ssa_link(Ssa *ssa, Block *from, Block *to);
/* Its place among the predecessors, and so among each phi's inputs. */
size_t ssa_edge(const Block *from, const Block *to);
Block *ssa_common_dominator(Block *a, Block *b);

Value *ssa_phi(Ssa *ssa, Block *block, Form form);
/* For each predecessor in turn. */
void ssa_feed_phi(Ssa *ssa, Value *phi, Value *input);
/* Replaces a phi that has but one input other than itself, and says if it did. */
bool ssa_settle_phi(Value *phi);

/* ---- effects.c ------------------------------------------------------------------------------- */

Value *ssa_effect(Ssa *ssa, Block *block, Value model);
Value *ssa_load(Ssa *ssa, Block *block, Form form, Value *address);
/* One load in the place of these, if they are of neighbouring scalars and still hold; or NULL. */
Value *ssa_load_together(Ssa *ssa, const Source *lanes, size_t count);
/* Stores the value, or if that is NULL loads one. */
Value *ssa_move_masked(Ssa *ssa, Block *block, Value *address, Value *mask, Value *value);
void ssa_store(Ssa *ssa, Block *block, Opcode opcode, Value *address, Value *value);

/* ---- schedule.c ------------------------------------------------------------------------------ */

/* Gives each value that is needed a block, and the others none. Fills the blocks' schedules. */
void ssa_schedule(Ssa *ssa);

/* ---- rarity.c -------------------------------------------------------------------------------- */

void ssa_mark_rare_blocks(const Ssa *ssa);
/* Each gets copies of the values that only such blocks need. The originals are left with no use. */
void ssa_sink_into_rare_blocks(Ssa *ssa);

#endif
