/* NVIDIA's shuffles within a warp. All 32 lanes must call each together. */

/* shuffle_up_TYPE gives the value of the lane so many below; shuffle_idx_TYPE, of any lane. */
#define DEFINE_SHUFFLES(kind, clamp)                                                               \
    INLINE uint shuffle_##kind##_uint(uint value, int lane)                                        \
    {                                                                                              \
        __asm__ volatile("shfl.sync." #kind ".b32 %0, %0, %1, " #clamp ", -1;"                     \
                         : "+r"(value)                                                             \
                         : "r"(lane));                                                             \
        return value;                                                                              \
    }                                                                                              \
    INLINE ulong shuffle_##kind##_ulong(ulong value, int lane)                                     \
    {                                                                                              \
        return (ulong)shuffle_##kind##_uint(value >> 32, lane) << 32 |                             \
               shuffle_##kind##_uint(value, lane);                                                 \
    }

DEFINE_SHUFFLES(up, 0)
DEFINE_SHUFFLES(idx, 31)

/* Replaces a variable of any type by that of another work-item in the warp. */
#define SHUFFLE(Type, variable, item)                                                              \
    {                                                                                              \
        union {                                                                                    \
            Type whole;                                                                            \
            uint words[(sizeof(Type) + 3) / 4];                                                    \
        } moved = {variable};                                                                      \
        _Pragma("unroll") for (int word = 0; word < sizeof moved / 4; word++) moved.words[word] =  \
            shuffle_idx_uint(moved.words[word], item);                                             \
        variable = moved.whole;                                                                    \
    }
