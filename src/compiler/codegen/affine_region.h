/* A box in a nest's domain, and the integers that are affine throughout it. The box shrinks round
 * its probe, wherever that makes a comparison of coordinates go one way. */
#ifndef CLAVE_COMPILER_CODEGEN_AFFINE_REGION_H
#define CLAVE_COMPILER_CODEGEN_AFFINE_REGION_H

#include "compiler/lower/nest.h"

typedef struct AffineRegion {
    const Nest *nest;
    const Affine **known; /* by id, the value of an integer or a bool, or NULL */
    int64_t starts[MAX_AXES], ends[MAX_AXES], probe[MAX_AXES];
    int64_t shortest[MAX_AXES]; /* that each side may become */
} AffineRegion;

/* The whole domain, probed at its centre. It may not shrink. */
AffineRegion affine_region_of(const Nest *nest);

/* After its operands. */
void affine_region_evaluate(AffineRegion *region, const Instruction *instruction);

/* The operand that a `where` takes throughout the box; or else NULL. */
Instruction *affine_region_choice(const AffineRegion *region, const Instruction *instruction);

#endif
