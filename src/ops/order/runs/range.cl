/* One worker's stable sort of any number of items, in place. It orders them by as many leading bits
 * as make ties rare, and then does the same to each run of ties that is out of order. */
#include "ops/order/runs/blocks.cl"

enum {
    MAX_INSERTED = 24,
    SURPLUS_BITS = 8, /* beyond those that number the items, so that under 1% of them tie */
    PART_BITS = 14,   /* number the items of a part that a partition aims at */
    MIN_BITS = 4,     /* that a level takes from the keys */
    MAX_LEVELS = 64 / MIN_BITS,
};

/* A stretch of items that are in order by their prefixes, and in full before `first`. */
typedef struct {
    Index first, end;
    Prefix prefix;
} Stretch;

INLINE void insertion_sort(Items items, int count)
{
    for (int next = 1; next < count; next++) {
        const Item item = get(items, next);
        int at = next;
        for (; at > 0 && ORDER(items.keys[at - 1]) > ORDER(item.key); at--)
            put(items, at, get(items, at - 1));
        put(items, at, item);
    }
}

/* The first place after `first` whose key is less than the one before it, or else `end`. */
INLINE Index find_descent(global const Key *keys, Index first, Index end)
{
    Index at = first + 1;
    for (; at + WIDTH <= end; at += WIDTH) {
        if (ANY(ORDER(read_keys(keys + at)) < ORDER(read_keys(keys + at - 1))))
            break;
    }
    while (at < end && ORDER(keys[at]) >= ORDER(keys[at - 1]))
        at++;
    return MIN(at, end);
}

/* The prefix that has all the bits in which the keys differ; `bits` is how many it has. */
INLINE Prefix survey(global const Key *keys, Index count, int *bits)
{
    const Key first = ORDER(keys[0]);
    Key least = first, greatest = first, differences = 0;
    Index at = 0;
    if (count >= 4 * WIDTH) {
        Lanes lows = {(Keys)first}, highs = lows, changes = {(Keys)0};
        for (; at + WIDTH <= count; at += WIDTH) {
            const Keys next = ORDER(read_keys(keys + at));
            lows.all = next < lows.all ? next : lows.all;
            highs.all = next > highs.all ? next : highs.all;
            changes.all |= next ^ first;
        }
        for (int lane = 0; lane < WIDTH; lane++) {
            least = MIN(lows.each[lane], least);
            greatest = highs.each[lane] > greatest ? highs.each[lane] : greatest;
            differences |= changes.each[lane];
        }
    }
    for (; at < count; at++) {
        const Key key = ORDER(keys[at]);
        least = key < least ? key : least;
        greatest = key > greatest ? key : greatest;
        differences |= key ^ first;
    }
    const int shift = bit_length(differences & -differences) - 1;
    *bits = bit_length(greatest - least) - shift;
    return (Prefix){least, shift};
}

/* Gives whether that leaves them in full order; if not, they are in order by `prefix`. */
INLINE bool sort_roughly(Items items, Items spare, Index room, global Index *goals, Index count,
                         Prefix *prefix)
{
    if (count <= MAX_INSERTED) {
        insertion_sort(items, count);
        return true;
    }
    if (find_descent(items.keys, 0, count) == count)
        return true;
    int bits;
    *prefix = survey(items.keys, count, &bits);
    const int count_bits = bit_length(count - 1);
    const int wanted = count > room ? clamp(count_bits - PART_BITS, MIN_BITS, BLOCK_DIGIT_BITS)
                                    : MIN(count_bits + SURPLUS_BITS, 2 * MAX_DIGIT_BITS);
    const int taken = MIN(bits, wanted);
    prefix->shift += bits - taken;
    if (count > room)
        partition_in_place(items, spare, goals, count, *prefix);
    else if (taken <= MIN(count_bits + 1, MAX_DIGIT_BITS))
        sort_by_one_digit(items, spare, count, *prefix, taken);
    else
        sort_by_two_digits(items, spare, count, *prefix, taken);
    return taken == bits;
}

/* Takes the next run of ties that is out of order off the stretch. Gives whether there was one. */
INLINE bool take_ties(global const Key *keys, Stretch *stretch, Index *first, Index *end)
{
    const Index descent = find_descent(keys, stretch->first, stretch->end);
    if (descent == stretch->end)
        return false;
    const Key shared = prefix_of(keys[descent], stretch->prefix);
    *first = descent - 1;
    *end = descent + 1;
    while (*first > stretch->first && prefix_of(keys[*first - 1], stretch->prefix) == shared)
        --*first;
    while (*end < stretch->end && prefix_of(keys[*end], stretch->prefix) == shared)
        ++*end;
    stretch->first = *end;
    return true;
}

/* `spare` holds `room` items. To sort more takes `goals`, and room for a partition's blocks. */
NOT_INLINE void sort_items(Items items, Items spare, Index room, global Index *goals, Index count)
{
    Stretch levels[MAX_LEVELS];
    int depth = 0;
    Index first = 0, end = count;
    do {
        Prefix prefix;
        if (!sort_roughly(items_from(items, first), spare, room, goals, end - first, &prefix))
            levels[depth++] = (Stretch){first, end, prefix};
        while (depth > 0 && !take_ties(items.keys, &levels[depth - 1], &first, &end))
            depth--;
    } while (depth > 0);
}
