/* Going through arrays in host memory a block at a time, for work too small to repay a kernel. */
#ifndef CLAVE_TAPE_BLOCKS_H
#define CLAVE_TAPE_BLOCKS_H

#include "tape/view.h"

enum { BLOCK_LENGTH = 256, MAX_STREAMS = 5 };

/* Room for a block of any type. */
typedef union BlockRoom {
    int64_t i64[BLOCK_LENGTH];
    uint64_t u64[BLOCK_LENGTH];
    double f64[2 * BLOCK_LENGTH];
} BlockRoom;

/* A view, with the address of its own first element. */
typedef struct Stream {
    char *first;
    const View *view;
} Stream;

typedef struct Block {
    char *first;
    int64_t stride; /* in bytes */
    clave_type type;
} Block;

typedef void (*BlockVisitor)(void *state, const Block *blocks, int64_t length);

/* In row-major order over the first stream's shape, to which the others broadcast. */
void blocks_visit(size_t count, const Stream *streams, BlockVisitor visit, void *state);

/* Whether the functions below can make one type of the other. */
bool blocks_can_convert(clave_type from, clave_type to);
/* A float becomes an integer by way of 64 bits, in which it saturates. */
void block_convert(const Block *from, const Block *to, int64_t length);
/* The elements side by side, in this type: where they lie if they can, or else in `room`. */
const void *block_gather(const Block *block, clave_type type, int64_t length, BlockRoom *room);

/* The two do not overlap. */
void blocks_copy(Stream to, Stream from);
/* The mask has the shape of `from`, and `to` is dense, with room for just what that selects. */
void blocks_select(Stream to, Stream from, Stream mask);
/* They have one type, and may overlap. */
clave_status blocks_assign(Stream to, Stream from);

#endif
