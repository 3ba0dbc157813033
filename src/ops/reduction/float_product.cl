/* A float product. Each value comes with an exponent to add, in place of a position. The variants
 * give its value, or for chunks its significand or its exponent. */
#include "ops/scaling/wide_product.cl"

typedef NAME(Product) NAME(State);
/* Its significand is less than 2 to the number of its values. */
typedef NAME(Product) NAME(Block);

INLINE NAME(State) NAME(empty)(void)
{
    return (NAME(State)){(T)1, (T)0, (WIDE(long))0};
}

INLINE NAME(Block) NAME(start)(NAME(State) state)
{
    return NAME(empty)();
}

INLINE NAME(Block) NAME(step)(NAME(Block) block, T values, BOOL counts, WIDE(long) exponents)
{
    const NAME(Product) factor = NAME(product_of)(TO(MASK, counts) ? values : (T)1);
    exponents = TO(WIDE(long), counts) ? exponents : (WIDE(long))0;
    block.exponent += factor.exponent + exponents;
    return NAME(times)(block, factor.significand);
}

INLINE NAME(State) NAME(merge)(NAME(State) a, NAME(State) b)
{
    return NAME(multiply)(a, b);
}

INLINE NAME(State) NAME(absorb)(NAME(State) state, NAME(Block) block)
{
    return NAME(multiply)(state, block);
}

INLINE R NAME(finish)(NAME(State) state)
{
#if defined(VARIANT_significand)
    return state.significand;
#elif defined(VARIANT_exponent)
    return state.exponent;
#else
    return NAME(value_of)(state);
#endif
}

#define REMAKE(f, state)                                                                           \
    ((NAME(State)){f(T, state.significand), f(T, state.residue), f(WIDE(long), state.exponent)})
#include "compiler/codegen/kernels/reducer.cl"
