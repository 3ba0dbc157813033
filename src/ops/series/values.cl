/* What all the algorithms for series have. They work on the type Value. */
typedef WIDE(Value) Values;

#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#define ALIGNED __attribute__((aligned(sizeof(Values))))
