/* A sum, or with TAKES_MEAN a mean, from the WideSum of scaling.h. The quick way never looks at the
 * shrunk half, so the compiler drops it. See summary.cl. */
enum { SHRUNK, PLAIN };

typedef Summary Part;

/* 0.0 would change the sign of a sum of -0.0. */
#define NO_PART ((Part){{(Lanes)-0.0f, (Lanes)-0.0f}})

INLINE Summary summary_of(Lanes value)
{
    return (Summary){{value * SHRINK, value}};
}

INLINE Part add(Part part, Lanes value, Summary near)
{
    return (Part){{fma(value, (Lanes)SHRINK, part.fields[SHRUNK]), part.fields[PLAIN] + value}};
}

INLINE Part join(Part a, Part b)
{
    return (Part){{a.fields[SHRUNK] + b.fields[SHRUNK], a.fields[PLAIN] + b.fields[PLAIN]}};
}

#define extend(near, part, count) join(near, part)
#define merge(a, a_count, b, b_count) join(a, b)
#define make_room(near, peak) (near)
#define quick_of summary_of
#define quicken(summary) (summary)

INLINE Lanes quick_result(Summary summary, Value count)
{
    return TAKES_MEAN ? summary.fields[PLAIN] / count : summary.fields[PLAIN];
}

INLINE Lanes result_of(Summary summary, Value count)
{
    const Lanes shrunk = summary.fields[SHRUNK];
    const Lanes grown =
        TAKES_MEAN ? SCALING(grow_within_range)(shrunk / count, (Lanes)GROW) : shrunk * GROW;
    return fabs(summary.fields[PLAIN]) < (Lanes)INFINITY ? quick_result(summary, count) : grown;
}
