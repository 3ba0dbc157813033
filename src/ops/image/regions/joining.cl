/* Joins runs that touch. A work-item has a span of words: a band of rows on a CPU, which it joins
 * by itself, and one word on a GPU. Between spans, roots are hooked atomically, as in ECL-CC. */
#include "ops/image/regions/runs.cl"

#define EACH_WORD(place, task)                                                                     \
    for (Index place = (task)*span, end_ = MIN(place + span, words); place < end_; place++)
#define EACH_SPAN(task) EACH_TASK (task, (words - 1) / span + 1)

/* One bit from each byte. */
INLINE ulong gather_bits(ulong2 bytes, int bit)
{
    const ulong ones = 0x0101010101010101UL, gathering = 0x0102040810204080UL;
    return (bytes.lo >> bit & ones) * gathering >> 56 |
           (bytes.hi >> bit & ones) * gathering >> 56 << 8;
}

/* The seeds follow all the words. */
INLINE void pack_word(HOOKS, FOREST, Index y, Index x, Index place)
{
    ulong word = 0, seeds = 0;
    UNROLLED (part, 64 / WIDTH) {
        const int lanes = MIN(length - x - part * WIDTH, WIDTH);
        if (lanes > 0) {
            const ulong2 bytes = as_ulong2(load(HOOKED, y, x + part * WIDTH, lanes));
            word |= gather_bits(bytes, 0) << part * WIDTH;
            seeds |= gather_bits(bytes, 1) << part * WIDTH;
        }
    }
    word &= length - x < 64 ? (1UL << (length - x)) - 1 : ~0UL;
    bits[place] = word;
    tallies[place] = 0;
    if (HAS_SEEDS)
        bits[words + place] = seeds & word;
    for (uint run = 32 * place, end = run + popcount(STARTS(word)); run < end; run++)
        PARENT(run) = run;
}

/* It halves the path on its way, which others may be doing too. */
INLINE uint find_root(FOREST, uint run)
{
    uint parent = PARENT(run);
    for (uint next; (next = PARENT(parent)) != parent; run = parent, parent = next)
        PARENT(run) = next;
    return parent;
}

INLINE void unite(FOREST, uint a, uint b, bool is_alone)
{
    a = find_root(IN_FOREST, a);
    b = find_root(IN_FOREST, b);
    while (a != b) {
        const uint first = min(a, b), last = max(a, b);
        if (is_alone) {
            PARENT(last) = first;
            return;
        }
        const uint found = atomic_cmpxchg(&PARENT(last), last, first);
        a = first;
        b = found == last ? first : found;
    }
}

INLINE void join_left(FOREST, Index place, Index column, bool is_alone)
{
    if (column && bits[place] & bits[place - 1] >> 63)
        unite(IN_FOREST, 32 * place, run_at(bits[place - 1], place - 1, 63), is_alone);
}

/* Only where the two are not joined already, by way of their neighbours. */
INLINE void join_above(FOREST, Index place, Index column, bool is_alone)
{
    const Index up = place - across;
    const ulong own = bits[place], above = bits[up];
    if (!own)
        return;
    const bool has_right = JOINS_CORNERS && column + 1 < across;
    const ulong own_left = own << 1 | (column ? bits[place - 1] >> 63 : 0),
                above_left = above << 1 | (column ? bits[up - 1] >> 63 : 0),
                own_right = own >> 1 | (has_right ? bits[place + 1] << 63 : 0),
                above_right = above >> 1 | (has_right ? bits[up + 1] << 63 : 0);
    const ulong to_left = JOINS_CORNERS ? own & ~above & above_left & ~own_left : 0,
                to_right = JOINS_CORNERS ? own & ~above & above_right & ~own_right : 0;
    ulong contacts = (own & above & ~(own_left & above_left)) | to_left | to_right;
    ulong lefts = to_left;
    while (contacts) {
        const ulong lowest = contacts & -contacts;
        const int bit = LOWEST_BIT(contacts);
        const int other = bit + (lefts & lowest ? -1 : to_right & lowest ? 1 : 0);
        const Index beside = up + (other >> 6);
        unite(IN_FOREST, run_at(own, place, bit), run_at(bits[beside], beside, other & 63),
              is_alone);
        contacts ^= lowest & ~(lefts & to_right);
        lefts &= ~lowest;
    }
}

KERNEL(GROUP) void find_runs(HOOKS, FOREST)
{
    EACH_SPAN(task)
    {
        const Index first = task * span, end = MIN(first + span, words);
#if LONG_RUNS
        for (Index start = first, y = first / across; start < end; start += across, y++) {
            for (Index column = 0; column < across; column++)
                pack_word(HOOKED, IN_FOREST, y, 64 * column, start + column);
            for (Index column = 0; column < across; column++) {
                join_left(IN_FOREST, start + column, column, true);
                if (start > first)
                    join_above(IN_FOREST, start + column, column, true);
            }
        }
#else
        pack_word(HOOKED, IN_FOREST, first / across, first % across * 64, first);
#endif
    }
}

KERNEL(GROUP) void join_spans(HOOKS, FOREST)
{
    EACH_SPAN(task)
    {
        for (Index place = task * span; place < task * span + MIN(span, across); place++) {
            if (!LONG_RUNS)
                join_left(IN_FOREST, place, place % across, false);
            if (place >= across)
                join_above(IN_FOREST, place, place % across, false);
        }
    }
}

/* Each run's parent becomes its root. */
KERNEL(GROUP) void find_roots(HOOKS, FOREST)
{
    EACH_SPAN(task)
    {
        EACH_WORD(place, task)
        {
            const ulong word = bits[place];
            uint roots = 0;
            for (uint run = 32 * place, end = run + popcount(STARTS(word)); run < end; run++) {
                uint root = PARENT(run);
                for (uint next; (next = PARENT(root)) != root;)
                    root = next;
                PARENT(run) = root;
                roots |= (uint)(root == run) << run % 32;
            }
            if (!HAS_SEEDS)
                tallies[place] = roots;
            for (ulong seeds = HAS_SEEDS ? bits[words + place] : 0; seeds;
                 seeds &= word + (seeds & -seeds)) {
                const uint run = run_at(word, place, LOWEST_BIT(seeds)), root = PARENT(run);
                if (!(((global volatile uint *)tallies)[root / 32] >> root % 32 & 1))
                    atomic_or(tallies + root / 32, 1u << root % 32);
            }
        }
    }
}

KERNEL(GROUP) void count_roots(HOOKS, FOREST)
{
    global const uint *restrict roots = tallies;
    global uint *restrict before = tallies + words;
    EACH_TASK (section, ((words - 1) >> shift) + 1) {
        uint count = 0;
#pragma unroll 16
        for (Index place = section << shift; place < MIN((section + 1) << shift, words); place++) {
            before[place] = count;
            count += popcount(roots[place]);
        }
        tallies[2 * words + section] = count;
    }
}

KERNEL(GROUP) void add_up_sections(HOOKS, FOREST)
{
    global uint *counts = tallies + 2 * words;
    uint total = 0;
    for (Index section = 0; get_global_id(0) == 0 && section <= (words - 1) >> shift; section++) {
        const uint count = counts[section];
        counts[section] = total;
        total += count;
    }
}
