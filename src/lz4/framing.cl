/* Moving blocks, and the words round them. The device's shape supplies block_number,
 * copy_bytes and checksum_of. */

kernel void move_blocks(global const Block *blocks, uint count, global const uchar *input,
                        global uchar *output)
{
    if (block_number() >= count)
        return;
    Block block = blocks[block_number()];
    copy_bytes(output + block.to, input + block.from, block.size);
}

/* The two that follow give a block to each work-item, since its checksum is a serial chain. */

#if COMPRESSES
kernel void seal_blocks(global const Block *blocks, uint count, global uchar *frame)
{
    if (get_global_id(0) >= count)
        return;
    Block block = blocks[get_global_id(0)];
    global uchar *data = frame + block.to;
    uint checksum = checksum_of(data, block.size);
    word_to_bytes(data - 4, block.size | (block.flags & IS_STORED) << 31);
    word_to_bytes(data + block.size, checksum);
}

kernel void pack_blocks(global const Block *blocks, uint count, global const uchar *input,
                        global const uchar *slots, global uchar *frame)
{
    if (block_number() >= count)
        return;
    Block block = blocks[block_number()];
    global const uchar *source = block.flags & IS_STORED ? input : slots;
    copy_bytes(frame + block.to, source + block.from, block.size);
}
#else
INLINE void compare_checksum(global Block *block, global const uchar *data, uint checksum)
{
    if (checksum != word_from_bytes(data + block->size)) {
        block->fault = FAULT_CHECKSUM;
        block->result = block->size;
    }
}

kernel void verify_blocks(global Block *blocks, uint count, global const uchar *input)
{
    if (get_global_id(0) >= count)
        return;
    global Block *block = blocks + get_global_id(0);
    global const uchar *data = input + block->from;
    if (block->flags & HAS_CHECKSUM)
        compare_checksum(block, data, checksum_of(data, block->size));
}
#endif
