/* The end of every reducer's template. Before it comes REMAKE(f, state), the State made of
 * f(type, field) for each field. */
#if LONG_RUNS
#define EVEN(type, value) ((type)((value).even, (value).even))
#define ODD(type, value) ((type)((value).odd, (value).odd))

/* Merges every lane into each. */
INLINE NAME(State) NAME(fold)(NAME(State) state)
{
#pragma unroll
    for (int distinct = WIDTH; distinct > 1; distinct /= 2)
        state = NAME(merge)(REMAKE(EVEN, state), REMAKE(ODD, state));
    return state;
}
#endif
#undef REMAKE
