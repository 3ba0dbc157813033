/* What every program starts with. */
#if HAS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define INLINE static inline __attribute__((always_inline))
#define NOT_INLINE static __attribute__((noinline))

/* For the ends of arrays. On a GPU a call would cost every work-item registers. */
#if LONG_RUNS
#define RARE NOT_INLINE
#else
#define RARE INLINE
#endif

/* NaN gives `least`. A GPU has an instruction for that, and a CPU's fmax is slow. */
#if LONG_RUNS
#define AT_LEAST(value, least) ((value) > (least) ? (value) : (least))
#else
#define AT_LEAST fmax
#endif

/* Drivers' convert functions are opaque to their own optimisers. */
#if CLANG_BUILTINS
#define CONVERT(type, value) __builtin_convertvector(value, type)
#define LIKELY(condition) __builtin_expect(condition, 1)
#define PREFETCH(place, bytes) __builtin_prefetch((const void *)((size_t)(place) + (bytes)))
#else
#define CONVERT(type, value) JOIN(convert_, type)(value)
#define LIKELY(condition) (condition)
#endif

/* f(number, component) for each lane, with commas between. */
#define EACH_2(f) f(0, s0), f(1, s1)
#define EACH_4(f) EACH_2(f), f(2, s2), f(3, s3)
#define EACH_8(f) EACH_4(f), f(4, s4), f(5, s5), f(6, s6), f(7, s7)
#define EACH_16(f)                                                                                 \
    EACH_8(f), f(8, s8), f(9, s9), f(10, sa), f(11, sb), f(12, sc), f(13, sd), f(14, se), f(15, sf)
#define LANE_NUMBER(number, component) number
#define LANE_NUMBERS(type, width) ((JOIN(type, width))(JOIN(EACH_, width)(LANE_NUMBER)))

/* Each scalar type's size, kind (0 unsigned, 1 signed, 2 float), signed and unsigned twins, and
 * least and greatest values. */
#define FACTS_char(f) f(1, 1, char, uchar, CHAR_MIN, CHAR_MAX)
#define FACTS_short(f) f(2, 1, short, ushort, SHRT_MIN, SHRT_MAX)
#define FACTS_int(f) f(4, 1, int, uint, INT_MIN, INT_MAX)
#define FACTS_long(f) f(8, 1, long, ulong, LONG_MIN, LONG_MAX)
#define FACTS_uchar(f) f(1, 0, char, uchar, 0, UCHAR_MAX)
#define FACTS_ushort(f) f(2, 0, short, ushort, 0, USHRT_MAX)
#define FACTS_uint(f) f(4, 0, int, uint, 0, UINT_MAX)
#define FACTS_ulong(f) f(8, 0, long, ulong, 0, ULONG_MAX)
#define FACTS_float(f) f(4, 2, int, uint, -INFINITY, INFINITY)
#define FACTS_double(f) f(8, 2, long, ulong, -INFINITY, INFINITY)
#define PICK_SIZE(size, kind, s, u, least, greatest) size
#define PICK_KIND(size, kind, s, u, least, greatest) kind
#define PICK_SIGNED(size, kind, s, u, least, greatest) s
#define PICK_UNSIGNED(size, kind, s, u, least, greatest) u
#define PICK_LEAST(size, kind, s, u, least, greatest) (least)
#define PICK_GREATEST(size, kind, s, u, least, greatest) (greatest)
#define FACT(type, name) JOIN(FACTS_, type)(PICK_##name)

/* For templates. */
#define NAME(name) JOIN(name##_, SUFFIX)
#define WIDE(name) JOIN(name, WIDTH)
#define EACH_LANE(f) WIDE(EACH_)(f)
#define T WIDE(ELEMENT)
#define R WIDE(RESULT)
#define BOOL WIDE(char)
#define MASK WIDE(FACT(ELEMENT, SIGNED))
#define RESULT_MASK WIDE(FACT(RESULT, SIGNED))
#define TO(type, value) WIDE(TO_)(type, value)
#define TO_(type, value) ((type)(value))
#define TO_2 CONVERT
#define TO_4 CONVERT
#define TO_8 CONVERT
#define TO_16 CONVERT
#define AS(type, value) JOIN(as_, type)(value)
#define IS_SIGNED (FACT(ELEMENT, KIND) == 1)
#define IS_FLOAT (FACT(ELEMENT, KIND) == 2)

/* Whether any lane of a mask is set. PoCL's any() tests them one at a time. */
#define ANY(mask) any(mask)
#if CLANG_BUILTINS
#if __has_builtin(__builtin_reduce_or)
#undef ANY
#define ANY(mask) (__builtin_reduce_or(mask) < 0)
#endif
#endif
/* The same for a template, whose T may be a scalar. */
#define ANY_LANE(mask) WIDE(ANY_)(mask)
#define ANY_(mask) (mask)
#define ANY_2 ANY
#define ANY_4 ANY
#define ANY_8 ANY
#define ANY_16 ANY
