/* The steps from a scheduled function to its code.
 *
 * A value has one location for all its life. Three scratch registers of each class hold whatever an
 * instruction needs in a register, and its partial results. Values may have V1 and V2 between the
 * instructions that need those. A result may share a register with an input, so it is written last.
 * Bits past a value's size may be anything. */
#ifndef CLAVE_JIT_X86_EMITTER_H
#define CLAVE_JIT_X86_EMITTER_H

#include "jit/ssa/translator.h"
#include "jit/x86/assembler.h"

enum { V0, V1, V2, SCRATCH_REGISTERS };

/* A value, or a block's branch, with whatever has been fused into it. */
typedef struct Instruction {
    const Value *value; /* NULL for a branch */
    Value **inputs;     /* some may be NULL */
    size_t input_count;
    /* An effect's first two inputs are its base and index. */
    uint8_t shift;
    bool broadcasts; /* a load, whose value is then the vector */
    bool is_folded;  /* a load that the next instruction does, or a store that adds to memory */
    int64_t displacement;
    bool negates_product, negates_addend; /* of a fused multiply-add */
    /* Those of a branch or a scalar choice are compared, the second being NULL for 0. */
    Opcode test;
    /* With AVX-512: what is worked out in mask registers, the root first. The last inputs are its.
     */
    Values mask;
    uint32_t position;  /* see lifetimes.h */
    bool lacks_scratch; /* V1 holds a value */
} Instruction;

typedef LIST(Instruction) Instructions;

/* What a loop keeps in each vector register that no value has there; or NULL. */
typedef struct Held {
    const Value *constants[WIDE_REGISTERS];
} Held;

typedef struct Emitter {
    Ssa *ssa;
    Code *code;
    Instructions *blocks;
    uint32_t *starts;    /* the position of each block, and the end of the last */
    const Held **held;   /* for each block, or NULL */
    const Held *at_hand; /* for the instruction that is being written */
    const Value *in_rdx; /* an address that an earlier effect of the block left there, or NULL */
    Location *locations;
    uint32_t used[2]; /* general and vector registers, as bits */
    size_t frame_bytes;
    Location spare; /* in the frame, for any value that has to be set aside */
} Emitter;

static inline bool has_avx512(const Ssa *ssa)
{
    return ssa->machine->vector_bytes > 32;
}

static inline bool opcode_writes(Opcode opcode)
{
    return opcode > OP_MASKED_LOAD && opcode != OP_PREFETCH;
}

static inline bool is_in_vector_register(Form form)
{
    return form.count > 1 || form_is_float(form);
}

/* rewrite.c: Machine's `rewrite`. */
Value *x86_rewrite(Ssa *ssa, Opcode opcode, Form form, Value *const *inputs);

/* select.c */
void select_instructions(Emitter *e);
/* The value whose location this one shares, since it is the same bits or the first of them. */
const Value *carrier_of(const Value *value);

/* Whether it is written with instructions that reach only the first 16 registers. */
bool lacks_evex(const Instruction *instruction);

/* operands.c: `uses` has a count for each value. */
void fold_memory_operands(Instructions *list, const uint32_t *uses);

/* allocate.c */
void allocate_locations(Emitter *e);

/* moves.c */
Location location_of(Emitter *e, const Value *value);
void move_to(Emitter *e, Form form, Location to, Location from);
/* Each uses the scratch register only if it must. */
int register_with(Emitter *e, const Value *value, int scratch);
Location operand_with(Emitter *e, const Value *value, int scratch); /* no immediate */
int register_for(const Emitter *e, const Value *value, int scratch);
/* Moves a result from there to its location. */
void deliver(Emitter *e, const Value *value, int reg);
void emit_phi_moves(Emitter *e, const Block *from, const Block *to);
bool has_phi_moves(Emitter *e, const Block *from, const Block *to);

/* scalars.c */
void emit_scalar(Emitter *e, const Instruction *instruction);
/* Returns the condition code that holds if the test does. */
unsigned emit_test(Emitter *e, const Instruction *instruction);

/* vectors.c, for scalar floats too */
void emit_vector(Emitter *e, const Instruction *instruction);

/* masks.c */
/* The top bit of each lane, into that mask register. */
void take_signs(Emitter *e, const Value *value, int k);
/* Into k1. With none fused, it is that of a masked load or store. */
void emit_mask(Emitter *e, const Instruction *instruction);
/* One whose result is a vector, and that has a mask. */
void emit_masked(Emitter *e, const Instruction *instruction);

/* shuffles.c */
void emit_compose(Emitter *e, const Value *value);
void emit_narrowing(Emitter *e, const Value *value);
Encoding broadcast_encoding(size_t lane_bytes);

/* two_way.c: puts the lanes of a composition's first two inputs in place, if an instruction or two
 * can. Returns `out`, which then has them; or else -1. */
int emit_two_way(Emitter *e, const Value *value, int out);

/* effects.c */
void emit_effect(Emitter *e, const Instruction *instruction);

#endif
