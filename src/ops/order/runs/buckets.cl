/* Long rows: a sample sort. All workers deal the items out, stably, into buckets that fit in the
 * cache, and then each bucket is sorted by one. */
#include "ops/order/runs/guide.cl"
#include "ops/order/runs/range.cl"

#define GUIDES global Scale *scales, global Key *limits, global ushort *tables, Index buckets
#define GUIDE(row)                                                                                 \
    ((Guide){scales + (row), limits + (row)*buckets * 2, tables + (row)*buckets * SLOTS_PER_BUCKET})

/* One worker a row. The sample lies where the row's items will. */
kernel void make_guides(HOOKS, GUIDES, global Key *keys, global Origin *positions,
                        global uint *tickets)
{
    const Index row = get_global_id(0), size = buckets * SAMPLES_PER_BUCKET, gap = length / size;
    const Items sample = items_from((Items){keys, positions}, row * length);
    for (Index i = 0; i < size; i++) {
        /* Even steps would be blind to keys with a period. */
        const uint jitter = (uint)((ulong)i * i * 0x9E3779B97F4A7C15 >> 32) % (uint)gap;
        put(sample, i, (Item){load_key(HOOKED, row, share(length, i, size) + jitter)});
    }
    sort_items(sample, items_from(sample, size), 0, size);
    make_guide(GUIDE(row), sample.keys, buckets);
    if (row == 0)
        *tickets = 0;
}

/* The part of a row that one worker deals out. */
typedef struct {
    Index row, number, first, end;
} Chunk;

INLINE Chunk own_chunk(Index length, Index chunks)
{
    const Index row = get_global_id(0) / chunks, number = get_global_id(0) % chunks;
    return (Chunk){row, number, share(length, number, chunks), share(length, number + 1, chunks)};
}

INLINE void count_batch(const Batch *batch, int count, Index *counts)
{
    const uint *buckets = batch->buckets.each;
    if (are_all_same(buckets, count)) {
        counts[buckets[0]] += count;
        return;
    }
#pragma unroll 4
    for (int i = 0; i < count; i++)
        counts[buckets[i]]++;
}

kernel void count_buckets(HOOKS, GUIDES, Index chunks, global Index *counts)
{
    const Chunk chunk = own_chunk(length, chunks);
    Index own[MOST_BUCKETS] = {0};
    for (long at = chunk.first; at < chunk.end; at += BATCH) {
        const int count = LESSER(BATCH, chunk.end - at);
        Batch batch;
        load_batch(HOOKED, chunk.row, at, count, GUIDE(chunk.row), &batch);
        count_batch(&batch, count, own);
    }
    for (Index bucket = 0; bucket < buckets; bucket++)
        counts[get_global_id(0) * buckets + bucket] = own[bucket];
}

/* Where a chunk's items start in each bucket: after all earlier buckets, and earlier chunks. */
INLINE void find_places(Index *places, global const Index *counts, int buckets, int chunks, int own)
{
    Index place = 0;
    for (int bucket = 0; bucket < buckets; bucket++) {
        for (int chunk = 0; chunk < chunks; chunk++) {
            if (chunk == own)
                places[bucket] = place;
            place += counts[chunk * buckets + bucket];
        }
    }
}

INLINE void deal_batch(const Batch *batch, int count, Index first, Items items, Index *places)
{
    const uint *buckets = batch->buckets.each;
    if (are_all_same(buckets, count)) {
        const long place = places[buckets[0]];
        for (int i = 0; i < count; i++)
            put(items, place + i, (Item){batch->keys.each[i], first + i});
        places[buckets[0]] += count;
        return;
    }
#pragma unroll 4
    for (int i = 0; i < count; i++) {
        const Index place = places[buckets[i]]++;
        put(items, place, (Item){batch->keys.each[i], first + i});
#if CLANG_BUILTINS
        /* There are more streams here than a CPU follows by itself. */
        PREFETCH(items.keys + place, 64);
        if (HAS_POSITIONS)
            PREFETCH(items.positions + place, 64);
#endif
    }
}

kernel void fill_buckets(HOOKS, GUIDES, Index chunks, global const Index *counts,
                         global Index *starts, global Key *keys, global Origin *positions)
{
    const Chunk chunk = own_chunk(length, chunks);
    const Items items = items_from((Items){keys, positions}, chunk.row * length);
    Index places[MOST_BUCKETS];
    find_places(places, counts + chunk.row * chunks * buckets, buckets, chunks, chunk.number);
    for (Index bucket = 0; chunk.number == 0 && bucket < buckets; bucket++)
        starts[chunk.row * buckets + bucket] = places[bucket];

    for (long at = chunk.first; at < chunk.end; at += BATCH) {
        const int count = LESSER(BATCH, chunk.end - at);
        Batch batch;
        load_batch(HOOKED, chunk.row, at, count, GUIDE(chunk.row), &batch);
        deal_batch(&batch, count, at, items, places);
    }
}

/* Buckets differ in cost, so each worker takes the next as soon as it is free. */
kernel void sort_buckets(HOOKS, Index buckets, global const Index *starts, global Key *keys,
                         global Origin *positions, global Key *spare_keys,
                         global Origin *spare_positions, global Index *goals, global uint *tickets)
{
    const Items spare =
        items_from((Items){spare_keys, spare_positions}, get_global_id(0) * CAPACITY);
    for (Index ticket; (ticket = atomic_inc(tickets)) < rows * buckets;) {
        const Index row = ticket / buckets, first = starts[ticket];
        const Index count = ((ticket + 1) % buckets ? starts[ticket + 1] : length) - first;
        const Items items = items_from((Items){keys, positions}, row * length + first);
        sort_items(items, spare, goals + (row * length + first) / BLOCK, count);
        store_items(HOOKED, row, first, items, count);
    }
}
