/* Long rows: a sample sort. All workers deal the items out, stably, into buckets that fit in the
 * cache, and then each bucket is sorted by one. */
#include "ops/order/runs/guide.cl"
#include "ops/order/runs/range.cl"

/* One row's part of everything. A portion is what one worker deals out. */
typedef struct {
    Index number;
    int buckets, portions;
    Guide guide;
    global Index *counts; /* of each portion's items in each bucket */
    global Index *starts; /* of each bucket, and then the end of the last */
    global Index *goals;
    Items items;
} Row;

/* The sample lies where the row's items will. */
NOT_INLINE void take_sample(HOOKS, Row row)
{
    const Index size = row.buckets * SAMPLES_PER_BUCKET, gap = length / size;
    for (Index i = 0; i < size; i++) {
        /* Even steps would be blind to keys with a period. */
        const uint jitter = (uint)((ulong)i * i * 0x9E3779B97F4A7C15 >> 32) % (uint)gap;
        put(row.items, i, (Item){load_key(HOOKED, row.number, share(length, i, size) + jitter)});
    }
    sort_items(row.items, items_from(row.items, size), size, row.goals, size);
    make_guide(row.guide, row.items.keys, row.buckets);
}

NOT_INLINE void count_portion(HOOKS, Row row, int portion)
{
    const long end = share(length, portion + 1, row.portions);
    Index counts[MAX_BUCKETS] = {0};
    for (long at = share(length, portion, row.portions); at < end; at += BATCH) {
        Batch batch;
        const int count = batch.count = MIN(BATCH, end - at);
        load_batch(HOOKED, row.number, at, row.guide, &batch);
        if (has_one_bucket(&batch)) {
            counts[batch.buckets.each[0]] += count;
            continue;
        }
#pragma unroll 4
        for (int i = 0; i < count; i++)
            counts[batch.buckets.each[i]]++;
    }
    for (int bucket = 0; bucket < row.buckets; bucket++)
        row.counts[portion * row.buckets + bucket] = counts[bucket];
}

/* Where a portion's items start in each bucket: after all earlier buckets, and earlier portions. */
INLINE void find_places(Row row, int own, Index *places)
{
    Index place = 0;
    for (int bucket = 0; bucket < row.buckets; bucket++) {
        for (int portion = 0; portion < row.portions; portion++) {
            if (portion == own)
                places[bucket] = place;
            place += row.counts[portion * row.buckets + bucket];
        }
    }
    for (int bucket = 0; own == 0 && bucket <= row.buckets; bucket++)
        row.starts[bucket] = bucket < row.buckets ? places[bucket] : place;
}

INLINE void deal_batch(const Batch *batch, Index first, Items items, Index *places)
{
    const int count = batch->count;
    const uint *buckets = batch->buckets.each;
    if (has_one_bucket(batch)) {
        const long place = places[buckets[0]];
        for (int i = 0; i < count; i++)
            put(items, place + i, (Item){batch->keys.each[i], first + i});
        places[buckets[0]] += count;
        return;
    }
    /* Two loops, so that no counter waits on the address of an item. */
    Index taken[BATCH];
    ONE_AT_A_TIME
    for (int i = 0; i < count; i++)
        taken[i] = places[buckets[i]]++;
    ONE_AT_A_TIME
    for (int i = 0; i < count; i++) {
        const Index place = taken[i];
        put(items, place, (Item){batch->keys.each[i], first + i});
#if CLANG_BUILTINS
        /* There are more streams here than a CPU follows by itself. */
        PREFETCH(items.keys + place, 64);
        if (HAS_POSITIONS)
            PREFETCH(items.positions + place, 64);
#endif
    }
}

NOT_INLINE void deal_portion(HOOKS, Row row, int portion)
{
    const long end = share(length, portion + 1, row.portions);
    Index places[MAX_BUCKETS];
    find_places(row, portion, places);
    for (long at = share(length, portion, row.portions); at < end; at += BATCH) {
        Batch batch;
        batch.count = MIN(BATCH, end - at);
        load_batch(HOOKED, row.number, at, row.guide, &batch);
        deal_batch(&batch, at, row.items, places);
    }
}

/* A row has as many equal slices as buckets. A bucket belongs to the slice where it starts, unless
 * it holds one key: that needs no sorting, and may be huge, so the slices share it. */
NOT_INLINE void finish_slice(HOOKS, Row row, int slice, Items spare, Index room)
{
    const Index from = share(length, slice, row.buckets),
                to = share(length, slice + 1, row.buckets);
    for (int bucket = 0; row.starts[bucket] < to; bucket++) {
        Index first = row.starts[bucket], end = row.starts[bucket + 1];
        if (end <= from)
            continue;
        if (holds_one_key(row.guide, bucket)) {
            first = max(first, from);
            end = min(end, to);
        } else if (first >= from) {
            sort_items(items_from(row.items, first), spare, room, row.goals + first / BLOCK,
                       end - first);
        } else {
            continue;
        }
        store_items(HOOKED, row.number, first, items_from(row.items, first), end - first);
    }
}

INLINE Row move_to_row(Row row, Index number, Index length)
{
    row.number = number;
    row.guide.scale += number;
    row.guide.limits += number * row.buckets * 2;
    row.guide.table += number * row.buckets * SLOTS_PER_BUCKET;
    row.counts += number * row.portions * row.buckets;
    row.starts += number * (row.buckets + 1);
    row.goals += number * (length / BLOCK);
    row.items = items_from(row.items, number * length);
    return row;
}

/* In the order of their launches. */
enum { STEP_SAMPLE, STEP_COUNT, STEP_DEAL, STEP_FINISH };

/* One kernel for all four steps builds in half the time of four. */
kernel void sample_sort(HOOKS, Index step_number, Index buckets, Index portions,
                        global Scale *scales, global Key *limits, global ushort *tables,
                        global Index *counts, global Index *starts, global Index *goals,
                        global Key *keys, global Origin *positions, global Key *spare_keys,
                        global Origin *spare_positions, Index room, global uint *tickets)
{
    const Index worker = get_global_id(0);
    const Row first = {0,      buckets, portions, {scales, limits, tables},
                       counts, starts,  goals,    {keys, positions}};
    if (step_number == STEP_SAMPLE) {
        take_sample(HOOKED, move_to_row(first, worker, length));
        if (worker == 0)
            *tickets = 0;
    } else if (step_number == STEP_COUNT) {
        count_portion(HOOKED, move_to_row(first, worker / portions, length), worker % portions);
    } else if (step_number == STEP_DEAL) {
        deal_portion(HOOKED, move_to_row(first, worker / portions, length), worker % portions);
    } else {
        /* Slices differ in cost, so each worker takes the next as soon as it is free. */
        const Items spare = items_from((Items){spare_keys, spare_positions}, worker * room);
        for (Index ticket; (ticket = atomic_inc(tickets)) < rows * buckets;)
            finish_slice(HOOKED, move_to_row(first, ticket / buckets, length), ticket % buckets,
                         spare, room);
    }
}
