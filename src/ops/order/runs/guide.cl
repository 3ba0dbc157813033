/* Which bucket a key goes to. Each bucket has a limit, its greatest key, drawn from a sorted sample
 * of the row. A table over the limits' range gives the first bucket that a key can be in, and a
 * binary search goes on from there only in rows whose limits crowd. */
#include "ops/order/runs/radix.cl"

/* The table leaves out the widest gap between limits, which for floats is the one around zero. */
typedef struct {
    Key least, gap_start, gap_end, greatest;
    Key shift, search_steps;
} Scale;

typedef struct {
    global Scale *scale;
    global Key *limits; /* one for each bucket, and then as many more that no key passes */
    global ushort *table;
} Guide;

enum { MOST_LIMITS_IGNORED = 3 }; /* in one slot; its keys then share a larger bucket */

/* Of a key or of a vector of them. */
#define OFFSET(scale, key)                                                                         \
    (clamp(key, (scale).least, (scale).gap_start) - (scale).least +                                \
     (clamp(key, (scale).gap_end, (scale).greatest) - (scale).gap_end))

/* A key that fills a bucket's share of the sample gets one to itself. Gives how many limits. */
INLINE int choose_limits(global Key *limits, global const Key *sample, int buckets,
                         bool *has_heavy_key)
{
    int count = 0;
    for (int bucket = 1; bucket < buckets; bucket++) {
        const Key key = ORDER(sample[bucket * SAMPLES_PER_BUCKET]);
        if (count == 0 || limits[count - 1] < key) {
            limits[count++] = key;
        } else if (key > 0 && (count == 1 || limits[count - 2] < key - 1)) {
            limits[count - 1] = key - 1;
            limits[count++] = key;
            *has_heavy_key = true;
        }
    }
    for (int bucket = count; bucket < 2 * buckets; bucket++)
        limits[bucket] = LAST_KEY;
    return count;
}

INLINE Scale span_limits(global const Key *limits, int count, int slots)
{
    Scale scale = {limits[0], limits[0], limits[0], limits[count - 1]};
    for (int i = 1; i < count; i++) {
        if (limits[i] - limits[i - 1] > scale.gap_end - scale.gap_start) {
            scale.gap_start = limits[i - 1];
            scale.gap_end = limits[i];
        }
    }
    scale.shift = max(0, bit_length(OFFSET(scale, scale.greatest)) - (bit_length(slots) - 1));
    return scale;
}

INLINE void make_guide(Guide guide, global const Key *sample, int buckets)
{
    bool has_heavy_key = false;
    const int count = choose_limits(guide.limits, sample, buckets, &has_heavy_key);
    Scale scale = span_limits(guide.limits, count, buckets * SLOTS_PER_BUCKET);
    int most = 0;
    for (int slot = 0, bucket = 0; bucket < count; slot++) {
        guide.table[slot] = bucket;
        while (bucket < count && OFFSET(scale, guide.limits[bucket]) >> scale.shift == slot)
            bucket++;
        most = max(most, bucket - guide.table[slot]);
    }
    scale.search_steps = has_heavy_key || most > MOST_LIMITS_IGNORED ? bit_length(most) : 0;
    *guide.scale = scale;
}

/* Keys and their buckets. Each stage is a short loop over all of them, which keeps a core busy. */
enum { BATCH = 256 };

typedef struct {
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

INLINE void load_batch(HOOKS, Index row, Index first, int count, Guide guide, Batch *batch)
{
    const Scale scale = *guide.scale;
    for (int i = 0; i < count; i += WIDTH) {
        const Keys keys = load_keys(HOOKED, row, first + i, LESSER(WIDTH, count - i));
        batch->keys.vectors[i / WIDTH] = keys;
        batch->buckets.vectors[i / WIDTH] =
            CONVERT(WIDE(uint), OFFSET(scale, ORDER(keys)) >> scale.shift);
    }
    uint *buckets = batch->buckets.each;
    ONE_AT_A_TIME
    for (int i = 0; i < count; i++)
        buckets[i] = guide.table[buckets[i]];
    for (int bit = (int)scale.search_steps - 1; bit >= 0; bit--) {
        global const Key *limits = guide.limits + (1 << bit) - 1;
        ONE_AT_A_TIME
        for (int i = 0; i < count; i++)
            buckets[i] += (uint)(ORDER(batch->keys.each[i]) > limits[buckets[i]]) << bit;
    }
}

/* Worth asking, since steps of one counter cannot overlap. */
INLINE bool are_all_same(const uint *buckets, int count)
{
    if (buckets[0] != buckets[count - 1])
        return false;
    uint differences = 0;
    for (int i = 0; i < count; i++)
        differences |= buckets[i] ^ buckets[0];
    return !differences;
}
