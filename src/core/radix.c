/* From the highest bit in which the keys differ, so that the buckets soon fit a cache. */
#include "core/radix.h"

#include "core/bits.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEW = 48 };

static void insertion_sort(Keyed *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        Keyed item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1].key > item.key; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

void radix_sort(Keyed *items, Keyed *spare, size_t count)
{
    if (count <= FEW) {
        insertion_sort(items, count);
        return;
    }
    uint64_t differences = 0;
    for (size_t i = 0; i < count; i++)
        differences |= items[i].key ^ items->key;
    if (!differences)
        return;
    int shift = 63 - leading_zeros(differences | (DIGITS - 1)) - (DIGIT_BITS - 1);
    size_t places[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        places[(items[i].key >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        places[digit] += places[digit - 1];
    for (size_t i = 0; i < count; i++)
        spare[places[(items[i].key >> shift) % DIGITS]++] = items[i];
    memcpy(items, spare, count * sizeof *items);
    for (size_t digit = 0, start = 0; digit < DIGITS; start = places[digit++])
        radix_sort(items + start, spare, places[digit] - start);
}
