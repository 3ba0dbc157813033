/* Greedy matching against the last place that had the same hash. */

#define PATIENCE_BITS 6 /* the stride grows by one after every 2^this misses */

/* Of five bytes: matches of four save next to nothing, and cost a sequence's time. */
INLINE size_t hash_at(global const uchar *place)
{
    return (AT(ulong, place) << 24) * 0x9E3779B97F4A7C15ul >> (64 - TABLE_BITS);
}

/* Moves `*at` to the next match, and gives its source. False if none starts by `last`. */
INLINE bool find_match(global const uchar *in, size_t last, ushort *table, size_t *at,
                       size_t *source)
{
    for (size_t tries = 1 << PATIENCE_BITS; *at <= last; *at += tries++ >> PATIENCE_BITS) {
        ushort *entry = table + hash_at(in + *at);
        *source = *entry;
        *entry = *at;
        if (AT(uint, in + *source) == AT(uint, in + *at))
            return true;
    }
    return false;
}

INLINE size_t end_of_match(global const uchar *in, size_t at, size_t offset, size_t limit)
{
    for (; LIKELY(at + 8 <= limit); at += 8) {
        ulong difference = AT(ulong, in + at) ^ AT(ulong, in + at - offset);
        if (difference)
            return at + TRAILING_ZEROS(difference) / 8;
    }
    while (at < limit && in[at] == in[at - offset])
        at++;
    return at;
}

INLINE global uchar *put_token(global uchar *out, size_t literals, size_t length_code)
{
    *out = (literals < 15 ? literals : 15) << 4 | (length_code < 15 ? length_code : 15);
    return put_extra(out + 1, literals);
}

kernel void compress_blocks(global Block *blocks, uint count, global const uchar *input,
                            global uchar *slots)
{
    global Block *block = blocks + block_number();
    global const uchar *in = input + block->from;
    global uchar *out = slots + block->to;
    size_t size = block->size, anchor = 0, at = 1, source;
    size_t last = size > LAST_MATCH ? size - LAST_MATCH : 0;
    ushort table[1 << TABLE_BITS] = {0};
    while (find_match(in, last, table, &at, &source)) {
        size_t offset = at - source;
        size_t end = end_of_match(in, at + SHORTEST_MATCH, offset, size - LAST_LITERALS);
        while (at > anchor && at > offset && in[at - 1] == in[at - 1 - offset])
            at--;
        size_t literals = at - anchor, length_code = end - at - SHORTEST_MATCH;
        out = put_token(out, literals, length_code);
        if (LIKELY(at + 16 <= size))
            copy_roughly(out, in + anchor, literals);
        else
            copy_bytes(out, in + anchor, literals);
        AT(ushort, out + literals) = offset;
        out = put_extra(out + literals + 2, length_code);
        anchor = at = end;
        if (LIKELY(end <= last))
            table[hash_at(in + end - 2)] = end - 2;
    }
    out = put_token(out, size - anchor, 0);
    block->result = out + (size - anchor) - (slots + block->to);
    if (block->result < size)
        copy_bytes(out, in + anchor, size - anchor);
}
