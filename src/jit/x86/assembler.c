#include "jit/x86/assembler.h"

#include <string.h>

enum { LARGEST_CONSTANT = 64, BREAKPOINT = 0xCC };

void code_bytes(Code *code, uint64_t bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(code->arena, code->bytes, (uint8_t)(bytes >> 8 * i));
}

/* All that follows the prefixes. EVEX would scale a short displacement, so it gets none. */
static void add_operands(Code *code, Encoding encoding, int reg, Location operand, bool is_evex)
{
    code_bytes(code, encoding, 1);
    unsigned field = (reg & 7U) << 3, base = operand.base & 7U;
    if (operand.kind == IN_REGISTER) {
        code_bytes(code, 0xC0 | field | base, 1);
    } else if (operand.kind == IN_POOL) {
        code_bytes(code, field | 5, 5);
        size_t end = code->bytes.count, rest = encoding & BYTE_FOLLOWS ? 1 : 0;
        LIST_PUSH(code->arena, code->constants,
                  (Reference){end - 4, end + rest, (size_t)operand.number});
    } else {
        bool is_short = operand.number == (int8_t)operand.number && !is_evex;
        unsigned mode = !operand.number && base != RBP ? 0 : is_short ? 1 : 2;
        bool is_indexed = operand.index != NO_INDEX || base == RSP;
        code_bytes(code, mode << 6 | field | (is_indexed ? 4 : base), 1);
        if (is_indexed)
            code_bytes(code, (unsigned)operand.shift << 6 | (operand.index & 7U) << 3 | base, 1);
        code_bytes(code, (uint64_t)operand.number, (size_t)mode * mode);
    }
    if (encoding & BYTE_FOLLOWS)
        code_bytes(code, encoding >> 24, 1);
}

/* The bits R, X and B. */
static unsigned extensions(int reg, Location operand)
{
    return (unsigned)((reg & 8) >> 1 | (operand.index & 8) >> 2 | (operand.base & 8) >> 3);
}

void code_scalar(Code *code, Encoding encoding, int reg, Location operand)
{
    static const uint8_t prefixes[] = {0, 0x66, 0xF3, 0xF2};
    unsigned rex = (encoding & WIDE ? 8 : 0) | extensions(reg, operand);
    if (encoding >> 10 & 3)
        code_bytes(code, prefixes[encoding >> 10 & 3], 1);
    if (rex || (encoding & BYTE_REGISTER))
        code_bytes(code, 0x40 | rex, 1);
    if (encoding & MAP_0F)
        code_bytes(code, 0x0F, 1);
    add_operands(code, encoding, reg, operand, false);
}

void code_vector(Code *code, Encoding encoding, size_t bytes, int reg, int second, Location operand)
{
    unsigned first = (~extensions(reg, operand) & 7) << 5 | (encoding >> 8 & 3);
    unsigned last = (~(unsigned)second & 15) << 3 | (encoding >> 10 & 3);
    bool is_evex = bytes > 32 || (reg | second | operand.base) >= REGISTERS ||
                   encoding & (ONLY_EVEX | UNDER_MASK);
    if (is_evex) {
        first = (first | 0x10) ^ (reg & 16U) ^ (operand.base & 16U) << 2;
        last |= (encoding & (WIDE | WIDE_IN_EVEX) ? 0x80 : 0) | 4;
        unsigned length = (encoding & ZEROING ? 0x80 : 0) | (unsigned)bytes / 32 << 5 |
                          (second & 16 ? 0 : 8) | (encoding & UNDER_MASK ? 1 : 0);
        code_bytes(code, 0x62 | first << 8 | last << 16 | length << 24, 4);
    } else {
        last |= (encoding & WIDE ? 0x80 : 0) | (bytes > 16 ? 4 : 0);
        if ((first & 0x7F) == 0x61 && !(encoding & WIDE))
            code_bytes(code, 0xC5 | ((first & 0x80) | last) << 8, 2);
        else
            code_bytes(code, 0xC4 | first << 8 | last << 16, 3);
    }
    add_operands(code, encoding, reg, operand, is_evex);
}

Location code_constant(Code *code, const void *bytes, size_t count)
{
    uint8_t padded[LARGEST_CONSTANT] = {0};
    memcpy(padded, bytes, count);
    count = count < 16 ? 16 : count;
    size_t **offset = (size_t **)map_place(&code->known, padded, count);
    if (!*offset) {
        while (code->pool.count % count)
            LIST_PUSH(code->arena, code->pool, 0);
        *offset = ARENA_NEW(code->arena, size_t, 1);
        **offset = code->pool.count;
        for (size_t i = 0; i < count; i++)
            LIST_PUSH(code->arena, code->pool, padded[i]);
    }
    return (Location){IN_POOL, .number = (int64_t) * *offset};
}

void code_resolve(Code *code, Reference reference)
{
    uint32_t distance = (uint32_t)(reference.target - reference.from);
    memcpy(&code->bytes.items[reference.at], &distance, sizeof distance);
}

void code_finish(Code *code)
{
    while (code->bytes.count % LARGEST_CONSTANT)
        code_bytes(code, BREAKPOINT, 1);
    for (size_t i = 0; i < code->constants.count; i++) {
        code->constants.items[i].target += code->bytes.count;
        code_resolve(code, code->constants.items[i]);
    }
    /* A wide instruction may read past a narrow constant. */
    for (size_t i = 0; i < code->pool.count + LARGEST_CONSTANT; i++)
        code_bytes(code, i < code->pool.count ? code->pool.items[i] : 0, 1);
}
