/* Which bucket a key goes to. Each bucket has a limit, its greatest key, drawn from a sorted sample
 * of the row. A table over the limits' range gives the first bucket that a key can be in, and a
 * binary search goes on from there only in rows whose limits crowd. */
#include "ops/order/runs/radix.cl"

enum {
    MAX_LIMITS_COMPARED = 12, /* so few need no table */
    MAX_LIMITS_IGNORED = 3,   /* in one slot of the table, whose keys then share a bucket */
    BATCH = 256,
};

/* The table leaves out the widest gap between limits, which for floats is the one around zero. */
typedef struct {
    Key least, gap_start, gap_end, greatest;
    int shift, search_steps, limit_count;
    int is_exact; /* no key goes to a bucket whose limit it passes */
} Scale;

typedef struct {
    global Scale *scale;
    global Key *limits; /* one for each bucket, and then as many more that no key passes */
    global ushort *table;
} Guide;

/* Of a key, or of a vector of them. */
#define OFFSET(scale, key)                                                                         \
    (clamp(key, (scale).least, (scale).gap_start) - (scale).least +                                \
     (clamp(key, (scale).gap_end, (scale).greatest) - (scale).gap_end))

/* A heavy key, which fills a bucket's share of the sample, gets one to itself. Gives the count. */
INLINE int choose_limits(global Key *limits, global const Key *sample, int buckets, bool *has_heavy)
{
    int count = 0;
    for (int bucket = 1; bucket < buckets; bucket++) {
        const Key key = ORDER(sample[bucket * SAMPLES_PER_BUCKET]);
        const bool is_heavy = count > 0 && limits[count - 1] == key;
        const bool is_alone = key == 0 || (count > 1 && limits[count - 2] == key - 1);
        *has_heavy |= is_heavy;
        if (is_heavy && is_alone)
            continue;
        if (is_heavy)
            limits[count - 1] = key - 1;
        limits[count++] = key;
    }
    for (int bucket = count; bucket < 2 * buckets; bucket++)
        limits[bucket] = LAST_KEY;
    return count;
}

/* It reaches one past the last limit, to the first key of the last bucket. */
INLINE Scale span_limits(global const Key *limits, int count, int slots)
{
    const Key least = limits[0], greatest = add_sat(limits[count - 1], (Key)1);
    Scale scale = {least, least, least, greatest, .limit_count = count};
    scale.is_exact = greatest - least < slots;
    if (scale.is_exact)
        return scale;
    for (int i = 1; i < count; i++) {
        if (limits[i] - limits[i - 1] > scale.gap_end - scale.gap_start) {
            scale.gap_start = limits[i - 1];
            scale.gap_end = limits[i];
        }
    }
    scale.shift = max(0, bit_length(OFFSET(scale, greatest)) - (bit_length(slots) - 1));
    return scale;
}

INLINE void make_guide(Guide guide, global const Key *sample, int buckets)
{
    bool has_heavy = false;
    const int count = choose_limits(guide.limits, sample, buckets, &has_heavy);
    Scale scale = span_limits(guide.limits, count, buckets * SLOTS_PER_BUCKET);
    const int last_slot = OFFSET(scale, scale.greatest) >> scale.shift;
    int most = 0;
    for (int slot = 0, bucket = 0; slot <= last_slot; slot++) {
        guide.table[slot] = bucket;
        while (bucket < count && OFFSET(scale, guide.limits[bucket]) >> scale.shift == slot)
            bucket++;
        most = max(most, bucket - guide.table[slot]);
    }
    if (!scale.is_exact && (has_heavy || most > MAX_LIMITS_IGNORED)) {
        scale.search_steps = bit_length(most);
        scale.is_exact = true;
    }
    *guide.scale = scale;
}

INLINE bool holds_one_key(Guide guide, int bucket)
{
    const Key least = bucket > 0 ? guide.limits[bucket - 1] + 1 : 0;
    return guide.scale->is_exact && guide.limits[bucket] == least;
}

/* ---- Finding buckets ------------------------------------------------------------------------- */

/* Keys and their buckets. Each step is a short loop over all of them, which keeps a core busy. */
typedef struct {
    int count;
    union {
        Keys vectors[BATCH / WIDTH];
        Key each[BATCH];
    } keys;
    union {
        WIDE(uint) vectors[BATCH / WIDTH];
        uint each[BATCH];
    } buckets;
} Batch;

/* A CPU's gathers are slower than its plain loads. */
#if CLANG_BUILTINS
#define ONE_AT_A_TIME _Pragma("clang loop vectorize(disable) unroll_count(4)")
#else
#define ONE_AT_A_TIME
#endif

INLINE Keys count_limits_below(Keys keys, global const Key *limits, int count)
{
    Keys below = 0;
    for (int i = 0; i < count; i++)
        below = keys > limits[i] ? (Keys)(i + 1) : below;
    return below;
}

INLINE void look_up(Batch *batch, Guide guide, int search_steps)
{
    const int count = batch->count;
    uint *buckets = batch->buckets.each;
    ONE_AT_A_TIME
    for (int i = 0; i < count; i++)
        buckets[i] = guide.table[buckets[i]];
    for (int bit = search_steps - 1; bit >= 0; bit--) {
        global const Key *limits = guide.limits + (1 << bit) - 1;
        ONE_AT_A_TIME
        for (int i = 0; i < count; i++)
            buckets[i] += (uint)(ORDER(batch->keys.each[i]) > limits[buckets[i]]) << bit;
    }
}

NOT_INLINE void load_batch(HOOKS, Index row, Index first, Guide guide, Batch *batch)
{
    const Scale scale = *guide.scale;
    const int count = batch->count;
    const bool uses_table = scale.limit_count > MAX_LIMITS_COMPARED;
    for (int i = 0; i < count; i += WIDTH) {
        const Keys keys = load_keys(HOOKED, row, first + i, MIN(WIDTH, count - i));
        const Keys found = uses_table
                               ? OFFSET(scale, ORDER(keys)) >> (Key)scale.shift
                               : count_limits_below(ORDER(keys), guide.limits, scale.limit_count);
        batch->keys.vectors[i / WIDTH] = keys;
        batch->buckets.vectors[i / WIDTH] = CONVERT(WIDE(uint), found);
    }
    if (uses_table)
        look_up(batch, guide, scale.search_steps);
}

/* Worth asking, since the steps of one counter cannot overlap. */
INLINE bool has_one_bucket(const Batch *batch)
{
    const uint *buckets = batch->buckets.each;
    if (buckets[0] != buckets[batch->count - 1])
        return false;
    WIDE(uint) differences = 0;
    for (int i = 0; i < batch->count / WIDTH; i++)
        differences |= batch->buckets.vectors[i] ^ buckets[0];
    return batch->count % WIDTH == 0 && !ANY(differences != 0);
}
