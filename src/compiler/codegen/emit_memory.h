/* What emit_memory.c and emit_block.c share. */
#ifndef CLAVE_COMPILER_CODEGEN_EMIT_MEMORY_H
#define CLAVE_COMPILER_CODEGEN_EMIT_MEMORY_H

#include "compiler/codegen/emit.h"

static inline int64_t lane_stride(const Emitter *emitter, const Instruction *access)
{
    return access->affine.strides[emitter->schedule.lane_axis] * lane_spacing(&emitter->schedule);
}

/* emit_memory.c */

const char *emit_address(Emitter *emitter, const Instruction *access, int copy);
/* Whether every whole vector of the access starts on a multiple of `bytes`. */
bool emit_is_aligned(const Emitter *emitter, const Instruction *access, int64_t bytes);
/* Whole and contiguous, whatever the access's own stride. */
const char *emit_vector_load(Emitter *emitter, const Instruction *load, const char *place);
void emit_vector_store(Emitter *emitter, const Instruction *store, const char *place,
                       const char *value);
/* On a CPU, of so many neighbours, the last of which repeats. */
const char *emit_run_load(Emitter *emitter, const Instruction *load, const char *place,
                          const char *count);
const char *emit_load(Emitter *emitter, const Instruction *load, const char *place, Fill fill);
void emit_store(Emitter *emitter, const Instruction *store, const char *place, const char *value,
                Fill fill);

/* For a transposed schedule: moves between the rows in memory and the array that holds them. */
void emit_columns(Emitter *emitter, const Instruction *access);

/* emit_block.c */

bool emit_is_block(const Emitter *emitter, const Instruction *access);
/* Returns false, having done nothing, unless the access moves as a block. */
bool emit_by_block(Emitter *emitter, const Instruction *access, Fill fill);
/* Before and after that, outside any choice of fills. They do nothing unless it moves as words. */
void emit_words(Emitter *emitter, const Instruction *access);
void emit_unpacking(Emitter *emitter, const Instruction *load);

#endif
