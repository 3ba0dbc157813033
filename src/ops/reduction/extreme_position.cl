/* The position of the first least or greatest value. NaN beats every number. With no value to
 * count, the result is the greatest R. */
#ifdef VARIANT_argmin
#define BEATS(a, b) (a < b)
#define WORST FACT(ELEMENT, GREATEST)
#else
#define BEATS(a, b) (a > b)
#define WORST FACT(ELEMENT, LEAST)
#endif

typedef struct {
    T value;
    R position;
} NAME(State);
typedef NAME(State) NAME(Block);

INLINE NAME(State) NAME(empty)(void)
{
    return (NAME(State)){(T)((ELEMENT)WORST), (R)FACT(RESULT, GREATEST)};
}

INLINE NAME(State) NAME(start)(NAME(State) state)
{
    return NAME(empty)();
}

INLINE NAME(State) NAME(merge)(NAME(State) a, NAME(State) b)
{
    const MASK is_earlier = TO(MASK, b.position < a.position);
    const MASK is_better = BEATS(b.value, a.value) | ((b.value == a.value) & is_earlier) |
                           ((b.value != b.value) & ((a.value == a.value) | is_earlier));
    return (NAME(State)){is_better ? b.value : a.value,
                         TO(RESULT_MASK, is_better) ? b.position : a.position};
}

INLINE NAME(State) NAME(step)(NAME(State) block, T values, BOOL counts, R positions)
{
    const NAME(State) none = NAME(empty)();
    return NAME(merge)(block, (NAME(State)){TO(MASK, counts) ? values : none.value,
                                            TO(RESULT_MASK, counts) ? positions : none.position});
}

INLINE NAME(State) NAME(absorb)(NAME(State) state, NAME(State) block)
{
    return NAME(merge)(state, block);
}

INLINE R NAME(finish)(NAME(State) state)
{
    return state.position;
}
#undef BEATS
#undef WORST

#define REMAKE(f, state) ((NAME(State)){f(T, state.value), f(R, state.position)})
#include "compiler/codegen/kernels/reducer.cl"
