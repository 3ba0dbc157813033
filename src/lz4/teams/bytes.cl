/* A GPU's wide accesses must be aligned. Each aligned piece read here holds at least one byte that
 * was asked for, and buffers are whole multiples of 16 bytes, so none leaves its buffer. */

#define team_number() (get_local_id(0) / 32)
#define block_number() (get_global_id(0) / 32)
#define lanes_below() ((1u << lane_number()) - 1)

/* 32 if there is none. */
INLINE uint lowest_lane(uint lanes)
{
    return popcount(~lanes & (lanes - 1));
}

INLINE uint highest_lane(uint lanes)
{
    return 31 - clz(lanes);
}

/* The byte after these four must exist too. */
INLINE uint load_word(global const uchar *from)
{
    uint skew = (size_t)from % 4;
    global const uint *words = (global const uint *)(from - skew);
    return funnel(words[0], words[1], 8 * skew);
}

/* The 16 bytes that start `skew` into these 32. */
INLINE uint4 straddle(uint4 low, uint4 high, uint skew)
{
    uint8 words = (uint8)(low, high);
    words = skew & 8 ? words.s23456777 : words;
    words = skew & 4 ? words.s12345677 : words;
    uint bits = 8 * skew;
    return (uint4)(funnel(words.s0, words.s1, bits), funnel(words.s1, words.s2, bits),
                   funnel(words.s2, words.s3, bits), funnel(words.s3, words.s4, bits));
}

/* By the whole team. It reads nothing more than 15 bytes outside the source. */
INLINE void copy_bytes(global uchar *to, global const uchar *from, uint count)
{
    uint lane = lane_number(), done = 0;
    if (count >= 256) {
        done = -(size_t)to % 16;
        if (lane < done)
            to[lane] = from[lane];
        uint skew = (size_t)(from + done) % 16, vectors = (count - done) / 16 - 1;
        global const uint4 *source = (global const uint4 *)(from + done - skew);
        global uint4 *destination = (global uint4 *)(to + done);
        for (uint i = lane; i < vectors; i += 32)
            destination[i] = straddle(source[i], source[i + 1], skew);
        done += 16 * vectors;
    }
#pragma unroll 1
    for (uint i = done + lane; i < count; i += 32)
        to[i] = from[i];
}

/* By one work-item. The four bytes after these must exist too. */
INLINE uint checksum_of(global const uchar *bytes, uint size)
{
    enum { AHEAD = 16 }; /* loads in flight, since few work-items are there to hide them */
    uint skew = (size_t)bytes % 16, stripes = size / 16, done = 0;
    global const uint4 *source = (global const uint4 *)(bytes - skew);
    uint4 lanes = CHECKSUM_START;
    for (; done + AHEAD <= stripes; done += AHEAD) {
        uint4 loaded[AHEAD + 1];
#pragma unroll
        for (int i = 0; i <= AHEAD; i++)
            loaded[i] = source[done + i];
#pragma unroll
        for (int i = 0; i < AHEAD; i++)
            lanes = checksum_stripe(lanes, straddle(loaded[i], loaded[i + 1], skew));
    }
    for (; done < stripes; done++)
        lanes = checksum_stripe(lanes, straddle(source[done], source[done + 1], skew));
    return checksum_finish(lanes, bytes, size);
}
