/* The CPU's shape: a work-item takes a block, and its accesses need no alignment. */

#define DEFINE_ACCESS(type)                                                                        \
    typedef struct __attribute__((packed, may_alias)) {                                            \
        type value;                                                                                \
    } Loose_##type;

DEFINE_ACCESS(ushort)
DEFINE_ACCESS(uint)
DEFINE_ACCESS(ulong)
DEFINE_ACCESS(uint4)
DEFINE_ACCESS(uint8)

#define AT(type, place) (((global Loose_##type *)(place))->value)

#if CLANG_BUILTINS
#define LIKELY(condition) __builtin_expect(condition, 1)
#define TRAILING_ZEROS(value) __builtin_ctzl(value)
#else
#define LIKELY(condition) (condition)
#define TRAILING_ZEROS(value) popcount(~(value) & ((value)-1))
#endif

#define block_number() get_global_id(0)

INLINE void copy_bytes(global uchar *to, global const uchar *from, size_t count)
{
    size_t done = 0;
    for (; done + 32 <= count; done += 32)
        AT(uint8, to + done) = AT(uint8, from + done);
    for (; done < count; done++)
        to[done] = from[done];
}

/* In steps of 16, so it reads and writes up to 16 bytes more. */
INLINE void copy_roughly(global uchar *to, global const uchar *from, size_t count)
{
    size_t done = 0;
    do
        AT(uint4, to + done) = AT(uint4, from + done);
    while ((done += 16) < count);
}

INLINE uint checksum_of(global const uchar *bytes, uint size)
{
    uint4 lanes = CHECKSUM_START;
    for (size_t at = 0; at + 16 <= size; at += 16)
        lanes = checksum_stripe(lanes, AT(uint4, bytes + at));
    return checksum_finish(lanes, bytes, size);
}
