/* Away from the ends of a block, copies are of fixed sizes and may overshoot. */

INLINE void copy_match(global uchar *to, size_t offset, size_t length, size_t room)
{
    size_t done = 0;
    if (length + 16 <= room && offset >= 16) {
        copy_roughly(to, to - offset, length);
        return;
    }
    /* Once a short period is written out a few times, a multiple of it serves as the offset. */
    size_t far = offset;
    while (far < 16)
        far *= 2;
    for (; done < far - offset && done < length; done++)
        to[done] = (to - offset)[done];
    for (; done < length && done + 16 <= room; done += 16)
        AT(uint4, to + done) = AT(uint4, to + done - far);
    for (; done < length; done++)
        to[done] = (to - offset)[done];
}

/* Decodes sequences whose lengths fit in their tokens, and stops at any other. */
INLINE void decode_short(global const uchar *in, size_t size, global uchar *out, size_t room,
                         uint *read, uint *written)
{
    size_t at = *read, made = *written;
    while (LIKELY(at + 18 <= size && made + 48 <= room)) {
        size_t token = in[at], literals = token >> 4, length = (token & 15) + SHORTEST_MATCH;
        size_t offset = AT(ushort, in + at + 1 + literals), match = made + literals;
        if (!LIKELY(literals < 15 && length < 19 && offset - 1 < match))
            break;
        AT(uint4, out + made) = AT(uint4, in + at + 1);
        if (LIKELY(offset >= length)) {
            uint4 head = AT(uint4, out + match - offset);
            ushort tail = AT(ushort, out + match - offset + 16);
            AT(uint4, out + match) = head;
            AT(ushort, out + match + 16) = tail;
        } else {
            for (size_t i = match; i < match + length; i++)
                out[i] = out[i - offset];
        }
        at += literals + 3;
        made = match + length;
    }
    *read = at;
    *written = made;
}

kernel void decompress_blocks(global Block *blocks, uint count, global const uchar *input,
                              global uchar *output)
{
    Block block = blocks[block_number()];
    global const uchar *in = input + block.from;
    global uchar *out = output + block.to;
    uint at = 0, made = 0, fault = 0;
    if (block.flags & IS_STORED)
        copy_bytes(out, in, made = block.size);
    for (bool goes_on = !(block.flags & IS_STORED); goes_on;) {
        decode_short(in, block.size, out, block.room, &at, &made);
        Sequence sequence;
        fault = take_sequence(in, block.size, at, made, block.room, &sequence);
        if (fault)
            break;
        if (sequence.next + 16 <= block.size && made + sequence.literals + 16 <= block.room)
            copy_roughly(out + made, in + sequence.literals_at, sequence.literals);
        else
            copy_bytes(out + made, in + sequence.literals_at, sequence.literals);
        made += sequence.literals;
        goes_on = sequence.length;
        if (goes_on)
            copy_match(out + made, sequence.offset, sequence.length, block.room - made);
        made += sequence.length;
        at = sequence.next;
    }
    blocks[block_number()].fault = fault;
    blocks[block_number()].result = fault ? at : made;
}
