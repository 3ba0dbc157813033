/* Sorting by leading bits, as in MSD radix sort, for items that fit in the cache. */
#include "ops/order/runs/items.cl"

/* The number that a key's bits make from `shift` up, once `least` is taken off it. */
typedef struct {
    Key least;
    int shift;
} Prefix;

INLINE Key prefix_of(Key key, Prefix prefix)
{
    return (Key)(ORDER(key) - prefix.least) >> prefix.shift;
}

INLINE int bit_length(ulong number)
{
    return 64 - (int)clz(number);
}

typedef uint Place;

enum { MAX_DIGIT_BITS = 12 };

INLINE void clear_places(Place *places, int digits)
{
    for (int digit = 0; digit < digits; digit++)
        places[digit] = 0;
}

INLINE void counts_to_places(Place *places, int digits)
{
    Place place = 0;
    for (int digit = 0; digit < digits; digit++) {
        const Place count = places[digit];
        places[digit] = place;
        place += count;
    }
}

INLINE void distribute(Items to, Items from, int count, Prefix prefix, uint mask, Place *places)
{
#pragma unroll 4
    for (int at = 0; at < count; at++) {
        const Item item = get(from, at);
        put(to, places[prefix_of(item.key, prefix) & mask]++, item);
    }
}

INLINE void sort_by_one_digit(Items items, Items spare, int count, Prefix prefix, int bits)
{
    Place places[1 << MAX_DIGIT_BITS];
    clear_places(places, 1 << bits);
#pragma unroll 4
    for (int at = 0; at < count; at++)
        places[prefix_of(items.keys[at], prefix)]++;
    counts_to_places(places, 1 << bits);
    distribute(spare, items, count, prefix, ~0u, places);
    copy_items(items, spare, count);
}

INLINE void sort_by_two_digits(Items items, Items spare, int count, Prefix prefix, int bits)
{
    Place low[1 << MAX_DIGIT_BITS], high[1 << MAX_DIGIT_BITS];
    const int low_bits = bits / 2, high_bits = bits - low_bits;
    const uint low_mask = (1u << low_bits) - 1;
    clear_places(low, 1 << low_bits);
    clear_places(high, 1 << high_bits);
#pragma unroll 4
    for (int at = 0; at < count; at++) {
        const uint both = (uint)prefix_of(items.keys[at], prefix);
        low[both & low_mask]++;
        high[both >> low_bits]++;
    }
    counts_to_places(low, 1 << low_bits);
    counts_to_places(high, 1 << high_bits);
    distribute(spare, items, count, prefix, low_mask, low);
    distribute(items, spare, count, (Prefix){prefix.least, prefix.shift + low_bits}, ~0u, high);
}
