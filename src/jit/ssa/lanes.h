/* What each lane-by-lane operation computes: for folding constants, and for the interpreter. The
 * C compiler makes these loops vector code for the instructions that every such processor has. */
#ifndef CLAVE_JIT_SSA_LANES_H
#define CLAVE_JIT_SSA_LANES_H

#include "jit/ssa/ssa.h"

typedef void LaneLoop(void *restrict out, const void *a, const void *b, const void *c,
                      size_t count);

/* `operand` is the form of the last input. All three inputs must be readable. A scalar is treated
 * as a vector is, so its comparison gives a mask. */
LaneLoop *lanes_loop(Opcode opcode, Form result, Form operand);

#endif
