/* Encoding instructions. */
#ifndef CLAVE_JIT_X86_ASSEMBLER_H
#define CLAVE_JIT_X86_ASSEMBLER_H

#include "core/hash.h"

#include <stdbool.h>

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, REGISTERS = 16, NO_INDEX = RSP };
enum { WIDE_REGISTERS = 32 }; /* for vectors, with AVX-512 */

typedef enum LocationKind { NOWHERE, IN_REGISTER, IN_MEMORY, IN_POOL, IMMEDIATE } LocationKind;

typedef struct Location {
    LocationKind kind;
    uint8_t base; /* or the register, of whichever class the instruction takes */
    uint8_t index, shift;
    int64_t number; /* the displacement, the offset in the pool, or the immediate */
} Location;

/* An instruction's last opcode byte, and these. */
enum {
    MAP_0F = 1 << 8,
    MAP_0F38 = 2 << 8,
    MAP_0F3A = 3 << 8,
    PREFIX_66 = 1 << 10,
    PREFIX_F3 = 2 << 10,
    PREFIX_F2 = 3 << 10,
    WIDE = 1 << 12,         /* the W bit */
    WIDE_IN_EVEX = 1 << 13, /* there alone */
    BYTE_FOLLOWS = 1 << 14,
    WORD_FOLLOWS = 1 << 15, /* of 32 bits */
    BYTE_REGISTER = 1 << 16,
    UNDER_MASK = 1 << 17, /* k1 says which lanes are written */
    ZEROING = 1 << 18,    /* and the others become 0 */
    ONLY_EVEX = 1 << 19,
};

typedef uint32_t Encoding;

/* With the value that follows it, which an Encoding holds if it is a byte. */
static inline Encoding with_byte(Encoding encoding, unsigned byte)
{
    return encoding | BYTE_FOLLOWS | byte << 24;
}

/* A 32-bit distance that is filled in once its target is known. */
typedef struct Reference {
    size_t at, from, target;
} Reference;

/* Starts as {arena, .known = {arena}}. */
typedef struct Code {
    Arena *arena;
    LIST(uint8_t) bytes, pool;
    LIST(Reference) constants;
    Map known; /* the pool's contents */
} Code;

static inline Location in_register(int number)
{
    return (Location){IN_REGISTER, (uint8_t)number};
}

static inline Location in_memory(int base, int64_t displacement)
{
    return (Location){IN_MEMORY, (uint8_t)base, NO_INDEX, 0, displacement};
}

static inline bool is_register(Location location, int number)
{
    return location.kind == IN_REGISTER && location.base == number;
}

void code_bytes(Code *code, uint64_t bytes, size_t count);
/* With no VEX prefix. After WORD_FOLLOWS the caller adds the word. */
void code_scalar(Code *code, Encoding encoding, int reg, Location operand);
/* On vectors of so many bytes: with a VEX prefix, unless it takes what only AVX-512 has. */
void code_vector(Code *code, Encoding encoding, size_t bytes, int reg, int second,
                 Location operand);
/* Padded to a whole register. */
Location code_constant(Code *code, const void *bytes, size_t count);
void code_resolve(Code *code, Reference reference);
/* Adds the pool, after which the code is complete. */
void code_finish(Code *code);

#endif
