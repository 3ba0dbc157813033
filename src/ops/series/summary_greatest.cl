/* The greatest of keys: their Summary is just that key. See summary.cl. */
typedef Lanes Part;

#define NO_PART ((Lanes)0)
#define join(a, b) max(a, b)
#define add(part, value, near) max(part, value)
#define summary_of(value) ((Summary){{value}})
#define extend(near, part, count) summary_of(max((near).fields[0], part))
#define merge(a, a_count, b, b_count) extend(a, (b).fields[0], 0)
#define result_of(summary, count) (summary).fields[0]
#define make_room(near, peak) (near)

#define quick_of summary_of
#define quicken(summary) (summary)
#define quick_result result_of
