/* A team takes 32 places at a time. Each lane finds its own match, the team picks those that a
 * greedy parse would meet, and each picked lane writes its own sequence. Of lanes with one hash
 * only the last enters the table, so the output never depends on timing. */

#define LONG_MATCH 36 /* where a lane stops comparing: past the 32 places, from any of them */

/* The nearest earlier place with the same hash, or 0. */
INLINE uint find_source(local Team *team, local ushort *table, uint at, uint word)
{
    uint hash = word * PRIME_1 >> (32 - TABLE_BITS), source = table[hash];
    uint peers = team_peers(team, hash, TABLE_BITS), earlier = peers & lanes_below();
    team_sync();
    if (highest_lane(peers) == lane_number())
        table[hash] = at;
    team_sync();
    return earlier ? at - lane_number() + highest_lane(earlier) : source;
}

/* Stops at LONG_MATCH, or a little short of the block's last literals. */
INLINE uint measure_match(global const uchar *in, uint size, uint at, uint source, uint word)
{
    if (load_word(in + source) != word)
        return 0;
    uint length = SHORTEST_MATCH;
#pragma unroll 1
    for (; length < LONG_MATCH && at + length + 8 + LAST_LITERALS <= size; length += 8) {
        global const uchar *here = in + at + length, *there = in + source + length;
        uint low = load_word(here) ^ load_word(there);
        uint high = load_word(here + 4) ^ load_word(there + 4);
        if (low | high)
            return length + (low ? 0 : 4) + lowest_lane(low ? low : high) / 8;
    }
    return length;
}

/* By the whole team, 128 bytes at a time. */
INLINE uint extend_match(local Team *team, global const uchar *in, uint size, uint end, uint offset,
                         bool goes_on)
{
    while (goes_on) {
        uint at = end + 4 * lane_number(), difference = 1;
        if (at + 4 + LAST_LITERALS <= size)
            difference = load_word(in + at) ^ load_word(in + at - offset);
        uint stop = lowest_lane(team_ballot(team, difference));
        goes_on = stop == 32;
        end += 4 * stop + team_shuffle(team, lowest_lane(difference) / 8 % 4, stop);
    }
    return end;
}

/* The lanes whose matches are taken. A match gives way to a longer one in the next lane. */
INLINE uint pick_matches(local Team *team, uint length)
{
    uint lane = lane_number(), rival = team_shuffle(team, length, min(lane + 1, 31u));
    uint offered = team_ballot(team, length && rival <= length + 1);
    uint after = lane + length < 32 ? offered >> (lane + length) : 0;
    uint next = after ? lane + length + lowest_lane(after) : lane;
    return team_path(team, next, lowest_lane(offered), 3) & offered;
}

typedef struct Progress {
    uint at;     /* the first of the next 32 places */
    uint anchor; /* the first literal that is not written yet */
    uint made;
} Progress;

/* `end` and `offset` are of this lane's match, and `byte` is the input at its place. */
INLINE void put_sequences(local Team *team, global const uchar *in, global uchar *out,
                          Progress *progress, uint picked, uint end, uint offset, uchar byte)
{
    uint lane = lane_number(), at = progress->at + lane, before = picked & lanes_below();
    uint start = team_shuffle(team, end, highest_lane(before));
    start = before ? start : progress->anchor;
    bool is_picked = picked >> lane & 1;
    uint literals = at - start, length_code = end - at - SHORTEST_MATCH;
    uint head = 1 + extra_bytes(literals), tail = 2 + extra_bytes(length_code);
    uint through = progress->made + team_sum_through(team, is_picked ? head + literals + tail : 0);
    if (is_picked) {
        global uchar *token = out + through - tail - literals - head, *after = out + through - tail;
        *token = min(literals, 15u) << 4 | min(length_code, 15u);
        put_extra(token + 1, literals);
        after[0] = offset;
        after[1] = offset >> 8;
        put_extra(after + 2, length_code);
    }
    /* A literal moves by as much as the next picked lane's place does. */
    uint later = picked >> lane;
    uint move = team_shuffle(team, through - tail - at, lane + lowest_lane(later));
    if (later && !is_picked && at >= start)
        out[at + move] = byte;
    uint waiting_to = progress->anchor + team_shuffle(team, move, 0);
    if (picked)
        copy_bytes(out + waiting_to, in + progress->anchor, progress->at - progress->anchor);
    progress->made = team_shuffle(team, through, 31);
}

INLINE void compress_places(local Team *team, local ushort *table, global const uchar *in,
                            uint size, global uchar *out, Progress *progress)
{
    uint at = progress->at + lane_number();
    bool may_match = at + LAST_MATCH <= size;
    uint word = may_match ? load_word(in + at) : 0, source = find_source(team, table, at, word);
    uint length = may_match && source < at ? measure_match(in, size, at, source, word) : 0;
    uint picked = pick_matches(team, length), last = highest_lane(picked);
    /* The rest then does nothing. Barriers under a condition are too much for some compilers. */
    if (INLINE_PTX && !picked) {
        progress->at += 32;
        return;
    }
    uint match = team_shuffle(team, length << 16 | ((at - source) & 0xFFFF), last);
    uint end = extend_match(team, in, size, progress->at + last + (match >> 16), match & 0xFFFF,
                            picked && match >> 16 == LONG_MATCH);
    put_sequences(team, in, out, progress, picked, lane_number() == last ? end : at + length,
                  at - source, word);
    progress->anchor = picked ? end : progress->anchor;
    progress->at = max(progress->at + 32, progress->anchor);
}

kernel void compress_blocks(global Block *blocks, uint count, global const uchar *input,
                            global uchar *slots)
{
    local Team teams[TEAMS];
    local ushort tables[TEAMS][1 << TABLE_BITS];
    if (TEAMS > 1 && block_number() >= count)
        return;
    global Block *block = blocks + block_number();
    global const uchar *in = input + block->from;
    global uchar *out = slots + block->to;
    local ushort *table = tables[team_number()];
    for (uint i = lane_number(); i < 1 << TABLE_BITS; i += 32)
        table[i] = 0;
    team_sync();
    uint size = block->size;
    Progress progress = {0, 0, 0};
    while (progress.at + LAST_MATCH <= size)
        compress_places(teams + team_number(), table, in, size, out, &progress);
    uint literals = size - progress.anchor;
    uint literals_at = progress.made + 1 + extra_bytes(literals);
    if (literals_at + literals < size)
        copy_bytes(out + literals_at, in + progress.anchor, literals);
    if (lane_number() == 0) {
        out[progress.made] = min(literals, 15u) << 4;
        put_extra(out + progress.made + 1, literals);
        block->result = literals_at + literals;
    }
}
