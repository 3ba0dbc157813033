// PoCL emulates rounding and any() in dozens of instructions. Clang's builtins take one or two,
// but only a native target is sure to lower them. Define PORTABLE_MATHS to do without them.
#if defined(__has_builtin) && (defined(__SSE4_1__) || defined(__aarch64__)) &&                     \
    !defined(PORTABLE_MATHS)
#if __has_builtin(__builtin_reduce_or) && __has_builtin(__builtin_elementwise_roundeven)
#define HAS_VECTOR_BUILTINS 1
#endif
#endif

#ifdef HAS_VECTOR_BUILTINS
#define VECTOR_FLOOR __builtin_elementwise_floor
#define VECTOR_CEIL __builtin_elementwise_ceil
#define VECTOR_TRUNC __builtin_elementwise_trunc
#define VECTOR_RINT __builtin_elementwise_roundeven
#else
#define VECTOR_FLOOR floor
#define VECTOR_CEIL ceil
#define VECTOR_TRUNC trunc
#define VECTOR_RINT rint
#endif
