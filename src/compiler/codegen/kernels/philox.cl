/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), keyed by the seed. Element i is word i % 4
 * of the block whose counter is (i / 4 in two words, stream, 0). */
#define PHILOX(Word, Wide, convert, block, words)                                                  \
    Word words[4] = {convert(Word, block & 0xffffffffUL), convert(Word, block >> 32),              \
                     (Word)stream, (Word)0};                                                       \
    uint low_key = (uint)seed, high_key = (uint)(seed >> 32);                                      \
    _Pragma("unroll") for (int round = 0; round < 10; round++)                                     \
    {                                                                                              \
        const Wide first = convert(Wide, words[0]) * 0xD2511F53UL;                                 \
        const Wide second = convert(Wide, words[2]) * 0xCD9E8D57UL;                                \
        words[0] = convert(Word, second >> 32) ^ words[1] ^ low_key;                               \
        words[1] = convert(Word, second & 0xffffffffUL);                                           \
        words[2] = convert(Word, first >> 32) ^ words[3] ^ high_key;                               \
        words[3] = convert(Word, first & 0xffffffffUL);                                            \
        low_key += 0x9E3779B9u;                                                                    \
        high_key += 0xBB67AE85u;                                                                   \
    }

/* At any positions: a block for each lane. */
INLINE T NAME(random_lanes)(ulong seed, uint stream, WIDE(ulong) positions)
{
    const WIDE(ulong) blocks = positions >> 2;
    PHILOX(T, WIDE(ulong), CONVERT, blocks, words)
    const T word = CONVERT(T, positions & 3UL);
    return word < 2u ? (word == 0u ? words[0] : words[1]) : (word == 2u ? words[2] : words[3]);
}

/* At neighbouring positions from a multiple of 4: a block for every four lanes. */
#define CAST(type, value) (type)(value)
#define BLOCK(part) words[0].part, words[1].part, words[2].part, words[3].part
#if WIDTH >= 4
INLINE T NAME(random_run)(ulong seed, uint stream, ulong first)
{
#if WIDTH == 4
    const ulong block = first / 4;
    PHILOX(uint, ulong, CAST, block, words)
    return (T)(words[0], words[1], words[2], words[3]);
#elif WIDTH == 8
    const ulong2 blocks = first / 4 + LANE_NUMBERS(ulong, 2);
    PHILOX(uint2, ulong2, CONVERT, blocks, words)
    return (T)(BLOCK(s0), BLOCK(s1));
#else
    const ulong4 blocks = first / 4 + LANE_NUMBERS(ulong, 4);
    PHILOX(uint4, ulong4, CONVERT, blocks, words)
    return (T)(BLOCK(s0), BLOCK(s1), BLOCK(s2), BLOCK(s3));
#endif
}
#endif
#undef BLOCK
