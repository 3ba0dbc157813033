/* A whole work-group shares a block, where blocks are too large and few for teams to fill a GPU.
 * In a round, each work-item guesses a sequence at its byte of the next GROUP, and the path from
 * the first tells which are real. Their output is then made a chunk at a time. */

#define LONGEST_WITH_ONE_EXTRA 269
#define PLACE_BITS 11 /* count to GROUP */
#define BYTES_EACH 4
#define STRIPES_AHEAD 16
#define CHUNK (BYTES_EACH * GROUP)
#define IS_COPY 0x8000 /* marks a chunk's entry that holds the place of another, and not a byte */

/* One side of a pair is written while others still read the other. */
typedef struct Round {
    uint jumps[2][GROUP];  /* the bytes that are made on the way, above the place to land */
    uint2 marks[2][GROUP]; /* of a real sequence: 1 past where its output starts, and its rank */
    uint4 sequences[GROUP / 3 + 1]; /* where they start, and then as in decompress.cl */
    ushort chunk[CHUNK];
    uint first_fault; /* its place in the block, above a byte for its kind */
    uint count, next, end, is_last;
} Round;

/* By pointer jumping. A mark of this round is past `made`, which those of earlier rounds are not.
 */
INLINE uint2 find_mark(local Round *round, uint jump, uint made)
{
    const uint id = get_local_id(0), place_mask = (1 << PLACE_BITS) - 1;
    uint2 mark = (uint2)(id == 0 ? made + 1 : 0, 0);
    for (uint ranks = 1, side = 0; ranks <= GROUP / 3; ranks *= 2, side ^= 1) {
        const uint place = jump & place_mask;
        round->jumps[side][id] = jump;
        if (mark.x > made && place < GROUP)
            round->marks[side][place] = mark + (uint2)(jump >> PLACE_BITS, ranks);
        barrier(CLK_LOCAL_MEM_FENCE);
        mark = mark.x > made ? mark : round->marks[side][id];
        if (place < GROUP)
            jump = jump - place + round->jumps[side][place];
    }
    return mark;
}

/* Lists the sequences that begin in the next GROUP bytes, as far as the first long one. */
INLINE void parse_round(local Round *round, Block block, global const uchar *in, uint at, uint made)
{
    const bool is_stored = block.flags & IS_STORED;
    const uint own = at + get_local_id(0);
    Sequence sequence = {0, block.size, 0, 0, block.size};
    const bool leads_on = !is_stored &&
                          guess_sequence(in, block.size, own, LONGEST_WITH_ONE_EXTRA, &sequence) &&
                          sequence.next - at < GROUP;
    const uint2 mark = find_mark(round,
                                 leads_on ? (sequence.literals + sequence.length) << PLACE_BITS |
                                                (sequence.next - at)
                                          : GROUP,
                                 made);
    const uint start = mark.x - 1, rank = mark.y;
    if (mark.x > made && start <= block.room) {
        const uint fault =
            is_stored ? 0 : take_sequence(in, block.size, own, start, block.room, &sequence);
        if (fault)
            atomic_min(&round->first_fault, own << 8 | fault);
        const uint match = start + sequence.literals;
        round->sequences[rank] =
            (uint4)(start, match, sequence.literals_at - start, sequence.offset);
        if (!leads_on) {
            round->count = rank + 1;
            round->next = sequence.next;
            round->end = match + sequence.length;
            round->is_last = !sequence.length;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* The byte at `at`, unless it copies one of the chunk that starts at `first`. */
INLINE uint find_entry(local const Round *round, global const uchar *in, global const uchar *out,
                       uint first, uint at)
{
    uint rank = 0;
    for (uint step = 1 << highest_lane(round->count); step; step /= 2) {
        if (rank + step < round->count && round->sequences[rank + step].x <= at)
            rank += step;
    }
    const uint4 sequence = round->sequences[rank];
    const uint match = sequence.y, offset = sequence.w;
    if (at < match)
        return in[at + sequence.z];
    const uint source = at - match < offset ? at - offset : match - offset + (at - match) % offset;
    return source < first ? out[source] : IS_COPY | (source - first);
}

INLINE void make_chunk(local Round *round, global const uchar *in, global uchar *out, uint first,
                       uint end)
{
    uint entries[BYTES_EACH];
#pragma unroll
    for (int i = 0; i < BYTES_EACH; i++) {
        const uint at = first + i * GROUP + get_local_id(0);
        entries[i] = at < end ? find_entry(round, in, out, first, at) : 0;
    }
#pragma unroll
    for (int i = 0; i < BYTES_EACH; i++)
        round->chunk[i * GROUP + get_local_id(0)] = entries[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int i = 0; i < BYTES_EACH; i++) {
        const uint at = first + i * GROUP + get_local_id(0);
        while (entries[i] & IS_COPY)
            entries[i] = round->chunk[entries[i] - IS_COPY];
        if (at < end)
            out[at] = entries[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
decompress_large_blocks(global Block *blocks, uint count, global const uchar *input,
                        global uchar *output)
{
    local Round round;
    const uint id = get_local_id(0);
    const Block block = blocks[get_group_id(0)];
    round.marks[0][id] = round.marks[1][id] = 0;
    if (id == 0)
        round.first_fault = UINT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint at = 0, made = 0, fault;
    bool is_done;
    do {
        parse_round(&round, block, input + block.from, at, made);
        fault = round.first_fault == UINT_MAX ? 0 : round.first_fault & 255;
        is_done = fault || round.is_last;
        at = fault ? round.first_fault >> 8 : round.next;
        const uint end = fault ? made : round.end;
        do
            make_chunk(&round, input + block.from, output + block.to, made, end);
        while ((made += CHUNK) < end);
        made = end;
    } while (!is_done);
    if (id == 0) {
        blocks[get_group_id(0)].fault = fault;
        blocks[get_group_id(0)].result = fault ? at : made;
    }
}

/* The group fetches, and four of its work-items each follow one of the checksum's chains. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
verify_large_blocks(global Block *blocks, uint count, global const uchar *input)
{
    local uint words[CHUNK];
    const uint id = get_local_id(0);
    const uint4 start = CHECKSUM_START;
    global Block *block = blocks + get_group_id(0);
    global const uchar *data = input + block->from;
    const uint size = block->size, total = block->flags & HAS_CHECKSUM ? size / 16 * 4 : 0;
    uint chain = id == 0 ? start.x : id == 1 ? start.y : id == 2 ? start.z : start.w, done = 0;
    do {
        for (uint i = id; i < CHUNK && done + i < total; i += GROUP)
            words[i] = load_word(data + 4 * (done + i)) * PRIME_2;
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint stripes = id < 4 ? min(total - done, (uint)CHUNK) / 4 : 0;
        for (uint first = 0; first < stripes; first += STRIPES_AHEAD) {
#pragma unroll
            for (uint i = 0; i < STRIPES_AHEAD; i++) {
                const uint next = TURN(chain + words[4 * (first + i) + id], 13) * PRIME_1;
                chain = first + i < stripes ? next : chain;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    } while ((done += CHUNK) < total);
    words[id] = chain;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0 && block->flags & HAS_CHECKSUM)
        compare_checksum(block, data, checksum_finish(vload4(0, words), data, size));
}
