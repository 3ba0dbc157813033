/* What all the LZ4 kernels share. The host's side of these records is in kernels.h. */
#define INLINE static inline __attribute__((always_inline))

#define SHORTEST_MATCH 4
#define LAST_LITERALS 5 /* a block ends with at least so many literals, */
#define LAST_MATCH 12   /* and no match starts nearer to its end than this */

#define IS_STORED 1
#define HAS_CHECKSUM 2

#define FAULT_CUT 1
#define FAULT_OFFSET 2
#define FAULT_OVERFLOW 3
#define FAULT_CHECKSUM 4

typedef struct Block {
    ulong from, to;
    uint size, room, flags;
    uint fault, result; /* the bytes made; after a fault, its place in the block */
    uint padding;
} Block;

/* A sequence's extra bytes for a length, once the token's four bits are full. */
INLINE uint extra_bytes(uint length)
{
    return (length + 240) / 255;
}

INLINE global uchar *put_extra(global uchar *out, uint length)
{
    if (length < 15)
        return out;
    for (length -= 15; length >= 255; length -= 255)
        *out++ = 255;
    *out++ = length;
    return out;
}

/* Adds the extra bytes at `*at`. If they do not end in time, `*at` is left past the size. */
INLINE uint take_extra(global const uchar *in, uint size, uint *at, uint length)
{
    for (uint extra = length == 15 ? 255 : 0; extra == 255; ++*at) {
        extra = *at < size ? in[*at] : 0;
        length += extra;
    }
    return length;
}

typedef struct Sequence {
    uint literals_at, literals, offset, length, next;
} Sequence;

/* Reads any sequence, for output at `made`, and returns its fault or 0. The last has no length. */
INLINE uint take_sequence(global const uchar *in, uint size, uint at, uint made, uint room,
                          Sequence *sequence)
{
    if (at >= size)
        return FAULT_CUT;
    uint token = in[at++], literals = take_extra(in, size, &at, token >> 4);
    if (at > size || literals > size - at)
        return FAULT_CUT;
    if (literals > room - made)
        return FAULT_OVERFLOW;
    *sequence = (Sequence){at, literals, 0, 0, size};
    at += literals;
    if (at == size)
        return 0;
    if (size - at < 2)
        return FAULT_CUT;
    sequence->offset = in[at] | in[at + 1] << 8;
    at += 2;
    sequence->length = take_extra(in, size, &at, token & 15) + SHORTEST_MATCH;
    sequence->next = at;
    if (at > size)
        return FAULT_CUT;
    if (sequence->offset - 1 >= made + literals)
        return FAULT_OFFSET;
    return sequence->length > room - made - literals ? FAULT_OVERFLOW : 0;
}

INLINE uint word_from_bytes(global const uchar *from)
{
    return from[0] | from[1] << 8 | from[2] << 16 | (uint)from[3] << 24;
}

INLINE void word_to_bytes(global uchar *to, uint word)
{
    for (int i = 0; i < 4; i++)
        to[i] = word >> 8 * i;
}

/* ---- XXH32 ----------------------------------------------------------------------------------- */

#define PRIME_1 0x9E3779B1u
#define PRIME_2 0x85EBCA77u
#define PRIME_3 0xC2B2AE3Du
#define PRIME_4 0x27D4EB2Fu
#define PRIME_5 0x165667B1u
#define CHECKSUM_START (uint4)(PRIME_1 + PRIME_2, PRIME_2, 0, -PRIME_1)

/* Clang makes one instruction of the shifts, which Oclgrind lacks. */
#if CLANG_BUILTINS
#define TURN(value, bits) ((value) << (bits) | (value) >> (32 - (bits)))
#else
#define TURN(value, bits) rotate(value, (value)*0 + (bits))
#endif

INLINE uint4 checksum_stripe(uint4 lanes, uint4 stripe)
{
    lanes += stripe * PRIME_2;
    return TURN(lanes, 13) * PRIME_1;
}

/* The lanes have taken every whole stripe of 16 bytes. */
INLINE uint checksum_finish(uint4 lanes, global const uchar *bytes, uint size)
{
    uint merged = TURN(lanes.x, 1) + TURN(lanes.y, 7) + TURN(lanes.z, 12) + TURN(lanes.w, 18);
    uint sum = size + (size < 16 ? PRIME_5 : merged), at = size & ~15u;
    for (; at + 4 <= size; at += 4) {
        sum += word_from_bytes(bytes + at) * PRIME_3;
        sum = TURN(sum, 17) * PRIME_4;
    }
    for (; at < size; at++) {
        sum += bytes[at] * PRIME_5;
        sum = TURN(sum, 11) * PRIME_1;
    }
    sum = (sum ^ sum >> 15) * PRIME_2;
    sum = (sum ^ sum >> 13) * PRIME_3;
    return sum ^ sum >> 16;
}
