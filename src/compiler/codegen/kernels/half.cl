/* Between floats and the bits of f16, which OpenCL converts only on the way through memory. */
#if IS_FLOAT
INLINE R NAME(to_half)(T value)
{
    R bits;
    JOIN(WIDE(vstore_half), _rte)(value, 0, (private half *)&bits);
    return bits;
}
#else
INLINE R NAME(from_half)(T bits)
{
    return WIDE(vload_half)(0, (private const half *)&bits);
}
#endif
