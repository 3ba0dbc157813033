/* What all the algorithms for series have. They work on the type Value. */
typedef WIDE(Value) Values;

#define ALIGNED __attribute__((aligned(sizeof(Values))))
