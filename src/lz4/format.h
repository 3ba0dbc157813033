/* The numbers of the LZ4 frame format. */
#ifndef CLAVE_LZ4_FORMAT_H
#define CLAVE_LZ4_FORMAT_H

enum {
    FRAME_MAGIC = 0x184D2204,
    LEGACY_MAGIC = 0x184C2102,
    SKIPPABLE_MAGIC = 0x184D2A50, /* with any last four bits */

    /* The header's first byte. */
    FRAME_VERSION_BITS = 0xC0,
    FRAME_VERSION = 0x40,
    FRAME_IS_INDEPENDENT = 0x20,
    FRAME_CHECKS_BLOCKS = 0x10,
    FRAME_HAS_SIZE = 0x08,
    FRAME_CHECKS_CONTENT = 0x04,
    FRAME_RESERVED = 0x02,
    FRAME_HAS_DICTIONARY = 0x01,

    WORD_BYTES = 4,
    SHORTEST_HEADER = 7,
    SIZED_HEADER = SHORTEST_HEADER + 8,
    STORED_BIT = 31, /* of a block's size */

    SMALLEST_BLOCK_CODE = 4,
    SMALLEST_BLOCK = 1 << 16, /* what that code stands for, and how far back a match reaches */
    LEGACY_BLOCK = 8 << 20,
    MOST_EXPANSION = 255, /* no byte of a block stands for more */
};

/* The most that so many bytes grow to, when they are not stored. */
#define GROWN_SIZE(size) ((size) + (size) / 255 + 16)

#endif
