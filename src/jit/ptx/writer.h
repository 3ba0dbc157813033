/* Each lane has a register of its own, so a shuffle is only new names. A lane of under 32 bits is
 * kept extended by its sign. */
#ifndef CLAVE_JIT_PTX_WRITER_H
#define CLAVE_JIT_PTX_WRITER_H

#include "jit/ptx/ptx.h"

typedef const char *Register;

typedef struct Writer {
    Ssa *ssa;
    const Routine *routine;
    Text body;
    Register **lanes, **predicates; /* by value; only a comparison has the second */
    size_t register_count;
} Writer;

static inline int bits_of(Lane lane)
{
    return lane_bytes(lane) == 8 ? 64 : 32;
}

/* ---- ptx.c ---- */

_Noreturn void give_up(const Writer *w);
PRINTF_LIKE(2) void instruction(Writer *w, const char *format, ...);
/* Of 1, 16, 32 or 64 bits. */
Register new_register(Writer *w, int bits);
/* Writes `OPERATION result, operands`, and returns the result. */
PRINTF_LIKE(4)
Register compute(Writer *w, int bits, const char *operation, const char *operands, ...);
/* Whether a lane is not 0. */
Register predicate_of(Writer *w, const Value *value, size_t lane);

/* ---- operations.c ---- */

Register write_operation(Writer *w, const Value *value, size_t lane);
void write_bitcast(Writer *w, const Value *value);

/* ---- memory.c ---- */

void write_effect(Writer *w, const Value *value);

#endif
