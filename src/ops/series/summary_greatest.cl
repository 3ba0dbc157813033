/* Sums, and the greatest of keys: their Summary is just that value. See summary.cl. */
#if FACT(Value, KIND) == 2
#define NO_PART ((Lanes)-0.0f) /* 0.0 would change the sign of a sum of -0.0 */
#define join(a, b) ((a) + (b))
#else
#define NO_PART ((Lanes)0)
#define join(a, b) max(a, b)
#endif

typedef Lanes Part;

INLINE Summary summary_of(Lanes value)
{
    return (Summary){{value}};
}

INLINE Part add(Part part, Lanes value, Summary near)
{
    return join(part, value);
}

INLINE Summary extend(Summary near, Part part, Value count)
{
    return summary_of(join(near.fields[0], part));
}

INLINE Summary merge(Summary a, Value a_count, Summary b, Value b_count)
{
    return summary_of(join(a.fields[0], b.fields[0]));
}
