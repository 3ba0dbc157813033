/* x to the power 1.5. With r the rounded root, that is x r + (x - r r) r / 2, nearly enough. */
INLINE T NAME(cubed_root)(T x)
{
    const T root = sqrt(x), rough = x * root;
    const T fine = fma(x, root, fma(-root, root, x) * (0.5f * root));
    return rough < (T)INFINITY ? fine : x == -(T)INFINITY ? -x : rough;
}
