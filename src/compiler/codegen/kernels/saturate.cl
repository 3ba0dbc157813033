/* From float to integer: toward zero, held to the range, and 0 for NaN. Drivers' own convert_sat
 * functions disagree at the ends of the range and about NaN. */
INLINE R NAME(saturate)(T value)
{
    const T least = (T)((ELEMENT)FACT(RESULT, LEAST));
    const T past_greatest = (T)((ELEMENT)(FACT(RESULT, GREATEST) / 2 + 1) * 2);
    const T raised = value < least ? least : value;
    const R inside = CONVERT(R, raised < past_greatest ? raised : (T)0);
    return CONVERT(RESULT_MASK, value >= past_greatest) ? (R)FACT(RESULT, GREATEST) : inside;
}
