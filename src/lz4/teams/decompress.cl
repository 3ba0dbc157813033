/* In a round, each lane reads a sequence as if one began at its byte of the next 32, and the path
 * from lane 0 tells which really do. Their output is then made 32 bytes at a time, a byte a lane.
 * A sequence that is long, last or faulty ends the path, and is taken on its own. */

#define LONGEST_EXTRA 160 /* past this, a wide copy is quicker */

typedef struct Scratch {
    uint4 sequences[16]; /* where the literals end, how far they move, and the match's offset */
    uint starts[32];     /* a chunk's place, at each of its bytes that begins a sequence */
    Team team;
} Scratch;

/* A chunk is stored only when the next is about to load, so parsing hides the wait for memory. */
typedef struct Chunk {
    uint at, count;
    uint byte, root; /* what this lane loaded, and the lane whose byte it is to store */
} Chunk;

typedef struct Decoding {
    global const uchar *in;
    global uchar *out;
    uint size, room, at, made, fault;
    bool is_done;
    Chunk chunk;
} Decoding;

INLINE void store_chunk(local Team *team, Decoding *decoding)
{
    Chunk *chunk = &decoding->chunk;
    uint byte = team_shuffle(team, chunk->byte, chunk->root);
    if (lane_number() < chunk->count)
        decoding->out[chunk->at + lane_number()] = byte;
    chunk->count = 0;
    team_sync();
}

/* False unless a sequence here would lie within the block, with more to follow, and have neither
 * length past `longest`. */
INLINE bool guess_sequence(global const uchar *in, uint size, uint at, uint longest,
                           Sequence *sequence)
{
    uint last = size - 1, token = in[min(at, last)], first_extra = in[min(at + 1, last)];
    bool has_many = token >= 0xF0, is_long = (token & 15) == 15;
    sequence->literals_at = at + 1 + has_many;
    sequence->literals = (token >> 4) + (has_many ? first_extra : 0);
    uint after = sequence->literals_at + sequence->literals;
    global const uchar *tail = in + after;
    bool fits = after + 3 <= last;
    sequence->offset = fits ? tail[0] | tail[1] << 8 : 0;
    sequence->length = (token & 15) + SHORTEST_MATCH + (fits && is_long ? tail[2] : 0);
    sequence->next = after + 2 + is_long;
    return fits && max(sequence->literals, sequence->length) <= longest;
}

/* `start` is where this lane's sequence begins in the output, or 0xFFFFFFFF if it has none. */
INLINE void make_bytes(local Scratch *scratch, Decoding *decoding, uint start, uint end)
{
    uint lane = lane_number(), begun = 0;
    for (uint first = decoding->made; first < end; first += 32) {
        if (start >= first && start < first + 32)
            scratch->starts[start - first] = first;
        team_sync();
        uint starts = team_ballot(&scratch->team, scratch->starts[lane] == first);
        uint4 sequence = scratch->sequences[begun + popcount(starts << (31 - lane)) - 1];
        begun += popcount(starts);
        uint at = first + lane;
        bool is_literal = at < sequence.x, is_near = !is_literal && sequence.z <= lane;
        uint root = team_root(&scratch->team, is_near && at < end ? lane - sequence.z : lane);
        global const uchar *source =
            is_literal ? decoding->in + (at + sequence.y) : decoding->out + (at - sequence.z);
        store_chunk(&scratch->team, decoding);
        uint byte = at < end && !is_near ? *source : 0;
        decoding->chunk = (Chunk){first, min(end - first, 32u), byte, root};
    }
    decoding->made = end;
}

/* True if it stopped at a sequence that is to be taken on its own. */
INLINE bool decode_round(local Scratch *scratch, Decoding *decoding)
{
    local Team *team = &scratch->team;
    uint lane = lane_number();
    Sequence own;
    bool is_short =
        guess_sequence(decoding->in, decoding->size, decoding->at + lane, LONGEST_EXTRA, &own);
    uint next = own.next - decoding->at;
    uint path = team_path(team, is_short && next < 32 ? next : lane, 0, 4);
    bool is_real = path >> lane & 1;
    uint bytes = is_real ? own.literals + own.length : 0;
    uint end = decoding->made + team_sum_through(team, bytes), match = end - own.length;
    bool is_sound = is_short && own.offset - 1 < match && end <= decoding->room;
    uint stop = lowest_lane(team_ballot(team, is_real && !is_sound));
    bool is_taken = is_real && lane < stop;
    uint start = end - bytes;
    if (is_taken)
        scratch->sequences[popcount(path & lanes_below())] =
            (uint4)(match, own.literals_at - start, own.offset, 0);
    uint last = min(stop, highest_lane(path));
    uint advance = team_shuffle(team,
                                is_taken ? (end - decoding->made) << 16 | next
                                         : (start - decoding->made) << 16 | lane,
                                last);
    decoding->at += advance & 0xFFFF;
    make_bytes(scratch, decoding, is_taken ? start : ~0u, decoding->made + (advance >> 16));
    return stop < 32;
}

/* Every byte comes from the period before the match, so no lane waits for another. */
INLINE void copy_match(global uchar *to, uint offset, uint length)
{
    global const uchar *from = to - offset;
    if (offset >= length + 16) {
        copy_bytes(to, from, length);
        return;
    }
    uint phase = lane_number() % offset, step = 32 % offset;
    for (uint i = lane_number(); i < length; i += 32) {
        to[i] = from[phase];
        phase += step;
        phase -= phase >= offset ? offset : 0;
    }
}

INLINE void decode_alone(local Team *team, Decoding *decoding, bool is_due)
{
    Sequence sequence = {0, 0, 0, 0, decoding->at};
    if (is_due)
        decoding->fault = take_sequence(decoding->in, decoding->size, decoding->at, decoding->made,
                                        decoding->room, &sequence);
    if (decoding->fault)
        sequence = (Sequence){0, 0, 0, 0, decoding->at};
    global uchar *to = decoding->out + decoding->made;
    copy_bytes(to, decoding->in + sequence.literals_at, sequence.literals);
    store_chunk(team, decoding);
    if (sequence.length)
        copy_match(to + sequence.literals, sequence.offset, sequence.length);
    decoding->at = sequence.next;
    decoding->made += sequence.literals + sequence.length;
    decoding->is_done = is_due && !sequence.length;
}

kernel void decompress_blocks(global Block *blocks, uint count, global const uchar *input,
                              global uchar *output)
{
    local Scratch scratches[TEAMS];
    if (TEAMS > 1 && block_number() >= count)
        return;
    local Scratch *scratch = scratches + team_number();
    global Block *block = blocks + block_number();
    Decoding decoding = {input + block->from, output + block->to, block->size, block->room};
    decoding.is_done = block->flags & IS_STORED;
    if (decoding.is_done)
        copy_bytes(decoding.out, decoding.in, decoding.made = decoding.size);
    scratch->starts[lane_number()] = ~0u;
    team_sync();
    while (!decoding.is_done) {
        bool has_stopped = decode_round(scratch, &decoding);
        /* Barriers under a condition are too much for some compilers. */
        if (has_stopped || !INLINE_PTX)
            decode_alone(&scratch->team, &decoding, has_stopped);
    }
    if (lane_number() == 0) {
        block->fault = decoding.fault;
        block->result = decoding.fault ? decoding.at : decoding.made;
    }
}
